import type { ReactNode } from "react";
import { useViewer } from "../../api/viewer.ts";
import { LinkButton } from "../../ui/button.tsx";
import { Page } from "../../ui/layout.tsx";
import { DetectorsCard } from "./detectors-card.tsx";
import { InspectionsCard } from "./inspections-card.tsx";

export function InspectionsPage(): ReactNode {
  const viewer = useViewer();
  return (
    <Page
      title="Inspections"
      intro="Keep secrets and personal data out of arguments and results. Add a team's or an agent's on its own page."
      actions={viewer.oversees && <LinkButton href="/audit?found=*" label="Calls with findings" />}
    >
      <InspectionsCard title="All inspections" holdsFor="the whole org" manages={viewer.isAdmin} />
      <DetectorsCard />
    </Page>
  );
}

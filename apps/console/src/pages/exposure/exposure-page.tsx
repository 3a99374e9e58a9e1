import type { ReactNode } from "react";
import { ExposureCard } from "../../parts/flows.tsx";
import { Page } from "../../ui/layout.tsx";

export function ExposurePage(): ReactNode {
  return (
    <Page
      title="Exposure"
      intro="Agents that an outsider's text could talk into sending private data out. To narrow the list, review the labels on each server's page."
    >
      <ExposureCard />
    </Page>
  );
}

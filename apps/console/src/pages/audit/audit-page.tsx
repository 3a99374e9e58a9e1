import type { ReactNode } from "react";
import { useViewer } from "../../api/viewer.ts";
import { Page, Tabs } from "../../ui/layout.tsx";
import { useParams } from "../../ui/params.ts";
import { Calls } from "./calls.tsx";
import { Changes } from "./changes.tsx";
import { Recordings } from "./recordings.tsx";

export function AuditPage(): ReactNode {
  const params = useParams();
  return (
    <Page title="Audit log" intro="Every decision about a call, and every change to who may call what.">
      <Tabs
        label="Records"
        selected={params.get("tab")}
        onSelect={(tab) => params.set({ tab })}
        panels={{ Calls: <Calls />, Changes: useViewer().readsEverything && <Changes />, Recordings: <Recordings /> }}
      />
    </Page>
  );
}

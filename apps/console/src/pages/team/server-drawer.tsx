import { useQuery } from "@connectrpc/connect-query";
import { MCPServerService, type RouteMember, type Unit } from "@teamgate/api";
import type { ReactNode } from "react";
import { useViewer } from "../../api/viewer.ts";
import { Overrides } from "../../parts/overrides.tsx";
import { Panel } from "../../ui/dialogs.tsx";
import { Tabs } from "../../ui/layout.tsx";
import { useParams } from "../../ui/params.ts";
import { Loaded, Notice } from "../../ui/states.tsx";
import { BindingPanel } from "./binding-panel.tsx";
import { CredentialPanel } from "./credential-panel.tsx";
import { GuardrailPanel } from "./guardrail-panel.tsx";

export function ServerDrawer({
  unit,
  member,
  subtitle,
}: {
  unit: Unit;
  member: RouteMember;
  subtitle: ReactNode;
}): ReactNode {
  const viewer = useViewer();
  const params = useParams();
  const readable = viewer.units.some(({ id, path }) => path === member.bindingUnitPath && viewer.reads(id));
  const query = useQuery(
    MCPServerService.method.getMCPServerBinding,
    { bindingId: member.bindingId },
    { enabled: readable },
  );
  const theirs = (
    <Notice tone="info">
      The binding and its team secret belong to {member.bindingUnitPath}, whose managers look after them. To have your
      own, add {member.serverName} to this team.
    </Notice>
  );
  const withBinding = (Content: typeof BindingPanel): ReactNode =>
    readable ? (
      <Loaded query={query}>{({ binding }) => binding && <Content binding={binding} unit={unit} />}</Loaded>
    ) : (
      theirs
    );

  return (
    <Panel
      title={`${member.serverName} in ${unit.path}`}
      subtitle={subtitle}
      shape="drawer"
      onClose={() => params.set({ server: "", tab: "" })}
    >
      {member.leftOut && <Notice tone="warn">Left out of the team's URL. {member.leftOut.message}</Notice>}
      <Tabs
        label="Settings"
        selected={params.get("tab")}
        onSelect={(tab) => params.set({ tab })}
        panels={{
          Guardrails: <GuardrailPanel unit={unit} serverId={member.serverId} />,
          Binding: withBinding(BindingPanel),
          Credential: withBinding(CredentialPanel),
          Overrides: <Overrides serverId={member.serverId} unit={unit} />,
        }}
      />
    </Panel>
  );
}

import { useQuery } from "@connectrpc/connect-query";
import { AuthMode, type MCPServer, MCPServerService, RouteKind } from "@teamgate/api";
import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { api } from "../../api/client.ts";
import { useViewer } from "../../api/viewer.ts";
import { GatewayUrl } from "../../parts/client-setup.tsx";
import { ApprovalState, ServerDecisions } from "../../parts/decisions.tsx";
import { TeamChips } from "../../parts/links.tsx";
import { Overrides } from "../../parts/overrides.tsx";
import { ServerAddress } from "../../parts/server-address.tsx";
import { Suspend } from "../../parts/suspensions.tsx";
import { isGone, Unloaded } from "../../parts/unloaded.tsx";
import { Action, DeleteAction } from "../../ui/dialogs.tsx";
import { Flag } from "../../ui/fields.tsx";
import { Card, Page, Tabs } from "../../ui/layout.tsx";
import { useParams } from "../../ui/params.ts";
import { Byline, Facts, Untrusted } from "../../ui/text.tsx";
import { ReviewNotice } from "../pins/reviews.tsx";
import { ServerChanges } from "../pins/server-changes.tsx";
import { ServerBindings } from "./server-bindings.tsx";
import { ServerBridge } from "./server-bridge.tsx";
import { Catalogs } from "./server-catalogs.tsx";
import { ServerCredentials } from "./server-credentials.tsx";
import { editedServerSettings, ServerFields } from "./server-fields.tsx";
import { ServerLabels } from "./server-labels.tsx";
import { Operations } from "./server-operations.tsx";
import { ServerRules } from "./server-rules.tsx";
import { Tools } from "./server-tools.tsx";

const list = { href: "/servers", label: "Registry" };

export function ServerPage({ serverId }: { serverId: string }): ReactNode {
  const viewer = useViewer();
  const params = useParams();
  const query = useQuery(MCPServerService.method.getMCPServer, { serverId });
  const server = query.data?.server;
  if (!server || isGone(query)) return <Unloaded query={query} title="Server" list={list} />;

  return (
    <Page
      title={server.name}
      trail={[list]}
      intro={<Untrusted>{server.description}</Untrusted>}
      actions={
        viewer.isAdmin && (
          <>
            <Suspend target={{ case: "serverId", value: serverId }} name={server.name} />
            <Administer server={server} />
          </>
        )
      }
    >
      <Card title="Registration" padded>
        <div className="columns">
          <ServerAddress server={server} />
          <Facts
            of={{
              Status: <ApprovalState approval={server.approval} />,
              "Limited to": server.limit && <TeamChips unitIds={server.limit.unitIds} />,
              Origin: <Byline verb="Registered" by={server.registeredBy} at={server.createdAt} />,
            }}
          />
        </div>
      </Card>
      {query.data?.bridge && <ServerBridge state={query.data.bridge} />}
      <Tabs
        label="About the server"
        selected={params.get("tab")}
        onSelect={(tab) => params.set({ tab })}
        panels={{
          Tools: viewer.oversees && (
            <>
              <ReviewNotice serverId={serverId} />
              <Tools server={server} />
              <Catalogs serverId={serverId} />
            </>
          ),
          Operations: viewer.oversees && server.openapi && <Operations server={server} />,
          Changes: viewer.readsEverything && <ServerChanges server={server} />,
          Bindings: <ServerBindings serverId={serverId} />,
          Guardrails: <ServerRules serverId={serverId} />,
          Labels: viewer.readsEverything && <ServerLabels serverId={serverId} />,
          Overrides: <Overrides serverId={serverId} />,
          Credentials: server.authMode !== AuthMode.NONE && <ServerCredentials server={server} />,
          Connect: (
            <Card
              title="This server alone"
              note="Tools keep their own names. An agent still needs a team that has the server."
              padded
            >
              <GatewayUrl kind={RouteKind.SERVER} id={serverId} name={server.name} />
            </Card>
          ),
        }}
      />
    </Page>
  );
}

function Administer({ server }: { server: MCPServer }): ReactNode {
  const [, navigate] = useLocation();
  const { id: serverId, name } = server;
  return (
    <>
      <DeleteAction
        label="Delete the server"
        title={`Delete ${name}?`}
        about={[server]}
        effect="Every team loses its tools. Its bindings, secrets, guardrails and catalogs are deleted for good. To keep those, revoke it instead."
        run={async () => {
          await api.servers.deleteMCPServer({ serverId, confirm: true });
          navigate("/servers");
          return `Deleted ${name}`;
        }}
      />
      <Action
        label="Edit"
        icon={Pencil}
        title={`Edit ${name}`}
        submit="Save"
        about={[server]}
        effect="A new name changes the tool names that agents see."
        run={async (values) => {
          await api.servers.updateMCPServer({
            serverId,
            ...editedServerSettings(values, server),
            confirmReset: values.flag("confirmReset"),
          });
          return "Saved the server";
        }}
      >
        <ServerFields server={server} />
        <Flag name="confirmReset">
          I accept that a new URL, plain header or way to authenticate returns the server to pending and deletes all of
          its secrets.
        </Flag>
      </Action>
      <ServerDecisions server={server} />
    </>
  );
}

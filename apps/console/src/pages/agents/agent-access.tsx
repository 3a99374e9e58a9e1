import { type Agent, AuthMode, MCPServerService, ToolPolicyService } from "@teamgate/api";
import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useList, useServers } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { CredentialActions, CredentialState } from "../../parts/credentials.tsx";
import { NameLink } from "../../parts/links.tsx";
import { SetRule } from "../../parts/rule-form.tsx";
import { Rule } from "../../parts/rules.tsx";
import { Select } from "../../ui/fields.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import type { Offer } from "./selection.ts";

interface AccessProps {
  readonly agent: Agent;
  readonly offers: readonly Offer[];
}

export function AgentCredentials({ agent, offers }: AccessProps): ReactNode {
  const viewer = useViewer();
  const query = useList(
    MCPServerService.method.listMCPServerCredentials,
    { agentId: agent.id },
    (page) => page.credentials,
  );
  const held = new Map(query.data?.map((credential) => [credential.serverId, credential]));
  const servers = (useServers().data ?? []).filter(
    ({ id, authMode }) =>
      authMode !== AuthMode.NONE && (held.has(id) || offers.some(({ serverId }) => serverId === id)),
  );
  if (servers.length === 0) return null;
  const maySet = agent.personal ? agent.memberId === viewer.member.id : viewer.managesAgent(agent);
  const users = <p>Only {agent.name}, and only through a binding that takes a secret for each agent.</p>;
  return (
    <Card title="Its own secrets" note="Used only where the binding takes a secret for each agent">
      <Loaded query={query}>
        {() => (
          <Table
            label="Secrets"
            rows={servers}
            keyOf={({ id }) => id}
            empty={null}
            columns={{
              server: ({ id, name }) => <NameLink href={`/servers/${id}`}>{name}</NameLink>,
              secret: ({ id }) => (
                <div className="lines">
                  <CredentialState credential={held.get(id)} />
                  <Unused offer={offers.find(({ serverId }) => serverId === id)} />
                </div>
              ),
            }}
            actions={(server) =>
              maySet && (
                <CredentialActions
                  {...{ server, users }}
                  credential={held.get(server.id)}
                  scope={{ case: "agentId", value: agent.id }}
                  owner={agent.name}
                />
              )
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

function Unused({ offer }: { offer: Offer | undefined }): ReactNode {
  const viewer = useViewer();
  const paths = offer?.teamSecretIn.map((id) => viewer.unit(id)?.path) ?? [];
  if (paths.length === 0) return null;
  return <small>Not used in {paths.join(", ")}, where the binding takes one secret for the team.</small>;
}

export function AgentRules({ agent, offers }: AccessProps): ReactNode {
  const manages = useViewer().managesAgent(agent);
  const target = { scope: { case: "agentId", value: agent.id }, holdsFor: agent.name } as const;
  const query = useList(ToolPolicyService.method.listToolPolicies, { scope: target.scope }, (page) => page.policies);
  const add = (
    <SetRule {...target}>
      <Select
        label="Server"
        name="server"
        options={offers.map(({ serverId, serverName }) => ({ value: serverId, label: serverName }))}
      />
    </SetRule>
  );
  return (
    <Card title="Its own guardrails" actions={manages && offers.length > 0 && add}>
      <Loaded query={query}>
        {(policies) =>
          policies.length === 0 ? (
            <Empty icon={ShieldCheck} title="No rules of its own">
              The guardrails of its teams and of the org hold for it.
            </Empty>
          ) : (
            <ul className="items">
              {policies.map((policy) => (
                <Rule key={policy.id} policy={policy} target={manages ? target : undefined}>
                  {policy.serverName && <span className="chip">{policy.serverName}</span>}
                </Rule>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

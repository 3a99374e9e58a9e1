import { type Agent, AgentService } from "@teamgate/api";
import { count } from "@teamgate/wording";
import { Ban, Bot, Plus, User } from "lucide-react";
import type { ReactNode } from "react";
import { useList } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { NameLink, TeamChips } from "../../parts/links.tsx";
import { Badge } from "../../ui/badge.tsx";
import { LinkButton } from "../../ui/button.tsx";
import { Check } from "../../ui/fields.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { useParams } from "../../ui/params.ts";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Time } from "../../ui/text.tsx";

export function AgentsPage(): ReactNode {
  const viewer = useViewer();
  const params = useParams();
  const includeOffboarded = params.get("offboarded") !== "";
  const query = useList(AgentService.method.listAgents, { includeOffboarded }, (page) => page.agents);
  const toggle = (
    <Check checked={includeOffboarded} onChange={(on) => params.set({ offboarded: on ? "yes" : "" })}>
      Show offboarded
    </Check>
  );
  return (
    <Page
      title="Agents"
      intro="The callers of tools. Each has what its teams have, or less."
      actions={viewer.managesSome && <LinkButton href="/agents/new" label="New agent" icon={Plus} variant="primary" />}
    >
      <Card title="All agents" note={query.data && count(query.data.length, "agent")} actions={toggle}>
        <Loaded query={query}>
          {(agents) => (
            <Table
              label="Agents"
              rows={agents}
              keyOf={({ id }) => id}
              textOf={({ name, unitIds }) => [name, ...unitIds.map((id) => viewer.unit(id)?.path)].join(" ")}
              columns={{
                agent: (agent) => (
                  <div className="row">
                    <NameLink href={`/agents/${agent.id}`}>{agent.name}</NameLink>
                    <AgentKind agent={agent} />
                  </div>
                ),
                teams: ({ unitIds }) =>
                  unitIds.length > 0 ? <TeamChips unitIds={unitIds} /> : <span className="soft">None</span>,
                tools: (agent) => !agent.offboardedAt && describeAllowlist(agent),
                created: ({ createdAt }) => <Time at={createdAt} />,
              }}
              empty={
                <Empty icon={Bot} title="No agents yet">
                  An agent gets an API key and the tools of its team. A team's manager creates it.
                </Empty>
              }
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

export function AgentKind({ agent }: { agent: Agent }): ReactNode {
  if (agent.offboardedAt) return <Badge look={{ label: "Offboarded", tone: "plain", icon: Ban }} />;
  return (
    agent.personal && (
      <Badge look={{ label: "Person", tone: "info", icon: User, help: "A person acts as this agent." }} />
    )
  );
}

export function describeAllowlist({ allowlist, unitIds }: Agent): string {
  if (unitIds.length === 0) return "None";
  if (!allowlist) return "All that its teams have";
  const { whole, single } = Object.groupBy(allowlist.entries, ({ tool }) => (tool === undefined ? "whole" : "single"));
  const parts = [whole && count(whole.length, "whole server"), single && count(single.length, "tool")].filter(Boolean);
  return parts.length > 0 ? `Only ${parts.join(" and ")}` : "None";
}

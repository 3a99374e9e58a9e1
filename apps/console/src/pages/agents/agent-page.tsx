import { useQuery } from "@connectrpc/connect-query";
import { type Agent, AgentService } from "@teamgate/api";
import { Grid3x3, Pencil, UserX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client.ts";
import { useList } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { CompactModeCard } from "../../parts/compact-mode.tsx";
import { MarksCard } from "../../parts/flows.tsx";
import { TeamChips } from "../../parts/links.tsx";
import { LockLine } from "../../parts/lock.tsx";
import { Rename } from "../../parts/rename.tsx";
import { Suspend } from "../../parts/suspensions.tsx";
import { Tokens } from "../../parts/tokens.tsx";
import { isGone, Unloaded } from "../../parts/unloaded.tsx";
import { LinkButton } from "../../ui/button.tsx";
import { Action } from "../../ui/dialogs.tsx";
import { Checklist, named } from "../../ui/fields.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Facts, Time } from "../../ui/text.tsx";
import { BudgetsCard } from "../budgets/budgets-card.tsx";
import { InspectionsCard } from "../inspections/inspections-card.tsx";
import { AgentCredentials } from "./agent-credentials.tsx";
import { AgentRules } from "./agent-rules.tsx";
import { AgentKind, describeAllowlist } from "./agents-page.tsx";
import { useOffers } from "./offers.ts";
import { noEdits } from "./selection.ts";
import { allowlistOf, ToolPicker } from "./tool-picker.tsx";

const list = { href: "/agents", label: "Agents" };

export function AgentPage({ agentId }: { agentId: string }): ReactNode {
  const viewer = useViewer();
  const query = useQuery(AgentService.method.getAgent, { agentId });
  const agent = query.data?.agent;
  const keys = useList(AgentService.method.listAgentKeys, agent !== undefined && { agentId }, (page) => page.keys);
  const readable = agent?.unitIds.filter((id) => viewer.reads(id)) ?? [];
  const offers = useOffers(readable);
  if (!agent || isGone(query)) return <Unloaded query={query} title="Agent" list={list} />;
  const manages = viewer.managesAgent(agent);
  const active = !agent.offboardedAt;

  const actions = (
    <>
      {viewer.oversees && <LinkButton href={`/audit?agent=${agentId}`} label="Its calls" variant="quiet" />}
      {manages && !agent.personal && (
        <Rename thing={agent} write={(name) => api.agents.updateAgent({ agentId, name })} />
      )}
      {manages && <Suspend target={{ case: "agentId", value: agentId }} name={agent.name} />}
      {manages && (
        <Action
          label="Offboard"
          icon={UserX}
          danger
          title={`Offboard ${agent.name}?`}
          about={[agent]}
          effect={`Its keys and open sessions end at once, and its own secrets are deleted. ${agent.memberId ? "Its person calls no tool until an admin lets them in, on the Members page." : "This cannot be undone."}`}
          run={() => api.agents.offboardAgent({ agentId }).then(() => `Offboarded ${agent.name}`)}
        />
      )}
    </>
  );
  const access = (
    <>
      {active && readable[0] && (
        <LinkButton
          href={`/teams/${readable[0]}?${new URLSearchParams({ agent: agent.name })}`}
          label="See its verdicts"
          icon={Grid3x3}
          variant="quiet"
        />
      )}
      {manages && !agent.personal && <ChangeTeams agent={agent} />}
      {manages && <ChangeTools agent={agent} />}
    </>
  );
  return (
    <Page title={agent.name} trail={[list]} badges={<AgentKind agent={agent} />} actions={actions}>
      <Card title="Access" actions={access} padded>
        <Facts
          of={{
            Teams: agent.unitIds.length > 0 && <TeamChips unitIds={agent.unitIds} />,
            Tools: active && (
              <div className="lines">
                {describeAllowlist(agent)}
                <LockLine lock={agent.allowlistLock} />
              </div>
            ),
            Created: <Time at={agent.createdAt} />,
            Offboarded: agent.offboardedAt && <Time at={agent.offboardedAt} />,
          }}
        />
      </Card>
      {!agent.personal && (
        <Tokens
          noun="API key"
          query={keys}
          create={
            manages &&
            (async (name, expiresAt) => (await api.agents.createAgentKey({ agentId, name, expiresAt })).apiKey)
          }
          revoke={manages && ((keyId) => api.agents.revokeAgentKey({ keyId }))}
        />
      )}
      {active && (
        <Loaded query={offers}>
          {(offers) => {
            const usable = offers.filter(({ leftOut }) => !leftOut);
            return (
              <>
                <AgentCredentials agent={agent} offers={usable} />
                <AgentRules agent={agent} offers={usable} />
              </>
            );
          }}
        </Loaded>
      )}
      {active && <InspectionsCard agentId={agentId} holdsFor={agent.name} manages={manages} />}
      {active && <MarksCard agent={agent} />}
      {active && <BudgetsCard agentId={agentId} holdsFor={agent.name} manages={manages} />}
      {active && (
        <CompactModeCard
          scope={{ case: "agentId", value: agentId }}
          manages={manages || agent.memberId === viewer.member.id}
        />
      )}
    </Page>
  );
}

function ChangeTeams({ agent }: { agent: Agent }): ReactNode {
  const viewer = useViewer();
  return (
    <Action
      label="Change teams"
      icon={Pencil}
      title={`The teams of ${agent.name}`}
      submit="Save"
      about={[agent]}
      effect="It gains the tools and secrets of teams that you tick, and loses those of teams that you untick, from its next call on."
      run={(values) =>
        api.agents.setAgentUnits({ agentId: agent.id, unitIds: values.all("teams") }).then(() => "Saved the teams")
      }
    >
      <Checklist
        label="Teams"
        name="teams"
        options={named(viewer.units.filter(({ id }) => viewer.manages(id)))}
        initial={agent.unitIds}
      />
    </Action>
  );
}

function ChangeTools({ agent }: { agent: Agent }): ReactNode {
  return (
    <Action
      label="Change tools"
      icon={Pencil}
      title={`The tools of ${agent.name}`}
      submit="Save"
      wide
      about={[agent]}
      run={(values) =>
        api.agents.setAgentTools({ agentId: agent.id, allowlist: allowlistOf(values) }).then(() => "Saved the tools")
      }
    >
      <AllowlistField agent={agent} />
    </Action>
  );
}

function AllowlistField({ agent }: { agent: Agent }): ReactNode {
  const [edits, setEdits] = useState(noEdits);
  return (
    <Loaded query={useOffers(agent.unitIds)}>
      {(offers) => <ToolPicker offers={offers} stored={agent.allowlist?.entries} edits={edits} onChange={setEdits} />}
    </Loaded>
  );
}

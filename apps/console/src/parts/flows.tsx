import { useInfiniteQuery, useQuery } from "@connectrpc/connect-query";
import { type Agent, type Exposure, FlowService, type MarkSource, type ToolLabel } from "@teamgate/api";
import { describeStep, labelWord, recommendedFlowRule } from "@teamgate/wording";
import { Eraser, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { useFirstPart } from "../api/lists.ts";
import { useViewer } from "../api/viewer.ts";
import { Action } from "../ui/dialogs.tsx";
import { Card } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { moreOf, Table } from "../ui/table.tsx";
import { mono, Time, Untrusted } from "../ui/text.tsx";
import { Preview } from "./impact/preview.tsx";
import { NameLink } from "./links.tsx";

export function LabelChips({ labels }: { labels: readonly ToolLabel[] }): ReactNode {
  return (
    <div className="row">
      {labels.map((label) => (
        <span key={label} className="chip">
          {labelWord(label)}
        </span>
      ))}
      {labels.length === 0 && <span className="soft">None</span>}
    </div>
  );
}

/** The calls whose results marked an agent. */
export function Chain({ markedBy }: { markedBy: MarkSource[] }): ReactNode {
  return (
    <Table
      label="What the agent has read"
      rows={markedBy}
      keyOf={({ label, requestId, readAt }) => `${label} ${requestId} ${readAt?.seconds} ${readAt?.nanos}`}
      textOf={({ tool, serverName }) => `${tool} ${serverName}`}
      columns={{
        mark: ({ label }) => <LabelChips labels={[label]} />,
        server: ({ serverName }) => serverName,
        tool: ({ tool }) => mono(tool),
        read: ({ readAt }) => <Time at={readAt} exact />,
      }}
      empty={<Empty icon={ShieldCheck} title="It has no marks" />}
    />
  );
}

/** Shown only for an agent under a flow rule. */
export function MarksCard({ agent }: { agent: Agent }): ReactNode {
  const viewer = useViewer();
  const agentId = agent.id;
  const { data } = useQuery(FlowService.method.getAgentMarks, { agentId }, { refetchInterval: 10_000 });
  if (!data?.watched) return null;
  const mayClear = data.marks.length > 0 && (viewer.managesAgent(agent) || agent.memberId === viewer.member.id);
  const clear = (
    <Action
      label="Clear the marks"
      icon={Eraser}
      title={`Clear the marks of ${agent.name}?`}
      effect="It can then send data out again. Its client may still remember what it read, so start a new conversation there first. This goes in the audit log."
      run={() => api.flows.clearAgentMarks({ agentId }).then(() => "Cleared the marks")}
    />
  );
  return (
    <Card title="Marks" note="What it has read lately. Flow rules go by this" actions={mayClear && clear}>
      <Chain markedBy={data.markedBy} />
    </Card>
  );
}

function step(index: number): (exposure: Exposure) => ReactNode {
  return ({ path }) => path[index] && <Untrusted>{describeStep(path[index])}</Untrusted>;
}

/** The exposed agents of a team and those below it, or all that the viewer may read. */
export function ExposureCard({ unitId = "" }: { unitId?: string }): ReactNode {
  const viewer = useViewer();
  const query = useInfiniteQuery(
    FlowService.method.listExposures,
    { unitId, pageSize: 200, pageToken: "" },
    { pageParamKey: "pageToken", getNextPageParam: (page) => page.nextPageToken || undefined },
  );
  const data = useFirstPart(
    query,
    query.data?.pages.flatMap((page) => page.exposures),
    50,
  );
  const rule = { ...recommendedFlowRule, ...(unitId && { scope: { case: "unitId", value: unitId } as const }) };
  const protect = (
    <Action
      label="Set the recommended rule"
      icon={ShieldCheck}
      title="Hold what goes out after private and untrusted reads?"
      submit="Set the rule"
      effect={`Once an agent of ${viewer.unit(unitId)?.path ?? "the org"} has read both private data and untrusted text, its calls of outbound tools wait for a manager. Label the tools first, on each server's page: an unlabelled one counts as all three.`}
      run={() => api.policies.setToolPolicy(rule).then(() => "Set the flow rule")}
    >
      <Preview of={() => ({ case: "setPolicy", value: rule })} />
    </Action>
  );
  return (
    <Card
      title="Exposed agents"
      note="Each can read private data and an outsider's text, and send data out, with no rule between"
      actions={viewer.manages(unitId) && Boolean(data?.length) && protect}
    >
      <Loaded query={{ ...query, data }}>
        {(exposures) => (
          <Table
            label="Exposed agents"
            rows={exposures}
            keyOf={({ agentId }) => agentId}
            textOf={({ agentName }) => agentName}
            columns={{
              agent: ({ agentId, agentName }) => <NameLink href={`/agents/${agentId}`}>{agentName}</NameLink>,
              private: step(0),
              untrusted: step(1),
              outbound: step(2),
            }}
            more={moreOf(query)}
            empty={<Empty icon={ShieldCheck} title="No agent is exposed" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

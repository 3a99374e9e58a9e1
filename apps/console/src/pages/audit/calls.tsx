import type { CallOutcome, CallRecord } from "@teamgate/api";
import { calledTool, describeFinding, describeMonitored, foundIn, visible, wouldHaveBeen } from "@teamgate/wording";
import { Pause, Play, ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useAgents, useServers } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { useDetectorOptions } from "../../parts/detectors.ts";
import { Chain } from "../../parts/flows.tsx";
import { callOutcomes, rungs } from "../../parts/looks.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Panel } from "../../ui/dialogs.tsx";
import { named, optionsOf } from "../../ui/fields.tsx";
import { duration, sentence } from "../../ui/format.ts";
import { Card } from "../../ui/layout.tsx";
import { useParams } from "../../ui/params.ts";
import { Empty, Loaded } from "../../ui/states.tsx";
import { moreOf, Table } from "../../ui/table.tsx";
import { Facts, mono, Time, Untrusted } from "../../ui/text.tsx";
import { useCalls } from "./call-tail.ts";
import { ParamSearch, ParamSelect, spanFilter, useSince } from "./filters.tsx";
import { Payload } from "./payload.tsx";

const uuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export function Calls(): ReactNode {
  const viewer = useViewer();
  const params = useParams();
  const [following, setFollowing] = useState(true);
  const [open, setOpen] = useState<CallRecord>();
  const search = params.get("find");
  const filter = {
    agentId: params.get("agent"),
    unitId: params.get("team"),
    serverId: params.get("server"),
    outcome: Number(params.get("outcome")) as CallOutcome,
    reason: params.get("reason"),
    detector: params.get("found"),
    monitoredPolicyId: params.get("monitored"),
    since: useSince(),
    ...(uuid.test(search) ? { requestId: search } : { tool: search }),
  };
  const { query, records, connection } = useCalls(filter, following);
  const detectors = [{ value: "*", label: "Any finding" }, ...useDetectorOptions()];
  const live = following && connection === "live";
  const controls = (
    <>
      <small className={`pulse ${live ? "good" : "plain"}`} role="status">
        {live ? "Following" : following ? "Reconnecting" : "Paused"}
      </small>
      <Button
        label={following ? "Pause" : "Follow"}
        icon={following ? Pause : Play}
        onPress={() => setFollowing(!following)}
      />
    </>
  );
  return (
    <Card title="Calls" note={!viewer.readsEverything && "Of the teams that you manage"} actions={controls}>
      <div className="toolbar">
        <ParamSearch name="find" label="Exact tool or request id" />
        <ParamSelect
          name="team"
          label="Team"
          all="All teams"
          options={named(viewer.units.filter(({ id }) => viewer.readsEverything || viewer.manages(id)))}
        />
        <ParamSelect name="agent" label="Agent" all="All agents" options={named(useAgents().data)} />
        <ParamSelect name="server" label="Server" all="All servers" options={named(useServers().data)} />
        <ParamSelect name="outcome" label="Outcome" all="All outcomes" options={optionsOf(callOutcomes)} />
        <ParamSelect name="found" label="Findings" all="With or without findings" options={detectors} />
        {spanFilter}
        {filter.monitoredPolicyId && (
          <Button label="Clear the monitored guardrail" onPress={() => params.set({ monitored: "" })} />
        )}
        {filter.reason && (
          <Button label={`Clear the reason ${visible(filter.reason)}`} onPress={() => params.set({ reason: "" })} />
        )}
      </div>
      <Loaded query={query}>
        {() => (
          <Table
            label="Calls"
            rows={records}
            keyOf={({ sequence }) => String(sequence)}
            more={moreOf(query)}
            columns={{
              time: ({ at }) => <Time at={at} exact />,
              agent: ({ agentName }) => agentName,
              team: ({ unitPath }) => unitPath,
              call: ({ serverName, method, ...call }) => (
                <span className="clamp">
                  <small>{serverName}</small> <Untrusted mono>{calledTool(call) || method}</Untrusted>
                </span>
              ),
              outcome: (record) => <Outcome record={record} />,
              duration: ({ durationMs }) => durationMs !== undefined && duration(durationMs),
            }}
            actions={(record) => (
              <Button
                label="Details"
                of={`of record ${record.sequence}`}
                variant="quiet"
                onPress={() => setOpen(record)}
              />
            )}
            empty={
              <Empty icon={ScrollText} title="No calls match">
                Calls appear here as agents make them, refused ones too.
              </Empty>
            }
          />
        )}
      </Loaded>
      {open && (
        <Panel title={`Record ${open.sequence}`} shape="drawer" onClose={() => setOpen(undefined)}>
          <CallDetails record={open} />
        </Panel>
      )}
    </Card>
  );
}

function Outcome({ record: { outcome, reason, count, findings, monitored } }: { record: CallRecord }): ReactNode {
  return (
    <div className="row">
      <Badge quiet look={callOutcomes[outcome]} />
      {reason && <small>{sentence(reason)}</small>}
      {findings.length > 0 && <small>{foundIn({ findings })}</small>}
      {monitored.length > 0 && <small>{sentence(wouldHaveBeen(monitored))}</small>}
      {count > 1 && <small>{count} times</small>}
    </div>
  );
}

function deciderOf({ reason, policyId, findings }: CallRecord): string {
  if (findings.some(({ inspectionId }) => inspectionId === policyId)) return "Inspection";
  return reason === "budget_exhausted" ? "Budget" : "Deciding guardrail";
}

function CallDetails({ record }: { record: CallRecord }): ReactNode {
  const { unitId, serverId, tool, agentId } = record;
  const why = `/teams/${unitId}?${new URLSearchParams({ of: serverId, explain: tool, for: agentId })}`;
  return (
    <>
      <Facts
        of={{
          Outcome: <Outcome record={record} />,
          Time: <Time at={record.at} exact />,
          Agent: <Link href={`/agents/${agentId}`}>{record.agentName}</Link>,
          Team: record.unitPath,
          Server: record.serverName,
          Method: mono(record.method),
          Tool: mono(calledTool(record)),
          Identity: record.identityRung > 0 && <Badge look={rungs[record.identityRung]} />,
          Duration: record.durationMs !== undefined && duration(record.durationMs),
          Route: mono(record.route),
          "Request id": mono(record.requestId),
          [deciderOf(record)]: mono(record.policyId),
          Findings: record.findings.length > 0 && (
            <div className="lines">
              {record.findings.map(describeFinding).map((text) => (
                <Untrusted key={text}>{text}</Untrusted>
              ))}
              {record.findingsLeftOut > 0 && <small>and {record.findingsLeftOut} more</small>}
            </div>
          ),
          "Monitored guardrails": record.monitored.map(describeMonitored).join("; "),
          Binding: mono(record.bindingId),
          Key: mono(record.keyId),
          Revision: String(record.revision),
          "Arguments' digest": mono(record.argumentsDigest),
          Arguments: record.arguments && mono(record.arguments + (record.argumentsCut ? "…" : "")),
        }}
      />
      {record.recorded.length > 0 && <Payload key={record.requestId} requestId={record.requestId} />}
      {record.markedBy.length > 0 && <Chain markedBy={record.markedBy} />}
      {unitId && serverId && record.method === "tools/call" && (
        <Link href={why}>Explain the verdict as it stands now</Link>
      )}
    </>
  );
}

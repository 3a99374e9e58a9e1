import { useQuery } from "@connectrpc/connect-query";
import { type GetHeldCallResponse, type HeldCall, HeldCallService, HeldCallStatus } from "@teamgate/api";
import { calledTool, count, visible } from "@teamgate/wording";
import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { Chain } from "../../parts/flows.tsx";
import { NameLink, TeamChip } from "../../parts/links.tsx";
import { heldStatuses, rungs } from "../../parts/looks.ts";
import { isGone, Unloaded } from "../../parts/unloaded.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Action } from "../../ui/dialogs.tsx";
import { Field } from "../../ui/fields.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { Notice } from "../../ui/states.tsx";
import { Byline, Facts, Time, Untrusted } from "../../ui/text.tsx";

const { PENDING, APPROVED, REJECTED } = HeldCallStatus;
const list = { href: "/held-calls", label: "Held calls" };

export function HeldCallPage({ heldCallId }: { heldCallId: string }): ReactNode {
  const query = useQuery(HeldCallService.method.getHeldCall, { heldCallId });
  const { data } = query;
  const call = data?.heldCall;
  if (!call || isGone(query)) return <Unloaded query={query} title="Held call" list={list} />;
  const open = call.status === PENDING || call.status === APPROVED;
  const lines = data.readableArguments.split("\n").length;
  return (
    <Page title={visible(calledTool(call))} trail={[list]} badges={<Badge look={heldStatuses[call.status]} />}>
      {data.obstacle && <Notice tone="warn">{data.obstacle}</Notice>}
      {data.found && (
        <Notice tone="info">
          <Untrusted>{data.found}</Untrusted>
        </Notice>
      )}
      <Card title="Call" padded>
        <CallFacts call={call} />
      </Card>
      {call.markedBy.length > 0 && (
        <Card
          title="What the agent had read"
          note="An outsider's text may have asked for this call, and private data may be in it"
        >
          <Chain markedBy={call.markedBy} />
        </Card>
      )}
      <Card
        title="Arguments"
        note={
          data.arguments && `${count(lines, "line")}, written by the agent. Invisible characters are shown as escapes.`
        }
        padded
      >
        {data.argumentsWithheld ? (
          <p className="soft">{data.argumentsWithheld}</p>
        ) : (
          <pre>{data.readableArguments}</pre>
        )}
        {open &&
          (data.cannotDecide ? (
            <Notice tone="info">{data.cannotDecide}</Notice>
          ) : (
            <Decisions call={call} data={data} />
          ))}
      </Card>
    </Page>
  );
}

function CallFacts({ call }: { call: HeldCall }): ReactNode {
  const ends =
    call.status === HeldCallStatus.EXPIRED ? "Expiry" : call.status === APPROVED ? "Can run until" : "Waits until";
  return (
    <Facts
      of={{
        Agent: <NameLink href={`/agents/${call.agentId}`}>{call.agentName}</NameLink>,
        Team: <TeamChip unitId={call.unitId} />,
        Server: <NameLink href={`/servers/${call.serverId}`}>{call.serverName}</NameLink>,
        Credential: <Badge quiet look={rungs[call.identityRung]} />,
        "Guardrail says": call.policyMessage && (
          <div className="lines">
            <Untrusted>{call.policyMessage}</Untrusted>
            <small>Set by {call.policySetBy}</small>
          </div>
        ),
        Asked: <Time at={call.createdAt} />,
        [ends]: !call.usedAt && call.status !== REJECTED && <Time at={call.expiresAt} />,
        Decision: call.decidedBy && (
          <Byline verb={call.status === REJECTED ? "Rejected" : "Approved"} by={call.decidedBy} at={call.decidedAt} />
        ),
        Note: call.note && <Untrusted>{call.note}</Untrusted>,
        Sent: call.usedAt && <Time at={call.usedAt} exact />,
        "Request id": call.requestId && <span className="mono">{call.requestId}</span>,
      }}
    />
  );
}

// These buttons go below the arguments, so that a reviewer scrolls past every argument before deciding.
function Decisions({ call, data }: { call: HeldCall; data: GetHeldCallResponse }): ReactNode {
  const { id: heldCallId, status } = call;
  return (
    <div className="row">
      {status === PENDING && !data.obstacle && (
        <Action
          label="Approve"
          icon={Check}
          variant="primary"
          title="Approve this call?"
          effect="It runs once, with exactly these arguments: at once if the agent is still waiting, or else when it calls again."
          run={(values) =>
            api.heldCalls.approveHeldCall({ heldCallId, note: values.text("note") }).then(() => "Approved the call")
          }
        >
          <Field name="note" label="Note" help="Optional. It is kept in the audit log." />
        </Action>
      )}
      <Action
        label={status === PENDING ? "Reject" : "Take back"}
        icon={X}
        danger
        submit="Reject"
        title="Reject this call?"
        effect="It does not run, and the agent is told not to try it again."
        run={(values) =>
          api.heldCalls.rejectHeldCall({ heldCallId, note: values.text("note") }).then(() => "Rejected the call")
        }
      >
        <Field name="note" label="Note" help="Optional. The agent is shown it, and it is kept in the audit log." />
      </Action>
    </div>
  );
}

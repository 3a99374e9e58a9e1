import type { Message } from "@bufbuild/protobuf";
import { type GetHeldCallResponse, type HeldCall, HeldCallStatus, IdentityRung } from "@teamgate/api";
import { calledTool } from "@teamgate/wording";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { optional, required, toggle, type ValueType } from "../command/parameters.ts";
import { anyText, enumChoice, uuid } from "../command/values.ts";
import { created, id, label, time } from "../parts/cells.ts";
import { agentRef, unitRef } from "../parts/references.ts";
import { all, type Session } from "../session/session.ts";
import { type Columns, present } from "../terminal/output.ts";
import { chainColumns } from "./flow.ts";

/** A held call's id, or the link that approvers are sent. */
const heldCallRef: ValueType<string> = {
  placeholder: "id",
  parse: (text) => uuid.parse(/\/held-calls\/([^/?#]+)/.exec(text)?.[1] ?? text),
};

const args = { call: required(heldCallRef, "Its id or its link") };
const note = optional(anyText, "Why, for the record. The agent is shown a rejection's note");

const columns: Columns<HeldCall> = {
  status: (call) => label(HeldCallStatus, call.status),
  agent: (call) => call.agentName,
  unit: (call) => call.unitPath,
  server: (call) => call.serverName,
  tool: calledTool,
  created,
  id,
};

async function show({ out }: Session, reply: GetHeldCallResponse): Promise<void> {
  await out.item(reply, reply.heldCall, {
    ...columns,
    identity: (call) => label(IdentityRung, call.identityRung),
    expires: (call) => (call.usedAt ? "" : time(call.expiresAt)),
    "decided by": (call) => call.decidedBy?.name,
    "guardrail says": (call) => call.policyMessage && `${call.policyMessage} (set by ${call.policySetBy})`,
    note: (call) => call.note,
    "request id": (call) => call.requestId,
    url: (call) => call.url,
  });
  if (out.format === "json") return;
  out.text(`\n${reply.readableArguments || reply.argumentsWithheld}`);
  const { markedBy } = present(reply.heldCall);
  if (markedBy.length > 0) {
    out.line("\nBefore this call, the agent had read:");
    await out.table(markedBy, chainColumns, "");
  }
  if (reply.found) out.line(`\n${reply.found}`);
  if (reply.obstacle) out.note(reply.obstacle);
  const { status } = present(reply.heldCall);
  const open = status === HeldCallStatus.PENDING || status === HeldCallStatus.APPROVED;
  if (open && reply.cannotDecide) out.note(reply.cannotDecide);
}

function decided({ out }: Session, reply: Message & { heldCall?: HeldCall }, verb: string, until: string): void {
  const { agentName, serverName, expiresAt, ...call } = present(reply.heldCall);
  const tool = calledTool(call);
  out.done(reply, `${verb} the call of ${tool} on ${serverName} by ${agentName}. ${until} ${time(expiresAt)}.`);
}

export const held: CommandGroup = {
  summary: "Tool calls that wait for a manager's approval",
  commands: {
    list: listCommand({
      summary: "List the held calls that wait for a decision, the newest first",
      flags: {
        status: optional(enumChoice("status", HeldCallStatus), "Those with another status", "pending"),
        all: toggle("Those with any status"),
        agent: optional(agentRef, "Only this agent's"),
        unit: optional(unitRef, "Only those in this unit or below it"),
      },
      exclusive: ["status", "all"],
      async run({ status = HeldCallStatus.PENDING, agent, unit, ...input }, { api, out }) {
        const filter = { status: input.all ? undefined : status, agentId: agent?.id, unitId: unit?.id };
        await out.list(await all(api.heldCalls.listHeldCalls, filter, "heldCalls"), columns);
      },
    }),
    get: command({
      summary: "Show a held call with its arguments",
      args,
      run: async ({ call }, session) => show(session, await session.api.heldCalls.getHeldCall({ heldCallId: call })),
    }),
    approve: destructiveCommand({
      summary: "Show a held call, and let it run once",
      args,
      flags: { note },
      async run({ call: heldCallId, note }, session) {
        const { heldCalls } = session.api;
        const found = await heldCalls.getHeldCall({ heldCallId });
        // Confirm only an approval that can succeed. For any other, the control plane's refusal says why.
        if (found.heldCall?.status === HeldCallStatus.PENDING && !found.cannotDecide) {
          if (session.out.format !== "json") await show(session, found);
          await session.confirm("This lets the call run once, with these arguments.");
        }
        const reply = await heldCalls.approveHeldCall({ heldCallId, note });
        decided(session, reply, "Approved", "It can run once, until");
      },
    }),
    reject: command({
      summary: "Refuse a held call, or take back an approval that has not been used",
      args,
      flags: { note },
      async run({ call: heldCallId, note }, session) {
        const reply = await session.api.heldCalls.rejectHeldCall({ heldCallId, note });
        decided(session, reply, "Rejected", "The agent is told so until");
      },
    }),
  },
};

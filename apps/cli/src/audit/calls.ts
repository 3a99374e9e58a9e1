import { timestampDate } from "@bufbuild/protobuf/wkt";
import { type CallCount, CallOutcome, type CallRecord, IdentityRung, OverviewWindow, Verdict } from "@teamgate/api";
import {
  calledTool,
  describeFinding,
  describeMonitored,
  describeSource,
  foundIn,
  wouldHaveBeen,
} from "@teamgate/wording";
import { command, listCommand } from "../command/definition.ts";
import { optional, withDefault } from "../command/parameters.ts";
import { enumChoice, moment, uuid, word } from "../command/values.ts";
import { label, time } from "../parts/cells.ts";
import { agentRef, idOrName, serverRef, unitRef } from "../parts/references.ts";
import { type Columns, present } from "../terminal/output.ts";
import { listFlags, printRecords, type Source } from "./list.ts";

const followWaitMs = 10_000;

const brief: Columns<CallRecord> = {
  at: (call) => time(call.at),
  agent: (call) => call.agentName || call.agentId,
  unit: (call) => call.unitPath,
  server: (call) => call.serverName,
  call: (call) => (call.method === "tools/call" && call.tool ? calledTool(call) : `${call.method} ${call.tool}`.trim()),
  outcome: ({ outcome, count }) => label(CallOutcome, outcome) + (count > 1 ? ` ×${count}` : ""),
  reason: (call) => [call.reason, foundIn(call), wouldHaveBeen(call.monitored)].filter(Boolean).join("; "),
  ms: (call) => call.durationMs?.toFixed(1),
  "request id": (call) => call.requestId,
};

const whole: Columns<CallRecord> = {
  seq: (call) => call.sequence,
  at: (call) => timestampDate(present(call.at)).toISOString(),
  "request id": (call) => call.requestId,
  agent: (call) => call.agentName,
  "agent id": (call) => call.agentId,
  "key id": (call) => call.keyId,
  unit: (call) => call.unitPath,
  "unit id": (call) => call.unitId,
  route: (call) => call.route,
  method: (call) => call.method,
  server: (call) => call.serverName,
  "server id": (call) => call.serverId,
  tool: (call) => call.tool,
  verdict: (call) => label(Verdict, call.verdict),
  reason: (call) => call.reason,
  "policy id": (call) => call.policyId,
  "binding id": (call) => call.bindingId,
  "identity rung": (call) => label(IdentityRung, call.identityRung),
  revision: (call) => call.revision,
  outcome: (call) => label(CallOutcome, call.outcome),
  ms: (call) => call.durationMs,
  count: (call) => call.count,
  "edge id": (call) => call.edgeId,
  "arguments digest": (call) => call.argumentsDigest,
  arguments: (call) => call.arguments,
  "arguments cut": (call) => call.argumentsCut,
  "inner tools": (call) => call.innerTools,
  "marked by": (call) => call.markedBy.map(describeSource),
  findings: (call) => call.findings.map(describeFinding),
  monitored: (call) => call.monitored.map(describeMonitored),
};

const unit = optional(unitRef, "Only in this unit and those below it");

export const calls = listCommand({
  summary: "List the decisions about agents' calls, newest first",
  details:
    "--json and --csv have every field, and so count as a reading of recorded arguments. A manager sees the calls of the units that they manage.",
  flags: {
    agent: optional(idOrName(agentRef), "Only by this agent"),
    unit,
    server: optional(idOrName(serverRef), "Only to this server"),
    tool: optional(word("name"), "Only this tool, prompt or resource, as its server names it"),
    method: optional(word("method"), "Only this method, such as prompts/get"),
    verdict: optional(enumChoice("verdict", Verdict), "Only with this verdict"),
    outcome: optional(enumChoice("outcome", CallOutcome), "Only with this outcome"),
    reason: optional(word("reason"), "Only with this reason, such as denied_by_policy"),
    detector: optional(word("name"), "Only those in which this detector found something, or with '*' any"),
    monitored: optional(uuid, "Only those that the monitored rule with this id would have stopped"),
    requestId: optional(uuid, "Only the one whose error had this request id"),
    until: optional(moment("ago"), "Only before then"),
    ...listFlags,
  },
  exclusive: ["limit", "all"],
  async run(input, { api, out }) {
    const { tool, method, verdict, outcome, reason, requestId, since, until } = input;
    const ids = {
      agentId: input.agent,
      unitId: input.unit?.id,
      serverId: input.server,
      monitoredPolicyId: input.monitored,
      requestId,
    };
    const filter = { ...ids, tool, method, verdict, outcome, reason, detector: input.detector, since, until };
    const withoutArguments = out.format === "table";
    const source: Source<CallRecord> = {
      async page(pageToken, pageSize) {
        const page = await api.audit.listCallRecords({ filter, withoutArguments, pageToken, pageSize });
        return { ...page, rows: page.records };
      },
      async after(cursor) {
        const page = await api.audit.listNewCallRecords({ filter, withoutArguments, cursor, waitMs: followWaitMs });
        return { ...page, rows: page.records };
      },
    };
    await printRecords(out, input, source, out.format === "csv" ? whole : brief);
  },
});

type Counted = Pick<CallCount, "calls" | "refused" | "failed">;
const counts: Columns<Counted> = { calls: (it) => it.calls, refused: (it) => it.refused, failed: (it) => it.failed };

export const overview = command({
  summary: "Show counts and latencies, with the busiest servers and tools and the commonest reasons",
  details: "--json also has the figures of each bucket of time.",
  flags: { window: withDefault(enumChoice("span", OverviewWindow), "How far back", "day"), unit },
  async run({ window, unit }, { api, out }) {
    const reply = await api.audit.getCallOverview({ window, unitId: unit?.id });
    if (out.format === "json") return out.reply(reply);
    await out.item(reply, reply.total, {
      since: (total) => time(total.start),
      ...counts,
      latency: ({ p50Ms, p95Ms, p99Ms }) => (p99Ms ? `p50 ${p50Ms} ms, p95 ${p95Ms} ms, p99 ${p99Ms} ms` : ""),
    });
    const server = (it: CallCount): string => it.serverName;
    const name = (it: CallCount): string => it.name;
    const tables: [CallCount[], Columns<CallCount>][] = [
      [reply.topServers, { server, ...counts }],
      [reply.topTools, { server, tool: name, ...counts }],
      [reply.topReasons, { reason: name, calls: (it) => it.calls }],
    ];
    for (const [rows, columns] of tables.filter(([rows]) => rows.length > 0)) {
      out.line("");
      await out.table(rows, columns, "");
    }
  },
});

import { create } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import {
  type AuditService,
  type CallFilter,
  CallFilterSchema,
  type CallRecord,
  CallRecordSchema,
  Direction,
  type ListNewCallRecordsRequest,
} from "@teamgate/api";
import { timeOfRequest } from "@teamgate/audit";
import { getHead } from "../../kernel/audit-chain.ts";
import { rungs, verdicts } from "../../kernel/convert.ts";
import { poll, query, type Rpc, read, type SomeRpcs } from "../../kernel/declare.ts";
import { pagePosition, pageSize, pageToken, uuidShape } from "../../kernel/paging.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { CallRow } from "../../store/call-records/call-row.ts";
import { readOverview } from "../../store/call-records/overview.ts";
import { callOutcomes, findCalls, findNewCalls, type Search } from "../../store/call-records/search.ts";
import { sourceMessage } from "../../store/flows/marks.ts";
import { directions, inspectionActions } from "../../store/inspections/inspections.ts";
import { keptPayloads, openPayloads } from "../../store/recordings/payloads.ts";
import { anyManagerOrAuditor, managedIds, managersOf, readsEverything } from "../../store/roles/roles.ts";
import { getUnit } from "../../store/units/units.ts";

const maxNewRecords = 1000;

/** The units whose calls the caller asks for and may read, or nothing for all of the org. */
export async function readableCalls(tx: Transaction, unitId: string): Promise<string[] | undefined> {
  const unit = unitId ? await getUnit(tx.sql, unitId) : undefined;
  if (readsEverything(tx) && !unit) return undefined;
  if (unit && !readsEverything(tx)) managersOf(tx, unit);
  anyManagerOrAuditor(tx);
  const tops = unit ? [unit.id] : managedIds(tx);
  const units = await tx.sql<Columns<"units", "id">[]>`select id from units where lineage && ${tops}::uuid[]`;
  return units.map(({ id }) => id);
}

async function allowSearch(
  tx: Transaction,
  { filter = create(CallFilterSchema) }: { filter?: CallFilter },
): Promise<Search> {
  return { orgId: tx.orgId, filter, unitIds: await readableCalls(tx, filter.unitId) };
}

function callMessage(row: CallRow): CallRecord {
  const { requestId, agentId, agentName, keyId, unitPath, route, method, serverName, tool, reason, edgeId } = row;
  return create(CallRecordSchema, {
    requestId,
    agentId,
    agentName,
    keyId,
    unitPath,
    route,
    method,
    serverName,
    tool,
    reason,
    edgeId,
    sequence: BigInt(row.sequence),
    at: timestampFromMs(timeOfRequest(requestId)),
    unitId: row.unitId ?? "",
    serverId: row.serverId ?? "",
    verdict: verdicts.value(row.verdict),
    policyId: row.policyId ?? "",
    bindingId: row.bindingId ?? "",
    identityRung: row.identityRung ? rungs.value(row.identityRung) : undefined,
    revision: BigInt(row.revision),
    outcome: callOutcomes.value(row.outcome),
    durationMs: row.durationUs === null ? undefined : Number(row.durationUs) / 1000,
    argumentsDigest: row.argumentsDigest,
    arguments: row.arguments,
    argumentsCut: row.argumentsCut,
    count: row.count,
    innerTools: [...(row.innerTools ?? [])],
    findings: row.details?.findings?.map((it) => ({
      ...it,
      direction: directions.value(it.direction),
      action: inspectionActions.value(it.action),
    })),
    markedBy: row.details?.markedBy?.map(sourceMessage),
    monitored: row.details?.monitored?.map((it) => ({ ...it, verdict: verdicts.value(it.verdict) })),
    recorded: row.details?.recorded?.map(directions.value),
    findingsLeftOut: row.details?.findingsLeftOut,
  });
}

/** Adds the recorded arguments to a list's records, in a write that puts the reading on the record. */
function withArguments<
  In extends { withoutArguments: boolean },
  Out extends { records?: { requestId?: string; arguments?: string; recorded?: Direction[] }[] },
>(list: Rpc<In, Out>): Rpc<In, Out> {
  return query({}, async (unitOfWork, request) => {
    if (list.audience !== "member") throw new Error("Only members list call records.");
    const reply = await list.handle(unitOfWork, request);
    const records = reply.records?.filter(({ recorded }) => recorded?.includes(Direction.ARGUMENTS)) ?? [];
    if (request.withoutArguments || records.length === 0) return reply;
    const requestIds = records.map(({ requestId = "" }) => requestId);
    const kept = await unitOfWork.read(({ sql }) => keptPayloads(sql, requestIds));
    if (kept.length === 0) return reply;
    const payloads = await unitOfWork.write(false, (tx) => openPayloads(tx, kept));
    for (const record of records) record.arguments = payloads.get(record.requestId ?? "")?.arguments ?? "";
    return reply;
  });
}

type CallRpcs = SomeRpcs<typeof AuditService, "listCallRecords" | "listNewCallRecords" | "getCallOverview">;

const sealedRpcs: CallRpcs = {
  listCallRecords: read({
    allow: allowSearch,
    async run({ sql }, request, search) {
      const [before] = pagePosition(request, uuidShape);
      const { rows, next } = await findCalls(sql, search, before, pageSize(request));
      const cursor = BigInt((await getHead(sql)).sequence);
      return { records: rows.map(callMessage), nextPageToken: next && pageToken(request, [next]), cursor };
    },
  }),

  listNewCallRecords: poll({
    allow: allowSearch,
    async run({ sql }, request: ListNewCallRecordsRequest, search) {
      const head = (await getHead(sql)).sequence;
      const { rows, cursor } = await findNewCalls(sql, search, Number(request.cursor), head, maxNewRecords);
      const reply = { records: rows.map(callMessage), cursor: BigInt(cursor) };
      return { reply, again: rows.length === 0 && cursor === head ? { ...request, cursor: reply.cursor } : undefined };
    },
  }),

  getCallOverview: read({
    allow: (tx, { unitId }) => readableCalls(tx, unitId),
    run: ({ sql }, { window }, unitIds) => readOverview(sql, window, unitIds),
  }),
};

export const callRpcs: CallRpcs = {
  ...sealedRpcs,
  listCallRecords: withArguments(sealedRpcs.listCallRecords),
  listNewCallRecords: withArguments(sealedRpcs.listNewCallRecords),
};

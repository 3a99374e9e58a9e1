import type { JsonObject, MessageInitShape } from "@bufbuild/protobuf";
import { type AuditChangeSchema, type AuditOutcome, AuditOutcomeSchema, type AuditService } from "@teamgate/api";
import type { EventRow } from "../../kernel/audit-chain.ts";
import { dateOf, enumCodec, timestamp } from "../../kernel/convert.ts";
import type { SomeRpcs } from "../../kernel/declare.ts";
import { cutPage, pagePosition, pageSize } from "../../kernel/paging.ts";
import { all } from "../../platform/database/database.ts";
import { readEvents } from "../../workflows/audit/read-events.ts";

const outcomes = enumCodec<"done" | "refused", AuditOutcome>(AuditOutcomeSchema);

type StoredChange = { kind: string; id: string; before: JsonObject | null; after: JsonObject | null };

function changesOf(row: EventRow): MessageInitShape<typeof AuditChangeSchema>[] {
  const changes: StoredChange[] = JSON.parse(row.changes);
  return changes.map((it) => ({ ...it, before: it.before ?? undefined, after: it.after ?? undefined }));
}

export const auditRpcs: SomeRpcs<typeof AuditService, "listAuditEvents"> = {
  listAuditEvents: readEvents(async ({ sql }, request) => {
    const [before] = pagePosition(request, /^\d{1,18}$/);
    const size = pageSize(request);
    const outcome = outcomes.name(request.outcome);
    const filter = all(
      sql,
      sql`sequence is not null`,
      before && sql`sequence < ${before}`,
      request.afterSequence > 0n && sql`sequence > ${String(request.afterSequence)}`,
      request.memberId && sql`member_id = ${request.memberId}`,
      request.action && sql`action = ${request.action}`,
      outcome && sql`outcome = ${outcome}`,
      request.subjectId && sql`${request.subjectId}::uuid = any(subject_ids)`,
      request.since && sql`at >= ${dateOf("since", request.since)}`,
    );
    const fetched = await sql<EventRow[]>`
        select * from audit_events where ${filter} order by sequence desc limit ${size + 1}`;
    const { rows, nextPageToken } = cutPage(request, fetched, size, (row) => [String(row.sequence)]);
    const events = rows.map((row) => ({
      sequence: BigInt(row.sequence),
      at: timestamp(row.at),
      actor: { memberId: row.memberId ?? "", name: row.memberName },
      tokenId: row.tokenId ?? "",
      action: row.action,
      outcome: outcomes.value(row.outcome),
      reason: row.reason,
      message: row.message,
      subjectIds: row.subjectIds,
      changes: changesOf(row),
    }));
    return { events, nextPageToken };
  }),
};

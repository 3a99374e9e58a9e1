import type { JsonObject } from "@bufbuild/protobuf";
import { type AuditOutcome, AuditOutcomeSchema, type AuditService } from "@teamgate/api";
import { all } from "../database/database.ts";
import { adminsAndAuditors } from "../members/roles.ts";
import { dateOf, enumCodec, timestamp } from "../rpc/convert.ts";
import { type Rpcs, read } from "../rpc/declare.ts";
import { cutPage, pagePosition, pageSize } from "../rpc/paging.ts";

const outcomes = enumCodec<"done" | "refused", AuditOutcome>(AuditOutcomeSchema);

interface EventRow {
  readonly sequence: string;
  readonly at: Date;
  readonly memberId: string | null;
  readonly memberName: string;
  readonly tokenId: string | null;
  readonly action: string;
  readonly outcome: "done" | "refused";
  readonly reason: string;
  readonly message: string;
  readonly subjectIds: string[];
  readonly changes: { kind: string; id: string; before: JsonObject | null; after: JsonObject | null }[];
}

export const auditRpcs: Rpcs<typeof AuditService> = {
  listAuditEvents: read({
    allow: adminsAndAuditors,
    async run({ sql }, request) {
      const [before] = pagePosition(request, /^\d{1,18}$/);
      const size = pageSize(request);
      const outcome = outcomes.name(request.outcome);
      const filter = all(
        sql,
        before && sql`sequence < ${before}`,
        request.memberId && sql`member_id = ${request.memberId}`,
        request.action && sql`action = ${request.action}`,
        outcome && sql`outcome = ${outcome}`,
        request.subjectId && sql`${request.subjectId}::uuid = any(subject_ids)`,
        request.since && sql`at >= ${dateOf("since", request.since)}`,
      );
      const fetched = await sql<EventRow[]>`
        select * from audit_events where ${filter} order by sequence desc limit ${size + 1}`;
      const { rows, nextPageToken } = cutPage(request, fetched, size, (row) => [row.sequence]);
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
        changes: row.changes.map((it) => ({ ...it, before: it.before ?? undefined, after: it.after ?? undefined })),
      }));
      return { events, nextPageToken };
    },
  }),
};

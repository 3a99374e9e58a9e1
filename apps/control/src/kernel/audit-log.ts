import type { JsonValue } from "@bufbuild/protobuf";
import { storable } from "@teamgate/audit";
import { lockOrg, type Sql } from "../platform/database/database.ts";

export type Change = {
  readonly kind: string;
  readonly id: string;
  readonly before: JsonValue;
  readonly after: JsonValue;
};

export interface AuditEntry {
  readonly action: string;
  /** Without ids for someone who acts from the host, with no token. */
  readonly actor: { readonly name: string; readonly id?: string; readonly tokenId?: string | null };
  readonly subjectIds?: readonly string[];
  readonly changes?: readonly Change[];
  readonly refusal?: { readonly reason: string; readonly message: string };
}

/**
 * Stores an event in the transaction of the write that it describes. It joins the chain afterwards, in `withChain`, so
 * that the write never waits for call records.
 */
export async function appendAudit(sql: Sql, entry: AuditEntry): Promise<void> {
  const { actor, changes = [], refusal } = entry;
  const subjectIds = new Set([...(entry.subjectIds ?? []), ...changes.map(({ id }) => id).filter(Boolean)]);
  const row = {
    at: sql`clock_timestamp()`,
    action: entry.action,
    memberId: actor.id ?? null,
    memberName: storable(actor.name),
    tokenId: actor.tokenId ?? null,
    outcome: refusal ? "refused" : "done",
    reason: refusal?.reason ?? "",
    message: storable(refusal?.message ?? ""),
    subjectIds: [...subjectIds],
    changes: JSON.stringify(changes),
  };
  await Promise.all([lockOrg(sql), sql`insert into audit_events ${sql(row)}`]);
}

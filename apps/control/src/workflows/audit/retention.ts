import { setImmediate as nextTurn } from "node:timers/promises";
import { readStatement } from "@teamgate/audit";
import { withChain } from "../../kernel/audit-chain.ts";
import type { AuditSigner } from "../../kernel/audit-signer.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { type Fragment, only, type Sql } from "../../platform/database/database.ts";
import { endPeriodWhenDue } from "../../store/call-records/known-parts.ts";
import { type AuditUpkeepDeps, newestStatement, storeStatement } from "./checkpoints.ts";

/** Several of ingestion's batches, so that retention gains where the two take turns on one connection. */
const recordsPerDeletion = 2500;

/**
 * Signs a statement that the expired records may go, so that exports start after them. Returns the last sequence that
 * it covers.
 */
async function signRetention(sql: Sql, auditSigner: AuditSigner, orgId: string): Promise<number> {
  const retained = (await newestStatement(sql, "retention"))?.sequence ?? 0;
  const [expired] = await sql<
    (Columns<"audit_checkpoints", "line"> & { now: Date; days: Columns<"orgs">["auditRetentionDays"] })[]
  >`
    select line, now(), (select audit_retention_days from orgs) as days from audit_checkpoints
    where kind = 'checkpoint' and sequence = (select expired_audit_sequence()) and sequence > ${retained}`;
  if (!expired) return retained;
  const statement = readStatement(auditSigner.publicKey, expired.line);
  if (statement?.kind !== "checkpoint" || statement.orgId !== orgId) throw new Error("a checkpoint was altered");
  // The signed time counts, since whoever can write the database could make any checkpoint look old.
  if (expired.now.getTime() - Date.parse(statement.at) < expired.days * 86_400_000) return retained;
  await storeStatement(sql, auditSigner, { ...statement, kind: "retention", at: expired.now.toISOString() });
  return statement.sequence;
}

/** Deletes an org's expired records, in short transactions that neither writes nor ingestion wait for. */
export async function applyRetention(
  { database, auditSigner, stopping }: Omit<AuditUpkeepDeps, "logger">,
  orgId: string,
): Promise<void> {
  const through = await withChain(database, orgId, async (sql) => {
    await endPeriodWhenDue(sql);
    return signRetention(sql, auditSigner, orgId);
  });
  if (!through) return;
  async function step(value: (sql: Sql) => Fragment): Promise<number> {
    await nextTurn();
    return database.writeAside(orgId, async (sql) => {
      // Only the org's deletion conflicts with this lock.
      await sql`select from audit_chains for key share`;
      return Number(only(await sql<{ value: string | null }[]>`select ${value(sql)} as value`).value);
    });
  }

  // Each step names its start, or it would walk the index entries of all that is deleted and not yet vacuumed.
  let reached = await step(
    (sql) => sql`
      least((select min(sequence) from audit_calls), (select min(sequence) from audit_events), ${through + 1}::bigint) - 1`,
  );
  while (reached < through) {
    if (stopping.aborted) return;
    const until = Math.min(reached + recordsPerDeletion, through);
    // It stops short if retention has been lengthened meanwhile.
    if ((await step((sql) => sql`delete_expired_audit(${reached}, ${until})`)) < until) return;
    reached = until;
  }
  const parts = (sql: Sql): Fragment => sql`delete_expired_audit_parts(${through}, ${recordsPerDeletion / 2})`;
  while (!stopping.aborted && (await step(parts)) > 0);
}

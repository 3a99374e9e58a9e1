import { setImmediate as nextTurn } from "node:timers/promises";
import { readSpooled, type Shared, type SpooledCall } from "@teamgate/audit";
import type { Logger } from "pino";
import postgres from "postgres";
import { type Head, withChain } from "../../kernel/audit-chain.ts";
import type { AuditSigner } from "../../kernel/audit-signer.ts";
import type { Database, Sql } from "../../platform/database/database.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { appendCalls, unknownCalls } from "../../store/call-records/append-calls.ts";
import { recordsPerCount } from "../../store/call-records/rollups.ts";
import { storePayloads, withoutPayload } from "../../store/recordings/payloads.ts";

/** What storing edges' call records needs. */
export interface IngestDeps {
  readonly database: Database;
  readonly auditSigner: AuditSigner;
  readonly vault: Vault;
  readonly logger: Logger;
}

/** Bounds how long a batch holds the chain, and on the embedded database the one connection. */
const recordsPerTransaction = { postgres: 2000, embedded: 500 };

export interface Tally {
  stored: number;
  duplicates: number;
  dropped: number;
}

/** Stores the lines of an edge's spool. If it fails, the edge sends them all again. */
export async function ingest(deps: IngestDeps, spooled: Uint8Array): Promise<Tally> {
  const lines = new TextDecoder().decode(spooled).split("\n").filter(Boolean);
  const seen = new Map<string, Shared>();
  const calls = lines.map((line) => readSpooled(line, seen)).filter((call) => call !== undefined);
  const tally = { stored: 0, duplicates: 0, dropped: lines.length - calls.length };
  if (tally.dropped > 0) deps.logger.error({ lines: tally.dropped }, "an edge sent unreadable audit records");
  const size = recordsPerTransaction[deps.database.hasOneConnection ? "embedded" : "postgres"];
  for (const [orgId, ofOrg] of Map.groupBy(calls, (call) => call.shared.orgId)) {
    // A call that was decided twice before it left is there twice, and the later decision is the one that held.
    const distinct = [...new Map(ofOrg.map((call) => [call.requestId, call])).values()];
    tally.duplicates += ofOrg.length - distinct.length;
    for (let start = 0; start < distinct.length; start += size) {
      await store(deps, orgId, distinct.slice(start, start + size), tally);
      await nextTurn();
    }
  }
  return tally;
}

/**
 * Appends calls that are not stored yet. Few batches are sent twice, so ids are looked up only after the unique index
 * has refused one.
 */
function appendNew({ database, vault }: IngestDeps, orgId: string, calls: SpooledCall[]): Promise<number | undefined> {
  const perCount = recordsPerCount(database);
  async function append(sql: Sql, head: Head, fresh: readonly SpooledCall[]): Promise<number> {
    const stored = await appendCalls(sql, head, fresh.map(withoutPayload), perCount);
    await storePayloads(sql, vault, orgId, fresh);
    return stored;
  }
  return withChain(database, orgId, (sql, head) => append(sql, head, calls)).catch((error: unknown) => {
    if (!(error instanceof postgres.PostgresError && error.constraint_name === "audit_calls_by_time")) throw error;
    return withChain(database, orgId, async (sql, head) => append(sql, head, await unknownCalls(sql, calls)));
  });
}

async function store(deps: IngestDeps, orgId: string, calls: SpooledCall[], tally: Tally): Promise<void> {
  try {
    const stored = await appendNew(deps, orgId, calls);
    if (stored === undefined) {
      deps.logger.warn({ orgId, records: calls.length }, "dropped the audit records of an org that is gone");
      tally.dropped += calls.length;
      return;
    }
    tally.stored += stored;
    tally.duplicates += calls.length - stored;
    deps.auditSigner.notice(orgId);
  } catch (error) {
    // Classes 22 and 54: the database refuses a value, and would do so at every retry.
    if (!(error instanceof postgres.PostgresError && /^(22|54)/.test(error.code))) throw error;
    if (calls.length === 1) {
      deps.logger.error({ orgId, requestId: calls[0]?.requestId, code: error.code }, "cannot store an audit record");
      tally.dropped++;
      return;
    }
    const half = calls.length >> 1;
    for (const part of [calls.slice(0, half), calls.slice(half)]) await store(deps, orgId, part, tally);
  }
}

// The callers and targets that this replica has stored in an org's current period, and may point further records at.
// Forgetting one is harmless: it is stored again.

import type { Link } from "@teamgate/audit";
import { LRUCache } from "lru-cache";
import type { Head } from "../../kernel/audit-chain.ts";
import { only, type Sql } from "../../platform/database/database.ts";

export interface KnownParts {
  readonly period: number;
  /** Ids, by the parts' fields. */
  readonly callers: Map<string, number>;
  readonly targets: Map<string, number>;
  /** The last record of the transaction that added to these. */
  last?: Link;
  /** That transaction's id. */
  xid: string;
  /** Roughly the memory that the maps take. */
  bytes: number;
}

const byOrg = new LRUCache<string, KnownParts>({ maxSize: 64 * 2 ** 20, sizeCalculation: ({ bytes }) => bytes + 500 });

/**
 * Takes the org's parts out of the cache, until `keepParts`. They count only if the chain has the very row that was
 * stored with them, so neither a rollback nor a failover that lost commits leaves a record pointing at nothing. The
 * hash alone would not do, since another replica may have stored the same batch with parts of its own.
 */
export async function takeParts(sql: Sql, head: Head): Promise<KnownParts> {
  const known = byOrg.get(head.orgId);
  byOrg.delete(head.orgId);
  const { sequence = 0, hash = "" } = known?.last ?? {};
  const { xid, storedBy } = only(
    await sql<{ xid: string; storedBy: string | null }[]>`
      select pg_current_xact_id()::xid::text as xid,
        (select xmin::text from audit_calls where sequence = ${sequence} and hash = decode(${hash}, 'hex')) as stored_by`,
  );
  if (known?.xid === storedBy && known.period === head.period) return { ...known, xid };
  return { xid, period: head.period, callers: new Map(), targets: new Map(), bytes: 0 };
}

export function keepParts(orgId: string, parts: KnownParts, last: Link): void {
  parts.last = last;
  byOrg.set(orgId, parts);
}

/** Begins a new period once a day, so that retention can delete the callers and targets of those that have expired. */
export async function endPeriodWhenDue(sql: Sql): Promise<void> {
  await sql`
    update audit_chains set period = sequence, period_began = now()
    where period < sequence and period_began < now() - interval '24 hours'`;
}

import { refusal } from "@teamgate/api";
import type { Logger } from "pino";
import type { Columns } from "../platform/database/columns.ts";
import { type Database, fromNow, msUntil, only, type Sql } from "../platform/database/database.ts";
import type { Signals } from "../platform/database/signals.ts";
import { followDatabase } from "./epoch.ts";
import { checkOwnFeatures } from "./features.ts";
import { type Reach, wholeOrg } from "./reach.ts";
import type { ControlSettings } from "./settings.ts";

/** What telling the edges of a revision needs. */
export interface RevisionDeps {
  readonly database: Database;
  readonly signals: Signals;
  readonly settings: ControlSettings;
  readonly logger: Logger;
  readonly stopping: AbortSignal;
}

/** Covers clocks that run at slightly different rates. */
const marginMs = 250;
const pollMs = 100;
/** A revocation that waits longer is waiting out a lease, for which no other work need give way. */
const hurryMs = 1000;
const unknownEdges = "unknown edges";
/** An edge that is further behind than this drops all that it has of the orgs that changed. */
export const loggedRevisions = 1000n;
/** A write that reaches more than this counts as reaching its whole org. */
const maxReach = 200;

export interface Stamp {
  readonly epoch: string;
  readonly revision: bigint;
}

/** The state that the transaction's snapshot shows. */
export async function readStamp(sql: Sql): Promise<Stamp> {
  const row = only(
    await sql<Columns<"instance", "epoch" | "lastRevision" | "features">[]>`
      select epoch, last_revision, features from instance`,
  );
  checkOwnFeatures(row.features);
  return { epoch: row.epoch, revision: BigInt(row.lastRevision) };
}

/**
 * Takes the next revision, stamps it on the org and logs what it reaches. The row stays locked, so revisions commit in
 * order.
 */
export async function bumpRevision(sql: Sql, reach: Reach = wholeOrg): Promise<bigint> {
  const distinct = [...new Set(reach.map((ids) => `{${ids}}`))];
  const whole = distinct.length > maxReach || reach.some((ids) => ids.length === 0);
  const rows = await sql<{ revision: Columns<"instance">["lastRevision"] }[]>`
    with bumped as (update instance set last_revision = last_revision + 1 returning last_revision as revision),
    logged as (
      insert into access_changes (revision, ids)
      select revision, ids::uuid[] from bumped, unnest(${whole ? [] : distinct}::text[]) ids
    ),
    forgotten as (
      delete from access_changes where revision <= (select revision from bumped) - ${loggedRevisions.toString()}::bigint
    )
    insert into org_revisions as org (revision, whole_revision)
    select revision, case when ${whole} then revision else 0 end from bumped
    on conflict (org_id) do update
    set revision = excluded.revision, whole_revision = greatest(org.whole_revision, excluded.whole_revision)
    returning revision`;
  return BigInt(only(rows).revision);
}

export async function orgRevision(sql: Sql): Promise<bigint> {
  const [row] = await sql<Columns<"org_revisions", "revision">[]>`select revision from org_revisions`;
  return BigInt(row?.revision ?? 0);
}

/**
 * Tells the edges of a committed revision, and returns once none of them can serve under an older one: each has
 * reported it, or the lease that it had at the first look has run out. A lease renewed after that look was committed
 * after the revision, so its reply carries the revision.
 */
export async function announceRevision(deps: RevisionDeps, revision: bigint): Promise<void> {
  const { signals, settings, stopping } = deps;
  signals.revision.fire();
  signals.changed.fire();
  const blindDeadline = performance.now() + settings.leaseMs + marginMs;
  const hurryUntil = performance.now() + hurryMs;
  let deadlines: Map<string, number> | undefined;
  for (;;) {
    const seen = signals.applied.count;
    const database = performance.now() < hurryUntil ? deps.database : deps.database.inLane("other");
    // The write is committed, so a database that fails now only means waiting the leases out.
    const behind = await database.writeInstance((sql) => behindOf(sql, deps, revision)).catch(() => undefined);
    if (behind) {
      const now = performance.now();
      deadlines ??= new Map(behind.map(({ id, remainingMs }) => [id, now + remainingMs + marginMs]));
      // An epoch can begin during the wait, and then the new database may have lost the leases that were seen.
      const unknown = behind.find(({ id }) => id === unknownEdges);
      if (unknown) deadlines.set(unknownEdges, now + unknown.remainingMs + marginMs);
      const ids = new Set(behind.map(({ id }) => id));
      for (const id of deadlines.keys()) if (!ids.has(id)) deadlines.delete(id);
    }
    const remaining = (deadlines ? Math.max(0, ...deadlines.values()) : blindDeadline) - performance.now();
    if (remaining <= 0) return;
    if (stopping.aborted) {
      throw refusal("unavailable", "The change is saved, but not every edge has it yet. Send the request again.");
    }
    await signals.applied.wait(seen, Math.min(remaining, pollMs), stopping);
  }
}

// After a change of epoch, edges that this database has never heard of may hold leases, so it counts as one itself.
async function behindOf(
  sql: Sql,
  { settings, logger }: RevisionDeps,
  revision: bigint,
): Promise<{ id: string; remainingMs: number }[]> {
  await followDatabase(sql, logger);
  return sql<{ id: string; remainingMs: number }[]>`
    select id, ${msUntil(sql, sql`expires_at`)} as remaining_ms from (
      select id::text, expires_at from edge_leases where not released and applied_revision < ${revision.toString()}
      union all
      select ${unknownEdges}::text, epoch_changed_at + ${settings.leaseMs}::float8 * interval '1 millisecond' from instance
    ) leases
    where expires_at > ${fromNow(sql, -marginMs)}`;
}

import type { Head } from "../../kernel/audit-chain.ts";
import { type Database, type Fragment, insertMany, type Sql } from "../../platform/database/database.ts";
import { binOf } from "./histogram.ts";

/** In the roll-ups, this unit id means the whole org, and this server id means no server. */
export const nilId = "00000000-0000-0000-0000-000000000000";

const [minute, hour, day] = [60, 3600, 86_400];
/** Rows are merged into longer spans once every window that needs the shorter ones has moved past them. */
const merges = [
  { from: minute, into: hour, after: hour },
  { from: hour, into: 6 * hour, after: day },
  { from: 6 * hour, into: day, after: 7 * day },
];
const keptSeconds = 31 * day;
const rowsPerMerge = 2000;

/** A smaller batch means that the org is not busy, and then counting at once costs nothing that matters. */
const busyBatch = 200;

/**
 * How many records are counted in one step, and so about how far the roll-ups lag until upkeep catches up. The more
 * there are, the more of them share a row, but on the embedded database all other work waits for a step.
 */
export function recordsPerCount(database: Database): number {
  return database.hasOneConnection ? 4000 : 20_000;
}

/** Counts the records that were just stored, or leaves them to be counted together with the next ones. */
export async function countWhenDue(sql: Sql, head: Head, stored: number, most: number): Promise<void> {
  if (stored < busyBatch || head.sequence - head.counted >= most) await countCalls(sql, head, most);
}

/** Adds the oldest uncounted records to their minutes' rows. Run it in `withChain`. Returns whether more wait. */
export async function countCalls(sql: Sql, { counted, sequence }: Head, most: number): Promise<boolean> {
  if (counted >= sequence) return false;
  const through = Math.min(sequence, counted + most);
  const parts = (table: string, column: string, columns: Fragment): Fragment => sql`(
    select part.* from (select distinct ${sql(column)} as wanted from uncounted) ids,
      lateral (select id as ${sql(column)}, ${columns} from ${sql(table)} where id = wanted offset 0) part
  )`;
  // A caller can make up any number of names, so only those that were found in a catalog get rows.
  const isTool = sql`
    server_id is not null and method = 'tools/call'
    and (verdict <> 'deny' or reason in ('denied_by_policy', 'not_in_allowlist'))`;
  const totals = sql`sum(calls)::bigint as calls, sum(refused)::bigint as refused, sum(failed)::bigint as failed`;
  /** Rows for each unit, and for the whole org. */
  const grouped = (keys: Fragment): Fragment => sql`
    with groups as materialized (
      select unit_id, minute, ${keys}, ${totals}, max(server_name) as server_name from calls group by unit_id, minute, ${keys}
    )
    select unit_id, minute, ${keys}, calls, refused, failed, server_name from groups where unit_id is not null
    union all select ${nilId}::uuid, minute, ${keys}, ${totals}, max(server_name) from groups group by minute, ${keys}`;
  const span = sql`unit_id, to_timestamp(minute * 60), ${minute}::int`;
  const figures = sql`
    select ${span}, ${totals},
      coalesce(sum_histograms(array_fill(0::bigint, array[bin]) || calls) filter (where bin is not null), '{}')
    from (${grouped(sql`bin`)}) bins group by unit_id, minute`;
  const counts = sql`
    select ${span}, server_id, tool, reason, server_name, calls, refused, failed
    from (${grouped(sql`server_id, tool, reason`)}) names`;
  // Each part is looked up once. Every part has calls, so a full join adds no row: it only rules out a nested loop.
  const counting = sql`
    uncounted as materialized (
      select second, caller, target, tool, outcome, reason, count, duration_us
      from audit_calls where sequence > ${counted} and sequence <= ${through}
    ), calls as materialized (
      select unit_id, (second + ${2 ** 31}::bigint) / 60 as minute, coalesce(server_id, ${nilId}) as server_id,
        case when ${isTool} then tool else '' end as tool, reason collate "C" as reason,
        coalesce(server_name, '') collate "C" as server_name, count as calls,
        case when outcome = 'refused' then count else 0 end as refused,
        case when outcome in ('error', 'failed') then count else 0 end as failed,
        case when outcome <> 'refused' then ${binOf(sql, sql`duration_us`)} end as bin
      from uncounted
      full join ${parts("audit_callers", "caller", sql`unit_id`)} callers using (caller)
      full join ${parts("audit_targets", "target", sql`server_id, server_name, method, verdict`)} targets using (target)
    ), figures as (${addFigures(sql, figures)})`;
  await Promise.all([
    insertMany(sql, addCounts(sql, counts), counting),
    sql`update audit_chains set counted = ${through}`,
  ]);
  return through < sequence;
}

function sums(sql: Sql): Fragment {
  return sql`
    calls = kept.calls + excluded.calls, refused = kept.refused + excluded.refused,
    failed = kept.failed + excluded.failed`;
}

function addFigures(sql: Sql, rows: Fragment): Fragment {
  return sql`
    insert into audit_figures as kept (unit_id, start, seconds, calls, refused, failed, durations) ${rows}
    on conflict (org_id, unit_id, start, seconds) do update
    set ${sums(sql)}, durations = add_histograms(kept.durations, excluded.durations)`;
}

function addCounts(sql: Sql, rows: Fragment): Fragment {
  return sql`
    insert into audit_counts as kept
      (unit_id, start, seconds, server_id, tool, reason, server_name, calls, refused, failed) ${rows}
    on conflict (org_id, unit_id, start, seconds, server_id, tool, reason) do update set ${sums(sql)}`;
}

export function spanStart(sql: Sql, seconds: number): Fragment {
  return sql`date_bin(${seconds}::int * interval '1 second', start, timestamptz 'epoch')`;
}

/** Merges some rows into longer spans, and deletes some that no window reaches. Returns whether it found any. */
export async function ageRollups(sql: Sql): Promise<boolean> {
  const take = (table: string, seconds: number, age: number): Fragment => sql`
    delete from ${sql(table)} where ctid = any(array(
      select ctid from ${sql(table)}
      where seconds = ${seconds} and start < now() - ${age}::int * interval '1 second' limit ${rowsPerMerge}
    ))`;
  for (const { from, into, after } of merges) {
    const taken = (table: string): Fragment => sql`with taken as (${take(table, from, after)} returning *)`;
    const span = sql`unit_id, ${spanStart(sql, into)}, ${into}::int`;
    const totals = sql`sum(calls), sum(refused), sum(failed)`;
    const figures = sql`select ${span}, ${totals}, sum_histograms(durations) from taken group by 1, 2`;
    const counts = sql`
      select ${span}, server_id, tool, reason, max(server_name), ${totals} from taken group by 1, 2, 4, 5, 6`;
    const merged = await Promise.all([
      sql`${taken("audit_figures")} ${addFigures(sql, figures)}`,
      sql`${taken("audit_counts")} ${addCounts(sql, counts)}`,
    ]);
    if (merged.some(({ count }) => count > 0)) return true;
  }
  const deleted = await Promise.all(["audit_figures", "audit_counts"].map((it) => sql`${take(it, day, keptSeconds)}`));
  return deleted.some(({ count }) => count > 0);
}

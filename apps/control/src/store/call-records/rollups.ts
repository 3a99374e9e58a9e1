import type { Head } from "../../kernel/audit-chain.ts";
import { type Fragment, insertMany, type Sql } from "../../platform/database/database.ts";
import { withParts } from "./call-row.ts";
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

/** The roll-ups may lag by about this many records, until upkeep catches up. */
const recordsPerCount = 5000;
/** A smaller batch means that the org is not busy, and then counting at once costs nothing that matters. */
const busyBatch = 200;

/** Counts the records that were just stored, or leaves them to be counted together with the next ones. */
export async function countWhenDue(sql: Sql, head: Head, stored: number): Promise<void> {
  if (stored < busyBatch || head.sequence - head.counted >= recordsPerCount) await countCalls(sql, head);
}

/** Adds the oldest uncounted records to their minutes' rows. Run it in `withChain`. Returns whether more wait. */
export async function countCalls(sql: Sql, { counted, sequence }: Head): Promise<boolean> {
  if (counted >= sequence) return false;
  const through = Math.min(sequence, counted + 2 * recordsPerCount);
  const uncounted = sql`select * from audit_calls where sequence > ${counted} and sequence <= ${through}`;
  const startOf = sql`to_timestamp((second + ${2 ** 31}::bigint) / 60 * 60)`;
  const refused = sql`coalesce(sum(count) filter (where outcome = 'refused'), 0)`;
  const failed = sql`coalesce(sum(count) filter (where outcome in ('error', 'failed')), 0)`;
  const grouped = (columns: Fragment, keys: Fragment): Fragment => sql`
    select coalesce(unit_id, ${nilId}) as unit_id, start, ${keys}, max(server_name) as server_name,
      sum(count) as calls, ${refused} as refused, ${failed} as failed
    from (
      select unit_id, ${startOf} as start, server_name, outcome, count, ${columns}
      from ${withParts(sql, uncounted)} offset 0
    ) calls
    group by start, ${keys}, rollup (calls.unit_id) having calls.unit_id is not null or grouping(calls.unit_id) = 1`;
  const byBin = grouped(sql`case when outcome <> 'refused' then ${binOf(sql, sql`duration_us`)} end as bin`, sql`bin`);
  // A caller can make up any number of names, so only those that were found in a catalog get rows.
  const isTool = sql`
    server_id is not null and method = 'tools/call'
    and (verdict <> 'deny' or reason in ('denied_by_policy', 'not_in_allowlist'))`;
  const byName = grouped(
    sql`coalesce(server_id, ${nilId}) as server_id, case when ${isTool} then tool else '' end as tool, reason`,
    sql`server_id, tool, reason`,
  );
  const figures = sql`
    select unit_id, start, ${minute}::int, sum(calls), sum(refused), sum(failed),
      coalesce(sum_histograms(array_fill(0::bigint, array[bin]) || calls) filter (where bin is not null), '{}')
    from (${byBin}) bins group by 1, 2`;
  const counts = sql`
    select unit_id, start, ${minute}::int, server_id, tool, reason, server_name, calls, refused, failed
    from (${byName}) names`;
  await Promise.all([
    insertMany(sql, addFigures(sql, figures)),
    insertMany(sql, addCounts(sql, counts)),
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

import { type SpooledCall, timeOfRequest } from "@teamgate/audit";
import type { Fragment, Sql } from "../database/database.ts";
import { binOf } from "./histogram.ts";

/** As a unit it stands for the whole org, and as a server for none. */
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

interface Sums {
  readonly unit: string;
  readonly start: number;
  calls: number;
  refused: number;
  failed: number;
}
type Figures = Sums & { readonly durations: number[] };
type Counts = Sums & { readonly server: string; readonly name: string; readonly tool: string; readonly reason: string };

function add<Row extends Sums>(rows: Map<string, Row>, key: string, call: SpooledCall, make: () => Row): Row {
  let row = rows.get(key);
  if (!row) {
    row = make();
    rows.set(key, row);
  }
  row.calls += call.count;
  if (call.outcome === "refused") row.refused += call.count;
  if (call.outcome === "error" || call.outcome === "failed") row.failed += call.count;
  return row;
}

/** Adds new records to their minutes' rows, in the transaction that stores them. */
export async function countCalls(sql: Sql, calls: readonly SpooledCall[]): Promise<void> {
  const figures = new Map<string, Figures>();
  const counts = new Map<string, Counts>();
  for (const call of calls) {
    const start = Math.floor(timeOfRequest(call.requestId) / 1000 / minute) * minute;
    const { reason, serverName: name, durationUs } = call;
    const server = call.serverId ?? nilId;
    // A caller can make up any number of names.
    const mayBeMadeUp = reason === "unknown_tool" || reason === "credential_missing";
    const tool = call.serverId && call.method === "tools/call" && !mayBeMadeUp ? call.tool : "";
    for (const unit of call.unitId ? [nilId, call.unitId] : [nilId]) {
      const zero = (): Sums => ({ unit, start, calls: 0, refused: 0, failed: 0 });
      const key = unit + start;
      add(counts, `${key}${server}${reason}\0${tool}`, call, () =>
        Object.assign(zero(), { server, name, tool, reason }),
      );
      const { durations } = add(figures, key, call, () => Object.assign(zero(), { durations: [] }));
      if (durationUs === null || call.outcome === "refused") continue;
      const bin = binOf(durationUs);
      while (durations.length <= bin) durations.push(0);
      durations[bin] = (durations[bin] ?? 0) + 1;
    }
  }
  const json = (rows: Map<string, Sums>): Fragment => sql`${JSON.stringify([...rows.values()])}::text::json`;
  await Promise.all([
    addFigures(
      sql,
      sql`
        select unit, to_timestamp(start), ${minute}::int, calls, refused, failed, durations
        from json_to_recordset(${json(figures)})
          as it (unit uuid, start float8, calls bigint, refused bigint, failed bigint, durations bigint[])`,
    ),
    addCounts(
      sql,
      sql`
        select unit, to_timestamp(start), ${minute}::int, server, tool, reason, name, calls, refused, failed
        from json_to_recordset(${json(counts)}) as it (
          unit uuid, start float8, server uuid, tool text, reason text, name text,
          calls bigint, refused bigint, failed bigint
        )`,
    ),
  ]);
}

function sums(sql: Sql): Fragment {
  return sql`
    calls = kept.calls + excluded.calls, refused = kept.refused + excluded.refused,
    failed = kept.failed + excluded.failed`;
}

async function addFigures(sql: Sql, rows: Fragment, taken: Fragment = sql``): Promise<number> {
  const { count } = await sql`
    ${taken} insert into audit_figures as kept (unit_id, start, seconds, calls, refused, failed, durations) ${rows}
    on conflict (org_id, unit_id, start, seconds) do update
    set ${sums(sql)}, durations = add_histograms(kept.durations, excluded.durations)`;
  return count;
}

async function addCounts(sql: Sql, rows: Fragment, taken: Fragment = sql``): Promise<number> {
  const { count } = await sql`
    ${taken} insert into audit_counts as kept
      (unit_id, start, seconds, server_id, tool, reason, server_name, calls, refused, failed) ${rows}
    on conflict (org_id, unit_id, start, seconds, server_id, tool, reason) do update set ${sums(sql)}`;
  return count;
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
    const merged =
      (await addFigures(sql, figures, taken("audit_figures"))) + (await addCounts(sql, counts, taken("audit_counts")));
    if (merged > 0) return true;
  }
  const deleted = await Promise.all(["audit_figures", "audit_counts"].map((it) => sql`${take(it, day, keptSeconds)}`));
  return deleted.some(({ count }) => count > 0);
}

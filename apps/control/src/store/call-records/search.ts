// Finding call records. Each query walks one index, and for a bounded stretch, so its cost does not grow with the log.
import { type CallFilter, type CallOutcome, CallOutcomeSchema } from "@teamgate/api";
import { type Ending, firstRequestIdAt } from "@teamgate/audit";
import { dateOf, enumCodec, verdicts } from "../../kernel/convert.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { all, type Fragment, type Sql } from "../../platform/database/database.ts";
import { type CallRow, callRow, type StoredCall, searchKeys, secondOf, withParts } from "./call-row.ts";

export const callOutcomes = enumCodec<Ending["outcome"], CallOutcome>(CallOutcomeSchema);

/** The most records that one query looks at. */
export const searchWindow = 10_000;

export interface Search {
  readonly orgId: string;
  readonly filter: CallFilter;
  /** Absent for the whole org. */
  readonly unitIds: string[] | undefined;
}

type Found = { rows: CallRow[]; next?: string };

function present(...conditions: (Fragment | false | "" | undefined)[]): Fragment[] {
  return conditions.filter((condition): condition is Fragment => Boolean(condition));
}

/** The records from a request id on. The index of request ids needs the first condition, and all others the second. */
export function fromRequest(sql: Sql, id: string): Fragment {
  return sql`request_id >= ${id} and second >= ${secondOf(id)}`;
}

function beforeRequest(sql: Sql, id: string): Fragment {
  return sql`request_id < ${id} and second <= ${secondOf(id)}`;
}

/** The order of request ids, in a form that an index by `second` can give. Each second's records are then sorted. */
export function newestFirst(sql: Sql): Fragment {
  return sql`order by second desc, request_id desc`;
}

/** The condition of the index of records that name a monitored rule. */
export function hasMonitored(sql: Sql): Fragment {
  return sql`strpos(details, '"monitored":[') > 0`;
}

export function namesMonitored(sql: Sql, policyId: string): Fragment {
  return sql`strpos(details, ${`{"policyId":"${policyId.toLowerCase()}",`}) > 0`;
}

interface Conditions {
  readonly period: Fragment[];
  /** Each can be walked in an index. */
  readonly indexed: Fragment[];
  readonly others: Fragment[];
  /** The values behind the keys that the lists above compare. They hold for nearly every record that has the keys. */
  readonly values: Fragment[];
}

function conditionsOf(sql: Sql, { orgId, filter, unitIds }: Search): Conditions {
  const { requestId, agentId, serverId, tool, method, reason, detector, since, until } = filter;
  const verdict = verdicts.name(filter.verdict);
  const outcome = callOutcomes.name(filter.outcome);
  const keyOf = searchKeys(orgId);
  const unitKeys = unitIds?.map(keyOf);
  return {
    period: present(
      since && fromRequest(sql, firstRequestIdAt(dateOf("since", since).getTime())),
      until && beforeRequest(sql, firstRequestIdAt(dateOf("until", until).getTime())),
    ),
    // The likeliest to be rare come first. A partial index is used only where the query repeats its condition.
    indexed: present(
      requestId && sql`request_id = ${requestId}`,
      filter.monitoredPolicyId && hasMonitored(sql),
      detector && sql`details <> ''`,
      agentId && sql`agent_key = ${keyOf(agentId.toLowerCase())}`,
      reason && sql`reason = ${reason} and reason <> ''`,
      outcome && outcome !== "ok" && sql`outcome = ${outcome} and outcome <> 'ok'`,
      verdict === "deny" && sql`outcome = 'refused'`,
      unitKeys?.length === 1 && sql`unit_key = ${unitKeys[0] ?? null}`,
      serverId && sql`server_key = ${keyOf(serverId.toLowerCase())}`,
    ),
    others: present(
      unitKeys && unitKeys.length !== 1 && sql`unit_key = any(${unitKeys}::int[])`,
      tool && sql`tool = ${tool} or ${tool} = any(string_to_array(inner_tools, chr(10)))`,
      filter.monitoredPolicyId && namesMonitored(sql, filter.monitoredPolicyId),
      method && sql`method = ${method}`,
      detector && sql`strpos(details, ${detector === "*" ? '"findings":[' : `"detector":"${detector}"`}) > 0`,
      verdict && sql`verdict = ${verdict}`,
      outcome === "ok" && sql`outcome = 'ok'`,
    ),
    values: present(
      agentId && sql`agent_id = ${agentId}`,
      serverId && sql`server_id = ${serverId}`,
      unitIds && sql`unit_id = any(${unitIds}::uuid[])`,
    ),
  };
}

/** A tool's own calls and those of dispatchers, each from an index of its own. */
function callsNear(sql: Sql, toolKey: number, range: Fragment): Fragment {
  const newest = (condition: Fragment): Fragment => sql`
    select * from audit_calls where ${all(sql, range, condition)} ${newestFirst(sql)} limit ${searchWindow}`;
  const dispatched = sql`inner_tools <> '' and tool_key <> ${toolKey}`;
  return sql`((${newest(sql`tool_key = ${toolKey}`)}) union all (${newest(dispatched)})) near`;
}

/** The newest matches before a request id. `next` is where to go on, unless there are certainly no more. */
export async function findCalls(sql: Sql, search: Search, before: string | undefined, size: number): Promise<Found> {
  const { period, indexed, others, values } = conditionsOf(sql, search);
  const range = all(sql, ...period, before && beforeRequest(sql, before));
  const { requestId, agentId, reason, tool } = search.filter;
  const byTool = tool !== "" && !(requestId || agentId || reason);
  const [walked, ...rest] = byTool ? [undefined, ...indexed] : indexed;
  if (search.unitIds && !tool && !walked && others.length === 1) {
    return newestOfUnits(sql, search.orgId, search.unitIds, range, size);
  }
  const source = byTool
    ? callsNear(sql, searchKeys(search.orgId)(tool), range)
    : sql`audit_calls where ${all(sql, range, walked)}`;
  const order = byTool || walked ? newestFirst(sql) : sql`order by request_id desc`;
  return inIndexOrder(sql, async () => {
    const stored = await sql<StoredCall[]>`
    select * from ${withParts(sql, sql`select * from ${source} ${order} limit ${searchWindow}`)}
    where ${all(sql, ...rest, ...others, ...values)} ${order} limit ${size + 1}`;
    const rows = stored.slice(0, size).map(callRow);
    if (stored.length > size) return { rows, next: rows.at(-1)?.requestId };
    const [last] = await sql<Columns<"audit_calls", "requestId">[]>`
    select request_id from ${source} ${order} offset ${searchWindow - 1} limit 1`;
    return { rows, next: last?.requestId };
  });
}

/**
 * Where Postgres expects few records it reads and sorts them all, and its statistics know nothing of an agent that has
 * just become busy. This leaves it only the walk that ends with the window.
 */
async function inIndexOrder(sql: Sql, search: () => Promise<Found>): Promise<Found> {
  await sql`set local enable_sort = off`;
  const found = await search();
  await sql`set local enable_sort = on`;
  return found;
}

/**
 * The newest records of several units. Only as many units as a page has records can contribute, those with the most
 * recent ones, so no others are read.
 */
async function newestOfUnits(
  sql: Sql,
  orgId: string,
  unitIds: string[],
  range: Fragment,
  size: number,
): Promise<Found> {
  const limit = size + 1;
  const keys = [...new Set(unitIds.map(searchKeys(orgId)))];
  const ofUnit = sql`select second, request_id from audit_calls where unit_key = unit and ${range}`;
  const last = sql`select second from leaders ${newestFirst(sql)} offset ${limit - 1}`;
  const page = sql`
    select * from audit_calls where request_id = any(array(
      select own.request_id from (select unit from leaders) units, lateral (
        ${ofUnit} and second >= coalesce((${last}), ${-(2 ** 31)}::int) ${newestFirst(sql)} limit ${limit}
      ) own
      order by request_id desc limit ${limit}
    ))`;
  const stored = await sql<StoredCall[]>`
    with leaders as (
      select * from unnest(${keys}::int[]) unit, lateral (${ofUnit} ${newestFirst(sql)} limit 1) own
      order by request_id desc limit ${limit}
    )
    select * from ${withParts(sql, page)} order by request_id desc`;
  const asked = new Set<string | null>(unitIds);
  return {
    rows: stored.slice(0, size).flatMap((row) => (asked.has(row.unitId) ? [callRow(row)] : [])),
    next: stored.length > size ? stored[size - 1]?.requestId : undefined,
  };
}

/** The matches that arrived after a cursor, up to the chain's head, and the cursor to go on from. */
export async function findNewCalls(
  sql: Sql,
  search: Search,
  cursor: number,
  head: number,
  size: number,
): Promise<{ rows: CallRow[]; cursor: number }> {
  if (cursor >= head) return { rows: [], cursor: head };
  const { period, indexed, others, values } = conditionsOf(sql, search);
  const stretch = sql`from audit_calls where sequence > ${cursor} order by sequence`;
  const stored = await sql<StoredCall[]>`
    select * from ${withParts(sql, sql`select * ${stretch} limit ${searchWindow}`)}
    where ${all(sql, ...period, ...indexed, ...others, ...values)} order by sequence limit ${size}`;
  const [last] =
    stored.length === size
      ? stored.slice(-1)
      : await sql<Columns<"audit_calls", "sequence">[]>`select sequence ${stretch} offset ${searchWindow - 1} limit 1`;
  return { rows: stored.map(callRow), cursor: Number(last?.sequence ?? head) };
}

import { firstRequestIdAt } from "@teamgate/audit";
import type { Columns } from "../../platform/database/columns.ts";
import { type Fragment, only, type Sql } from "../../platform/database/database.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import { searchKeys, withParts } from "../../store/call-records/call-row.ts";
import { fromRequest, newestFirst } from "../../store/call-records/search.ts";
import type { AccessChange, Comparison } from "./compare.ts";
import { uuids } from "./scope.ts";

/** Calls that are alike but for their time. */
export interface RecordedCalls extends Columns<"audit_calls", "tool"> {
  readonly route: string;
  readonly method: string;
  readonly agent: AgentRow;
  readonly unitId: string;
  readonly serverId: string;
  readonly serverName: string;
  /** Those that the tool, as a dispatcher, was asked to run. */
  readonly innerTools: string[] | null;
  readonly count: number;
  readonly lastRequestId: string;
}

/** The most records that are read, so that the cost does not grow with the log. */
const window = 200_000;
/** The most kinds of call that are decided again. */
const maxKinds = 20_000;
const fewOwners = 200;
/** The most records of dispatchers that are read besides. */
const dispatchedWindow = 20_000;

/** The calls that went through in the last days, and that the changes or a group's may stop. */
export async function loadRecordedCalls(
  sql: Sql,
  { before, after }: Comparison,
  changes: readonly AccessChange[],
  days: number,
): Promise<{ calls: RecordedCalls[]; sampled: boolean }> {
  const losses = changes.filter(({ difference }) => difference.loses);
  const ungrouped = [...before.groups.values()].flatMap(({ id, open, serverIds }) => {
    const group = after.groups.get(id);
    return open ? serverIds.filter((serverId) => !group?.open || !group.serverIds.includes(serverId)) : [];
  });
  const serverIds = new Set([...losses.map(({ server }) => server.id), ...ungrouped]);
  const [column, owners] = (ungrouped.length === 0 && narrowestIndex(losses)) || ["server_key", serverIds];
  // A change can stop a tool that no catalog lists, and so no comparison shows.
  const dispatching = after.model.facts.servers.filter(({ dispatchers }) => dispatchers?.size).map(({ id }) => id);
  if (days === 0 || owners.size + dispatching.length === 0) return { calls: [], sampled: false };
  const differences = [...new Set(losses.map(({ difference }) => difference))];
  const lostTools = new Set(differences.flatMap((it) => it.transitions.flatMap(({ tools }) => tools)));
  const share = Math.ceil(window / (owners.size || 1));
  const since = fromRequest(sql, firstRequestIdAt(Date.now() - days * 86_400_000));
  const { orgId } = only(await sql<{ orgId: string }[]>`select current_org() as org_id`);
  const keys = [...new Set([...owners].map(searchKeys(orgId)))];
  const newest = (columns: Fragment, offset: number, limit: number): Fragment => sql`
    from unnest(${keys}::int[]) owner, lateral (
      select ${columns} from audit_calls where ${sql(column)} = owner and ${since}
      ${newestFirst(sql)} offset ${offset} limit ${limit}
    ) newest`;
  const alike = sql`agent_id, unit_id, server_id, route, method, tool`;
  const columns = sql`caller, target, tool, inner_tools, request_id`;
  const dispatched = sql`
    select ${columns} from audit_calls where inner_tools <> '' and ${since} ${newestFirst(sql)}`;
  const recent = sql`
    select caller, target, tool, inner_tools, count(*) as count, max(request_id::text collate "C") as request_id
    from (
      select newest.* ${newest(columns, 0, share)} where inner_tools = ''
      union all (${dispatched} limit ${dispatchedWindow})
    ) recent
    group by 1, 2, 3, 4`;
  const [rows, older] = await Promise.all([
    sql<(Omit<RecordedCalls, "agent"> & Columns<"audit_callers", "agentId">)[]>`
      select ${alike}, string_to_array(nullif(inner_tools, ''), chr(10)) as inner_tools,
        max(server_name) as server_name, sum(count)::int as count, max(request_id) as last_request_id
      from ${withParts(sql, recent)}
      where verdict <> 'deny' and unit_id is not null and server_id = any(${uuids(sql, [...serverIds, ...dispatching])}) and (
        method <> 'tools/call' or inner_tools <> '' or tool in (select unnest(${[...lostTools]}::text[]))
        or server_id = any(${uuids(sql, ungrouped)})
      )
      group by ${alike}, calls.inner_tools order by last_request_id desc limit ${maxKinds + 1}`,
    sql`select ${newest(sql`request_id`, share, 1)} union all select from (${dispatched} offset ${dispatchedWindow} limit 1) beyond limit 1`,
  ]);
  const bearing = rows.slice(0, maxKinds);
  const agents = await sql<AgentRow[]>`
    ${selectAgents(sql)}
    where a.id = any(${uuids(sql, new Set(bearing.map(({ agentId }) => agentId)))}) and a.offboarded_at is null`;
  const agentById = new Map(agents.map((agent) => [agent.id, agent]));
  const calls = bearing.flatMap((row) => {
    const agent = agentById.get(row.agentId);
    return agent ? [{ ...row, agent }] : [];
  });
  return { calls, sampled: older.length > 0 || rows.length > maxKinds };
}

/**
 * Picks the index of agents or of units when few lose access, since a busy server's newest calls may include none of
 * theirs.
 */
function narrowestIndex(losses: readonly AccessChange[]): [string, Set<string>] | undefined {
  const cohorts = [...new Set(losses.flatMap(({ cohorts }) => cohorts))];
  const agentIds = new Set(cohorts.flatMap(({ ids }) => ids));
  const allKnown = cohorts.every(({ ids, size }) => ids.length === size);
  if (allKnown && agentIds.size <= fewOwners) return ["agent_key", agentIds];
  const unitIds = new Set(losses.map(({ unit, formerUnit }) => (formerUnit ?? unit).id));
  return unitIds.size <= fewOwners ? ["unit_key", unitIds] : undefined;
}

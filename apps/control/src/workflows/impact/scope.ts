import type { Agent } from "@teamgate/access";
import type { Touches } from "../../kernel/touches.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";
import { isDelegated } from "../../store/servers/server-settings.ts";
import type { ServerRow } from "../../store/servers/servers.ts";

/** The part of an org outside which a change decides nothing. */
export interface ImpactScope {
  /** These servers may have changed for these units. */
  readonly serverIds: ReadonlySet<string>;
  readonly unitIds: ReadonlySet<string>;
  /** Any server may have changed for these units, which are among the others, and for these agents. */
  readonly movedUnitIds: ReadonlySet<string>;
  readonly agentIds: ReadonlySet<string>;
  readonly groupIds: ReadonlySet<string>;
}

export function uuids(sql: Sql, ids: Iterable<string>): Fragment {
  // As one text, since the driver would inspect each element of a list that can be very long. Not `::text::uuid[]`,
  // which a scan would parse again for each row.
  return sql`${`{${[...ids]}}`}::uuid[]`;
}

export async function idsFrom(query: Promise<readonly { id: string }[]>): Promise<string[]> {
  return (await query).map(({ id }) => id);
}

/**
 * Finds the part of the org that a change bears on. Call it after the change: what existed only before is in `touches`.
 */
export async function impactScopeOf(sql: Sql, touches: Touches): Promise<ImpactScope> {
  const { wholeServerIds, moves, renamedIds } = touches;
  const delegated = renamedIds.size > 0 ? (await sql<ServerRow[]>`select * from servers`).filter(isDelegated) : [];
  const anchorIds = [...touches.anchorIds, ...(delegated.length > 0 ? renamedIds : [])];
  // Not by `lineage &&`, which compares each unit with each of the ids.
  const subtrees = (ids: Iterable<string>): Promise<string[]> =>
    idsFrom(sql`
      with recursive below as (
        select id from units where id in (select unnest(${uuids(sql, ids)}))
        union select child.id from below join units child on child.parent_id = below.id
      ) select id from below`);
  const bindings = await sql<(Columns<"bindings", "serverId" | "unitId"> & { lends: boolean })[]>`
    select server_id, unit_id, visibility = 'shared_siblings' as lends from bindings
    where server_id = any(${uuids(sql, wholeServerIds)})
    union all
    select server_id, unit_id, true from bindings
    where visibility = 'shared_siblings' and (
      unit_id = any(${uuids(sql, moves.keys())})
      or (unit_id = any(${uuids(sql, touches.anchorIds)}) and server_id = any(${uuids(sql, touches.serverIds)}))
    )`;
  const lenderIds = [...touches.lenderIds, ...bindings.filter(({ lends }) => lends).map(({ unitId }) => unitId)];
  const lenders = await sql<Columns<"units", "parentId">[]>`
    select distinct parent_id from units where id = any(${uuids(sql, lenderIds)})`;
  const parentIds = [...lenders.map(({ parentId }) => parentId), ...lenderIds.flatMap((id) => moves.get(id) ?? [])];
  const [siblingIds, belowIds, movedIds, groupIds, personalIds] = await Promise.all([
    idsFrom(sql`
      select id from units where parent_id = any(${uuids(
        sql,
        parentIds.filter((id) => id !== null),
      )})
        or (${parentIds.includes(null)} and parent_id is null)`),
    subtrees([...anchorIds, ...bindings.map(({ unitId }) => unitId)]),
    touches.everything ? idsFrom(sql`select id from units`) : subtrees(moves.keys()),
    idsFrom(sql`
      select group_id as id from group_servers
      where server_id = any(${uuids(sql, [...wholeServerIds, ...touches.serverIds])})`),
    idsFrom(sql`
      select a.id from agents a join member_accounts using (member_id)
      where groups && ${[...touches.providerGroups]}::text[]`),
  ]);
  const movedUnitIds = new Set([...movedIds, ...moves.keys()]);
  return {
    serverIds: new Set([
      ...wholeServerIds,
      ...touches.serverIds,
      ...bindings.map(({ serverId }) => serverId),
      ...delegated.map(({ id }) => id),
    ]),
    unitIds: new Set([...siblingIds, ...belowIds, ...movedUnitIds]),
    movedUnitIds,
    agentIds: new Set([...touches.agentIds, ...personalIds]),
    groupIds: new Set([...touches.groupIds, ...groupIds]),
  };
}

/** A query for the agents in some units, and those that the change names. */
export function agentsOf(sql: Sql, scope: ImpactScope, unitIds: Iterable<string>): Fragment {
  return sql`
    select agent_id from agent_units where unit_id = any(${uuids(sql, unitIds)})
    union select unnest(${uuids(sql, scope.agentIds)})`;
}

/** Which of an agent's servers may have changed for it. */
export function serversInDoubt(scope: ImpactScope, agent: Pick<Agent, "id" | "unitIds">): "all" | "named" | "none" {
  if (scope.agentIds.has(agent.id) || agent.unitIds.some((id) => scope.movedUnitIds.has(id))) return "all";
  return agent.unitIds.some((id) => scope.unitIds.has(id)) ? "named" : "none";
}

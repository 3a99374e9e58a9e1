import { gateRoute } from "@teamgate/access";
import { loadModel, particularAgents } from "../../model/load-model.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import { agentsOf, type ImpactScope, idsFrom, uuids } from "./scope.ts";
import { type GroupGate, State, type UnitControl } from "./state.ts";

/** Loads what bears on a scope, as the transaction sees it now. */
export async function takeSnapshot(sql: Sql, scope: ImpactScope, resumed: boolean): Promise<State> {
  const involved = agentsOf(sql, scope, scope.unitIds);
  // The agents' other units are loaded too, since one of those may act on the group and server routes.
  const unitsWith = (agents: Fragment, ids: Iterable<string>): Fragment => sql`
    select unit_id as id from agent_units where agent_id in (${agents})
    union select id from units where id = any(${uuids(sql, ids)})`;
  const moved = unitsWith(agentsOf(sql, scope, scope.movedUnitIds), scope.movedUnitIds);
  const [unitIds, nearServerIds, agents, groups, budgets, inspections] = await Promise.all([
    idsFrom(sql`${unitsWith(involved, scope.unitIds)}`),
    idsFrom(sql`
      with moved as (select lineage, parent_id from units where id in (${moved}))
      select server_id as id from bindings where unit_id in (select unnest(lineage) from moved)
      union
      select b.server_id from bindings b join units owner on owner.id = b.unit_id
      where b.visibility = 'shared_siblings'
        and coalesce(owner.parent_id, owner.org_id) in (select coalesce(parent_id, current_org()) from moved)`),
    sql<AgentRow[]>`${selectAgents(sql)} where a.id = any(${uuids(sql, scope.agentIds)}) and a.offboarded_at is null`,
    loadGates(sql, scope),
    sql<UnitControl[]>`select distinct unit_id, server_id from budgets where unit_id is not null`,
    sql<UnitControl[]>`select distinct unit_id, server_id from inspections where unit_id is not null`,
  ]);
  const serverIds = [...scope.serverIds, ...nearServerIds];
  const particularIds = await idsFrom(
    sql`select id from (${particularAgents(sql, serverIds)}) particular where id in (${involved})`,
  );
  const model = await loadModel(sql, { unitIds, serverIds, agentIds: particularIds, resumed, bareRules: true });
  return new State({ model, unitIds, agents, particularIds, groups, budgets, inspections });
}

async function loadGates(sql: Sql, scope: ImpactScope): Promise<GroupGate[]> {
  if (scope.groupIds.size === 0) return [];
  const groups = await sql<Omit<GroupGate, "open">[]>`
    select id, name, array(select server_id from group_servers where group_id = g.id) as server_ids
    from groups g where id = any(${uuids(sql, scope.groupIds)}) order by name`;
  const model = await loadModel(sql, { unitIds: [], serverIds: groups.flatMap(({ serverIds }) => serverIds) });
  return groups.map((group) => ({
    ...group,
    open: gateRoute(model, { kind: "group", serverIds: group.serverIds }).status === "open",
  }));
}

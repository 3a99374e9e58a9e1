// Which flow rules bear on an agent. Marks are the agent's, so this looks past the unit in which it acts.

import type { Fragment, Sql } from "../../platform/database/database.ts";

function unitsOf(sql: Sql, agentId: Fragment): Fragment {
  return sql`agent_units joined join units home on home.id = joined.unit_id and joined.agent_id = ${agentId}`;
}

/** An aggregate of the quiet times of the flow rules that can apply to any call of the agent. Null if none can. */
export function quietSecondsOf(sql: Sql, agentId: Fragment, pick: "min" | "max", inForce = false): Fragment {
  return sql`(
    select ${sql.unsafe(pick)}(flow.quiet_seconds) from rules flow
    where flow.org_id = current_org() and flow.after <> '{}' ${inForce ? sql`and not flow.monitor` : sql``} and (
      coalesce(flow.agent_id, flow.unit_id) is null or flow.agent_id = ${agentId}
      or exists (
        select from ${unitsOf(sql, agentId)}
        where flow.unit_id = any(home.lineage) or (
          exists (select from units where id = flow.unit_id and parent_id is not distinct from home.parent_id)
          and exists (select from bindings where unit_id = flow.unit_id and visibility = 'shared_siblings')
        )
      )
    )
  )`;
}

/**
 * For an agent in several units, the flow rules of those units and their ancestors, as rows of `rules` that name the
 * agent too. Otherwise it could read in one unit, and send from another.
 */
export function rulesFollowing(sql: Sql, agentId: Fragment): Fragment {
  return sql`
    select following.* from rules flow, jsonb_populate_record(flow, jsonb_build_object('agent_id', ${agentId})) following
    where flow.org_id = current_org() and flow.after <> '{}'
      and exists (select from ${unitsOf(sql, agentId)} where flow.unit_id = any(home.lineage))
      and (select count(*) from agent_units where agent_id = ${agentId}) > 1`;
}

/** A query for the agents that some rule follows. */
export function followedAgents(sql: Sql): Fragment {
  return sql`
    select joined.agent_id as id from rules flow
    join units home on home.lineage @> array[flow.unit_id] join agent_units joined on joined.unit_id = home.id
    where flow.org_id = current_org() and flow.after <> '{}' and flow.unit_id is not null
      and exists (select from agent_units other where other.agent_id = joined.agent_id and other.unit_id <> home.id)`;
}

export async function hasFlowRule(sql: Sql, unitId: string): Promise<boolean> {
  return (await sql`select from rules where unit_id = ${unitId} and after <> '{}' limit 1`).length > 0;
}

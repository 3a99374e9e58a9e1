// SQL for the tables whose rows `r` belong to the org, a unit or an agent, and are about one server or all.
import { type Fragment, forEachId, type Sql } from "../../platform/database/database.ts";

/** The columns `server_name` and `owner_name`. Not by joins, for which the planner would hash every unit. */
export function scopeNames(sql: Sql): Fragment {
  return sql`
    coalesce((select name from servers where id = r.server_id), '') as server_name,
    coalesce((select path from units where id = r.unit_id), (select name from agents where id = r.agent_id), '') as owner_name`;
}

export interface Scopes {
  readonly serverIds: readonly string[];
  readonly unitIds: readonly string[];
  readonly agentIds: readonly string[];
}

/** A subquery for the rows of the org and of some units and agents that bear on some servers. */
export function rowsOver(sql: Sql, table: string, { serverIds, unitIds, agentIds }: Scopes): Fragment {
  const select = sql`select * from ${sql(table)}`;
  // As the index has it. Of two conditions, the planner would expect a large share of the rows.
  const ofOrg = sql`coalesce(unit_id, agent_id) is null`;
  return sql`(
    ${select} where ${ofOrg} and server_id is null
    union all
    ${forEachId(sql, serverIds, sql`${select} where ${ofOrg} and server_id = each.id`)}
    union all
    select * from (
      ${forEachId(sql, unitIds, sql`${select} where unit_id = each.id`)}
      union all
      ${forEachId(sql, agentIds, sql`${select} where agent_id = each.id`)}
    ) owned
    where server_id is null or server_id = any(${[...serverIds]}::uuid[])
  )`;
}

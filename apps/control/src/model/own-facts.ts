// Loads many agents at once, each with the facts that are its own. Most agents have none, and cost one statement.

import type { OwnFacts } from "@teamgate/access";
import { type Fragment, forEachId, type Sql } from "../platform/database/database.ts";
import { type AgentRow, selectAgents } from "../store/agents/agents.ts";
import { quietSecondsOf, rulesFollowing } from "../store/flows/flow-rules.ts";
import { selectRuleFacts } from "../store/rules/rules.ts";
import { selectSuspensions } from "../store/suspensions/suspensions.ts";
import { catalogState, type StoredFacts, selectCredentialFacts } from "./load-model.ts";
import { scopedInputs, scopedTables } from "./scoped-inputs.ts";

export type Own = OwnFacts<StoredFacts>;

export interface Owner extends AgentRow {
  /** The tables in which it has rows. */
  readonly owns: readonly (keyof Own)[];
  /** The shortest quiet time among the flow rules over it, if there are any. */
  readonly quietSeconds: number | null;
  /** Those flow rules are all monitored. */
  readonly marksOptional: boolean | null;
}

/** By table, a query for the rows of the agent `each.id`. */
const queries: Record<string, (sql: Sql) => Fragment> = {
  credentials: (sql) => sql`${selectCredentialFacts(sql, true)} where agent_id = each.id`,
  suspensions: (sql) => sql`${selectSuspensions(sql)} where r.agent_id = each.id`,
  catalogs: (sql) => sql`
    select k.*, coalesce(tools, '{}') as tools, coalesce(prompts, '{}') as prompts
    from (
      select ${catalogState(sql)} from (
        select * from catalogs where agent_id = each.id
        union all
        select * from catalogs
        where agent_id is null and credential_id = any(array(select id from credentials where agent_id = each.id))
      ) own
    ) k left join lateral (
      select tools, prompts from catalog_contents where server_id = k.server_id and digest = k.digest offset 0
    ) content on true`,
};
for (const table of scopedTables) {
  queries[table] = (sql) =>
    scopedInputs[table].selectForViews(sql, sql`(select * from ${sql(table)} where agent_id = each.id)`);
}

/** An agent's own rules, and the flow rules that follow it from its other units. */
function withFollowingRules(sql: Sql): Fragment {
  return selectRuleFacts(
    sql,
    sql`(select * from rules where agent_id = each.id union all ${rulesFollowing(sql, sql`each.id`)})`,
  );
}

/** An `Owner` before `withQuietTimes`. */
export type OwnerRow = Omit<Owner, "quietSeconds" | "marksOptional"> & { readonly orgHasFlowRules: boolean };

/** A query for the agent with this id, as an `OwnerRow`. */
export function selectOwner(sql: Sql, id: Fragment): Fragment {
  const tests = Object.keys(queries).map(
    (table) => `(select '${table}' from ${table} where agent_id = agent.id limit 1)`,
  );
  return sql`
    select agent.*, array_remove(array[${sql.unsafe(tests.join())}], null) as owns,
      exists (select from rules where org_id = current_org() and after <> '{}') as org_has_flow_rules
    from (${selectAgents(sql)} where a.id = ${id}) agent`;
}

/** A statement of its own, since planning it costs as much as the rest of a look-up, and many orgs have no flow rule. */
export async function withQuietTimes<Row extends OwnerRow>(sql: Sql, rows: readonly Row[]): Promise<(Row & Owner)[]> {
  const ids = rows.filter(({ orgHasFlowRules }) => orgHasFlowRules).map(({ id }) => id);
  const id = sql`each.id`;
  const select = sql`
    select each.id, ${quietSecondsOf(sql, id, "min")} as quiet_seconds,
      case when exists (select from rules where org_id = current_org() and after <> '{}' and monitor)
        then ${quietSecondsOf(sql, id, "min", true)} is null end as marks_optional`;
  type Times = Pick<Owner, "id" | "quietSeconds" | "marksOptional">;
  const found = ids.length > 0 ? await sql<Times[]>`${forEachId(sql, ids, select)}` : [];
  const times = new Map(found.map((it) => [it.id, it]));
  return rows.map((row) => ({ ...row, quietSeconds: null, marksOptional: null, ...times.get(row.id) }));
}

/** By agent, for those that have any. */
export async function loadOwnFacts(sql: Sql, agents: readonly Owner[]): Promise<Map<string, Own>> {
  const found = new Map<string, Record<string, unknown[]>>();
  const loading = Object.entries(queries).map(async ([table, query]) => {
    // The catalog of an agent's own credential names that, and not the agent.
    const has = (name: string): boolean => name === table || (table === "catalogs" && name === "credentials");
    const isFollowed = (it: Owner): boolean => table === "rules" && it.quietSeconds !== null && it.unitIds.length > 1;
    const ids = agents.filter((it) => it.owns.some(has) || isFollowed(it)).map(({ id }) => id);
    if (ids.length === 0) return;
    const select = agents.some(isFollowed) ? withFollowingRules : query;
    const rows = await sql<{ ownerId: string }[]>`
      ${forEachId(sql, ids, sql`select each.id as owner_id, * from (${select(sql)}) owned`)}`;
    for (const [id, own] of Map.groupBy(rows, ({ ownerId }) => ownerId))
      found.set(id, { ...found.get(id), [table]: own });
  });
  await Promise.all(loading);
  return found as Map<string, Own>;
}

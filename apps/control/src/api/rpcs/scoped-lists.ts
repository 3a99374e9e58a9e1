// Listing the things that belong to the org, a unit or an agent and all apply together: budgets and inspections.
import { type Model, type ServerAccess, serverAccessOf } from "@teamgate/access";
import type { ListBudgetsRequest } from "@teamgate/api";
import type { Transaction } from "../../kernel/transaction.ts";
import { loadModel } from "../../model/load-model.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { all, type Fragment, type Sql } from "../../platform/database/database.ts";
import { getAgent } from "../../store/agents/agents.ts";
import { ofOrgAnd } from "../../store/budgets/budgets.ts";
import { readableUnits } from "../../store/roles/roles.ts";
import { inScope, readableScopes, scopeOf } from "../../store/scopes/scope.ts";
import { getServer } from "../../store/servers/servers.ts";
import { getUnits } from "../../store/units/units.ts";

export interface ScopedKind<Row> {
  load(sql: Sql, model: Model, agentId: undefined): Promise<readonly Row[]>;
  over(model: Model, access: ServerAccess, rows: readonly Row[]): Row[];
}

/** The rows that come with the bindings that siblings share with these units. Like guardrails, borrowers see them. */
async function lentIds<Row extends { id: string }>(
  tx: Transaction,
  unitIds: readonly string[],
  kind: ScopedKind<Row>,
): Promise<string[]> {
  const { sql } = tx;
  const readable = readableUnits(tx);
  const units = await sql<Columns<"units", "id">[]>`
    select id from units where ${all(sql, sql`id = any(${[...unitIds]}::uuid[])`, readable && sql`id in (${readable})`)}`;
  const model = await loadModel(sql, { unitIds: units.map(({ id }) => id) });
  const rows = await kind.load(sql, model, undefined);
  return units
    .flatMap((unit) => model.facts.servers.map((server) => serverAccessOf(model, server, unit.id)))
    .flatMap((access) => (access.source === "shared" ? kind.over(model, access, rows) : []))
    .map(({ id }) => id);
}

/**
 * The conditions for the rows `r` that a request asks for. They are in an array, since returning a bare fragment from
 * an async function would run it.
 */
export async function scopedFilter<Row extends { id: string }>(
  tx: Transaction,
  request: Pick<ListBudgetsRequest, "scope" | "inherited" | "serverId">,
  kind: ScopedKind<Row>,
): Promise<(Fragment | undefined)[]> {
  const { sql } = tx;
  const server = request.serverId ? await getServer(sql, request.serverId) : undefined;
  const ofServer = server && sql`r.server_id = ${server.id} or r.server_id is null`;
  const scope = scopeOf(request);
  const agent = scope.agentId ? await getAgent(sql, scope.agentId) : undefined;
  const unitIds = agent?.unitIds ?? (scope.unitId ? [scope.unitId] : []);
  const above = (await getUnits(sql, unitIds)).flatMap(({ lineage }) => lineage);
  if (!request.scope.case) return [ofServer, readableScopes(tx)];
  if (!request.inherited) return [ofServer, readableScopes(tx), inScope(sql, scope)];
  const lent = await lentIds(tx, unitIds, kind);
  const own = all(sql, readableScopes(tx), ofOrgAnd(sql, above, agent ? [agent.id] : []));
  return [ofServer, sql`(${own}) or r.id = any(${lent}::uuid[])`];
}

import { budgetCounts, budgetsOver, standingOf } from "@teamgate/access";
import type { BudgetService, ListBudgetsRequest, SetBudgetRequest } from "@teamgate/api";
import { getAgent } from "../agents/agents.ts";
import { contentsOf } from "../catalog/catalogs.ts";
import { all, type Fragment, type Sql } from "../database/database.ts";
import { loadModel } from "../entitlements/load-model.ts";
import { anyMember, readableUnits } from "../members/roles.ts";
import { getUnits } from "../org/units.ts";
import { serverIdsOf } from "../policy/rules.ts";
import { inScope, readableScopes, scopeOf } from "../policy/scope.ts";
import { getServer } from "../registry/servers.ts";
import { type Rpcs, read, write } from "../rpc/declare.ts";
import { listPage } from "../rpc/paging.ts";
import type { Call } from "../rpc/session.ts";
import {
  allowDeleteBudget,
  allowSetBudget,
  type BudgetRow,
  type BudgetSettings,
  budgetMessage,
  deleteBudgets,
  getBudget,
  loadBudgets,
  ofOrgAnd,
  selectBudgets,
  setBudget,
} from "./budgets.ts";
import { countsApart, needsRedis } from "./fleet.ts";

function settingsOf(request: SetBudgetRequest): BudgetSettings {
  const { serverId, tool, calls, windowSeconds, perAgent } = request;
  return { ...scopeOf(request), serverId: serverId || null, pattern: tool || "*", calls, windowSeconds, perAgent };
}

async function warningsAbout(sql: Sql, budget: BudgetRow): Promise<string[]> {
  const warnings = (await countsApart(sql)) ? [`${needsRedis.message} ${needsRedis.remedy}`] : [];
  if (budget.pattern === "*") return warnings;
  const contents = await contentsOf(sql, await serverIdsOf(sql, [budget]));
  if (!contents.some(({ tools }) => tools.some((tool) => budgetCounts(budget, tool)))) {
    warnings.push(
      "No discovered tool matches the pattern, so it counts nothing now. A pattern goes without the server's prefix.",
    );
  }
  return warnings;
}

/** The budgets that come with the bindings that siblings share with these units. Like guardrails, borrowers see them. */
async function lentBudgetIds(call: Call, unitIds: readonly string[]): Promise<string[]> {
  const { sql } = call;
  const readable = readableUnits(call);
  const units = await sql<{ id: string }[]>`
    select id from units where ${all(sql, sql`id = any(${[...unitIds]}::uuid[])`, readable && sql`id in (${readable})`)}`;
  const model = await loadModel(sql, { unitIds: units.map(({ id }) => id) });
  const budgets = await loadBudgets(sql, model, undefined);
  return units
    .flatMap((unit) => model.facts.servers.map((server) => standingOf(model, server, unit.id)))
    .flatMap((standing) => (standing.grant?.source === "shared" ? budgetsOver(model, standing, budgets) : []))
    .map(({ id }) => id);
}

/** In a list, since a promise would take a fragment for a query and run it. */
async function scopeFilter(call: Call, request: ListBudgetsRequest): Promise<(Fragment | undefined)[]> {
  const { sql } = call;
  const scope = scopeOf(request);
  const agent = scope.agentId ? await getAgent(sql, scope.agentId) : undefined;
  const unitIds = agent?.unitIds ?? (scope.unitId ? [scope.unitId] : []);
  const above = (await getUnits(sql, unitIds)).flatMap(({ lineage }) => lineage);
  if (!request.scope.case) return [readableScopes(call)];
  if (!request.inherited) return [readableScopes(call), inScope(sql, scope)];
  const lent = await lentBudgetIds(call, unitIds);
  const own = all(sql, readableScopes(call), ofOrgAnd(sql, above, agent ? [agent.id] : []));
  return [sql`(${own}) or r.id = any(${lent}::uuid[])`];
}

export const budgetRpcs: Rpcs<typeof BudgetService> = {
  setBudget: write({
    changesAccess: "as recorded",
    allow: (call, request) => allowSetBudget(call, settingsOf(request)),
    async run(call, request, before) {
      const budget = await setBudget(call, settingsOf(request), before);
      return { budget: budgetMessage(budget), warnings: await warningsAbout(call.sql, budget) };
    },
  }),

  listBudgets: read({
    allow: anyMember,
    async run(call, request) {
      const { sql } = call;
      const server = request.serverId ? await getServer(sql, request.serverId) : undefined;
      const filter = all(
        sql,
        server && sql`r.server_id = ${server.id} or r.server_id is null`,
        ...(await scopeFilter(call, request)),
      );
      const page = await listPage<BudgetRow>(sql, request, "createdAt", sql`${selectBudgets(sql)} where ${filter}`);
      return { budgets: page.rows.map(budgetMessage), nextPageToken: page.nextPageToken };
    },
  }),

  deleteBudget: write({
    changesAccess: "as recorded",
    async allow(call, { budgetId }) {
      const budget = await getBudget(call.sql, budgetId);
      await allowDeleteBudget(call, budget);
      return budget;
    },
    async run(call, _request, budget) {
      await deleteBudgets(call, call.sql`r.id = ${budget.id}`);
      return { budget: budgetMessage(budget) };
    },
  }),
};

// The tables whose rows belong to the org, a unit or an agent, and are about one server or all. They have the columns
// `unit_id`, `agent_id` and `server_id`, indexed as in `budgets`. A table that is listed here is in `model.facts`, and
// an agent that has a row in it gets a view of its own of that row's servers.

import type { Recording } from "@teamgate/access";
import { all, type Fragment, type Sql } from "../platform/database/database.ts";
import { type BudgetRow, selectBudgets } from "../store/budgets/budgets.ts";
import { type InspectionFacts, selectInspectionFacts } from "../store/inspections/inspections.ts";
import { type RuleRow, selectRuleFacts, selectRules } from "../store/rules/rules.ts";
import { rowsOver, type Scopes } from "../store/scopes/scoped-rows.ts";

/** By table. */
export interface ScopedInputs {
  readonly rules: readonly RuleRow[];
  readonly budgets: readonly BudgetRow[];
  readonly recordings: readonly (Recording & { readonly agentId: null })[];
  readonly inspections: readonly InspectionFacts[];
}

interface ScopedInput {
  /** Selects from some of the table's rows, which it names `r`. Without it, only models for views have the rows. */
  select?(sql: Sql, rows: Fragment): Fragment;
  /** The same for compiling views, which reads many rows and needs none of their labels. */
  selectForViews(sql: Sql, rows: Fragment): Fragment;
}

export const scopedInputs: Readonly<Record<keyof ScopedInputs, ScopedInput>> = {
  rules: { select: selectRules, selectForViews: selectRuleFacts },
  budgets: { selectForViews: selectBudgets },
  recordings: {
    selectForViews: (sql, rows) => sql`select id, unit_id, agent_id, server_id, pattern, direction from ${rows} r`,
  },
  inspections: { selectForViews: selectInspectionFacts },
};

export const scopedTables = Object.keys(scopedInputs) as (keyof ScopedInputs)[];

export async function loadScopedInputs(
  sql: Sql,
  scopes: Scopes,
  { forViews, onlyRules, bareRules }: { forViews?: boolean; onlyRules?: Fragment; bareRules?: boolean },
): Promise<ScopedInputs> {
  const loading = scopedTables.map(async (table) => {
    const select = scopedInputs[table][forViews || (bareRules && table === "rules") ? "selectForViews" : "select"];
    const condition = all(sql, table === "rules" && onlyRules);
    return [table, select ? await sql`${select(sql, rowsOver(sql, table, scopes))} where ${condition}` : []];
  });
  return Object.fromEntries(await Promise.all(loading));
}

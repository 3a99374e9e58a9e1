// Upstreams and the audit log know a person by their agent's id, so whoever may be someone else gets a new one.

import type { WriteTransaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only } from "../../platform/database/database.ts";
import { type AgentRow, recordAgent } from "../agents/agents.ts";
import { syncAgentUnits } from "../agents/personal-units.ts";
import { type BudgetRow, budgetMessage, getBudget, selectBudgets } from "../budgets/budgets.ts";
import { getInspection, type InspectionRow, inspectionMessage, selectInspections } from "../inspections/inspections.ts";
import { getRule, type RuleRow, ruleMessage, selectRules } from "../rules/rules.ts";
import { type SuspensionRow, selectSuspensions, suspensionMessage } from "../suspensions/suspensions.ts";
import { offboard } from "./offboard.ts";

/**
 * The tables whose rows pass to a successor agent, by `agent_id`. A test checks that an agent's rows in every other
 * table end with it.
 */
export const restrictionTables: readonly string[] = [
  "allowlist_entries",
  "budgets",
  "inspections",
  "rules",
  "suspensions",
];

/** Offboards a personal agent, and gives its person another with all of its restrictions and nothing that it owned. */
export async function replaceAgent(tx: WriteTransaction, former: AgentRow, memberId: string): Promise<void> {
  const { sql, record } = tx;
  const suspensionsOf = (agentId: string): Promise<SuspensionRow[]> =>
    sql<SuspensionRow[]>`${selectSuspensions(sql)} where r.agent_id = ${agentId} order by r.id`;
  const [rules, budgets, inspections, suspensions] = await Promise.all([
    sql<RuleRow[]>`${selectRules(sql)} where r.agent_id = ${former.id}`,
    sql<BudgetRow[]>`${selectBudgets(sql)} where r.agent_id = ${former.id}`,
    sql<InspectionRow[]>`${selectInspections(sql)} where r.agent_id = ${former.id}`,
    suspensionsOf(former.id),
  ]);
  // A copy of the whole row, so that no setting is left behind. It is offboarded until its name and member are free.
  const { id } = only(
    await sql<Columns<"agents", "id">[]>`
      insert into agents select successor.* from agents a, jsonb_populate_record(a, jsonb_build_object(
        'id', gen_random_uuid(), 'first_id', coalesce(a.first_id, a.id), 'member_id', null,
        'created_at', now(), 'offboarded_at', now()
      )) successor where a.id = ${former.id} returning id`,
  );
  for (const table of restrictionTables) {
    await sql`update ${sql(table)} set agent_id = ${id} where agent_id = ${former.id}`;
  }
  if (!former.offboardedAt) await offboard(tx, former);
  await sql`update agents set member_id = null where id = ${former.id}`;
  await sql`update agents set member_id = ${memberId}, offboarded_at = null where id = ${id}`;
  await syncAgentUnits(sql, [memberId]);
  await recordAgent(tx, id, undefined);
  for (const rule of rules) record(ruleMessage(rule), ruleMessage(await getRule(sql, rule.id)));
  for (const budget of budgets) record(budgetMessage(budget), budgetMessage(await getBudget(sql, budget.id)));
  for (const it of inspections) record(inspectionMessage(it), inspectionMessage(await getInspection(sql, it.id)));
  const carried = (await suspensionsOf(id)).map(suspensionMessage);
  for (const [index, before] of suspensions.entries()) record(suspensionMessage(before), carried[index]);
}

import type { Agent } from "@teamgate/api";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import { type AgentRow, recordAgent } from "../agents/agents.ts";
import { revokeClients } from "../agents/clients.ts";
import { revokeAllKeys } from "../agents/keys.ts";
import { deleteBudgets } from "../budgets/budgets.ts";
import { cliClientId, deleteConsents } from "../consents/consents.ts";
import { deleteCredentials } from "../credentials/credentials.ts";
import { deleteInspections } from "../inspections/inspections.ts";
import { deleteMappings } from "../issuers/issuers.ts";
import { deleteRules } from "../rules/rules.ts";
import { deleteSuspensions } from "../suspensions/suspensions.ts";

/** Ends every way to act as the agent, and deletes what was its own. Restrictions can be kept for its successor. */
export async function offboard(
  tx: WriteTransaction,
  agent: AgentRow,
  keepRestrictions = false,
): Promise<{ agent: Agent }> {
  const { sql } = tx;
  await sql`update agents set offboarded_at = coalesce(offboarded_at, now()) where id = ${agent.id}`;
  const reply = await recordAgent(tx, agent.id, agent);
  await revokeAllKeys(tx, agent.id);
  await revokeClients(tx, sql`agent_id = ${agent.id}`);
  await deleteMappings(tx, sql`m.agent_id = ${agent.id}`);
  // The CLI acts as the member, who stays.
  await deleteConsents(tx, sql`c.member_id = ${agent.memberId} and c.client_id <> ${cliClientId}`);
  await deleteCredentials(tx, sql`c.agent_id = ${agent.id}`);
  await sql`delete from catalogs where agent_id = ${agent.id}`;
  if (keepRestrictions) return reply;
  await deleteRules(tx, sql`r.agent_id = ${agent.id}`);
  await deleteSuspensions(tx, sql`r.agent_id = ${agent.id}`);
  await deleteBudgets(tx, sql`r.agent_id = ${agent.id}`);
  await deleteInspections(tx, sql`r.agent_id = ${agent.id}`);
  return reply;
}

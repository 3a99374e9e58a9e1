// Whoever issues a key can call with it. So under an enforced rule they do not decide its calls, unless they are an admin.

import { serverAccessOf } from "@teamgate/access";
import { Json } from "@teamgate/mcp";
import { loadModel } from "../../model/load-model.ts";
import { verdictOf } from "../../model/slow-verdicts.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { getAgent } from "../../store/agents/agents.ts";
import { type HeldCallRow, openArguments } from "../../store/held-calls/held-calls.ts";

/** The issuer of a key that is older than stored issuers, and whose record had left the audit log by then. */
const unknownIssuer = "00000000-0000-0000-0000-000000000000";

/** The members who issued a key, an OAuth client or an issuer mapping. A person's own sign-in has no issuer. */
export async function issuersOf(sql: Sql, keyId: string): Promise<string[]> {
  const rows = await sql<{ memberId: string | null }[]>`
    select issued_by ->> 'memberId' as member_id from (
      select issued_by from agent_keys where id = ${keyId}
      union all select issued_by from agent_clients where id = ${keyId}
      union all select issued_by from issuer_mappings where id = ${keyId}
    ) issued`;
  return rows.map(({ memberId }) => memberId ?? unknownIssuer);
}

/** Why a member's decision of this call does not count as things are, if it does not. */
export async function conflictOf(
  sql: Sql,
  vault: Vault,
  row: HeldCallRow,
  memberId: string,
): Promise<"issuer" | "issuer_unknown" | undefined> {
  const isIssuer = row.keyIssuers.includes(memberId);
  if (!isIssuer && !row.keyIssuers.includes(unknownIssuer)) return undefined;
  const admins = await sql`select from members where id = ${memberId} and org_role = 'admin'`;
  if (admins.length > 0) return undefined;
  const { agentId, unitId, serverId, tool } = row;
  const model = await loadModel(sql, { unitIds: [unitId], serverIds: [serverId], agentIds: [agentId] });
  const access = serverAccessOf(model, model.server(serverId), unitId, await getAgent(sql, agentId));
  const args = Json.parse(await openArguments(sql, vault, row));
  if (!verdictOf("enforced", { terms: access, tool }, args)) return undefined;
  return isIssuer ? "issuer" : "issuer_unknown";
}

/**
 * Whether an approval no longer counts. The rules, the approver's role and the calling keys may all have changed since
 * it was given.
 */
export async function isApprovalVoid(sql: Sql, vault: Vault, row: HeldCallRow): Promise<boolean> {
  if (row.status !== "approved" || !row.decidedBy) return false;
  return (await conflictOf(sql, vault, row, row.decidedBy.memberId)) !== undefined;
}

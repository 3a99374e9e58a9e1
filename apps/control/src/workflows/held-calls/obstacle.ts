import { decideTool, finalArguments, serverAccessOf } from "@teamgate/access";
import { canonicalJson, type Json } from "@teamgate/mcp";
import { decisionForCall } from "../../model/explain-call.ts";
import { loadModel } from "../../model/load-model.ts";
import { identityKeyOf, upstreamIdentityOf } from "../../model/upstream-identity.ts";
import type { Sql } from "../../platform/database/database.ts";
import { getAgent } from "../../store/agents/agents.ts";
import type { HeldCallRow } from "../../store/held-calls/held-calls.ts";

/** Why an approval would be of no use as things are, or empty. It only informs: each claim is decided afresh. */
export async function obstacleTo(sql: Sql, row: HeldCallRow, args: Json): Promise<string> {
  const { agentId, unitId, serverId, tool } = row;
  const agent = await getAgent(sql, agentId);
  if (!agent.unitIds.includes(unitId)) return "The agent has left the unit in which it made the call.";
  const model = await loadModel(sql, { unitIds: [unitId], serverIds: [serverId], agentIds: [agentId] });
  const access = serverAccessOf(model, model.server(serverId), unitId, agent);
  const decision = decideTool(access, tool);
  if (decision.verdict === "deny") return `The agent may no longer call this tool (${decision.reason}).`;
  const call = decisionForCall(access, tool, args);
  if (call.verdict === "deny") {
    return call.conditional
      ? "A guardrail now denies a call with these arguments."
      : `The agent may no longer have this dispatcher run what it names (${call.reason}).`;
  }
  const final = finalArguments(access, tool, args);
  if (final.fixed && final.args && canonicalJson(final.args) !== canonicalJson(args)) {
    return "An override now fixes other arguments, so the agent must make the call again.";
  }
  const same = identityKeyOf(upstreamIdentityOf(model, access, agent)) === row.upstreamIdentity;
  return same ? "" : "The server's address or credential has changed, so the agent must make the call again.";
}

import type { Rule } from "@teamgate/access";
import { type AgentRow, managedActiveAgent } from "../agents/agents.ts";
import type { Fragment, Sql } from "../database/database.ts";
import { admins, managersOf, readableAgents, readableUnits } from "../members/roles.ts";
import { getUnit } from "../org/units.ts";
import type { Call } from "../rpc/session.ts";

/** Whose a rule, a budget or a setting is. With neither, it is the org's. */
export type Scope = Pick<Rule, "unitId" | "agentId">;

export function scopeOf({ scope }: { scope: { case?: string; value?: unknown } }): Scope {
  const id = (kind: string): string | null => (scope.case === kind ? String(scope.value) : null);
  return { unitId: id("unitId"), agentId: id("agentId") };
}

export function inScope(sql: Sql, { unitId, agentId }: Scope): Fragment {
  if (unitId) return sql`r.unit_id = ${unitId}`;
  return agentId ? sql`r.agent_id = ${agentId}` : sql`r.unit_id is null and r.agent_id is null`;
}

/** People see the rules and budgets that come down on their own units, and those of their own agents. */
export function readableScopes(call: Call): Fragment | undefined {
  const [units, agents] = [readableUnits(call, "lineage"), readableAgents(call)];
  const orgs = inScope(call.sql, { unitId: null, agentId: null });
  return units && agents && call.sql`(${orgs}) or r.unit_id in (${units}) or r.agent_id in (${agents})`;
}

/** Checks that the caller is in charge of a scope, and returns its agent if it has one. */
export async function ownedScope(call: Call, { unitId, agentId }: Scope): Promise<AgentRow | undefined> {
  if (agentId) return managedActiveAgent(call, { agentId });
  if (unitId) managersOf(call, await getUnit(call.sql, unitId));
  else admins(call);
  return undefined;
}

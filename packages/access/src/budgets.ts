import { lenderOf, unitsOver } from "./bindings.ts";
import type { ServerAccess } from "./decision.ts";
import type { Model } from "./model.ts";
import { matchesPattern } from "./pattern.ts";

/** A limit on the rate of tool calls. With neither a unit nor an agent, it is the org's. */
export interface Budget {
  readonly id: string;
  readonly unitId: string | null;
  readonly agentId: string | null;
  /** Null for all servers together. */
  readonly serverId: string | null;
  readonly pattern: string;
  readonly calls: number;
  readonly windowSeconds: number;
  /** Each agent has a count of its own. */
  readonly perAgent: boolean;
}

/**
 * The budgets over a caller's calls to one server, from the org's down to the agent's. The levels are those of
 * guardrails, but none overrides another: a call needs room in all that match its tool.
 */
export function budgetsOver<B extends Budget>(model: Model, access: ServerAccess, budgets: readonly B[]): B[] {
  const { server, unitId, binding, agentId } = access;
  if (!binding || budgets.length === 0) return [];
  const owners = [null, ...unitsOver(model, unitId, lenderOf(access)), agentId];
  const level = (budget: Budget): number => owners.indexOf(budget.unitId ?? budget.agentId);
  return budgets
    .filter((budget) => (budget.serverId ?? server.id) === server.id && level(budget) !== -1)
    .sort((a, b) => level(a) - level(b) || a.windowSeconds - b.windowSeconds || (a.id < b.id ? -1 : 1));
}

export function budgetCounts(budget: Budget, tool: string): boolean {
  return matchesPattern(budget.pattern, tool);
}

/** Names the count that an agent's calls add to. Calls with the same name share the budget. */
export function counterOf(budget: Pick<Budget, "id" | "perAgent">, agentId: string): string {
  return budget.perAgent ? `${budget.id}:${agentId}` : budget.id;
}

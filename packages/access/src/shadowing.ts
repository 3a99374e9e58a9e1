import { winningBinding } from "./bindings.ts";
import type { Rule } from "./facts.ts";
import { guardrailLevels, ruleMatches } from "./guardrails.ts";
import type { Model } from "./model.ts";
import { isExact, matchesPattern } from "./pattern.ts";

export interface Shadow {
  /** The denies that override the rule for at least one tool. */
  readonly denies: readonly Rule[];
  /** Whether they leave it nothing to decide, among the tools known today. */
  readonly total: boolean;
}

/** The denies at or above a rule's scope that override it. For an agent's rule, give the agent's units. */
export function shadowOf(model: Model, rule: Rule, agentUnitIds: readonly string[] = []): Shadow {
  if (rule.action === "deny") return { denies: [], total: false };
  const server = model.server(rule.serverId);
  const tools = (isExact(rule.pattern) ? [rule.pattern] : server.tools).filter((tool) => ruleMatches(rule, tool));
  const bound = agentUnitIds.filter((unitId) => winningBinding(model, server, unitId));
  const unitIds = rule.agentId === null ? [rule.unitId] : bound.length > 0 ? bound : agentUnitIds;

  const shadows = unitIds.map((unitId): Shadow => {
    const grant = unitId === null ? undefined : winningBinding(model, server, unitId);
    const denies = guardrailLevels(model, server, unitId, grant, rule.agentId ?? undefined)
      .flatMap((level) => level.rules)
      .filter((other) => other.action === "deny")
      .filter((deny) => covers(deny, rule) || tools.some((tool) => ruleMatches(deny, tool)));
    const allDenied = tools.length > 0 && tools.every((tool) => denies.some((deny) => ruleMatches(deny, tool)));
    return { denies, total: allDenied || denies.some((deny) => covers(deny, rule)) };
  });
  return {
    denies: [...new Map(shadows.flatMap(({ denies }) => denies).map((deny) => [deny.id, deny])).values()],
    total: shadows.length > 0 && shadows.every(({ total }) => total),
  };
}

// Only a star of the deny can match a star of the rule, so this holds for every name, discovered or not.
function covers(deny: Rule, rule: Rule): boolean {
  return deny.except.length === 0 && matchesPattern(deny.pattern, rule.pattern);
}

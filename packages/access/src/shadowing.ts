import { lenderOf, winningBinding } from "./bindings.ts";
import type { Rule, Server } from "./facts.ts";
import { guardrailLevels, isConditional, isPlain, ruleMatches } from "./guardrails.ts";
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
  if (rule.serverId !== null) return shadowOn(model, model.server(rule.serverId), rule, agentUnitIds);
  const { denies } = joined(model.facts.servers.map((server) => shadowOn(model, server, rule, agentUnitIds)));
  // The rule still applies to servers that are registered later, unless a deny covers all servers.
  return { denies, total: denies.some((deny) => deny.serverId === null && covers(deny, rule)) };
}

function shadowOn(model: Model, server: Server, rule: Rule, agentUnitIds: readonly string[]): Shadow {
  const names = isExact(rule.pattern) ? [rule.pattern] : server.tools;
  const tools = names.filter((tool) => ruleMatches(rule, server, tool));
  const bound = agentUnitIds.filter((unitId) => winningBinding(model, server, unitId));
  const unitIds = rule.agentId === null ? [rule.unitId] : bound.length > 0 ? bound : agentUnitIds;

  const shadows = unitIds.map((unitId): Shadow => {
    const lenderId = unitId === null ? undefined : lenderOf(winningBinding(model, server, unitId));
    const denies = guardrailLevels(model, server, unitId, lenderId, rule.agentId ?? undefined)
      .flatMap((level) => level.rules)
      .filter((other) => other.action === "deny" && !isConditional(other))
      .filter((deny) => covers(deny, rule) || tools.some((tool) => ruleMatches(deny, server, tool)));
    const allDenied = tools.length > 0 && tools.every((tool) => denies.some((deny) => ruleMatches(deny, server, tool)));
    return { denies, total: allDenied || denies.some((deny) => covers(deny, rule)) };
  });
  return joined(shadows);
}

function joined(shadows: readonly Shadow[]): Shadow {
  return {
    denies: [...new Map(shadows.flatMap(({ denies }) => denies).map((deny) => [deny.id, deny])).values()],
    total: shadows.length > 0 && shadows.every(({ total }) => total),
  };
}

// Only a star of the deny can match a star of the rule, so this holds for every name, discovered or not.
function covers(deny: Rule, rule: Rule): boolean {
  return isPlain(deny) && deny.except.length === 0 && matchesPattern(deny.pattern, rule.pattern);
}

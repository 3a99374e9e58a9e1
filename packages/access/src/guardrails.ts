import type { Candidate } from "./bindings.ts";
import type { Action, Rule, Server } from "./facts.ts";
import type { Model } from "./model.ts";
import { isCatchAll, isExact, matchesPattern } from "./pattern.ts";

/** The rules of one scope. */
export interface Level {
  readonly rules: readonly Rule[];
  /** The sibling that owns the winning binding, whose `require_approval` a borrower cannot waive. */
  readonly lender: boolean;
}

const strictestFirst: readonly Action[] = ["deny", "require_approval", "allow"];

/** The levels that apply, from least to most specific. Without a unit, only the org's. */
export function guardrailLevels(
  model: Model,
  server: Server,
  unitId: string | null,
  grant: Candidate | undefined,
  agentId: string | undefined,
): Level[] {
  const lenderId = grant?.source === "shared" ? grant.binding.unitId : undefined;
  const ancestors = unitId === null ? [] : model.lineage(unitId).slice(1).reverse();
  return [null, ...ancestors, lenderId, unitId ?? undefined, agentId]
    .filter((ownerId) => ownerId !== undefined)
    .map((ownerId) => ({
      rules: model.rules(server, ownerId).map(failClosed).sort(byPrecedence),
      lender: ownerId === lenderId,
    }))
    .filter((level) => level.rules.length > 0);
}

// A rule that cannot be evaluated might have been a deny of anything.
function failClosed(rule: Rule): Rule {
  const readable =
    strictestFirst.includes(rule.action) &&
    Array.isArray(rule.except) &&
    [rule.pattern, ...rule.except].every((pattern) => typeof pattern === "string" && pattern !== "");
  return readable ? rule : { ...rule, pattern: "*", except: [], action: "deny" };
}

// The id only settles which of two equal rules is named, so that their order never shows.
function byPrecedence(a: Rule, b: Rule): number {
  return (
    Number(isExact(b.pattern)) - Number(isExact(a.pattern)) ||
    strictestFirst.indexOf(a.action) - strictestFirst.indexOf(b.action) ||
    (a.id < b.id ? -1 : 1)
  );
}

export function ruleMatches(rule: Rule, tool: string): boolean {
  return matchesPattern(rule.pattern, tool) && !rule.except.some((pattern) => matchesPattern(pattern, tool));
}

/** The rule whose action holds for a tool. With none, the tool is allowed. */
export function decidingRule(levels: readonly Level[], tool: string): Rule | undefined {
  let mostSpecific: Rule | undefined;
  let lenders: Rule | undefined;
  for (const level of levels) {
    const matching = level.rules.filter((rule) => ruleMatches(rule, tool));
    const deny = matching.find((rule) => rule.action === "deny");
    if (deny) return deny;
    mostSpecific = matching[0] ?? mostSpecific;
    if (level.lender) lenders = matching[0];
  }
  return lenders?.action === "require_approval" && mostSpecific?.action === "allow" ? lenders : mostSpecific;
}

/** The deny that closes a server's prompts and resources. Its exceptions name tools, so they open nothing. */
export function closingRule(levels: readonly Level[]): Rule | undefined {
  return levels.flatMap((level) => level.rules).find((rule) => rule.action === "deny" && isCatchAll(rule.pattern));
}

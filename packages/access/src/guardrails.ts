import { allAnnotations, annotationsOf } from "./annotations.ts";
import { unitsOver } from "./bindings.ts";
import type { Action, Rule, Server } from "./facts.ts";
import { isFlowRule } from "./flows.ts";
import { allLabels, allMarks, type Labelled, labelsOf } from "./labels.ts";
import type { Model } from "./model.ts";
import { isCatchAll, isExact, matchesPattern } from "./pattern.ts";

/** The rules of one scope. */
export interface Level {
  readonly rules: readonly Rule[];
  /** The sibling that owns the winning binding, whose `require_approval` a borrower cannot waive. */
  readonly lender: boolean;
}

/** What the guardrails say of one tool. */
export interface Ruling {
  /** The rule whose action holds when no condition is true. With none, the tool is allowed. */
  readonly rule: Rule | undefined;
  /** The rules whose conditions each call is tried against: denies, holds, then flow rules. They can only tighten. */
  readonly conditions: readonly Rule[];
}

const strictestFirst: readonly Action[] = ["deny", "require_approval", "allow"];

/** The levels that apply, from least to most specific. Without a unit, only the org's. */
export function guardrailLevels(
  model: Model,
  server: Server,
  unitId: string | null,
  lenderId: string | undefined,
  agentId: string | undefined,
  withMonitored = false,
): Level[] {
  const rulesOf = (ownerId: string | null): readonly Rule[] =>
    withMonitored
      ? model.rules(server, ownerId).concat(model.monitoredRules(server, ownerId))
      : model.rules(server, ownerId);
  return [null, ...(unitId === null ? [] : unitsOver(model, unitId, lenderId)), agentId]
    .filter((ownerId) => ownerId !== undefined)
    .map((ownerId) => ({
      rules: inOrder(rulesOf(ownerId)),
      lender: ownerId === lenderId,
    }))
    .filter((level) => level.rules.length > 0);
}

/** Every unit below an owner asks for its rules again. */
const ordered = new WeakMap<readonly Rule[], readonly Rule[]>();

function inOrder(rules: readonly Rule[]): readonly Rule[] {
  if (rules.length === 0) return rules;
  let sorted = ordered.get(rules);
  if (!sorted) {
    sorted = rules.map(failClosed).sort(byPrecedence);
    ordered.set(rules, sorted);
  }
  return sorted;
}

// A rule that cannot be evaluated might have been a deny of anything.
function failClosed(rule: Rule): Rule {
  const { annotations = [], labels = [], after = [] } = rule;
  const readable =
    strictestFirst.includes(rule.action) &&
    Array.isArray(rule.except) &&
    [rule.pattern, ...rule.except].every((pattern) => typeof pattern === "string" && pattern !== "") &&
    Array.isArray(annotations) &&
    annotations.every((annotation) => allAnnotations.includes(annotation)) &&
    labels.every((label) => allLabels.includes(label)) &&
    after.every((mark) => allMarks.includes(mark)) &&
    !(isConditional(rule) && rule.action === "allow");
  const unnarrowed = { except: [], annotations: [], labels: [], after: [], condition: "" };
  return readable ? rule : { ...rule, ...unnarrowed, pattern: "*", action: "deny" };
}

// The id only settles which of two equal rules is named, so that their order never shows.
function byPrecedence(a: Rule, b: Rule): number {
  return (
    Number(isExact(b.pattern)) - Number(isExact(a.pattern)) ||
    strictestFirst.indexOf(a.action) - strictestFirst.indexOf(b.action) ||
    (a.id < b.id ? -1 : 1)
  );
}

/** Whether a rule is about a tool, whatever its condition. */
export function ruleMatches(rule: Rule, server: Labelled, tool: string): boolean {
  return (
    matchesPattern(rule.pattern, tool) &&
    !rule.except.some((pattern) => matchesPattern(pattern, tool)) &&
    (rule.annotations?.every((annotation) => annotationsOf(server, tool).includes(annotation)) ?? true) &&
    (rule.labels?.every((label) => labelsOf(server, tool).includes(label)) ?? true)
  );
}

/** Whether it depends on a call's arguments or on the agent's marks. */
export function isConditional(rule: Rule): boolean {
  return Boolean(rule.condition) || isFlowRule(rule);
}

/** Whether it holds for every call of the tools that its patterns name. */
export function isPlain(rule: Rule): boolean {
  return !isConditional(rule) && !rule.annotations?.length && !rule.labels?.length;
}

const unruled: Ruling = { rule: undefined, conditions: [] };

export function rulingFor(levels: readonly Level[], server: Labelled, tool: string): Ruling {
  if (levels.length === 0) return unruled;
  const denies: Rule[] = [];
  // The holds that an allow further down would waive, and those that it would not. The most specific come first.
  let waivable: Rule[] = [];
  const firm: Rule[] = [];
  // They stand apart from the others: no allow waives one, and none takes the place of another rule.
  const flows: Rule[] = [];
  let allow: Rule | undefined;
  for (const { rules, lender } of levels) {
    const holds: Rule[] = [];
    let allowed = false;
    for (const rule of rules) {
      if (!ruleMatches(rule, server, tool)) continue;
      if (isFlowRule(rule)) {
        if (!flows.some(({ id }) => id === rule.id)) flows.push(rule);
      } else if (rule.action === "deny") {
        if (!rule.condition) return { rule, conditions: [] };
        denies.push(rule);
      } else if (rule.action === "allow") {
        if (!allowed) allow = rule;
        allowed = true;
      } else if (rule.enforced || (lender && !allowed)) firm.push(rule);
      else if (!allowed) holds.push(rule);
    }
    waivable = allowed ? holds : holds.concat(waivable);
  }
  const holds = [...firm, ...waivable];
  return {
    rule: holds.find(({ condition }) => !condition) ?? allow,
    conditions: [...denies, ...holds.filter(({ condition }) => condition), ...flows],
  };
}

/** The deny that closes a server's prompts and resources. Its exceptions name tools, so they open nothing. */
export function closingRule(levels: readonly Level[]): Rule | undefined {
  return levels.flatMap((level) => level.rules).find(deniesEveryName);
}

export function deniesEveryName(rule: Rule): boolean {
  return rule.action === "deny" && isCatchAll(rule.pattern) && isPlain(rule);
}

/**
 * By rule, the messages that an agent may be told. A model reads them, so they come only from those in charge of that
 * agent, and not from a team that merely lends it a server.
 */
export function messagesFor(levels: readonly Level[]): Record<string, string> {
  const own = levels.flatMap(({ rules, lender }) => (lender ? [] : rules));
  return Object.fromEntries(
    own.flatMap(({ id, action, message }) => (message && action !== "allow" ? [[id, message]] : [])),
  );
}

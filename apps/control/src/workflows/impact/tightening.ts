// Verdicts cannot be compared for tools that are not known yet. For those, a change counts as widening unless its rules
// show that it only tightens.
import { isCatchAll, isExact, isFlowRule, type Rule, type ServerAccess } from "@teamgate/access";
import { placeOf, ruleContent } from "../../model/rule-content.ts";

/** The rules over a caller from least to most specific, each keyed by its level and content. */
function placedRules({ levels }: ServerAccess): Map<string, Rule> {
  const placed = levels.flatMap(({ rules, lender }) =>
    rules
      .map((rule) => [`${placeOf(rule)} ${lender} ${ruleContent(rule)}`, rule] as const)
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  return new Map(placed);
}

/** Whether the allowlist and the rules let no tool through more easily than before, whatever its name outside `known`. */
export function onlyTightens(
  before: ServerAccess,
  after: ServerAccess,
  known: ReadonlySet<string> = new Set(),
): boolean {
  const listed =
    before.allowlist === "whole_server" ||
    (after.allowlist !== "whole_server" && after.allowlist.difference(known).isSubsetOf(before.allowlist));
  const bearing = (access: ServerAccess): Map<string, Rule> =>
    new Map([...placedRules(access)].filter(([, { pattern }]) => !(isExact(pattern) && known.has(pattern))));
  const [old, now] = [bearing(before), bearing(after)];
  const kept = [...old.keys()].filter((key) => now.has(key));
  const stillInOrder = [...now.keys()].filter((key) => old.has(key)).every((key, index) => key === kept[index]);
  const rules = [...now.values()];
  const noNewWaiver = stillInOrder && [...now].every(([key, rule]) => old.has(key) || rule.action !== "allow");
  const isCovered = (key: string, rule: Rule): boolean =>
    rules.some((it) => covers(it, rule) && isFirm(it, rule)) ||
    [...now].some(([other, it]) => covers(it, rule) && levelOf(other) === levelOf(key) && isAlike(it, rule));
  return (
    listed &&
    (noNewWaiver || rules.every(({ action }) => action !== "require_approval")) &&
    [...old].every(([key, rule]) => now.has(key) || rule.action === "allow" || isCovered(key, rule))
  );
}

function levelOf(key: string): string {
  return key.slice(0, key.indexOf("{"));
}

/** The same but for its exceptions. */
function isAlike(rule: Rule, other: Rule): boolean {
  return ruleContent(rule) === ruleContent({ ...other, except: rule.except });
}

/** Whether a rule is at least as strict as another, wherever the two stand. */
function isFirm(rule: Rule, other: Rule): boolean {
  return rule.action === "deny" || (rule.enforced === true && other.action !== "deny");
}

/** Whether a rule matches every call that another did. */
function covers(rule: Rule, other: Rule): boolean {
  return (
    (rule.pattern === other.pattern || isCatchAll(rule.pattern)) &&
    rule.except.every((pattern) => other.except.includes(pattern)) &&
    (rule.annotations ?? []).every((annotation) => other.annotations?.includes(annotation)) &&
    (rule.labels ?? []).every((label) => other.labels?.includes(label)) &&
    (rule.after ?? []).every((mark) => other.after?.includes(mark)) &&
    (!isFlowRule(rule) || (rule.quietSeconds ?? 0) >= (other.quietSeconds ?? 0)) &&
    (!rule.condition || rule.condition === other.condition)
  );
}

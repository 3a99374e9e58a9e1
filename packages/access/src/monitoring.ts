// A monitored rule is in no caller's `levels`. To learn what it would do, a call is decided once more with that one rule
// in force, by the same function and under a cost limit of its own.
import type { Json } from "@teamgate/mcp";
import type { Fault, Judge } from "./call.ts";
import type { Terms } from "./decision.ts";
import { decideEffective, decideInvocation } from "./dispatch/invocation.ts";
import { contentFlows } from "./exposure.ts";
import type { Action, Rule } from "./facts.ts";
import { isFlowRule } from "./flows.ts";
import { deniesEveryName, ruleMatches } from "./guardrails.ts";

/** What a monitored rule would do to a call. For a flow rule, that is while the agent's marks arm it. */
export interface Trial {
  readonly rule: Rule;
  readonly verdict: Exclude<Action, "allow">;
  readonly fault?: Fault;
}

const strictness: Readonly<Record<Action, number>> = { allow: 0, require_approval: 1, deny: 2 };

/** The monitored rules that may bear on a tool's calls. A dispatcher can be asked to run any tool. */
export function monitoredRulesOver({ trialLevels = [], server }: Terms, tool: string): Rule[] {
  const dispatches = server.dispatchers?.has(tool);
  const bearing = trialLevels
    .flatMap(({ rules }) => rules)
    .filter((rule) => rule.monitor && (dispatches || ruleMatches(rule, server, tool)));
  return [...new Map(bearing.map((rule) => [rule.id, rule])).values()];
}

/** The terms as they would be if this monitored rule alone were promoted. */
function promoted(terms: Terms, { id }: Rule): Terms {
  const levels = (terms.trialLevels ?? terms.levels).map(({ rules, lender }) => ({
    rules: rules.filter((rule) => !rule.monitor || rule.id === id),
    lender,
  }));
  return { ...terms, levels };
}

/** The monitored rules that would be stricter with some calls of a tool than the rules in force are. */
export function monitoredFor(terms: Terms, tool: string): Rule[] {
  if (!terms.trialLevels) return [];
  const actual = strictness[decideEffective(terms, tool).verdict];
  return monitoredRulesOver(terms, tool).filter((rule) => {
    const { verdict, conditions } = decideEffective(promoted(terms, rule), tool);
    return strictness[verdict] > actual || conditions?.some(({ id }) => id === rule.id);
  });
}

/** The monitored rules that would be stricter with one call. Each use of `newJudges` starts a cost limit. */
export function tryMonitored(
  terms: Terms,
  tool: string,
  args: Json | undefined,
  newJudges: () => (args: Json | undefined) => Judge,
): Trial[] {
  const rules = monitoredRulesOver(terms, tool);
  if (rules.length === 0) return [];
  const actual = strictness[decideInvocation(terms, tool, args, newJudges()).verdict];
  return rules.flatMap((rule): Trial[] => {
    let { verdict, fault, flows = [] } = decideInvocation(promoted(terms, rule), tool, args, newJudges());
    const met = isFlowRule(rule) ? flows.filter((it) => it.rule.id === rule.id) : [];
    if (met.length > 0 && verdict !== "deny") {
      fault = met.find((it) => it.fault)?.fault;
      verdict = fault ? "deny" : rule.action;
    }
    return verdict !== "allow" && strictness[verdict] > actual ? [{ rule, verdict, fault }] : [];
  });
}

/** The monitored rules that would refuse a request about resources or prompts. Flow rules need it to send something. */
export function tryMonitoredContent({ server, trialLevels: levels = [] }: Terms, sends: boolean): Rule[] {
  const closing = levels.flatMap(({ rules }) => rules.filter(deniesEveryName));
  const flows = sends ? contentFlows({ server, levels }) : [];
  return [...closing, ...flows].filter(({ monitor }) => monitor);
}

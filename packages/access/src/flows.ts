// A flow rule is a guardrail with `after`: it holds only while the agent has all of those marks. A call is first judged
// by its arguments, which leaves the flow rules that it meets, and last by the agent's marks, which change far oftener.

import type { Conditional, MetFlow } from "./call.ts";
import type { Action, Mark } from "./facts.ts";

export const defaultQuietSeconds = 3600;

/** For each mark, the milliseconds since the agent last read such a thing. Absent if it never has, or was cleared. */
export type Marks = Readonly<Partial<Record<Mark, number>>>;

export function isFlowRule({ after }: Pick<Conditional, "after">): boolean {
  return after !== undefined && after.length > 0;
}

/** Whether the agent has all the marks of a flow rule, and none has been quiet for as long as the rule asks. */
export function isArmed({ after = [], quietSeconds }: Conditional, marks: Marks): boolean {
  const quietMs = 1000 * (quietSeconds || defaultQuietSeconds);
  return after.every((mark) => (marks[mark] ?? Number.POSITIVE_INFINITY) < quietMs);
}

/** The strictest of the flow rules that a call meets and the marks arm. A condition without an answer denies. */
export function decideFlows<R extends Conditional>(
  flows: readonly MetFlow<R>[],
  marks: Marks,
): (MetFlow<R> & { readonly verdict: Exclude<Action, "allow"> }) | undefined {
  const armed = flows.filter(({ rule }) => isArmed(rule, marks));
  const denying = armed.find(({ rule, fault }) => fault || rule.action !== "require_approval");
  if (denying) return { ...denying, verdict: "deny" };
  return armed[0] && { ...armed[0], verdict: "require_approval" };
}

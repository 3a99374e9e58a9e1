import type { Action, Mark } from "./facts.ts";

/** Why a condition has no answer for a call. */
export interface Fault {
  readonly kind: "ambiguous" | "error" | "too_costly";
  /** For the caller. It may name an argument, and never holds a value. */
  readonly message: string;
}

/** What `decideCall` needs of a rule. */
export interface Conditional {
  readonly action: Action;
  readonly condition?: string;
  readonly after?: readonly Mark[];
  readonly quietSeconds?: number;
}

/** A flow rule whose condition, if it has one, a call's arguments make true or leave without an answer. */
export interface MetFlow<R> {
  readonly rule: R;
  readonly fault?: Fault;
}

/** Tries a condition against the arguments of one call. */
export type Judge = (condition: string) => boolean | Fault;

export interface CallDecision<R> {
  readonly verdict: Action;
  /** The conditional rule that decided. Without one, the tool's own decision stands. */
  readonly rule?: R;
  readonly fault?: Fault;
  /** The flow rules that the call meets. `decideFlows` says what they add, given the agent's marks. */
  readonly flows?: readonly MetFlow<R>[];
}

/** The verdict for one call, from that for its tool. Conditions only tighten it, and one without an answer denies. */
export function decideCall<R extends Conditional>(
  tool: { readonly verdict: Action; readonly conditions?: readonly R[] },
  judge: Judge,
): CallDecision<R> {
  let decision: CallDecision<R> = { verdict: tool.verdict };
  if (tool.verdict === "deny") return decision;
  const flows: MetFlow<R>[] = [];
  for (const rule of tool.conditions ?? []) {
    const answer = rule.after?.length && !rule.condition ? true : judge(rule.condition ?? "");
    if (answer === false) continue;
    if (rule.after?.length) {
      flows.push(answer === true ? { rule } : { rule, fault: answer });
      continue;
    }
    if (answer !== true) return { verdict: "deny", rule, fault: answer };
    if (rule.action !== "require_approval") return { verdict: "deny", rule };
    // The rest are still tried: an approval must not carry a call past a condition that has no answer.
    if (decision.verdict === "allow") decision = { verdict: "require_approval", rule };
  }
  return flows.length > 0 ? { ...decision, flows } : decision;
}

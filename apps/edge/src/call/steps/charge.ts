import type { Budgets } from "../../budgets/budgets.ts";
import { Charge } from "../../budgets/charge.ts";
import type { CallState } from "./state.ts";
import { next, type StepResult, waitFor } from "./step.ts";

export interface ChargeServices {
  readonly budgets: Budgets;
}

/** Counts the call against the budgets that cover its tool, once however many requests it takes. */
export function charge({ budgets }: ChargeServices, call: CallState): StepResult {
  const { decision } = call;
  // An approved call has paid in its first round, and none of its later ones can be repeated.
  if (decision.tool?.budgets.length && !call.options.approval) call.charge ??= new Charge();
  if (call.attempt) return next;
  return waitFor(call.charge?.pay(budgets, call.incoming.caller.access.view, decision));
}

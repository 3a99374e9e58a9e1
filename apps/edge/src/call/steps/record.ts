import type { CallState } from "./state.ts";
import { type StepResult, waitFor } from "./step.ts";

/** Writes the decision to the audit spool, so that no call leaves without a record. */
export function record(_services: unknown, call: CallState): StepResult {
  return waitFor(recordDecision(call));
}

/** Resolves once the decision is in the spool. Returns nothing if the spool has been given it already. */
export function recordDecision(call: CallState): Promise<void> | undefined {
  const { caller, request } = call.outgoing;
  return call.record.covers(caller.access.view) ? undefined : call.record.allow(caller.access, request, call.decision);
}

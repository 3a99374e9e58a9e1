import type { Incoming } from "../../clients/incoming.ts";
import { type Decision, decide as decideRequest } from "../../decisions/decide.ts";
import { Undecided } from "../../decisions/judging.ts";
import type { Access, Gate } from "../../views/gate.ts";
import type { View } from "../../views/view.ts";
import type { CallState } from "./state.ts";
import { next, type StepResult, waitFor } from "./step.ts";

export interface DecideServices {
  readonly gate: Pick<Gate, "isCurrent" | "renew">;
}

/** Decides the request under the caller's current access, which it first renews if a change has outdated it. */
export function decide({ gate }: DecideServices, call: CallState): StepResult {
  const { access } = call.incoming.caller;
  if (!gate.isCurrent(access)) return waitFor(renewAccess(gate, call));
  try {
    decideUnder(access.view, call);
    return next;
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    return waitFor(awaitVerdict(error, call.incoming, () => !call.finished));
  }
}

/** The arguments stay counted for as long as they wait for their verdict, even if their caller has left. */
export function awaitVerdict(
  undecided: Undecided,
  { caller, reply }: Incoming,
  isWanted: () => boolean,
): Promise<void> {
  const holding = reply.holding?.keep();
  return undecided.settle(caller.access.agent.basis.orgId, isWanted).finally(() => holding?.release());
}

export async function renewAccess(gate: DecideServices["gate"], call: CallState): Promise<Access> {
  const { caller } = call.incoming;
  caller.access = await gate.renew(call.session?.freshen(caller.access) ?? caller.access);
  return caller.access;
}

/** A view never changes, so the call's last decision stands while the view and the request are the same. */
export function decideUnder(view: View, call: CallState): Decision {
  const { caller, request } = call.incoming;
  if (call.decided?.view !== view || call.decided.request !== request) {
    call.decided = { decision: decideRequest(view, request, caller.capabilities, call.options), view, request };
  }
  return call.decided.decision;
}

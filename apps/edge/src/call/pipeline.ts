import { unavailable } from "../core/refusal.ts";
import { type ApproveServices, approve } from "./steps/approve.ts";
import { type ChargeServices, charge } from "./steps/charge.ts";
import { claim } from "./steps/claim.ts";
import { type ConnectServices, connect } from "./steps/connect.ts";
import { type DecideServices, decide } from "./steps/decide.ts";
import { type FlowServices, flow, look } from "./steps/flow.ts";
import { inspect } from "./steps/inspect.ts";
import { monitor } from "./steps/monitor.ts";
import { type QueueServices, queue } from "./steps/queue.ts";
import { record } from "./steps/record.ts";
import { send } from "./steps/send.ts";
import type { CallState } from "./steps/state.ts";
import type { Step, StepResult } from "./steps/step.ts";

export type StepServices = DecideServices &
  ApproveServices &
  QueueServices &
  ChargeServices &
  FlowServices &
  ConnectServices;

/** What a call goes through before each request to its server, in order. A new check goes before `claim`. */
export const steps: readonly Step<StepServices>[] = [
  decide,
  inspect,
  flow,
  monitor,
  approve,
  queue,
  charge,
  record,
  connect,
  look,
  claim,
  send,
];

const maxWaits = 40;

/**
 * Runs the steps until one sends the call, or the call has ended. After any wait it starts again from the first, so the
 * pass that sends has made every check in the same synchronous run, and no revocation can come between.
 */
export async function runSteps<Services>(
  steps: readonly Step<Services>[],
  services: Services,
  call: CallState,
): Promise<void> {
  for (let waits = 0; !call.finished; waits++) {
    if (waits > maxWaits) throw unavailable("access or the upstream session kept changing");
    call.passes++;
    const result = runOnce(steps, services, call);
    if (result.kind === "sent") return;
    if (result.kind === "held") waits = 0;
    await result.until;
  }
}

function runOnce<Services>(
  steps: readonly Step<Services>[],
  services: Services,
  call: CallState,
): Exclude<StepResult, { kind: "next" }> {
  for (const step of steps) {
    const result = step(services, call);
    if (result.kind !== "next") return result;
  }
  throw new Error("The last step did not send the call.");
}

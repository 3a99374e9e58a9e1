import { receiverFor } from "./result-guard.ts";
import type { Attempt, CallState } from "./state.ts";
import type { StepResult } from "./step.ts";

/** The one place where a client's request leaves the edge. */
export function send(_services: unknown, call: CallState): StepResult {
  const { plan, connection, followUp, record } = call;
  if (!plan || !connection) throw new Error("A call was about to be sent before it was connected.");
  const round = { followUp, mayKeepId: call.ownsId && call.rounds === 0, trace: record.observer?.send() };
  const attempt: Attempt = { plan, connection, followUp, sent: connection.translate(call.outgoing, round) };
  call.attempt = attempt;
  record.markSent();
  attempt.exchange = connection.send(attempt.sent, receiverFor(call, attempt));
  return { kind: "sent" };
}

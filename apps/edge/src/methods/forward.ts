import type { Calls } from "../call/calls.ts";
import { awaitVerdict } from "../call/steps/decide.ts";
import { answer } from "../clients/answer.ts";
import type { Incoming } from "../clients/incoming.ts";
import { Refusal } from "../core/refusal.ts";
import { decide } from "../decisions/decide.ts";
import { Undecided } from "../decisions/judging.ts";
import type { Parking } from "../questions/parking.ts";
import type { RequestStates } from "../questions/request-state.ts";

export interface ForwardServices {
  readonly calls: Pick<Calls, "start">;
  readonly states: Pick<RequestStates, "open">;
  readonly parking: Pick<Parking, "retry">;
}

/** `tools/call`, `prompts/get` and `resources/read`, which a modern client may be retrying with input. */
export function forward(services: ForwardServices, incoming: Incoming): void | Promise<void> {
  const { calls, states, parking } = services;
  const { caller, request } = incoming;
  const sealed = caller.era === "modern" ? request.params.get("requestState") : undefined;
  if (!sealed || sealed.text === "null") return calls.start(incoming);
  try {
    // A retry is authorized afresh, whatever its state says.
    decide(caller.access.view, request, caller.capabilities);
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    const isWanted = (): boolean => !incoming.reply.closed;
    return awaitVerdict(error, incoming, isWanted).then(() => (isWanted() ? forward(services, incoming) : undefined));
  }
  const state = states.open(incoming, sealed.string);
  if (state.parkedAt) return parking.retry(state.parkedAt, incoming);
  const responses = request.params.get("inputResponses")?.members ?? [];
  if (state.afterVisit && responses.some(({ value }) => value.get("action")?.string !== "accept")) {
    throw new Refusal("input_failed", "The server needs the user to visit a URL first, and the user declined.");
  }
  return calls.start(incoming, { followUp: { requestState: state.upstream }, approval: state.approval });
}

export function complete({ calls }: ForwardServices, incoming: Incoming): void {
  const { caller, request } = incoming;
  const { view } = caller.access;
  // A team offers completions as soon as one of its servers does.
  if (!view.aggregated || decide(view, request, caller.capabilities).server.catalog.offers("completions"))
    calls.start(incoming);
  else answer(incoming, { completion: '{"values":[]}' });
}

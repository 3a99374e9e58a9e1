// Turns what a server answered, or how it failed, into the call's next move. Each function may throw to fail the call.

import {
  echoes,
  emptyObject,
  inTurns,
  Json,
  longTextLength,
  type RpcResponse,
  relaysTasks,
  resultText,
  UpstreamError,
} from "@teamgate/mcp";
import { Refusal } from "../core/refusal.ts";
import { visitRequired } from "../questions/input.ts";
import type { RequestStates } from "../questions/request-state.ts";
import { translateError, translateLongResult, translateResult } from "../translation/results.ts";
import type { ChangeReporter } from "../views/change-reporter.ts";
import type { UsableServer } from "../views/view.ts";
import type { Outcome } from "./outcome.ts";
import type { CallQuestions } from "./questions.ts";
import { withRedactionNote } from "./redaction-note.ts";
import type { CallState } from "./steps/state.ts";
import { handOverTask, type TaskServices } from "./tasks.ts";

export interface AnswerServices extends TaskServices {
  readonly states: RequestStates;
  readonly reporter: Pick<ChangeReporter, "report" | "reportScopes">;
}

/** Takes a result. `asker` is read only if the result asks a legacy client for input. */
export function takeResult(
  services: AnswerServices,
  call: CallState,
  result: Json,
  asker: { readonly questions: CallQuestions },
): Outcome | Promise<Outcome> {
  const classified = call.answering.connection.classify(result);
  switch (classified.kind) {
    case "complete":
      return completeResult(call, withRedactionNote(call, result));
    case "input_required":
      return call.incoming.caller.era === "modern"
        ? passOnInputRequired(services.states, call, result)
        : asker.questions.gatherInput(result);
    case "task":
      return takeTask(services, call, classified.taskId, result);
  }
}

/**
 * A modern client answers by a retry, which carries the server's state and the call's approval under the edge's seal.
 */
function passOnInputRequired(states: RequestStates, { incoming, hold }: CallState, result: Json): Outcome {
  const upstream = result.get("requestState")?.text;
  const approval = hold?.approval;
  const requestState = (upstream || approval) && states.seal(incoming, { upstream, approval });
  return { kind: "answer", text: resultText(incoming.request.id.text, result.with({ requestState })) };
}

async function takeTask(services: TaskServices, call: CallState, taskId: Json, result: Json): Promise<Outcome> {
  const { plan, followUp } = call.answering;
  if (plan.runsTask && !followUp.taskId) {
    call.rounds++;
    return { kind: "send", followUp: { taskId: taskId.text } };
  }
  if (taskId.string && plan.tool && relaysTasks(plan.mode))
    await handOverTask(services, call, taskId.string, plan.tool);
  return completeResult(call, result);
}

function completeResult({ incoming, answering }: CallState, result: Json): Outcome | Promise<Outcome> {
  const error = result.get("isError")?.isTrue ? "tool_error" : undefined;
  if (result.text.length <= longTextLength) {
    return { kind: "answer", text: translateResult(incoming, answering.plan, result), error };
  }
  return inTurns(translateLongResult(incoming, answering.plan, result)).then((text) => ({
    kind: "answer",
    text,
    error,
  }));
}

export function endLongResult({ answering }: CallState): Outcome {
  return { kind: "answer", text: undefined, error: answering.long?.end() ? "tool_error" : undefined };
}

/** Takes a JSON-RPC error. */
export function takeError(
  { states, reporter }: AnswerServices,
  call: CallState,
  error: Json,
  response: RpcResponse,
): Outcome {
  const { incoming } = call;
  const { plan, connection } = call.answering;
  if (connection.showsOutdatedCatalog(error)) {
    reporter.report(incoming.caller.access, plan.server);
    throw new UpstreamError("upstream_error", "refused the request's headers or revision; try again shortly", {
      response,
    });
  }
  const visit = visitRequired(states, incoming, error, call.hold?.approval);
  if (visit) return { kind: "answer", text: resultText(incoming.request.id.text, visit) };
  return { kind: "answer", ...translateError(incoming, plan, error), error: "rpc_error" };
}

/** Takes a failure of the exchange, such as an HTTP error or a broken connection. */
export async function takeFailure(services: AnswerServices, call: CallState, error: UpstreamError): Promise<Outcome> {
  const attempt = call.answering;
  const { plan, connection, sent, followUp } = attempt;
  if (error.status !== undefined) attempt.exchange = undefined;
  call.record.markFailed(error.reason);
  if (error.reason === "upstream_unreachable" && call.rounds === 0) call.hold?.markUnsent();
  if (call.retries.withNewToken(plan.server, error) || (await call.retries.withNewConnection(connection, error))) {
    return { kind: "send", followUp };
  }
  const { response } = error;
  if (!response?.error || !response.id || !echoes(response.id, sent.id)) throw error;
  return takeError(services, call, passOnWait(call, response.error, error.retryAfterMs), response);
}

/** Adds the wait that a server asked for to its own error, and to the reply's headers. */
function passOnWait({ incoming }: CallState, error: Json, retryAfterMs: number | undefined): Json {
  if (!retryAfterMs) return error;
  incoming.reply.setHeader?.("retry-after", String(Math.ceil(retryAfterMs / 1000)));
  const given = error.get("data");
  const data = given && given.text !== "null" ? given : emptyObject;
  if (!data.isObject || data.get("retryAfterMs")) return error;
  return Json.parse(error.with({ data: data.with({ retryAfterMs: String(retryAfterMs) }) }));
}

/** A server's failure as the client and the log get it. */
export function upstreamRefusal({ name, exit, token, identityRung }: UsableServer, error: UpstreamError): Refusal {
  const log = { server: name, identityRung, cause: exit.explain(error) };
  const what = token && error.status === 401 ? "refused a new access token too (HTTP 401)" : error.message;
  const { retryAfterMs } = error;
  const data = { server: name, retryAfterMs };
  return new Refusal(error.reason, `The server "${name}" ${what}.`, { data, log, retryAfterMs });
}

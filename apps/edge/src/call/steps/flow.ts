// Flow rules judge a call by its agent's marks, which no view holds. They are read as the last thing before it is sent.

import { allMarks, decideFlows, type Marks, type MetFlow } from "@teamgate/access";
import { Verdict } from "@teamgate/api";
import type { Incoming } from "../../clients/incoming.ts";
import { Refusal } from "../../core/refusal.ts";
import { type FlowRule, needsApproval } from "../../core/target.ts";
import type { Decision } from "../../decisions/decide.ts";
import type { Look, Marker } from "../../decisions/marks/marker.ts";
import { findOrigin } from "../../decisions/task-origin.ts";
import type { Access } from "../../views/gate.ts";
import type { UsableServer } from "../../views/view.ts";
import { flowRulesOf } from "../../views/view-rules.ts";
import type { CallState } from "./state.ts";
import { next, type StepResult, waitFor } from "./step.ts";

export interface FlowServices {
  readonly marker: Pick<Marker, "known" | "look">;
}

/** Applies the marks that the call has seen. It looks now only where that spares an approver or a queue some work. */
export function flow(services: FlowServices, call: CallState): StepResult {
  const flows = flowsOf(call);
  if (!flows || isContinuing(call)) return next;
  if (call.look) applyLook(services, call, flows, call.look);
  else if (needsApproval(call.decision) || decideFlows(flows, services.marker.known(call.incoming.caller.access))) {
    return waitFor(takeLook(services, call));
  }
  return next;
}

/** Lets the call on only straight after a look, so that no mark is missed that was set while it waited. */
export function look(services: FlowServices, call: CallState): StepResult {
  if (!flowsOf(call) || isContinuing(call) || call.look?.pass === call.passes) return next;
  return waitFor(takeLook(services, call));
}

/** For an agent's answer to a legacy server's question, which goes out past the pipeline. */
export async function judgeAnswer(services: FlowServices, call: CallState): Promise<void> {
  const flows = flowsOf(call);
  if (!flows) return;
  applyLook(services, call, flows, await services.marker.look(call.incoming.caller.access, callDigestOf(call)));
}

/** The same for each round of a call, also where a modern client retries it at another edge. */
export function callDigestOf(call: CallState): string {
  const { caller, request } = call.incoming;
  const { server, name } = call.decision;
  const text = `${server.id} ${name} ${request.params.get("arguments")?.text}`;
  call.digest ??= caller.access.view.digestArguments(text);
  return call.digest;
}

/** For a URI that goes to a server on a stream, past the pipeline. */
export async function judgeSubscription({ marker }: FlowServices, access: Access, server: UsableServer): Promise<void> {
  if (!server.contentFlows) return;
  const { marks } = await marker.look(access);
  const stop = decideFlows(server.contentFlows, newest(marks, marker.known(access)));
  if (stop) throw denial({ server, edits: {} }, stop);
}

/** Whether a request about resources or prompts takes words of the agent's own choice to the server. */
export function sendsWords({ caller, request }: Incoming, { server, name = "" }: Decision): boolean {
  const { method, params } = request;
  const { view } = caller.access;
  if (method === "prompts/get") return (params.get("arguments")?.text ?? "{}") !== "{}";
  if (method === "resources/read") return !view.listing.apps.open[view.servers.indexOf(server)]?.has(name);
  return ["resources/subscribe", "resources/unsubscribe", "completion/complete"].includes(method);
}

/** Only a tool's call has arguments to try a condition on. Any other request meets every flow rule over its subject. */
function flowsOf({ decision, incoming, options }: CallState): readonly MetFlow<FlowRule>[] | undefined {
  if (decision.tool) return decision.tool.flows;
  if (incoming.request.method !== "tasks/update") {
    const { contentFlows } = decision.server;
    return contentFlows && sendsWords(incoming, decision) ? contentFlows : undefined;
  }
  const origin = findOrigin(incoming.caller.access.view, options.tool ?? "");
  const rules = origin ? flowRulesOf(origin.tool, origin.server.terms) : [];
  return rules.length > 0 ? rules.map((rule) => ({ rule })) : undefined;
}

/** A request that the edge repeats, or with which it polls a task, has nothing new from the agent. */
function isContinuing({ attempt, followUp }: CallState): boolean {
  return attempt !== undefined && (!followUp.inputResponses || followUp === attempt.followUp);
}

async function takeLook({ marker }: FlowServices, call: CallState): Promise<void> {
  const { caller, request } = call.incoming;
  // A call is judged by what was read before it, and not by its own questions.
  const isLater = call.attempt ?? request.params.get("inputResponses") ?? request.params.get("requestState");
  const seen = await marker.look(caller.access, isLater ? callDigestOf(call) : undefined);
  call.look = { ...seen, pass: call.passes + 1 };
}

/** Another call on this edge may have marked the agent while the look's answer was on its way. */
function newest(one: Marks, other: Marks): Marks {
  const never = Number.POSITIVE_INFINITY;
  return Object.fromEntries(allMarks.map((mark) => [mark, Math.min(one[mark] ?? never, other[mark] ?? never)]));
}

function applyLook({ marker }: FlowServices, call: CallState, flows: readonly MetFlow<FlowRule>[], seen: Look): void {
  const { decision, decided, record, incoming } = call;
  const stop = decideFlows(flows, newest(seen.marks, marker.known(incoming.caller.access)));
  if (!stop || !decided) return;
  record.markedBy = seen.markedBy;
  const { tool } = decision;
  if (stop.verdict === "deny" || !tool) throw denial(decision, stop);
  if (needsApproval(decision)) return;
  const held = { verdict: Verdict.REQUIRE_APPROVAL, reason: "approval_required", policyId: stop.rule.id };
  call.decided = { ...decided, decision: { ...decision, tool: { ...tool, ...held } } };
  record.outdate();
}

const readings = { private: "private data", untrusted: "text that an outsider can write" };

function denial({ server, name, tool }: Decision, { rule, fault }: MetFlow<FlowRule>): Refusal {
  const read = (rule.after ?? []).map((mark) => readings[mark]).join(" and ");
  const why = fault ? ` It cannot check these arguments: ${fault.message}.` : "";
  const message = `This call is denied by a guardrail, because this agent has read ${read}.${why} Do not work around it. Tell the user, who can have the agent's marks cleared.`;
  const denied = tool && { ...tool, verdict: Verdict.DENY, reason: "denied_by_policy", policyId: rule.id };
  return new Refusal("denied_by_policy", message, {
    data: { after: rule.after, condition: fault?.kind },
    log: { server: server.name, policyId: rule.id },
    target: { server, name, tool: denied },
    asResult: tool && "teamgate/refusal",
  });
}

import type { InspectedTools } from "@teamgate/access";
import { Verdict } from "@teamgate/api";
import { Json, longTextLength, type RpcRequest } from "@teamgate/mcp";
import { prepareRecord } from "../../audit/recorded-arguments.ts";
import { Refusal } from "../../core/refusal.ts";
import { needsApproval } from "../../core/target.ts";
import { type Decision, decide } from "../../decisions/decide.ts";
import { Undecided } from "../../decisions/judging.ts";
import { findOrigin } from "../../decisions/task-origin.ts";
import type { Inspected, InspectionPlan } from "../../inspect/content/inspection-plan.ts";
import type { Party } from "../../inspect/messages.ts";
import { describeFinding, stopped } from "../../inspect/refusals.ts";
import { methodsWithInput } from "../../questions/request-state.ts";
import { awaitVerdict } from "./decide.ts";
import type { CallState, InspectedRequest } from "./state.ts";
import { next, type StepResult, waitFor } from "./step.ts";

const named = ["name", "requestState"];
const taskHandles = ["taskId"];
const stateHandles = ["requestState"];
const noHandles: readonly string[] = [];
const noTools: readonly string[] = [];

/**
 * Inspects what the agent sends, with its fixed arguments in place. It comes before `approve` and `record`, so that
 * neither an approver nor a record gets what is to be redacted.
 */
export function inspect(_services: unknown, call: CallState): StepResult {
  const { decision, incoming, followUp } = call;
  const last = call.inspected;
  if (!decision.server.inspections && !last) return next;
  const sameAnswers = last?.answers === followUp.inputResponses;
  if (last?.decision === decision && sameAnswers) return next;

  const tools = toolsOf(call);
  const plan =
    incoming.request.method === "tasks/cancel" ? undefined : decision.server.inspections?.planFor("arguments", tools);
  if (!plan) {
    call.inspected = undefined;
    return next;
  }
  const sameSource = last?.source === incoming.request && last.fixed === decision.tool?.final?.fixed;
  if (last?.plan === plan && sameAnswers) {
    if (sameSource) return conclude(call, last);
    if (isAsApproved(call, last))
      return conclude(call, adopt(call, plan, { ...last.found, json: approvedParams(call, last) }));
  }
  // A decision that has been concluded has the redacted arguments, and a further round goes on from those.
  const found = scan(call, plan, tools, last?.decision === decision ? last.request.params : undefined);
  if (!(found instanceof Promise)) return conclude(call, adopt(call, plan, found));
  const holding = incoming.reply.holding?.keep();
  const fixed = decision.tool?.final?.fixed;
  // Redacted arguments are a new text, whose digest would otherwise be taken in one go.
  const adopting = found.then((it) => prepareRecord(incoming.caller.access.view, adopt(call, plan, it, fixed).request));
  return waitFor(adopting.finally(() => holding?.release()));
}

/** The tools whose inspections apply to a call. */
export function toolsOf({ decision, options, incoming }: CallState): InspectedTools {
  const tool =
    decision.tool ?? (options.tool ? findOrigin(incoming.caller.access.view, options.tool)?.tool : undefined);
  if (tool) return tool.innerTools ? [tool.upstreamName, ...tool.innerTools] : [tool.upstreamName];
  return incoming.request.method.startsWith("tasks/") ? "unknown" : noTools;
}

export function partyOf({ incoming, decision, record }: CallState, tools: InspectedTools): Party {
  const { agent, view } = incoming.caller.access;
  return { findings: record.findingsIn(view), agentId: agent.id, serverName: decision.server.name, tools };
}

/** The members that the server gets only as the edge has checked or sealed them. In other methods they are content. */
function handlesOf(method: string): readonly string[] {
  if (method === "tools/call" || method === "prompts/get") return named;
  if (method.startsWith("tasks/")) return taskHandles;
  return methodsWithInput.has(method) ? stateHandles : noHandles;
}

function scan(
  call: CallState,
  plan: InspectionPlan,
  tools: InspectedTools,
  from?: Json,
): Inspected | Promise<Inspected> {
  const { request, reply } = call.incoming;
  const { tool } = call.decision;
  let params = from ?? request.params;
  if (tool?.final) params = params.withValues({ arguments: tool.final.args });
  if (call.followUp.inputResponses)
    params = params.withValues({ inputResponses: Json.parse(call.followUp.inputResponses) });
  // The scan makes a copy of a long request.
  const refusal = params.text.length > longTextLength && reply.holding?.take(params.text.length);
  if (refusal) throw refusal;
  const { findings, agentId, serverName } = partyOf(call, tools);
  // The edge keeps a subscription's URI as the agent wrote it, and sends it again to a new session.
  const mayRedact = request.method !== "resources/subscribe";
  return plan.inspect(params, {
    mayRedact,
    findings,
    agentId,
    serverName,
    tools,
    part: "params",
    handles: handlesOf(request.method),
    mayHold: tool !== undefined,
  });
}

function adopt(
  call: CallState,
  plan: InspectionPlan,
  found: Inspected,
  fixed = call.decision.tool?.final?.fixed,
): InspectedRequest {
  const source = call.incoming.request;
  const request: RpcRequest = found.json === source.params ? source : { ...source, params: found.json };
  if (call.followUp.inputResponses)
    call.followUp = { ...call.followUp, inputResponses: found.json.get("inputResponses")?.text };
  const redacted = [...new Set([...(call.inspected?.found.redacted ?? []), ...found.redacted])];
  call.inspected = {
    plan,
    source,
    fixed,
    answers: call.followUp.inputResponses,
    found: { ...found, redacted },
    request,
  };
  return call.inspected;
}

/** An approved call goes on with the very text that was inspected before its approver saw it. */
function isAsApproved({ incoming, hold }: CallState, last: InspectedRequest): boolean {
  const approved = incoming.request.params.get("arguments")?.text;
  return (
    hold?.binds === true && last.source !== incoming.request && approved === last.request.params.get("arguments")?.text
  );
}

function approvedParams({ incoming }: CallState, last: InspectedRequest): Json {
  const { params } = incoming.request;
  const inputResponses = params.get("inputResponses") && last.request.params.get("inputResponses");
  return inputResponses ? params.withValues({ inputResponses }) : params;
}

/** Refuses the call, or gives it the decision that follows from what was found. */
function conclude(call: CallState, inspected: InspectedRequest): StepResult {
  const { decided, decision, incoming } = call;
  const { stop, hold } = inspected.found;
  if (stop) {
    const tool = decision.tool && { ...decision.tool, policyId: stop.inspectionId, final: undefined };
    throw stopped("arguments", stop, { server: decision.server, tool, name: tool?.upstreamName });
  }
  let concluded = decision;
  try {
    if (inspected.found.redacted.length > 0) concluded = decideRedacted(call, inspected.request);
  } catch (error) {
    if (!(error instanceof Undecided)) throw error;
    return waitFor(awaitVerdict(error, incoming, () => !call.finished));
  }
  if (hold && concluded.tool) {
    const held = { verdict: Verdict.REQUIRE_APPROVAL, reason: "approval_required", policyId: hold.inspectionId };
    const tool = { ...concluded.tool, ...(!needsApproval(concluded) && held), heldFor: describeFinding(hold) };
    concluded = { ...concluded, tool };
  }
  if (decided && concluded !== decision) call.decided = { ...decided, decision: concluded };
  inspected.decision = concluded;
  return next;
}

/** Conditions judge both what the agent wrote and what the server gets, and the stricter verdict holds. */
function decideRedacted({ decision, incoming, options }: CallState, request: RpcRequest): Decision {
  const { access, capabilities } = incoming.caller;
  const again = decide(access.view, request, capabilities, options);
  if (again.server !== decision.server)
    throw new Refusal("invalid_params", "A redaction changed which server this request is for.");
  const args = request.params.get("arguments");
  if (!again.tool || !decision.tool || !args) return again;
  const { verdict, reason, policyId } = needsApproval(decision) ? decision.tool : again.tool;
  const tool = { ...again.tool, verdict, reason, policyId, final: { args, fixed: decision.tool.final?.fixed } };
  return { ...again, tool, edits: { ...again.edits, arguments: args.text } };
}

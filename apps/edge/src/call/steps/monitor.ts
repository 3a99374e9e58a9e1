import { isArmed, isFlowRule, type Marks, type Terms, tryMonitoredContent } from "@teamgate/access";
import { needsApproval } from "../../core/target.ts";
import { atMost } from "../../core/waiting.ts";
import { maxTrialMs, type Tried, tryCall } from "../../decisions/trials.ts";
import { type FlowServices, sendsWords } from "./flow.ts";
import type { CallState, TriedCall } from "./state.ts";
import { next, type StepResult, waitFor } from "./step.ts";

/** Notes in the record which monitored guardrails would have stopped the call. It never refuses one. */
export function monitor(services: FlowServices, call: CallState): StepResult {
  const { server, tool } = call.decision;
  const terms = server.monitorTerms;
  // A later round stands under the trial of the first, so that a call is not judged by its own questions.
  if (call.attempt) return next;
  if (!terms) {
    call.record.monitored = undefined;
    return next;
  }
  const { caller, request, reply } = call.incoming;
  const args = tool?.final?.args ?? request.params.get("arguments");
  const question = { terms, argumentsText: args?.text };
  if (call.tried?.terms !== terms || call.tried.argumentsText !== question.argumentsText) {
    const trials = tool ? tryCall(caller.access.agent.basis.orgId, terms, tool, args) : tryContent(terms, call);
    if (trials instanceof Promise) {
      const holding = reply.holding?.keep();
      const keep = (settled: Tried[]): void => {
        call.tried = { ...question, trials: settled };
        holding?.release();
      };
      return waitFor(trials.then(keep));
    }
    call.tried = { ...question, trials };
  }
  const { tried } = call;
  const stricter = tried.trials.filter(({ verdict }) => verdict === "deny" || !needsApproval(call.decision));
  if (tried.marks === undefined && stricter.some(({ rule }) => isFlowRule(rule))) {
    return waitFor(readMarks(services, call, tried));
  }
  const stopping = stricter.flatMap(({ rule, verdict, fault }) => {
    if (!isFlowRule(rule) || isArmed(rule, tried.marks ?? {})) return { policyId: rule.id, verdict, fault };
    return tried.marks ? [] : { policyId: rule.id, verdict, fault: "untried" as const };
  });
  call.record.monitored = stopping.length > 0 ? stopping : undefined;
  return next;
}

/** A closed server's lists are left out and not refused, and a task is decided as its tool is. */
function tryContent(terms: Terms, { incoming, decision }: CallState): Tried[] {
  if (/^tasks\/|\/list$/.test(incoming.request.method)) return [];
  return tryMonitoredContent(terms, sendsWords(incoming, decision)).map((rule) => ({ rule, verdict: "deny" }));
}

async function readMarks({ marker }: FlowServices, call: CallState, tried: TriedCall): Promise<void> {
  let marks: Marks | null = null;
  const looking = marker.look(call.incoming.caller.access).then((seen) => {
    marks = seen.marks;
  });
  await atMost(
    maxTrialMs,
    looking.catch(() => undefined),
  );
  tried.marks = marks;
}

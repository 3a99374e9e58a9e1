// A dispatcher's verdict depends on the tools that a call names, so the edge decides it from the caller's terms.

import {
  type Action,
  decideInner,
  decideInvocation,
  type Invocation,
  type Terms,
  timesCounted,
} from "@teamgate/access";
import { Verdict, type ViewTool } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";
import type { CalledTool } from "../core/target.ts";
import { judges } from "../views/conditions.ts";
import type { Server } from "../views/view.ts";
import { verdictOf } from "./judging.ts";

/** One call of a dispatcher, with the verdict that follows from the tools that it is asked to run. */
export interface DispatcherCall {
  readonly tool: CalledTool;
  readonly invocation: Invocation;
}

const verdicts: Readonly<Record<Action, Verdict>> = {
  allow: Verdict.ALLOW,
  require_approval: Verdict.REQUIRE_APPROVAL,
  deny: Verdict.DENY,
};

function termsOf({ terms, name }: Server): Terms {
  if (!terms) throw new Error(`The view of ${name} has a dispatcher, and no terms to decide its calls by.`);
  return terms;
}

export function decideDispatcher(server: Server, listed: ViewTool, params: Json): DispatcherCall {
  const terms = termsOf(server);
  const invocation = verdictOf(listed, terms, params, () =>
    decideInvocation(terms, listed.upstreamName, params.get("arguments"), judges()),
  );
  const { verdict, reason = "", rule, inner, flows } = invocation;
  // The list has a budget once for each inner call that it counts.
  const budgets = server.budgets.flatMap(({ pattern }, index) =>
    Array<number>(timesCounted(terms, pattern, listed.upstreamName, inner)).fill(index),
  );
  const innerTools = inner.length > 0 ? [...new Set(inner.flat())] : undefined;
  const tool = { ...listed, verdict: verdicts[verdict], reason, policyId: rule?.id ?? "", budgets, innerTools, flows };
  return { tool, invocation };
}

/** The tool that started a task. It is denied if any of its inner tools has been denied since. */
export function withInnerTools(server: Server, listed: ViewTool, innerTools: readonly string[]): CalledTool {
  const { terms } = server;
  if (!terms || !listed.dispatches || innerTools.length === 0) return listed;
  const denials = innerTools.map((name) => decideInner(terms, name)).filter(({ verdict }) => verdict === "deny");
  const denial = denials.find(({ reason }) => reason !== "suspended") ?? denials[0];
  const outcome = denial && { verdict: Verdict.DENY, reason: denial.reason ?? "", policyId: denial.rule?.id ?? "" };
  return { ...listed, ...outcome, innerTools };
}

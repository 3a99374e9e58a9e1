// A view's conditions, as the access model takes them.

import { type Action, decideInner, isFlowRule, type Terms } from "@teamgate/access";
import { ToolLabel, Verdict, type ViewCondition } from "@teamgate/api";
import type { CalledTool, FlowRule } from "../core/target.ts";

export function actionOf(verdict: Verdict): Action {
  return verdict === Verdict.ALLOW ? "allow" : verdict === Verdict.REQUIRE_APPROVAL ? "require_approval" : "deny";
}

export function ruleOf({ policyId, verdict, expression, after, quietSeconds }: ViewCondition): FlowRule {
  const marks = after.map((label) => (label === ToolLabel.PRIVATE ? "private" : "untrusted"));
  return { id: policyId, action: actionOf(verdict), condition: expression, after: marks, quietSeconds };
}

/** The flow rules over a tool and the tools that it was asked to run, whatever their conditions. */
export function flowRulesOf({ conditions, innerTools = [] }: CalledTool, terms: Terms | undefined): FlowRule[] {
  const inner = terms ? innerTools.flatMap((name) => decideInner(terms, name).conditions ?? []) : [];
  return [...conditions.map(ruleOf), ...inner].filter(isFlowRule);
}

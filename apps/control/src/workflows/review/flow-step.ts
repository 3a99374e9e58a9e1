import { create } from "@bufbuild/protobuf";
import {
  decideEffective,
  decideFlows,
  givenLabels,
  isArmed,
  isFlowRule,
  labelsOf,
  type ServerAccess,
} from "@teamgate/access";
import { type Entitlement, type ExplanationStep, ExplanationStepSchema, StepOutcome, Verdict } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";
import { describeSource } from "@teamgate/wording";
import { verdicts } from "../../kernel/convert.ts";
import { decisionForCall } from "../../model/explain-call.ts";
import { type StoredMarks, sourceMessage } from "../../store/flows/marks.ts";
import { describeRule } from "../../store/rules/rules.ts";

interface Explained {
  readonly entitlement: Entitlement;
  readonly steps: ExplanationStep[];
}

/** Adds what flow rules make of a call, given the marks that the agent has now. A team has none. */
export function withFlows(
  explained: Explained,
  access: ServerAccess,
  args?: Json,
  { marks, markedBy }: StoredMarks = { marks: {}, markedBy: [] },
): Explained {
  const { entitlement, steps } = explained;
  const { tool } = entitlement;
  if (entitlement.verdict === Verdict.DENY) return explained;
  const own = decideEffective(access, tool).conditions?.filter(isFlowRule) ?? [];
  const met = args
    ? (decisionForCall(access, tool, args).flows ?? [])
    : own.filter(({ condition }) => !condition).map((rule) => ({ rule }));
  // By id, since a verdict from another thread has copies.
  const rules = [...new Map([...own, ...met.map(({ rule }) => rule)].map((rule) => [rule.id, rule])).values()];
  if (rules.length === 0) return explained;

  const labels = labelsOf(access.server, tool).join(", ") || "none";
  const notes = [
    `Its labels: ${labels}${givenLabels(access.server, tool) ? "" : " (assumed, since nobody has labelled it)"}.`,
    ...rules.map((rule) => `${isArmed(rule, marks) ? "Marks present" : "Marks absent"}: ${describeRule(rule)}.`),
    ...markedBy.map((call) => `It read ${describeSource(sourceMessage(call))} at ${call.readAt}.`),
  ];
  const ending = (outcome: StepOutcome, message: string): ExplanationStep[] => [
    ...steps,
    create(ExplanationStepSchema, { step: "flow", outcome, message, notes }),
  ];
  const stop = decideFlows(met, marks);
  if (!stop) {
    return !args && rules.some((rule) => isArmed(rule, marks))
      ? {
          entitlement,
          steps: ending(StepOutcome.CONDITIONAL, "After what the agent has read, it depends on the arguments."),
        }
      : {
          entitlement,
          steps: ending(StepOutcome.PASSED, "No flow rule stops this call yet. One may, after more is read."),
        };
  }
  const [denies, policySummary] = [stop.verdict === "deny", describeRule(stop.rule)];
  const reason = denies ? "denied_by_policy" : "approval_required";
  const decided = { verdict: verdicts.value(stop.verdict), reason, policyId: stop.rule.id, policySummary };
  const decides = denies || entitlement.verdict === Verdict.ALLOW || stop.rule.enforced;
  return {
    entitlement: decides ? { ...entitlement, ...decided } : entitlement,
    steps: ending(
      denies ? StepOutcome.FAILED : StepOutcome.HELD,
      `After what the agent has read, ${policySummary} applies.`,
    ),
  };
}

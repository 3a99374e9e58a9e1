import { create } from "@bufbuild/protobuf";
import {
  type Action,
  finalArguments,
  isConditional,
  isFlowRule,
  monitoredFor,
  monitoredRulesOver,
  type Rule,
  type Terms,
  tryMonitored,
  withinSteps,
} from "@teamgate/access";
import { judgesOf } from "@teamgate/access/conditions";
import { type ExplanationStep, ExplanationStepSchema, StepOutcome } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";
import { describeRule } from "../../store/rules/rules.ts";

/** A monitored rule must not make an explanation fail, so past this its note is the one for any arguments. */
const maxExampleSteps = 2_000_000;

const verbOf = (action: Action): string => (action === "deny" ? "deny" : "hold");

function notesForTool(terms: Terms, tool: string): string[] {
  return monitoredFor(terms, tool).map(
    (rule) =>
      `Would ${verbOf(rule.action)} ${isConditional(rule) ? "some calls" : "every call"}: ${describeRule(rule)}.`,
  );
}

function notesForCall(terms: Terms, tool: string, given: Json): string[] | undefined {
  if (!terms.discovered.has(tool)) return undefined;
  const { args } = finalArguments(terms, tool, given);
  const when = (rule: Rule): string => (isFlowRule(rule) ? " while the agent has its marks" : "");
  return withinSteps(maxExampleSteps, () => tryMonitored(terms, tool, args, judgesOf))?.map(
    ({ rule, verdict, fault }) =>
      `Would ${verbOf(verdict)} this call${when(rule)}${fault ? `, since ${fault.message}` : ""}: ${describeRule(rule)}.`,
  );
}

/** An explanation's step about monitored rules. There is none for a tool that no such rule is about. */
export function monitorSteps(terms: Terms, tool: string, args: Json | undefined): ExplanationStep[] {
  if (monitoredRulesOver(terms, tool).length === 0) return [];
  const notes = (args && notesForCall(terms, tool, args)) ?? notesForTool(terms, tool);
  const message =
    notes.length > 0
      ? "Monitored rules change no verdict, and are named in the record."
      : "No monitored rule would be stricter.";
  return [create(ExplanationStepSchema, { step: "monitor", outcome: StepOutcome.PASSED, message, notes })];
}

import { create } from "@bufbuild/protobuf";
import {
  type Decision,
  decideEffective,
  type Invocation,
  isDispatcher,
  isFlowRule,
  type Part,
  type Terms,
} from "@teamgate/access";
import { type ExplanationStep, ExplanationStepSchema, refusal, StepOutcome } from "@teamgate/api";
import { Json, JsonError, printable } from "@teamgate/mcp";
import { describeRule, messageNotes } from "../store/rules/rules.ts";
import { verdictOf } from "./slow-verdicts.ts";

export function parseExampleArguments(text: string): Json | undefined {
  try {
    return text === "" ? undefined : Json.parse(text);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw refusal("invalid_request", `The arguments are not valid JSON: ${error.message}.`);
  }
}

/** The verdict for a call with these arguments, as at the edge. */
export function decisionForCall(terms: Terms, tool: string, args: Json): Invocation {
  return verdictOf("invocation", { terms, tool }, args);
}

const outcomes = { allow: StepOutcome.PASSED, require_approval: StepOutcome.HELD, deny: StepOutcome.FAILED };

function describePart({ tool, verdict, reason, rule, fault }: Part): string {
  const why = [verdict === "deny" && reason, rule && describeRule(rule), fault?.message].filter(Boolean).join(", ");
  return `${printable(tool)}: ${verdict}${why && ` (${why})`}.`;
}

/** An explanation's step about dispatchers. There is none for a listed tool that runs no others. */
export function dispatchSteps(terms: Terms, tool: string, args: Json | undefined): ExplanationStep[] {
  const step = (outcome: StepOutcome, message: string, notes: string[] = []): ExplanationStep[] => [
    create(ExplanationStepSchema, { step: "dispatch", outcome, message, notes: [...new Set(notes)] }),
  ];
  const { through } = decideEffective(terms, tool);
  if (through) {
    const [own] = args
      ? decisionForCall(terms, tool, args).parts
      : [{ ...decideEffective(terms, through), tool: through }];
    const message = `Only a dispatcher can run it, and the verdict of ${through} applies too.`;
    return own ? step(outcomes[own.verdict], message, [describePart(own)]) : [];
  }
  if (!terms.server.dispatchers?.has(tool)) return [];
  if (!args) {
    return isDispatcher(terms.server, tool)
      ? step(
          StepOutcome.CONDITIONAL,
          "It runs other tools by name. A call also gets the verdict of each that it names.",
        )
      : step(StepOutcome.PASSED, "It looks like a dispatcher. A call that names a tool also gets that tool's verdict.");
  }
  const { verdict, reason, fault, parts } = decisionForCall(terms, tool, args);
  const notes = parts.slice(1).map(describePart);
  if (reason === "unclear_dispatch") return step(StepOutcome.FAILED, `The call is unclear: ${fault?.message}.`, notes);
  if (parts[0].verdict === "deny") return step(StepOutcome.SKIPPED, "The dispatcher itself is denied.");
  if (notes.length === 0) return step(StepOutcome.PASSED, "These arguments name no tool.");
  return step(outcomes[verdict], "The verdicts of the tools that it is asked to run apply too.", notes);
}

/** An explanation's step about conditions. There is none for a tool without conditions. */
export function conditionSteps(decision: Decision, args: Json | undefined): ExplanationStep[] {
  const conditions = decision.conditions?.filter((rule) => !isFlowRule(rule)) ?? [];
  if (conditions.length === 0) return [];
  const step = (outcome: StepOutcome, message: string, notes: string[]): ExplanationStep[] => [
    create(ExplanationStepSchema, { step: "conditions", outcome, message, notes }),
  ];
  if (!args) {
    const message = "Each call is tried against these rules, and is denied if one cannot be evaluated.";
    return step(StepOutcome.CONDITIONAL, message, conditions.map(describeRule));
  }
  const { decided, answers } = verdictOf("conditions", decision, args);
  const { verdict, rule, fault } = decided;
  const notes = conditions.map((it, at) => {
    const answer = answers[at];
    const word = answer === undefined ? "Not tried" : answer === true ? "True" : answer ? "No answer" : "False";
    return `${word}: ${describeRule(it)}.`;
  });
  if (rule) notes.unshift(...messageNotes(rule));
  if (fault) return step(StepOutcome.FAILED, `A condition cannot be evaluated, which denies: ${fault.message}.`, notes);
  if (!rule) return step(StepOutcome.PASSED, "No condition changes the verdict for these arguments.", notes);
  const outcome = verdict === "deny" ? StepOutcome.FAILED : StepOutcome.HELD;
  return step(outcome, `The deciding rule is ${describeRule(rule)}.`, notes);
}

// Which agents could carry private data out at an outsider's word. It asks the functions that decide calls.

import { decideContent, type Terms } from "./decision.ts";
import { decideEffective, isDispatcher, unlistedTools } from "./dispatch/index.ts";
import type { Label, Rule } from "./facts.ts";
import { isFlowRule } from "./flows.ts";
import { rulingFor } from "./guardrails.ts";
import { contentMarks, givenLabels, isContentOutbound, labelsOf } from "./labels.ts";

export interface PathStep {
  readonly label: Label;
  /** Empty for resources and prompts. A pattern stands for the unlisted tools behind a dispatcher. */
  readonly tool: string;
  /** No admin has labelled it. */
  readonly assumed: boolean;
}

/** The flow rules over a server's resources and prompts: where those are outbound, the rules over all its tools. */
export function contentFlows({ server, levels }: Pick<Terms, "server" | "levels">): Rule[] {
  if (!isContentOutbound(server)) return [];
  // A deny that leaves resources open would end the search before it came to the flow rules.
  const ofFlows = levels.map((level) => ({ ...level, rules: level.rules.filter(isFlowRule) }));
  return [...rulingFor(ofFlows, server, "*").conditions];
}

/**
 * What one caller can read at one server, and the outbound tools that nothing would stop afterwards. A read that needs
 * approval counts, since its approver is not asked about what follows. A flow rule with a condition counts as a rule
 * between: its exceptions are deliberate.
 */
export function pathSteps(terms: Terms, offersContent: boolean): PathStep[] {
  const { server } = terms;
  const dispatches = server.dispatchers?.keys().some((tool) => isDispatcher(server, tool));
  const behind = dispatches ? [...unlistedTools(terms), ...(server.toolLabels ?? []).map((it) => it.pattern), "*"] : [];
  const steps = [...new Set([...server.tools, ...behind])].flatMap((tool): PathStep[] => {
    const { verdict, conditions } = decideEffective(terms, tool);
    if (verdict === "deny") return [];
    const isOpen = verdict === "allow" && !conditions?.some(isFlowRule);
    const assumed = givenLabels(server, tool) === undefined;
    return labelsOf(server, tool).flatMap((label) => (label !== "outbound" || isOpen ? { label, tool, assumed } : []));
  });
  if (!offersContent || decideContent(terms).verdict === "deny") return steps;
  const assumed = givenLabels(server, "*") === undefined;
  const exit: Label[] = isContentOutbound(server) && contentFlows(terms).length === 0 ? ["outbound"] : [];
  return steps.concat([...contentMarks(server), ...exit].map((label) => ({ label, tool: "", assumed })));
}

/** One path through all that an agent holds, if there is any. It prefers what an admin has labelled. */
export function findPath<Step extends PathStep>(steps: readonly Step[]): [Step, Step, Step] | undefined {
  const pick = (label: Label): Step | undefined =>
    steps.find((it) => it.label === label && !it.assumed) ?? steps.find((it) => it.label === label);
  const [secret, bait, exit] = [pick("private"), pick("untrusted"), pick("outbound")];
  return secret && bait && exit && [secret, bait, exit];
}

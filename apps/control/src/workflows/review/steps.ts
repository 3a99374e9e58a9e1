// Each step of a decision in words. The verdict itself comes from `decideTool`, like everywhere else.

import { create } from "@bufbuild/protobuf";
import {
  acceptedRungs,
  type Binding,
  candidates,
  credentialAt,
  decideEffective,
  finalArguments,
  inAllowlist,
  type Rule,
  ruleMatches,
  rulingFor,
  type ServerAccess,
  stoppedBy,
} from "@teamgate/access";
import { type ExplanationStep, ExplanationStepSchema, StepOutcome } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";
import { isUndiscovered } from "../../model/agent-catalogs.ts";
import { conditionSteps, dispatchSteps } from "../../model/explain-call.ts";
import type { StoredModel } from "../../model/load-model.ts";
import { describeBinding, describeNearMiss } from "../../model/wording.ts";
import { describeLock } from "../../store/roles/locks.ts";
import { describeRule, lockOf, messageNotes } from "../../store/rules/rules.ts";
import { describeSuspension } from "../../store/suspensions/suspensions.ts";
import { monitorSteps } from "./monitor-step.ts";
import { overrideSteps } from "./override-step.ts";

const { PASSED, HELD, FAILED, SKIPPED } = StepOutcome;

type Step = readonly [outcome: StepOutcome, message: string, notes?: readonly string[]];

/** Later steps are shown after a failed one too, so that all that is missing can be mended at once. */
export function explainSteps(model: StoredModel, access: ServerAccess, tool: string, args?: Json): ExplanationStep[] {
  const { binding } = access;
  const steps: Record<string, Step> = {
    bound: boundStep(model, access),
    allowlist: allowlistStep(access, tool),
    guardrails: guardrailStep(model, access, tool),
    credential: binding ? credentialStep(model, access, binding) : [SKIPPED, "No binding says which to use."],
    catalog: catalogStep(model, access, tool),
    ...suspensionStep(model, access, tool),
  };
  const { rule, conditions } = rulingFor(access.levels, access.server, tool);
  const fixed = Object.entries(steps).map(([step, [outcome, message, notes = []]]) =>
    create(ExplanationStepSchema, { step, outcome, message, notes: [...new Set(notes)] }),
  );
  return [
    ...fixed,
    ...overrideSteps(model, access, tool, args),
    ...conditionSteps(
      { verdict: rule?.action ?? "allow", conditions },
      args && finalArguments(access, tool, args).args,
    ),
    ...dispatchSteps(access, tool, args),
    ...monitorSteps(access, tool, args),
  ];
}

function boundStep(model: StoredModel, { server, unitId, binding, source }: ServerAccess): Step {
  const others = [...candidates(model, server, unitId)].filter((other) => other.binding !== binding);
  const notes = others.map((candidate) => describeNearMiss(model, candidate));
  if (binding && source)
    return [PASSED, `${server.name} comes from ${describeBinding(model, { binding, source })}.`, notes];
  return [FAILED, `No approved binding gives ${server.name} to ${model.unit(unitId).path}.`, notes];
}

function allowlistStep(access: ServerAccess, tool: string): Step {
  if (access.allowlist === "whole_server") return [PASSED, `No allowlist narrows ${access.server.name}.`];
  if (inAllowlist(access, tool)) return [PASSED, "The agent's allowlist names this tool."];
  return [FAILED, `The agent's allowlist names neither this tool nor all of ${access.server.name}.`];
}

function guardrailStep(model: StoredModel, { levels, server }: ServerAccess, tool: string): Step {
  const { rule, conditions } = rulingFor(levels, server, tool);
  const which = conditions.length > 0 ? "No rule without a condition" : "No rule";
  if (!rule) return [PASSED, `${which} matches, so the binding is the grant.`];
  const overridden = (other: Rule): string => {
    if (other.action === rule.action) return `Also matches: ${describeRule(other)}.`;
    if (rule.enforced) return `Overridden, since nothing waives an enforced rule: ${describeRule(other)}.`;
    return `Overridden${rule.action === "deny" ? ", since a deny wins at any level" : ""}: ${describeRule(other)}.`;
  };
  const others = levels
    .flatMap(({ rules }) => rules)
    .filter((other) => other !== rule && !conditions.includes(other) && ruleMatches(other, server, tool));
  const outcome = { allow: PASSED, require_approval: HELD, deny: FAILED }[rule.action];
  const locks = model.facts.rules.flatMap((row) => (row.id === rule.id && lockOf(row)) || []);
  return [
    outcome,
    `The deciding rule is ${describeRule(rule)}.`,
    [...messageNotes(rule), ...others.map(overridden), ...locks.map(describeLock)],
  ];
}

function credentialStep(model: StoredModel, { server, identity, agentId }: ServerAccess, binding: Binding): Step {
  const names = {
    agent: "the agent's own credential",
    team: `the team credential of ${model.unit(binding.unitId).path}`,
    org: "the org fallback",
  };
  if (identity?.rung === "none") return [PASSED, `${server.name} needs no credential.`];
  const accepted = acceptedRungs(binding);
  const whyNot = {
    agent: "the binding's mode is team_shared",
    team: "the binding requires a credential for each agent",
    org: binding.credentialMode === "per_agent" ? "the binding's mode is per_agent" : "no admin approved the binding",
  };
  const notes = (["agent", "team", "org"] as const)
    .filter((rung) => !accepted.includes(rung) && credentialAt(model, server, binding, agentId, rung))
    .map((rung) => `There is ${names[rung]}, but it is ignored, since ${whyNot[rung]}.`);
  if (identity && server.delegated) {
    return [PASSED, `Calls present a token in the agent's name, obtained with ${names[identity.rung]}.`, notes];
  }
  if (identity) return [PASSED, `Calls present ${names[identity.rung]}.`, notes];
  const settable = accepted.filter((rung) => rung !== "org").map((rung) => names[rung]);
  return [FAILED, `There is no credential to present. Set ${settable.join(" or ")}.`, notes];
}

/** The suspension step of an explanation, which is there only while a suspension stops the tool. */
function suspensionStep(model: StoredModel, { suspensions }: ServerAccess, tool: string): Record<string, Step> {
  const [first, ...others] = model.facts.suspensions
    .filter((it) => suspensions.includes(it) && stoppedBy([it], tool))
    .map(describeSuspension);
  return first ? { suspension: [FAILED, first, others] } : {};
}

function catalogStep(model: StoredModel, access: ServerAccess, tool: string): Step {
  const { server, identity, discovered } = access;
  if (discovered.has(tool)) return [PASSED, `${server.name} lists this tool for that identity.`];
  if (decideEffective(access, tool).through)
    return [PASSED, `${server.name} does not list this tool, and may have it behind a dispatcher.`];
  if (!server.tools.includes(tool)) {
    return [
      FAILED,
      `No discovery of ${server.name} has found this tool, or it is new and waits for an admin's review. Check its spelling, or refresh the server.`,
    ];
  }
  if (!identity) return [SKIPPED, "There is no identity to discover tools with."];
  if (isUndiscovered(model, access)) {
    return [SKIPPED, `${server.name} lists this tool for others, and has not yet been asked as this agent.`];
  }
  return [FAILED, `${server.name} lists this tool for other credentials only, or discovery with this one is failing.`];
}

import { create } from "@bufbuild/protobuf";
import {
  inspectionCovers,
  inspectionsOver,
  type Model,
  type ServerAccess,
  type Treatment,
  treatmentsOf,
} from "@teamgate/access";
import { type Entitlement, type ExplanationStep, ExplanationStepSchema, StepOutcome, Verdict } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";
import { decisionForCall } from "../../model/explain-call.ts";
import { findInArguments } from "../../model/find-values.ts";
import type { Sql } from "../../platform/database/database.ts";
import { describeInspection, loadInspections } from "../../store/inspections/inspections.ts";

interface Explained {
  readonly entitlement: Entitlement;
  readonly steps: ExplanationStep[];
}

/** Adds the inspections that cover a tool to its explanation. With `args`, what they find counts towards the verdict. */
export async function withInspections<Given extends Explained>(
  sql: Sql,
  model: Model,
  access: ServerAccess,
  args: Json | undefined,
  given: Given,
): Promise<Given> {
  const { entitlement } = given;
  const { tool, through } = entitlement;
  if (entitlement.verdict === Verdict.DENY) return given;
  const inner = args ? decisionForCall(access, tool, args).inner.flat() : [];
  const all = inspectionsOver(model, access, await loadInspections(sql, model, access.agentId));
  const covering = all.filter((it) => inspectionCovers(it, [tool, ...(through ? [through] : []), ...inner]));
  if (covering.length === 0) return given;

  const treatments = treatmentsOf(covering.filter(({ direction }) => direction === "arguments"));
  const matches = args && treatments.size > 0 ? await findInArguments(sql, args, [...treatments.keys()]) : [];
  const found = matches.map((it) => ({ ...it, ...(treatments.get(it.detector) as Treatment) }));
  const notes = [
    ...covering.map((it) => `${describeInspection(it)}.`),
    ...found.map((it) => `Found: ${it.kind} in ${it.place} (${it.action}).`),
  ];
  const explain = (outcome: StepOutcome, message: string, changes?: Partial<Entitlement>): Given => ({
    ...given,
    entitlement: { ...entitlement, ...changes },
    steps: [...given.steps, create(ExplanationStepSchema, { step: "inspections", outcome, message, notes })],
  });
  const by = ({ inspectionId }: Treatment): Partial<Entitlement> => ({
    policyId: inspectionId,
    policySummary: covering.filter(({ id }) => id === inspectionId).map(describeInspection)[0],
  });
  const [block, hold] = ["block", "require_approval"].map((action) => found.find((it) => it.action === action));
  if (block) {
    const changes = { verdict: Verdict.DENY, reason: "blocked_by_inspection", ...by(block) };
    return explain(StepOutcome.FAILED, "An inspection blocks these arguments.", changes);
  }
  if (hold) {
    const changes = { verdict: Verdict.REQUIRE_APPROVAL, reason: "approval_required", ...by(hold) };
    const isNew = entitlement.verdict === Verdict.ALLOW;
    return explain(StepOutcome.HELD, "An inspection holds these arguments for approval.", isNew ? changes : {});
  }
  const message = args
    ? "No inspection stops these arguments. Outside inspectors were not asked."
    : "Each call is inspected, and for each detector the strictest action wins.";
  const mayStop = treatments.values().some(({ action }) => action === "block" || action === "require_approval");
  return explain(!args && mayStop ? StepOutcome.CONDITIONAL : StepOutcome.PASSED, message);
}

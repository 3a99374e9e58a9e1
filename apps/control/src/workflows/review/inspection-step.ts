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
import type { Match } from "@teamgate/detect";
import { inTurns, type Json, type Steps, slicesOf } from "@teamgate/mcp";
import { decisionForCall } from "../../model/explain-call.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { DetectorRow } from "../../store/inspections/detectors.ts";
import { describeInspection, loadInspections } from "../../store/inspections/inspections.ts";

const maxNotes = 20;

interface Explained {
  readonly entitlement: Entitlement;
  readonly steps: ExplanationStep[];
}

type Found = Omit<Match, "value"> & Treatment;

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
  const found = args && treatments.size > 0 ? await findIn(sql, args, treatments) : [];
  const notes = [
    ...covering.map((it) => `${describeInspection(it)}.`),
    ...found.slice(0, maxNotes).map((it) => `Found: ${it.kind} in ${it.place} (${it.action}).`),
  ];
  const explain = (outcome: StepOutcome, message: string, changes?: Partial<Entitlement>): Given => ({
    ...given,
    entitlement: { ...entitlement, ...changes },
    steps: [...given.steps, create(ExplanationStepSchema, { step: "inspections", outcome, message, notes })],
  });
  const by = ({ inspectionId }: Found): Partial<Entitlement> => ({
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
  return explain(StepOutcome.CONDITIONAL, message);
}

/** The first findings, and the first of each detector. */
async function findIn(sql: Sql, args: Json, treatments: ReadonlyMap<string, Treatment>): Promise<Found[]> {
  const { builtInDetectors, patternDetector, Scanner, wordsDetector } = await import("@teamgate/detect");
  const names = [...treatments.keys()];
  const own = await sql<DetectorRow[]>`select * from detectors where name = any(${names}::text[]) and url = ''`;
  const detectors = [
    ...names.flatMap((name) => builtInDetectors.get(name) ?? []),
    ...own.map(({ name, pattern, words }) => (pattern ? patternDetector(name, pattern) : wordsDetector(name, words))),
  ];
  const found: Found[] = [];
  const scanner = new Scanner(detectors, ({ detector, kind, place }) => {
    if (found.length < maxNotes || !found.some((it) => it.detector === detector)) {
      found.push({ detector, kind, place, ...(treatments.get(detector) as Treatment) });
    }
    return "keep";
  });
  function* read(): Steps {
    for (const slice of slicesOf(`{"arguments":${args.text}}`, 16 * 1024)) yield void scanner.write(Buffer.from(slice));
    scanner.end();
  }
  await inTurns(read());
  return found;
}

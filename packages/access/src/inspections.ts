import { lenderOf, unitsOver } from "./bindings.ts";
import type { ServerAccess } from "./decision.ts";
import type { Model } from "./model.ts";
import { matchesPattern } from "./pattern.ts";

export const builtInDetectorNames: readonly string[] = [
  "secrets",
  "payment_cards",
  "ibans",
  "us_ssns",
  "emails",
  "phones",
  "hidden_text",
];

/** From the mildest to the strictest. */
const inspectionActions = ["monitor", "redact", "require_approval", "block"] as const;

export type InspectionAction = (typeof inspectionActions)[number];
export type Direction = "arguments" | "results";

/** What is looked for in which calls, and what happens when it is found. */
export interface InspectionTerms {
  readonly id: string;
  readonly pattern: string;
  readonly direction: Direction;
  readonly detectors: readonly string[];
  readonly action: InspectionAction;
}

/** With neither a unit nor an agent, it is the org's. */
export interface Inspection extends InspectionTerms {
  readonly unitId: string | null;
  readonly agentId: string | null;
  /** Null for every server. */
  readonly serverId: string | null;
}

/** What the inspections of one call do about one detector's findings. */
export interface Treatment {
  /** The strictest action, and the inspection that has it. */
  readonly action: InspectionAction;
  readonly inspectionId: string;
  /** Whether the value is masked. A hold does not lift another inspection's redaction. */
  readonly masks: boolean;
}

export function isStricter(action: InspectionAction, than: InspectionAction): boolean {
  return inspectionActions.indexOf(action) > inspectionActions.indexOf(than);
}

/** Whether changing an action lets through what it did not. An approved call keeps the value that a redaction took. */
export function weakens(before: InspectionAction, after: InspectionAction): boolean {
  return isStricter(before, after) || (before === "redact" && after === "require_approval");
}

/** Whether one inspection does all that another does, whatever their scopes. */
export function inspectsAsMuch(one: Inspection, other: Inspection): boolean {
  return (
    one.direction === other.direction &&
    (one.serverId ?? other.serverId) === other.serverId &&
    (one.pattern === "*" || one.pattern === other.pattern) &&
    other.detectors.every((name) => one.detectors.includes(name)) &&
    !weakens(other.action, one.action)
  );
}

/** The inspections over a caller's use of one server, from the org's down to the agent's. None lifts another. */
export function inspectionsOver<I extends Inspection>(model: Model, access: ServerAccess, all: readonly I[]): I[] {
  const { server, unitId, binding, agentId } = access;
  if (!binding || all.length === 0) return [];
  const owners = [null, ...unitsOver(model, unitId, lenderOf(access)), agentId];
  const level = (it: Inspection): number => owners.indexOf(it.unitId ?? it.agentId);
  return all
    .filter((it) => (it.serverId ?? server.id) === server.id && level(it) !== -1)
    .sort((a, b) => level(a) - level(b) || (a.id < b.id ? -1 : 1));
}

/**
 * What a message is about: a tool with those that it dispatches to, no tool for prompts and resources, or `unknown`
 * where it could be about any.
 */
export type InspectedTools = readonly string[] | "unknown";

export function inspectionCovers({ pattern }: Pick<InspectionTerms, "pattern">, tools: InspectedTools): boolean {
  return tools === "unknown" || /^\*+$/.test(pattern) || tools.some((tool) => matchesPattern(pattern, tool));
}

/** By detector, what these inspections do together. */
export function treatmentsOf(inspections: readonly InspectionTerms[]): Map<string, Treatment> {
  const treatments = new Map<string, Treatment>();
  for (const { id, detectors, action } of inspections) {
    for (const name of detectors) {
      const known = treatments.get(name);
      const strictest = !known || isStricter(action, known.action) ? { action, inspectionId: id } : known;
      treatments.set(name, { ...strictest, masks: known?.masks || action === "redact" || action === "block" });
    }
  }
  return treatments;
}

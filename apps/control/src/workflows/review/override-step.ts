import { create } from "@bufbuild/protobuf";
import { finalArguments, fixesInForce, lenderOf, overridesOver, type ServerAccess } from "@teamgate/access";
import { type ExplanationStep, ExplanationStepSchema, StepOutcome } from "@teamgate/api";
import { type Json, printable } from "@teamgate/mcp";
import type { StoredModel } from "../../model/load-model.ts";

const maxShown = 1000;

/** An explanation's step about overrides. There is none where they leave the tool and the call as they are. */
export function overrideSteps(model: StoredModel, access: ServerAccess, tool: string, args?: Json): ExplanationStep[] {
  const shape = access.shapes.get(tool);
  const final = args && finalArguments(access, tool, args);
  if (!shape && !final?.fixed && !final?.refusal) return [];
  const overrides = overridesOver(model, access.server, access.unitId, lenderOf(access));
  const notes = fixesInForce(overrides.filter((it) => it.tool === tool)).map(({ key, value, override }) => {
    const owner = override.unitId ? model.unit(override.unitId).path : "the org";
    return `${printable(key)} is fixed to ${printable(value.text, maxShown)} for ${owner}.`;
  });
  if (shape?.name) notes.push(`Agents know it as ${shape.name}.`);
  if (shape?.description) notes.push("It has a description that an admin wrote.");
  const step = (outcome: StepOutcome, message: string): ExplanationStep[] => [
    create(ExplanationStepSchema, { step: "override", outcome, message, notes }),
  ];
  if (shape?.outdated) return step(StepOutcome.FAILED, "An override fixes an argument that the tool does not have.");
  if (final?.refusal) return step(StepOutcome.FAILED, `The fixed arguments cannot be set: ${final.refusal.message}.`);
  if (final?.fixed) return step(StepOutcome.PASSED, `The server gets ${printable(final.args?.text ?? "", maxShown)}.`);
  return step(StepOutcome.PASSED, "An override shapes this tool.");
}

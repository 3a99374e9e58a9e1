export type CompactMode = "on" | "off" | "inherit";

/**
 * Whose setting decides: the agent, else for each unit in turn that unit or its nearest ancestor that has one. With
 * nobody's, the mode is off.
 */
export function compactDecider<Owner extends { readonly compactMode: CompactMode }>(
  model: { lineage(unitId: string): readonly string[]; unit(id: string): Owner },
  unitIds: readonly string[],
  agent?: Owner,
): Owner | undefined {
  const units = unitIds.flatMap((unitId) => model.lineage(unitId)).map((id) => model.unit(id));
  return [agent, ...units].find((owner) => owner && owner.compactMode !== "inherit");
}

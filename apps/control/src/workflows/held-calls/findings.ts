import { inspectionCovers } from "@teamgate/access";
import { redactInTurns } from "../../model/find-values.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { HeldCallRow } from "../../store/held-calls/held-calls.ts";
import { type InspectionRow, selectInspections } from "../../store/inspections/inspections.ts";

const maxListed = 20;

interface Inspecting {
  /** Of the inspections over the call's arguments: all their detectors, and those that hold. */
  readonly detectors: string[];
  readonly holding: string[];
  readonly outside: string[];
  /** The detectors of the inspection for which the edge held the call. */
  readonly deciding: readonly string[];
}

export async function inspectingOf(sql: Sql, row: HeldCallRow): Promise<Inspecting> {
  const { policyId, serverId, agentId, lineage, tool, innerTools } = row;
  const near = await sql<InspectionRow[]>`
    ${selectInspections(sql)}
    where r.id = ${policyId} or r.direction = 'arguments' and (r.server_id is null or r.server_id = ${serverId}) and (
      r.unit_id is null and r.agent_id is null or r.agent_id = ${agentId} or r.unit_id = any(${[...lineage]}::uuid[])
    )`;
  const covering = near.filter((it) => inspectionCovers(it, [tool, ...innerTools]));
  const detectors = covering.flatMap((it) => it.detectors);
  const outside = await sql<{ name: string }[]>`
    select name from detectors where name = any(${detectors}::text[]) and url <> '' order by name`;
  return {
    detectors,
    holding: covering.flatMap((it) => (it.action === "require_approval" ? it.detectors : [])),
    outside: outside.map(({ name }) => name),
    deciding: covering.find(({ id }) => id === policyId)?.detectors ?? [],
  };
}

/** For an approver: what the inspections that hold calls find in these arguments, and where. */
export async function whatWasFound(sql: Sql, row: HeldCallRow, args: string): Promise<string> {
  const { holding, outside, deciding } = await inspectingOf(sql, row);
  if (holding.length === 0) return "";
  const found = new Set<string>();
  await redactInTurns(sql, `{"arguments":${args}}`, holding, ({ kind, detector, place }) => {
    if (found.size <= maxListed) found.add(`${kind} (detector ${detector}) in ${place}`);
  });
  const listed = [...found].map((it, index) => (index < maxListed ? it : "and more"));
  if (listed.length > 0) return `An inspection found: ${listed.join(", ")}.`;
  const asked = outside.filter((name) => deciding.includes(name));
  return asked.length > 0
    ? `The outside inspector ${asked.join(" or ")} objected. The call's record has its finding.`
    : "";
}

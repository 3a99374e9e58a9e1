import type { Agent, Binding, Server } from "./facts.ts";
import type { Model } from "./model.ts";

export type Source = "own" | "inherited" | "shared";

export type ServerObstacle = "server_not_approved" | "transport_unsupported";

type Obstacle = ServerObstacle | "not_visible" | "binding_not_approved" | "outside_server_limit";

/** A binding of the unit, an ancestor or a sibling, and what keeps it from supplying the unit, if anything. */
export interface Candidate {
  readonly binding: Binding;
  readonly source: Source;
  readonly obstacle: Obstacle | undefined;
}

/** Why no route serves this server, if none does. */
export function serverObstacle(server: Pick<Server, "status" | "transport">): ServerObstacle | undefined {
  if (server.transport !== "streamable_http" && server.transport !== "openapi") return "transport_unsupported";
  return server.status === "approved" ? undefined : "server_not_approved";
}

export function withinLimit(model: Model, server: Server, unitId: string): boolean {
  const limit = server.limitUnitIds;
  return limit === null || model.lineage(unitId).some((id) => limit.includes(id));
}

/** The bindings that could supply a unit, in winning order: its own, the nearest ancestor's, the oldest sibling's. */
export function* candidates(model: Model, server: Server, unitId: string): Generator<Candidate> {
  const candidate = (binding: Binding, source: Source): Candidate => ({
    binding,
    source,
    obstacle: obstacleOf(model, server, binding, source, unitId),
  });
  for (const id of model.lineage(unitId)) {
    const binding = model.binding(server, id);
    if (binding) yield candidate(binding, id === unitId ? "own" : "inherited");
  }
  for (const binding of model.bindingsBelow(server, model.unit(unitId).parentId)) {
    if (binding.unitId !== unitId) yield candidate(binding, "shared");
  }
}

function obstacleOf(
  model: Model,
  server: Server,
  binding: Binding,
  source: Source,
  unitId: string,
): Obstacle | undefined {
  if (source === "inherited" && binding.visibility !== "inherit_down") return "not_visible";
  if (source === "shared" && binding.visibility !== "shared_siblings") return "not_visible";
  const blocked = serverObstacle(server);
  if (blocked) return blocked;
  if (binding.status !== "approved") return "binding_not_approved";
  // Both ends count, or sharing with a sibling would carry a server out of its subtree.
  if (!withinLimit(model, server, binding.unitId) || !withinLimit(model, server, unitId)) return "outside_server_limit";
  return undefined;
}

/** Present exactly when the server is in the unit's effective set. */
export function winningBinding(model: Model, server: Server, unitId: string): Candidate | undefined {
  return candidates(model, server, unitId).find((candidate) => candidate.obstacle === undefined);
}

/** The sibling that lends the winning binding, if one does. */
export function lenderOf(
  winner: { binding: Binding | undefined; source: Source | undefined } | undefined,
): string | undefined {
  return winner?.source === "shared" ? winner.binding?.unitId : undefined;
}

/** The units whose rules and budgets bear on a unit: its ancestors from the top down, its lender, and itself. */
export function unitsOver(model: Model, unitId: string, lenderId: string | undefined): string[] {
  return model
    .lineage(unitId)
    .slice(1)
    .reverse()
    .concat(lenderId ?? [], unitId);
}

/** The unit that acts for an agent on the group and server routes. */
export function actingUnit(model: Model, server: Server, agent: Agent): string | undefined {
  return agent.unitIds.find((unitId) => winningBinding(model, server, unitId));
}

/** Whether a binding extends to the agent, approved or not: a credential may be set before approval. */
export function reachesAgent(model: Model, server: Server, agent: Agent): boolean {
  return agent.unitIds.some((unitId) => candidates(model, server, unitId).some((it) => it.obstacle !== "not_visible"));
}

/** Whether a binding that extends to the unit is approved or was revoked, whatever the state of its server. */
export function wasGranted(model: Model, server: Server, unitId: string): boolean {
  return candidates(model, server, unitId).some(
    ({ binding, obstacle }) => obstacle !== "not_visible" && ["approved", "revoked"].includes(binding.status),
  );
}

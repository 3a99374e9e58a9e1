import type { Agent, Model, Route, ServerAccess } from "@teamgate/access";
import { orgRules, presentIds } from "../../kernel/reach.ts";

/** The ids on which a route's status depends: a team's lineage, or another route's servers. */
export function routeRestsOn(model: Model, route: Route): string[] {
  return route.kind === "team" ? [...model.lineage(route.unitId)] : [...route.serverIds];
}

/**
 * The ids on which a view depends besides its agent: its servers, the units that may act with their ancestors, the
 * siblings that lend them a binding, and the org's guardrails.
 */
export function viewRestsOn(model: Model, route: Route, agent: Agent, accesses: readonly ServerAccess[]): string[] {
  const units = agent.unitIds.flatMap((id) => model.lineage(id));
  const serverParts = accesses.flatMap(({ server, binding }) => [server.id, binding?.unitId ?? ""]);
  return presentIds(...routeRestsOn(model, route), ...units, ...serverParts, orgRules);
}

import { type Agent, type Gate, gateRoute, type Route } from "@teamgate/access";
import { RouteKind } from "@teamgate/api";
import { found } from "../kernel/failures.ts";
import type { Sql } from "../platform/database/database.ts";
import { getGroup } from "../store/groups/groups.ts";
import { loadModel, type ModelServer, type StoredModel } from "./load-model.ts";

export interface LoadedRoute {
  readonly route: Route;
  readonly model: StoredModel;
  readonly gate: Gate<ModelServer>;
}

export async function findRoute(sql: Sql, { kind, id }: { kind: RouteKind; id: string }): Promise<Route> {
  if (kind === RouteKind.TEAM) return { kind: "team", unitId: id };
  if (kind === RouteKind.GROUP) return { kind: "group", serverIds: (await getGroup(sql, id)).serverIds };
  return { kind: "server", serverIds: [id] };
}

/** Finds the servers of a team, group or server route, and loads all that deciding for the agent takes. */
export async function loadRoute(sql: Sql, named: { kind: RouteKind; id: string }, agent?: Agent): Promise<LoadedRoute> {
  const route = await findRoute(sql, named);
  const query =
    route.kind === "team" ? { unitIds: [route.unitId] } : { unitIds: agent?.unitIds ?? [], serverIds: route.serverIds };
  const model = await loadModel(sql, { ...query, agentIds: agent && [agent.id] });
  if (route.kind === "team") found(model.facts.units, "unit");
  if (route.kind === "server") found(model.facts.servers, "server");
  return { route, model, gate: gateRoute(model, route) };
}

import { actingUnit, type ServerObstacle, serverObstacle, winningBinding } from "./bindings.ts";
import { type ServerAccess, serverAccessOf } from "./decision.ts";
import type { Agent, Facts, Server } from "./facts.ts";
import type { Model } from "./model.ts";

/** The three routes differ only in how they find their servers and in what closes them. */
export type Route =
  | { readonly kind: "team"; readonly unitId: string }
  | { readonly kind: "group" | "server"; readonly serverIds: readonly string[] };

export type Problem =
  | { readonly reason: "no_eligible_member" }
  | { readonly reason: ServerObstacle; readonly server: Server }
  | { readonly reason: "tool_name_collision"; readonly servers: readonly Server[]; readonly tools: readonly string[] };

export interface Gate<S extends Server = Server> {
  readonly status: "open" | "forbidden" | "conflict";
  /** The servers that can be served, sorted by name. */
  readonly servers: readonly S[];
  readonly problems: readonly Problem[];
}

/**
 * What can be said of a route before the caller is known. A team route leaves out a server that cannot be served, and
 * the other routes close.
 */
export function gateRoute<F extends Facts>(model: Model<F>, route: Route): Gate<F["servers"][number]> {
  const named =
    route.kind === "team"
      ? model.serversNear(route.unitId).filter((server) => winningBinding(model, server, route.unitId))
      : route.serverIds.map((id) => model.server(id));
  const eligible: F["servers"][number][] = [];
  const problems: Problem[] = [];
  for (const server of named.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const reason = serverObstacle(server);
    if (reason) problems.push({ reason, server });
    else eligible.push(server);
  }
  if (named.length === 0) problems.push({ reason: "no_eligible_member" });
  const collisions = route.kind === "group" ? collisionsAmong(eligible) : [];
  const status = problems.length > 0 ? "forbidden" : collisions.length > 0 ? "conflict" : "open";
  return { status, servers: eligible, problems: [...problems, ...collisions] };
}

// One problem for each set of servers, since two copies of a server collide in every tool.
function collisionsAmong(servers: readonly Server[]): Problem[] {
  const owners = Map.groupBy(
    servers.flatMap((server) => server.tools.map((tool) => ({ tool, server }))),
    ({ tool }) => tool,
  );
  const problems = new Map<string, { reason: "tool_name_collision"; servers: Server[]; tools: string[] }>();
  for (const [tool, entries] of owners) {
    if (entries.length < 2) continue;
    const clashing = entries.map(({ server }) => server);
    const key = clashing.map(({ id }) => id).join();
    const problem = problems.get(key) ?? { reason: "tool_name_collision", servers: clashing, tools: [] };
    problem.tools.push(tool);
    problems.set(key, problem);
  }
  return [...problems.values()];
}

/** A team's route is for its own agents. The other routes let anyone in, and show what is bound for them. */
export function mayEnter(route: Route, agent: Agent): boolean {
  return route.kind !== "team" || agent.unitIds.includes(route.unitId);
}

/**
 * The agent's access to each of the route's servers that is bound for it. With none, the route is forbidden to the
 * agent.
 */
export function admitAgent<S extends Server>(
  model: Model,
  route: Route,
  gate: Gate<S>,
  agent: Agent,
): ServerAccess<S>[] {
  if (gate.status !== "open" || !mayEnter(route, agent)) return [];
  return gate.servers.flatMap((server) => {
    const unitId = route.kind === "team" ? route.unitId : actingUnit(model, server, agent);
    return unitId === undefined ? [] : [serverAccessOf(model, server, unitId, agent)];
  });
}

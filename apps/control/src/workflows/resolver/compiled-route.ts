// A route's view is compiled once for all the agents that act in the same units. An agent's own view is compiled only
// at the servers that its own facts bear on, by the same functions.

import {
  type Agent,
  admitAgent,
  budgetsOver,
  compactDecider,
  type Gate,
  gateRoute,
  inspectionsOver,
  type Route,
  type ServerAccess,
} from "@teamgate/access";
import type { ModelServer, StoredModel } from "../../model/load-model.ts";
import type { Own } from "../../model/own-facts.ts";
import type { AgentRow } from "../../store/agents/agents.ts";
import type { BudgetRow } from "../../store/budgets/budgets.ts";
import type { Owner } from "../../store/compact-mode/settings.ts";
import type { InspectionFacts } from "../../store/inspections/inspections.ts";
import type { OrgRow } from "../../store/orgs/orgs.ts";
import { compileMember, type Member } from "./member.ts";
import { routeRestsOn, viewRestsOn } from "./rests-on.ts";
import { compileSurface, digestOf, keyOf, type Surface, surfaceInputs } from "./surface.ts";

/** The part of an org that was read for some routes, in one snapshot. It has nothing of any agent. */
export class OrgPart {
  readonly epoch: string;
  readonly org: OrgRow;
  readonly model: StoredModel;
  /** Credentials that cannot be opened. Callers who would use one are treated as having none. */
  readonly unreadable: ReadonlySet<string>;
  readonly surfaces = new Map<string, Surface>();
  /** Roughly how many rows and compiled tools it holds. */
  weight: number;
  readonly #budgets: ReadonlyMap<string | null, BudgetRow[]>;
  readonly #inspections: ReadonlyMap<string | null, InspectionFacts[]>;

  constructor(epoch: string, org: OrgRow, model: StoredModel, unreadable: ReadonlySet<string>) {
    this.epoch = epoch;
    this.org = org;
    this.model = model;
    this.unreadable = unreadable;
    this.#budgets = Map.groupBy(model.facts.budgets, ({ serverId }) => serverId);
    this.#inspections = Map.groupBy(model.facts.inspections, ({ serverId }) => serverId);
    const rows = Object.values(model.facts).reduce((sum: number, { length }) => sum + 4 * length, 10);
    this.weight = model.facts.servers.reduce((sum, { tools }) => sum + tools.length, rows);
  }

  inspectionsOf({ id }: ModelServer): InspectionFacts[] {
    return [...(this.#inspections.get(null) ?? []), ...(this.#inspections.get(id) ?? [])];
  }

  budgetsOf({ id }: ModelServer): BudgetRow[] {
    return [...(this.#budgets.get(null) ?? []), ...(this.#budgets.get(id) ?? [])];
  }
}

export interface CompiledServer {
  readonly member: Member;
  readonly surface: Surface;
}

export interface SharedView {
  readonly digest: string;
  readonly auditArguments: boolean;
  readonly servers: readonly CompiledServer[];
  /** The servers in the same order, as the model has them. */
  readonly bound: readonly ModelServer[];
  readonly anyPerAgent: boolean;
}

type Caller = Agent & Pick<AgentRow, "name">;

/** A delegated identity is always an agent's own, and so is a bridge's ticket. */
function isPerAgent({ delegated, bridgeLink }: ModelServer): boolean {
  return Boolean(delegated || bridgeLink);
}

export class CompiledRoute {
  readonly route: Route;
  readonly gate: Gate<ModelServer>;
  readonly statusRestsOn: string[];
  readonly restsOn: string[];
  readonly #part: OrgPart;
  /** Stands for an agent that has nothing of its own. */
  readonly #anyone: Caller;
  /** Emptied once the shared view is compiled from them. */
  readonly #accesses: ServerAccess<ModelServer>[];
  #shared: SharedView | undefined;

  constructor(part: OrgPart, route: Route, unitIds: readonly string[]) {
    this.#part = part;
    this.route = route;
    this.gate = gateRoute(part.model, route);
    this.statusRestsOn = routeRestsOn(part.model, route);
    this.#anyone = { id: "anyone", name: "", unitIds, allowlist: null };
    this.#accesses = admitAgent(part.model, route, this.gate, this.#anyone);
    this.restsOn = viewRestsOn(part.model, route, this.#anyone, this.#accesses);
    part.weight += 10 + 20 * this.#accesses.length;
  }

  /** Compiled on first use, so that a stranger's question about the route does not pay for it. */
  get shared(): SharedView {
    if (this.#shared) return this.#shared;
    const { model, org } = this.#part;
    const accesses = this.#accesses;
    const servers = accesses.map((access) => this.#compile(model, access, this.#anyone));
    const digests = servers.map(({ member, surface }) => member.message.digest + surface.message.digest);
    this.#shared = {
      digest: digestOf(org.id, this.route.kind, org.auditArguments, digests),
      auditArguments: org.auditArguments,
      servers,
      bound: accesses.map(({ server }) => server),
      anyPerAgent: accesses.some(({ server }) => isPerAgent(server)),
    };
    accesses.length = 0;
    return this.#shared;
  }

  isCompact(agent: AgentRow): boolean {
    return compactDecider<Owner>(this.#part.model, this.#anyone.unitIds, agent)?.compactMode === "on";
  }

  /** By position, the servers at which an admitted agent's view may differ from the shared one. */
  ownServers(agent: AgentRow, own: Own | undefined): Map<number, CompiledServer> {
    const { servers, bound, anyPerAgent } = this.shared;
    const found = new Map<number, CompiledServer>();
    if (!own && !agent.allowlist && !anyPerAgent) return found;
    const rows: { serverId: string | null }[] = Object.values(own ?? {}).flat();
    const named = new Set(rows.map(({ serverId }) => serverId));
    const touched = bound.filter((it) => agent.allowlist || isPerAgent(it) || named.has(null) || named.has(it.id));
    const model = own ? this.#part.model.withOwn(own) : this.#part.model;
    const { catalogs: _, credentials: __, ...deciding } = own ?? {};
    for (const access of admitAgent(model, this.route, { ...this.gate, servers: touched }, agent)) {
      const position = bound.indexOf(access.server);
      const base = servers[position]?.surface;
      found.set(position, this.#compile(model, access, agent, { base, rows: deciding }));
    }
    return found;
  }

  #compile(
    model: StoredModel,
    given: ServerAccess<ModelServer>,
    agent: Caller,
    own?: { base: Surface | undefined; rows: Own },
  ): CompiledServer {
    const part = this.#part;
    // It must not fall back to another scope's secret, nor take the team's other servers down.
    const access = part.unreadable.has(given.identity?.credentialId ?? "") ? { ...given, identity: undefined } : given;
    const budgets = budgetsOver(model, access, part.budgetsOf(access.server).concat(own?.rows.budgets ?? []));
    const maxNameLength = this.route.kind === "server" ? undefined : part.org.maxToolNameLength;
    const inputs = surfaceInputs(model, access, { budgets, maxNameLength });
    // An agent's rows are from a later snapshot than the part, so their ids do not say what they hold.
    const key = Object.keys(own?.rows ?? {}).length === 0 && `${own?.base?.message.digest} ${keyOf(inputs)}`;
    let surface = key ? part.surfaces.get(key) : undefined;
    if (!surface) {
      surface = compileSurface(inputs, own?.base);
      if (key) {
        part.surfaces.set(key, surface);
        part.weight += surface.message.tools.length + Math.ceil(key.length / 200);
      }
    }
    const usable = surface.usable && (own !== undefined || !isPerAgent(access.server));
    const near = part.inspectionsOf(access.server).concat(own?.rows.inspections ?? []);
    const inspections = inspectionsOver(model, access, near);
    return {
      surface,
      member: compileMember(model, access, agent, { budgets, inspections, usable, epoch: part.epoch }),
    };
  }
}

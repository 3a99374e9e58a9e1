import type { Binding, Catalog, Credential, Facts, Rule, Server } from "./facts.ts";

/** The kinds of fact that can belong to an agent. */
export type OwnFacts<F extends Facts> = Partial<Omit<F, "units" | "servers" | "bindings">>;

/** Facts, indexed. An `ownerId` is that of a unit, an agent or a binding, or null for the org. */
export class Model<F extends Facts = Facts> {
  readonly facts: F;
  readonly #units: Map<string, F["units"][number]>;
  readonly #servers: Map<string, F["servers"][number]>;
  readonly #bindings: Map<string, Binding>;
  readonly #bindingsBelow: Map<string, Binding[]>;
  /** By unit, and those that are shared with siblings also by parent. */
  readonly #bound: Map<string, Binding[]>;
  readonly #rules: Map<string, Rule[]>;
  readonly #credentials: Map<string, Credential>;
  readonly #catalogs: Map<string, Catalog>;
  readonly #base: Model<F> | undefined;

  /** With a base, the facts are the base's and then `own`, and only the latter are indexed. See `withOwn`. */
  constructor(facts: F, over?: { base: Model<F>; own: OwnFacts<F> }) {
    this.facts = facts;
    this.#base = over?.base;
    if (over) {
      this.#units = over.base.#units;
      this.#servers = over.base.#servers;
      this.#bound = over.base.#bound;
      this.#bindings = over.base.#bindings;
      this.#bindingsBelow = over.base.#bindingsBelow;
    } else {
      this.#units = new Map(facts.units.map((unit) => [unit.id, unit]));
      this.#servers = new Map(facts.servers.map((server) => [server.id, server]));
      this.#bindings = new Map(facts.bindings.map((it) => [key(it.serverId, it.unitId), it]));
      const oldestFirst = facts.bindings.toSorted((a, b) => a.sequence - b.sequence);
      this.#bindingsBelow = Map.groupBy(oldestFirst, (it) => key(it.serverId, this.unit(it.unitId).parentId));
      const shared = facts.bindings.filter(({ visibility }) => visibility === "shared_siblings");
      this.#bound = new Map([
        ...Map.groupBy(facts.bindings, ({ unitId }) => unitId),
        ...Map.groupBy(shared, ({ unitId }) => key(null, this.unit(unitId).parentId)),
      ]);
    }
    const { rules = [], credentials = [], catalogs = [] }: OwnFacts<Facts> = over?.own ?? facts;
    this.#rules = Map.groupBy(rules, (rule) => key(rule.serverId, rule.unitId ?? rule.agentId));
    this.#credentials = new Map(credentials.map((it) => [key(it.serverId, it.bindingId ?? it.agentId), it]));
    this.#catalogs = new Map(catalogs.map((it) => [key(it.serverId, it.credentialId, it.agentId), it]));
  }

  /** This model, which has nothing of an agent, with all that is that agent's own. The rest is not indexed again. */
  withOwn(own: OwnFacts<F>): Model<F> {
    const facts = { ...this.facts } as unknown as Record<string, readonly unknown[]>;
    for (const [name, rows] of Object.entries(own) as [string, readonly unknown[] | undefined][]) {
      if (rows?.length) facts[name] = facts[name]?.concat(rows) ?? rows;
    }
    return new Model(facts as unknown as F, { base: this, own });
  }

  unit(id: string): F["units"][number] {
    return known(this.#units.get(id), "unit", id);
  }

  server(id: string): F["servers"][number] {
    return known(this.#servers.get(id), "server", id);
  }

  /** The unit, then its ancestors from the nearest up. */
  lineage(unitId: string): string[] {
    const ids: string[] = [];
    for (let id: string | null = unitId; id !== null; id = this.unit(id).parentId) {
      if (ids.includes(id)) throw new Error(`unit ${id} is its own ancestor`);
      ids.push(id);
    }
    return ids;
  }

  /** The servers that the unit or an ancestor has bound, or that a sibling shares. No other can be in its effective set. */
  serversNear(unitId: string): F["servers"][number][] {
    const parentId = this.unit(unitId).parentId;
    const ids = new Set(
      [...this.lineage(unitId), key(null, parentId)]
        .flatMap((id) => this.#bound.get(id) ?? [])
        .map(({ serverId }) => serverId),
    );
    return [...ids].flatMap((id) => this.#servers.get(id) ?? []);
  }

  binding(server: Server, unitId: string): Binding | undefined {
    return this.#bindings.get(key(server.id, unitId));
  }

  /** Those of a unit's children, or with null of the top-level units. The oldest comes first. */
  bindingsBelow(server: Server, parentId: string | null): readonly Binding[] {
    return this.#bindingsBelow.get(key(server.id, parentId)) ?? [];
  }

  rules(server: Server, ownerId: string | null): readonly Rule[] {
    const own = this.#rules.get(key(server.id, ownerId)) ?? [];
    const rules = this.#rules.get(key(null, ownerId))?.concat(own) ?? own;
    return this.#base?.rules(server, ownerId).concat(rules) ?? rules;
  }

  credential(server: Server, ownerId: string | null): F["credentials"][number] | undefined {
    return this.#credentials.get(key(server.id, ownerId)) ?? this.#base?.credential(server, ownerId);
  }

  catalog(server: Server, credentialId: string | null, agentId?: string): F["catalogs"][number] | undefined {
    const catalog = this.#catalogs.get(key(server.id, credentialId, server.delegated ? agentId : null));
    return catalog ?? this.#base?.catalog(server, credentialId, agentId);
  }
}

function key(serverId: string | null, ownerId: string | null, agentId?: string | null): string {
  return `${serverId}/${ownerId ?? ""}/${agentId ?? ""}`;
}

// Deciding on incomplete facts could skip an ancestor's deny, so it must fail instead.
function known<T>(value: T | undefined, kind: string, id: string): T {
  if (value === undefined) throw new Error(`the facts lack ${kind} ${id}`);
  return value;
}

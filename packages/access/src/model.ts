import type { Binding, Catalog, Credential, Facts, Rule, Server } from "./facts.ts";

/** Facts, indexed. An `ownerId` is that of a unit, an agent or a binding, or null for the org. */
export class Model<F extends Facts = Facts> {
  readonly facts: F;
  readonly #units: Map<string, F["units"][number]>;
  readonly #servers: Map<string, F["servers"][number]>;
  readonly #bindings: Map<string, Binding>;
  readonly #bindingsBelow: Map<string, Binding[]>;
  readonly #rules: Map<string, Rule[]>;
  readonly #credentials: Map<string, Credential>;
  readonly #catalogs: Map<string, Catalog>;

  constructor(facts: F) {
    this.facts = facts;
    this.#units = new Map(facts.units.map((unit) => [unit.id, unit]));
    this.#servers = new Map(facts.servers.map((server) => [server.id, server]));
    this.#bindings = new Map(facts.bindings.map((it) => [key(it.serverId, it.unitId), it]));
    const oldestFirst = facts.bindings.toSorted((a, b) => a.sequence - b.sequence);
    this.#bindingsBelow = Map.groupBy(oldestFirst, (it) => key(it.serverId, this.unit(it.unitId).parentId));
    this.#rules = Map.groupBy(facts.rules, (rule) => key(rule.serverId, rule.unitId ?? rule.agentId));
    this.#credentials = new Map(facts.credentials.map((it) => [key(it.serverId, it.bindingId ?? it.agentId), it]));
    this.#catalogs = new Map(facts.catalogs.map((it) => [key(it.serverId, it.credentialId, it.agentId), it]));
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

  binding(server: Server, unitId: string): Binding | undefined {
    return this.#bindings.get(key(server.id, unitId));
  }

  /** Those of a unit's children, or with null of the top-level units. The oldest comes first. */
  bindingsBelow(server: Server, parentId: string | null): readonly Binding[] {
    return this.#bindingsBelow.get(key(server.id, parentId)) ?? [];
  }

  rules(server: Server, ownerId: string | null): readonly Rule[] {
    const own = this.#rules.get(key(server.id, ownerId)) ?? [];
    return this.#rules.get(key(null, ownerId))?.concat(own) ?? own;
  }

  credential(server: Server, ownerId: string | null): F["credentials"][number] | undefined {
    return this.#credentials.get(key(server.id, ownerId));
  }

  catalog(server: Server, credentialId: string | null, agentId?: string): F["catalogs"][number] | undefined {
    return this.#catalogs.get(key(server.id, credentialId, server.delegated ? agentId : null));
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

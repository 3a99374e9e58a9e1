import type { Binding, Catalog, Credential, Facts, Rule, Server } from "./facts.ts";

/** The kinds of fact that can belong to an agent. */
export type OwnFacts<F extends Facts> = Partial<Omit<F, "units" | "servers" | "bindings">>;

/** Facts, indexed. An `ownerId` is that of a unit, an agent or a binding, or null for the org. */
export class Model<F extends Facts = Facts> {
  readonly facts: F;
  readonly #units: Map<string, F["units"][number]>;
  readonly #servers: Map<string, F["servers"][number]>;
  readonly #bindings: Index<Binding>;
  readonly #bindingsBelow: Index<Binding>;
  /** By unit, and those that are shared with siblings also by parent. */
  readonly #bound: Map<string, Binding[]>;
  readonly #rules: Index<Rule>;
  readonly #monitored: Index<Rule> | undefined;
  readonly #credentials: Index<Credential>;
  readonly #catalogs: Index<Catalog>;
  readonly #base: Model<F> | undefined;
  readonly #lineages: Map<string, readonly string[]>;

  /** With a base, the facts are the base's and then `own`, and only the latter are indexed. See `withOwn`. */
  constructor(facts: F, over?: { base: Model<F>; own: OwnFacts<F> }) {
    this.facts = facts;
    this.#base = over?.base;
    this.#lineages = over ? over.base.#lineages : new Map();
    if (over) {
      this.#units = over.base.#units;
      this.#servers = over.base.#servers;
      this.#bound = over.base.#bound;
      this.#bindings = over.base.#bindings;
      this.#bindingsBelow = over.base.#bindingsBelow;
    } else {
      this.#units = new Map(facts.units.map((unit) => [unit.id, unit]));
      this.#servers = new Map(facts.servers.map((server) => [server.id, server]));
      this.#bindings = new Index(facts.bindings, (it) => it.unitId);
      const oldestFirst = facts.bindings.toSorted((a, b) => a.sequence - b.sequence);
      this.#bindingsBelow = new Index(oldestFirst, (it) => this.unit(it.unitId).parentId);
      const shared = facts.bindings.filter(({ visibility }) => visibility === "shared_siblings");
      this.#bound = new Map([
        ...Map.groupBy(facts.bindings, ({ unitId }) => unitId),
        ...Map.groupBy(shared, ({ unitId }) => `below ${this.unit(unitId).parentId}`),
      ]);
    }
    const { rules = [], credentials = [], catalogs = [] }: OwnFacts<Facts> = over?.own ?? facts;
    const { inForce = [], monitored } = Object.groupBy(rules, ({ monitor }) => (monitor ? "monitored" : "inForce"));
    const ownerOf = (rule: Rule): string | null => rule.agentId ?? rule.unitId;
    this.#rules = new Index(inForce, ownerOf);
    this.#monitored = monitored && new Index(monitored, ownerOf);
    this.#credentials = new Index(credentials, (it) => it.bindingId ?? it.agentId);
    this.#catalogs = new Index(catalogs, (it) => catalogOwner(it.credentialId, it.agentId));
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
  lineage(unitId: string): readonly string[] {
    const traced = this.#lineages.get(unitId);
    if (traced) return traced;
    const ids: string[] = [];
    for (let id: string | null = unitId; id !== null; id = this.unit(id).parentId) {
      if (ids.includes(id)) throw new Error(`unit ${id} is its own ancestor`);
      ids.push(id);
    }
    this.#lineages.set(unitId, ids);
    return ids;
  }

  /** The servers that the unit or an ancestor has bound, or that a sibling shares. No other can be in its effective set. */
  serversNear(unitId: string): F["servers"][number][] {
    const parentId = this.unit(unitId).parentId;
    const ids = new Set(
      [...this.lineage(unitId), `below ${parentId}`]
        .flatMap((id) => this.#bound.get(id) ?? [])
        .map(({ serverId }) => serverId),
    );
    return [...ids].flatMap((id) => this.#servers.get(id) ?? []);
  }

  binding(server: Server, unitId: string): Binding | undefined {
    return this.#bindings.get(server.id, unitId).at(-1);
  }

  /** Those of a unit's children, or with null of the top-level units. The oldest comes first. */
  bindingsBelow(server: Server, parentId: string | null): readonly Binding[] {
    return this.#bindingsBelow.get(server.id, parentId);
  }

  /** Those in force. No monitored rule is among them, so none can reach a verdict. */
  rules(server: Server, ownerId: string | null): readonly Rule[] {
    const rules = this.#rules.withGeneral(server.id, ownerId);
    return this.#base ? joined(this.#base.rules(server, ownerId), rules) : rules;
  }

  monitoredRules(server: Server, ownerId: string | null): readonly Rule[] {
    const rules = this.#monitored?.withGeneral(server.id, ownerId) ?? none;
    return this.#base ? joined(this.#base.monitoredRules(server, ownerId), rules) : rules;
  }

  get hasMonitoredRules(): boolean {
    return this.#monitored !== undefined || (this.#base?.hasMonitoredRules ?? false);
  }

  credential(server: Server, ownerId: string | null): F["credentials"][number] | undefined {
    return this.#credentials.get(server.id, ownerId).at(-1) ?? this.#base?.credential(server, ownerId);
  }

  catalog(server: Server, credentialId: string | null, agentId?: string): F["catalogs"][number] | undefined {
    const catalog = this.#catalogs.get(server.id, catalogOwner(credentialId, server.delegated ? agentId : null)).at(-1);
    return catalog ?? this.#base?.catalog(server, credentialId, agentId);
  }
}

const none: readonly never[] = [];

/** Rows by server and owner. It has two levels, since joining the ids into one key would cost more than the look-up. */
class Index<Row extends { readonly serverId: string | null }> {
  readonly #rows = new Map<string | null, Map<string | null, Row[]>>();
  #joined: Map<readonly Row[], readonly Row[]> | undefined;

  constructor(rows: readonly Row[], ownerOf: (row: Row) => string | null) {
    for (const [serverId, ofServer] of Map.groupBy(rows, (row) => row.serverId)) {
      this.#rows.set(
        serverId,
        Map.groupBy(ofServer, (row) => ownerOf(row) || null),
      );
    }
  }

  get(serverId: string | null, ownerId: string | null): readonly Row[] {
    return this.#rows.get(serverId)?.get(ownerId || null) ?? none;
  }

  /** The owner's rows for every server, then those for this one. Always the same array, so that callers can key on it. */
  withGeneral(serverId: string, ownerId: string | null): readonly Row[] {
    const [general, own] = [this.get(null, ownerId), this.get(serverId, ownerId)];
    if (general.length === 0 || own.length === 0) return joined(general, own);
    this.#joined ??= new Map();
    const rows = this.#joined.get(own) ?? general.concat(own);
    this.#joined.set(own, rows);
    return rows;
  }
}

function catalogOwner(credentialId: string | null, agentId?: string | null): string | null {
  return agentId ? `${credentialId}/${agentId}` : credentialId;
}

function joined<Row>(first: readonly Row[], second: readonly Row[]): readonly Row[] {
  return first.length === 0 ? second : second.length === 0 ? first : first.concat(second);
}

// Deciding on incomplete facts could skip an ancestor's deny, so it must fail instead.
function known<T>(value: T | undefined, kind: string, id: string): T {
  if (value === undefined) throw new Error(`the facts lack ${kind} ${id}`);
  return value;
}

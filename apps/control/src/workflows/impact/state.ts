import { type Agent, serverAccessOf, winningBinding } from "@teamgate/access";
import type { ModelServer, StoredModel } from "../../model/load-model.ts";
import { ruleContent } from "../../model/rule-content.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { UnitRow } from "../../store/units/units.ts";
import type { Side } from "./difference.ts";

export interface GroupGate extends Columns<"groups", "id" | "name"> {
  readonly serverIds: readonly string[];
  readonly open: boolean;
}

export interface NamedAgent extends Agent {
  readonly name: string;
}

/** A unit has a budget or an inspection for this server, or for all. */
export interface UnitControl extends Columns<"budgets", "serverId"> {
  readonly unitId: NonNullable<Columns<"budgets">["unitId"]>;
}

interface Loaded {
  readonly model: StoredModel;
  /** The units for which the model is complete. */
  readonly unitIds: readonly string[];
  /** The agents that the change names. */
  readonly agents: readonly NamedAgent[];
  /** The agents that have a rule, a credential or a catalog of their own. */
  readonly particularIds: readonly string[];
  readonly groups: readonly GroupGate[];
  readonly budgets: readonly UnitControl[];
  readonly inspections: readonly UnitControl[];
}

/** The part of an org that a change bears on, before it or after it. */
export class State {
  readonly model: StoredModel;
  readonly agents: ReadonlyMap<string, NamedAgent>;
  readonly particularIds: ReadonlySet<string>;
  readonly groups: ReadonlyMap<string, GroupGate>;
  readonly #budgets: Map<string, UnitControl[]>;
  readonly #inspections: Map<string, UnitControl[]>;
  readonly #unitIds: ReadonlySet<string>;
  readonly #owned: Map<string, { serverId: string }[]>;
  readonly #lent: Map<string | null, { serverId: string }[]>;
  readonly #bound = new Map<string, Map<string, ModelServer>>();

  constructor({ model, unitIds, agents, particularIds, groups, budgets, inspections }: Loaded) {
    this.model = model;
    this.agents = new Map(agents.map((agent) => [agent.id, agent]));
    this.particularIds = new Set(particularIds);
    this.groups = new Map(groups.map((group) => [group.id, group]));
    this.#budgets = Map.groupBy(budgets, ({ unitId }) => unitId);
    this.#inspections = Map.groupBy(inspections, ({ unitId }) => unitId);
    this.#unitIds = new Set(unitIds);
    const { bindings } = model.facts;
    this.#owned = Map.groupBy(bindings, ({ unitId }) => unitId);
    const shared = bindings.filter(({ visibility }) => visibility === "shared_siblings");
    this.#lent = Map.groupBy(shared, ({ unitId }) => model.unit(unitId).parentId);
  }

  unit(id: string): UnitRow | undefined {
    return this.#unitIds.has(id) ? this.model.unit(id) : undefined;
  }

  /** The unit's effective servers among those loaded, by id. */
  bound(unitId: string): ReadonlyMap<string, ModelServer> {
    let bound = this.#bound.get(unitId);
    if (bound) return bound;
    const unit = this.unit(unitId);
    const near = unit && [...unit.lineage.map((id) => this.#owned.get(id)), this.#lent.get(unit.parentId)];
    const serverIds = new Set(near?.flatMap((bindings) => bindings?.map(({ serverId }) => serverId) ?? []));
    const servers = [...serverIds].map((id) => this.model.server(id));
    bound = new Map(servers.filter((it) => winningBinding(this.model, it, unitId)).map((it) => [it.id, it]));
    this.#bound.set(unitId, bound);
    return bound;
  }

  /** The unit that acts for an agent on the group and server routes. */
  actingUnit(serverId: string, agent: Agent | undefined): string | undefined {
    return agent?.unitIds.find((unitId) => this.bound(unitId).has(serverId));
  }

  /** A caller's access to a server in a unit, or nothing if the server is not bound there. */
  side(serverId: string, unitId: string, agent: Agent | undefined): Side | undefined {
    const server = this.bound(unitId).get(serverId);
    if (!server) return undefined;
    const access = serverAccessOf(this.model, server, unitId, agent);
    const catalog = access.identity && this.model.catalog(server, access.identity.credentialId, agent?.id);
    return { access, catalogDigest: catalog?.digest ?? null };
  }

  hasBudget(unitId: string, serverId: string): boolean {
    return this.#budgets.get(unitId)?.some((it) => (it.serverId ?? serverId) === serverId) === true;
  }

  hasInspection(unitId: string, serverId: string): boolean {
    return this.#inspections.get(unitId)?.some((it) => (it.serverId ?? serverId) === serverId) === true;
  }

  /** An agent's name. It is known only for the agents that the change names. */
  nameOf(agentId: string | undefined): string | undefined {
    return this.agents.get(agentId ?? "")?.name;
  }

  /**
   * A key that is equal for agents with the same access to a server in a unit. It is empty for those with just the
   * team's access.
   */
  likeness(serverId: string, unitId: string, agent: Agent): string {
    const server = this.bound(unitId).get(serverId);
    const particular = this.particularIds.has(agent.id);
    if (!server || !(particular || agent.allowlist)) return "";
    const entries = agent.allowlist?.filter((entry) => entry.serverId === serverId).map(({ tool }) => tool);
    const asUsual = entries ? JSON.stringify(entries) : "";
    if (!particular) return asUsual;
    const { model } = this;
    const own = model.credential(server, agent.id);
    const rules = model.rules(server, agent.id);
    const suspended = model.facts.suspensions.some(({ agentId }) => agentId === agent.id);
    // What sets the agent apart is at other servers.
    if (!own && rules.length === 0 && !suspended && !server.delegated) return asUsual;
    const winner = server.delegated ? winningBinding(model, server, unitId) : undefined;
    const credentials = winner
      ? [own, model.credential(server, winner.binding.id), model.credential(server, null)]
      : [own];
    const digests = credentials.map((it) => it && (model.catalog(server, it.id, agent.id)?.digest ?? ""));
    return JSON.stringify([entries, rules.map(ruleContent).sort(), digests, suspended]);
  }
}

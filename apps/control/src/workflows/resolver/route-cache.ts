// Keeps compiled routes, and checks them against the log of changes in the snapshot of each look-up. So an answer is as
// good as one compiled afresh in that snapshot, on any replica and without notifications.

import type { Route } from "@teamgate/access";
import { type Route as NamedRoute, RouteKind, reasonOf } from "@teamgate/api";
import { LRUCache } from "lru-cache";
import { loggedRevisions, type Stamp } from "../../kernel/revisions.ts";
import { loadModel } from "../../model/load-model.ts";
import { findRoute } from "../../model/load-route.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import { getOrg } from "../../store/orgs/orgs.ts";
import { CompiledRoute, OrgPart } from "./compiled-route.ts";

/** The state of an org in one snapshot. */
export interface OrgState {
  readonly orgId: string;
  readonly stamp: Stamp;
  /** Of its latest change, and of the latest that reached all of it. */
  readonly revision: bigint;
  readonly wholeRevision: bigint;
}

/** A route, and the units in which its callers may act. */
export interface Cohort {
  readonly named: NamedRoute;
  readonly unitIds: readonly string[];
}

interface Entry {
  readonly compiled: CompiledRoute;
  /** No change up to this revision has touched it. */
  checked: bigint;
}

/** Routes that were loaded together. They share memory, so they are evicted together. */
interface Load {
  readonly part: OrgPart;
  readonly revision: bigint;
  readonly entries: Map<string, Entry>;
}

/** In rows and compiled tools, for all orgs together. */
const maxWeight = 500_000;
const keepMs = 3_600_000;
const maxChanges = 2000;

export class RouteCache {
  readonly #loads = new LRUCache<string, Load>({ maxSize: maxWeight, ttl: keepMs });
  /** The id of each cohort's load. */
  readonly #index = new LRUCache<string, string>({ max: 100_000 });
  #nextId = 0;

  /**
   * Runs `use` with each cohort's route as of the snapshot, or with nothing for one that is not found. Routes that are
   * compiled around unreadable credentials are not kept.
   */
  async with<Value>(
    sql: Sql,
    state: OrgState,
    cohorts: readonly Cohort[],
    unreadable: ReadonlySet<string>,
    use: (routes: (CompiledRoute | undefined)[]) => Value,
  ): Promise<Value> {
    const keyOf = ({ named, unitIds }: Cohort): string =>
      `${state.stamp.epoch} ${state.orgId} ${named.kind} ${named.id} ${unitIds}`;
    const keys = cohorts.map(keyOf);
    const wanted = new Map(cohorts.map((cohort, index) => [keys[index] as string, cohort]));
    const keeps = unreadable.size === 0;
    const { routes, loads } = await this.#current(sql, state, keeps ? wanted.keys() : []);
    const weights = new Map(loads.keys().map((id) => [id, loads.get(id)?.part.weight]));

    const missing = [...wanted].filter(([key]) => !routes.has(key));
    // Teams are loaded together, since they share their ancestors and servers.
    for (const group of Map.groupBy(missing, ([, { named }]) => named.kind === RouteKind.TEAM || named.id).values()) {
      const load = await loadCohorts(sql, state, group, unreadable).catch((error: unknown) => {
        // The group, or the whole org, is gone.
        if (reasonOf(error) !== "not_found") throw error;
      });
      if (!load) continue;
      const id = String(this.#nextId++);
      for (const [key, { compiled }] of load.entries) routes.set(key, compiled);
      // How much is left of the wait for a first discovery changes without a revision.
      if (!keeps || load.part.model.facts.catalogs.some(({ awaitedMs }) => (awaitedMs ?? 0) > 0)) continue;
      for (const key of load.entries.keys()) {
        this.#forget(key);
        this.#index.set(key, id);
      }
      loads.set(id, load);
    }

    const value = use(keys.map((key) => routes.get(key)));
    for (const [id, load] of loads) {
      if (load.part.weight === weights.get(id) || load.entries.size === 0) continue;
      this.#loads.delete(id);
      this.#loads.set(id, load, { size: load.part.weight });
    }
    return value;
  }

  async #current(
    sql: Sql,
    { stamp, revision, wholeRevision }: OrgState,
    keys: Iterable<string>,
  ): Promise<{ routes: Map<string, CompiledRoute>; loads: Map<string, Load> }> {
    const found: { key: string; id: string; load: Load; entry: Entry }[] = [];
    for (const key of keys) {
      const id = this.#index.get(key) ?? "";
      const load = this.#loads.get(id);
      const entry = load?.entries.get(key);
      if (!load || !entry || load.revision > stamp.revision || entry.checked < wholeRevision) continue;
      const isLogged = entry.checked >= revision || stamp.revision - entry.checked <= loggedRevisions;
      if (isLogged) found.push({ key, id, load, entry });
    }
    let oldest = revision;
    for (const { entry } of found) if (entry.checked < oldest) oldest = entry.checked;
    const changes = oldest < revision ? await changesAfter(sql, oldest) : [];
    const current = found.filter(({ entry }) => {
      if (entry.checked < revision && (changes.length > maxChanges || isTouched(entry, changes))) return false;
      if (entry.checked < stamp.revision) entry.checked = stamp.revision;
      return true;
    });
    return {
      routes: new Map(current.map(({ key, entry }) => [key, entry.compiled])),
      loads: new Map(current.map(({ id, load }) => [id, load])),
    };
  }

  #forget(key: string): void {
    const id = this.#index.get(key) ?? "";
    const entries = this.#loads.peek(id)?.entries;
    if (entries?.delete(key) && entries.size === 0) this.#loads.delete(id);
  }
}

type Change = Columns<"access_changes", "revision" | "ids">;

function changesAfter(sql: Sql, revision: bigint): Promise<Change[]> {
  return sql<Change[]>`
    select revision, ids from access_changes where revision > ${revision.toString()} limit ${maxChanges + 1}`;
}

function isTouched({ compiled, checked }: Entry, changes: readonly Change[]): boolean {
  const restsOn = new Set(compiled.restsOn);
  return changes.some(({ revision, ids }) => ids.every((id) => restsOn.has(id)) && BigInt(revision) > checked);
}

/** Loads teams' routes, or the cohorts of one other route. */
async function loadCohorts(
  sql: Sql,
  { stamp }: OrgState,
  cohorts: readonly (readonly [key: string, Cohort])[],
  unreadable: ReadonlySet<string>,
): Promise<Load> {
  const named = cohorts[0]?.[1].named as NamedRoute;
  const first = await findRoute(sql, named);
  const serverIds = first.kind === "team" ? undefined : first.serverIds;
  const unitIds = cohorts.flatMap(([, cohort]) => cohort.unitIds);
  const [org, model] = await Promise.all([getOrg(sql), loadModel(sql, { unitIds, serverIds, forViews: true })]);
  const part = new OrgPart(stamp.epoch, org, model, unreadable);
  const units = new Set(model.facts.units.map(({ id }) => id));
  const entries = new Map<string, Entry>();
  for (const [key, { named, unitIds }] of cohorts) {
    const route: Route = first.kind === "team" ? { kind: "team", unitId: named.id } : first;
    const exists =
      route.kind === "team" ? units.has(named.id) : route.kind === "group" || model.facts.servers.length > 0;
    if (exists) entries.set(key, { compiled: new CompiledRoute(part, route, unitIds), checked: stamp.revision });
  }
  return { part, revision: stamp.revision, entries };
}

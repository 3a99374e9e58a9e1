// Keeps compiled routes, and checks them against the log of changes in the snapshot of each look-up. So an answer is as
// good as one compiled afresh in that snapshot, on any replica and without notifications.

import { RouteKind, reasonOf } from "@teamgate/api";
import { LRUCache } from "lru-cache";
import { orgRules } from "../../kernel/reach.ts";
import { loggedRevisions, type Stamp } from "../../kernel/revisions.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { CompiledRoute } from "./compiled-route.ts";
import { type Cohort, type Entry, type Load, loadCohorts, withPresentOrgRules } from "./loads.ts";

/** The state of an org in one snapshot. */
export interface OrgState {
  readonly orgId: string;
  readonly stamp: Stamp;
  /** Of its latest change, and of the latest that reached all of it. */
  readonly revision: bigint;
  readonly wholeRevision: bigint;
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
    const { routes, loads, renewable } = await this.#current(sql, state, keeps ? wanted.keys() : []);
    const weights = new Map(loads.keys().map((id) => [id, loads.get(id)?.part.weight]));
    const take = (load: Load): void => {
      for (const [key, { compiled }] of load.entries) routes.set(key, compiled);
      // How much is left of the wait for a first discovery changes without a revision.
      if (!keeps || load.part.model.facts.catalogs.some(({ awaitedMs }) => (awaitedMs ?? 0) > 0)) return;
      const id = String(this.#nextId++);
      for (const key of load.entries.keys()) {
        this.#forget(key);
        this.#index.set(key, id);
      }
      loads.set(id, load);
    };
    for (const load of renewable) take(await withPresentOrgRules(sql, state.stamp, load));

    const missing = [...wanted].filter(([key]) => !routes.has(key));
    // Teams are loaded together, since they share their ancestors and servers.
    for (const group of Map.groupBy(missing, ([, { named }]) => named.kind === RouteKind.TEAM || named.id).values()) {
      const load = await loadCohorts(sql, state.stamp, group, unreadable).catch((error: unknown) => {
        // The group, or the whole org, is gone.
        if (reasonOf(error) !== "not_found") throw error;
      });
      if (load) take(load);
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
  ): Promise<{ routes: Map<string, CompiledRoute>; loads: Map<string, Load>; renewable: Load[] }> {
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
    const others = changes.filter(({ ids }) => ids[0] !== orgRules);
    const lacksOnlyOrgRules = ([, entry]: [string, Entry]): boolean =>
      entry.checked >= oldest &&
      entry.checked >= wholeRevision &&
      isTouched(entry, changes) &&
      !isTouched(entry, others);
    const asked = others.length < changes.length && changes.length <= maxChanges ? found : [];
    // All of a load's routes are renewed at once, so that they go on sharing their memory.
    const outdated = new Set(asked.filter(({ key, entry }) => lacksOnlyOrgRules([key, entry])).map(({ load }) => load));
    return {
      renewable: Array.from(outdated, (load) => ({
        ...load,
        entries: new Map(load.entries.entries().filter(lacksOnlyOrgRules)),
      })),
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

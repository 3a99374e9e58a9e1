// Compares two states for every team and cohort in a scope. It has no I/O.
import type { Agent } from "@teamgate/access";
import type { ModelServer } from "../../model/load-model.ts";
import type { UnitRow } from "../../store/units/units.ts";
import type { Cohort } from "./cohorts.ts";
import { Differ, type Difference } from "./difference.ts";
import { escapedControls, renamedDelegate, unfixedArguments } from "./placement.ts";
import { type ImpactScope, serversInDoubt } from "./scope.ts";
import type { State } from "./state.ts";

export interface Comparison {
  readonly scope: ImpactScope;
  readonly before: State;
  readonly after: State;
}

export interface AccessChange {
  readonly server: ModelServer;
  readonly unit: UnitRow;
  /** The unit that acted before, if the change makes another one act. */
  readonly formerUnit: UnitRow | undefined;
  readonly difference: Difference;
  wholeTeam: boolean;
  readonly cohorts: Cohort[];
}

/** Where a caller acts, before and after. Null where it is not in the unit. */
interface ActingUnits {
  readonly serverId: string;
  readonly from: string | null;
  readonly to: string | null;
}

export class Comparer {
  /** What widens though no verdict changes. */
  readonly loosenings = new Set<string>();
  readonly #comparison: Comparison;
  readonly #differ = new Differ();
  /** By acting units and likeness, so that callers who are alike are decided once. Null where nothing differs. */
  readonly #met = new Map<string, AccessChange | null>();
  readonly #changes = new Map<string, AccessChange>();
  #stepsLeft: number;

  /** A step is one look at one kind of caller with one server in one unit. */
  constructor(comparison: Comparison, maxSteps: number) {
    this.#comparison = comparison;
    this.#stepsLeft = maxSteps;
  }

  get incomplete(): boolean {
    return this.#stepsLeft < 0;
  }

  get changes(): AccessChange[] {
    return [...this.#changes.values()];
  }

  /** Compares a team's own access: that of an agent with no rule, allowlist or credential of its own. */
  addTeam(unitId: string): void {
    const all = this.#comparison.scope.movedUnitIds.has(unitId);
    for (const serverId of this.#serversOf([unitId], all)) {
      const change = this.changeAt({ serverId, from: unitId, to: unitId }, undefined, undefined);
      if (change) change.wholeTeam = true;
    }
  }

  addCohort(cohort: Cohort): void {
    const { scope, before, after } = this.#comparison;
    const agent = cohort.after ?? cohort.before;
    const all = agent !== undefined && serversInDoubt(scope, agent) === "all";
    const unitIds = [...new Set([cohort.before?.unitIds ?? [], cohort.after?.unitIds ?? []].flat())];
    const add = (place: ActingUnits): unknown =>
      this.changeAt(place, cohort.before, cohort.after)?.cohorts.push(cohort);
    for (const unitId of unitIds.filter((id) => all || scope.unitIds.has(id))) {
      const from = cohort.before?.unitIds.includes(unitId) ? unitId : null;
      const to = cohort.after?.unitIds.includes(unitId) ? unitId : null;
      for (const serverId of this.#serversOf([unitId], all)) add({ serverId, from, to });
    }
    if (unitIds.length < 2) return;
    for (const serverId of this.#serversOf(unitIds, all)) {
      const [from, to] = [before.actingUnit(serverId, cohort.before), after.actingUnit(serverId, cohort.after)];
      if (from && to && from !== to) add({ serverId, from, to });
    }
  }

  #serversOf(unitIds: readonly string[], all: boolean): Set<string> {
    if (this.incomplete) return new Set();
    const { scope, before, after } = this.#comparison;
    const bound = new Set(unitIds.flatMap((id) => [...before.bound(id).keys(), ...after.bound(id).keys()]));
    const ids = all ? bound : bound.intersection(scope.serverIds);
    this.#stepsLeft -= ids.size;
    return ids;
  }

  changeAt(place: ActingUnits, old: Agent | undefined, now: Agent | undefined): AccessChange | null {
    const { scope, before, after } = this.#comparison;
    const { serverId, from, to } = place;
    const likeBefore = from && old ? before.likeness(serverId, from, old) : "";
    const likeAfter = to && now ? after.likeness(serverId, to, now) : "";
    // Only an agent that the change names can have another name, or another credential of its own, than before.
    const renamed = old && before.nameOf(old.id) !== after.nameOf(old.id);
    const named = now && scope.agentIds.has(now.id) && (renamed || after.particularIds.has(now.id)) ? now.id : "";
    const key = `${serverId} ${from} ${to} ${named} ${likeBefore}\n${likeAfter}`;
    let change = this.#met.get(key);
    if (change === undefined) {
      change = this.#decide(place, old, now);
      this.#met.set(key, change);
    }
    return change;
  }

  #decide({ serverId, from, to }: ActingUnits, old: Agent | undefined, now: Agent | undefined): AccessChange | null {
    const { before, after } = this.#comparison;
    const past = from ? before.side(serverId, from, old) : undefined;
    const future = to ? after.side(serverId, to, now) : undefined;
    for (const judge of [escapedControls, renamedDelegate, unfixedArguments]) {
      const sentences = past && future ? judge(this.#comparison, past.access, future.access) : [];
      for (const sentence of sentences) this.loosenings.add(sentence);
    }
    const difference = this.#differ.between(past, future);
    const access = (future ?? past)?.access;
    if (!difference || !access) return null;
    const unit = after.unit(access.unitId) ?? before.model.unit(access.unitId);
    const formerUnit = from && from !== unit.id ? before.model.unit(from) : undefined;
    const key = `${serverId} ${unit.id} ${formerUnit?.id} ${difference.digest}`;
    const fresh = { server: access.server, unit, formerUnit, difference, wholeTeam: false, cohorts: [] };
    const change = this.#changes.get(key) ?? fresh;
    this.#changes.set(key, change);
    return change;
  }
}

/** The groups whose route was open, and is closed or gone. */
export function closedGroups({ before, after }: Comparison): string[] {
  const closed = before.groups.values().filter(({ id, open }) => open && !after.groups.get(id)?.open);
  return closed.map(({ name }) => name).toArray();
}

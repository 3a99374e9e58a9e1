import type { Stamp, SyncResponse } from "@teamgate/api";

/** The state of an org that a cached answer was read from. */
export interface Basis {
  readonly orgId: string;
  readonly revision: number;
  readonly changes: OrgChanges;
  /** The units, servers, agent and key that the answer rests on. */
  readonly ids: readonly string[];
  /** One more, for a view. It is kept apart so that a team's views can share the list. */
  readonly agentId: string | undefined;
  /** No change up to this revision has touched the answer. */
  checked: number;
}

interface Change {
  readonly revision: number;
  readonly ids: readonly string[];
}

/** An answer that goes unchecked for more changes than this is taken as outdated. */
export const maxChangesPerOrg = 4096;
/** How many orgs and changes are tracked together. Past that, the edge drops every cached answer. */
const maxTracked = 200_000;

/** What has changed in one org lately. A change outdates the older answers that rest on all of its ids. */
export class OrgChanges {
  /** The revision of the latest change. */
  #latest: number;
  /** Any answer from before this revision is outdated: all changed then, or what did is no longer known. */
  #floor: number;
  /** The changes, oldest first. `#byId` has each of them under its first id, in the same order. */
  readonly #log: Change[] = [];
  readonly #byId = new Map<string | undefined, Change[]>();

  constructor(floor: number) {
    this.#latest = floor;
    this.#floor = floor;
  }

  get latest(): number {
    return this.#latest;
  }

  get size(): number {
    return this.#log.length;
  }

  /** Whether no change has outdated the answer. This is one comparison, except the first time after a change. */
  spare(basis: Basis): boolean {
    return basis.checked >= this.#latest || this.#check(basis);
  }

  /** Changes must come in the order of their revisions. */
  add(revision: number, ids: readonly string[]): void {
    if (revision <= this.#floor) return;
    const change = { revision, ids };
    const others = this.#byId.get(ids[0]);
    if (others) others.push(change);
    else this.#byId.set(ids[0], [change]);
    this.#latest = revision;
    if (this.#log.push(change) > maxChangesPerOrg) this.#forgetOldest();
  }

  changeAll(revision: number): void {
    this.#latest = revision;
    this.#floor = revision;
    this.#log.length = 0;
    this.#byId.clear();
  }

  #check(basis: Basis): boolean {
    const { ids, agentId, checked } = basis;
    if (checked < this.#floor) return false;
    const touches = (change: Change): boolean =>
      change.revision > checked && change.ids.every((id) => id === agentId || ids.includes(id));
    const isTouched = (id: string): boolean | undefined => this.#byId.get(id)?.some(touches);
    if (ids.some(isTouched) || (agentId && isTouched(agentId))) return false;
    basis.checked = this.#latest;
    return true;
  }

  #forgetOldest(): void {
    const { revision, ids } = this.#log.shift() as Change;
    this.#floor = revision;
    const others = this.#byId.get(ids[0]);
    others?.shift();
    if (others?.length === 0) this.#byId.delete(ids[0]);
  }
}

/** What has changed in every org, up to the state that the edge has applied. */
export class Changes {
  readonly #orgs = new Map<string, OrgChanges>();
  #applied: Stamp | undefined;
  #tracked = 0;
  #resetAt = 0;

  get applied(): Stamp | undefined {
    return this.#applied;
  }

  /** The basis of an answer with this stamp, or nothing if the stamp is from another epoch. */
  basisOf(stamp: Stamp | undefined, orgId: string, ids: readonly string[], agentId?: string): Basis | undefined {
    if (!stamp || stamp.epoch !== this.#applied?.epoch) return undefined;
    const revision = Number(stamp.revision);
    return { orgId, revision, changes: this.#of(orgId), ids, agentId, checked: revision };
  }

  /** The revision of the latest change of an org that the edge knows of. */
  latestOf(orgId: string): number {
    return this.#of(orgId).latest;
  }

  /** Returns the orgs that may have outdated answers, or nothing for all of them. */
  apply({ stamp, changedOrgIds, changes, reset }: SyncResponse): ReadonlySet<string> | undefined {
    if (!stamp) throw new Error("The control plane sent no stamp.");
    const before = this.#applied;
    const revision = Number(stamp.revision);
    this.#applied = stamp;
    if (reset || stamp.epoch !== before?.epoch || stamp.revision < before.revision || this.#tracked > maxTracked) {
      // Revisions may have gone back, so no answer that has been given a basis may ever count again.
      for (const org of this.#orgs.values()) org.changeAll(Number.POSITIVE_INFINITY);
      this.#orgs.clear();
      this.#tracked = 0;
      this.#resetAt = revision;
      return undefined;
    }
    for (const orgId of changedOrgIds) this.#note(orgId, (org) => org.changeAll(revision));
    for (const { orgId, revision, ids } of changes) this.#note(orgId, (org) => org.add(Number(revision), ids));
    return new Set([...changedOrgIds, ...changes.map(({ orgId }) => orgId)]);
  }

  #note(orgId: string, change: (org: OrgChanges) => void): void {
    const org = this.#of(orgId);
    this.#tracked -= org.size;
    change(org);
    this.#tracked += org.size;
  }

  #of(orgId: string): OrgChanges {
    let org = this.#orgs.get(orgId);
    if (!org) {
      org = new OrgChanges(this.#resetAt);
      this.#orgs.set(orgId, org);
      this.#tracked++;
    }
    return org;
  }
}

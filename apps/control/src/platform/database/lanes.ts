// Who gets the next connection. Those who wait here hold none.

/** What a transaction is for. Leases go first, then revocations. A `view` is a look-up that a call or revocation waits for. */
export type Lane = "lease" | "revocation" | "view" | "other";

export interface Need {
  readonly lane: Lane;
  /** Null for the instance. */
  readonly orgId: string | null;
  /** It takes the org's lock. */
  readonly locks: boolean;
}

export interface Turn extends Need {
  /** So many revocations went ahead of it that it need let no more by. */
  readonly overdue: boolean;
}

/** A transaction that was not run, or was rolled back, for the sake of others. Nothing of it is stored. */
export class Busy extends Error {
  readonly code = "BUSY";
}

interface Waiter {
  readonly since: number;
  start(turn: Turn): void;
}

/** Those with the same need, in order of arrival. */
interface Line extends Need {
  readonly waiters: Set<Waiter>;
  /** The revocations that have gone ahead of its first waiter. */
  passed: number;
}

/** After this many revocations in a row, one other transaction gets a turn, so that a flood of them stops nothing. */
export const mostPassing = 16;
const mostWaitingWrites = 1000;
/**
 * Renewing a lease takes several transactions. If one has waited this long for the only connection, other work pauses
 * for as long, or long work could get in before each of the rest.
 */
const lateLeaseMs = 200;

const keyOf = ({ lane, orgId, locks }: Need): string => `${lane} ${orgId} ${locks}`;
const isOrdinary = ({ lane }: Need): boolean => lane === "view" || lane === "other";
const revokes = ({ lane, locks }: Need): boolean => locks && lane === "revocation";
const writes = ({ lane, locks }: Need): boolean => locks && lane !== "revocation";

function rankOf(line: Line): number {
  if (line.lane === "lease") return 0;
  if (line.passed >= mostPassing) return 1;
  return line.lane === "revocation" ? 2 : 3;
}

/**
 * Shares out a pool. Of ten connections, one is kept for leases and one for revocations. Writes get four, and each org's
 * only one, since they take turns anyway. One org's reads get five. Lines of the same rank are served in rotation.
 */
export class Lanes {
  readonly #size: number;
  readonly #running = new Set<Turn>();
  readonly #lines = new Map<string, Line>();
  #hurriedAt = -Infinity;
  #pause: NodeJS.Timeout | undefined;

  constructor(size: number) {
    this.#size = size;
  }

  /** The time since a revocation or a view last had a connection. */
  get calmMs(): number {
    return performance.now() - this.#hurriedAt;
  }

  /** Rejects with `Busy` unless the turn comes by the deadline. Give every turn back with `leave`. */
  enter(need: Need, deadline: number): Promise<Turn> {
    const key = keyOf(need);
    const line = this.#lines.get(key) ?? { ...need, waiters: new Set<Waiter>(), passed: 0 };
    if (writes(need) && line.waiters.size >= mostWaitingWrites) {
      return Promise.reject(new Busy(`${mostWaitingWrites} writes of this org are waiting already.`));
    }
    this.#lines.set(key, line);
    return new Promise((resolve, reject) => {
      let timer: NodeJS.Timeout | undefined;
      const waiter: Waiter = {
        since: performance.now(),
        start(turn) {
          clearTimeout(timer);
          resolve(turn);
        },
      };
      line.waiters.add(waiter);
      this.#admit();
      if (!line.waiters.has(waiter)) return;
      timer = setTimeout(
        () => {
          line.waiters.delete(waiter);
          if (line.waiters.size === 0) this.#lines.delete(key);
          reject(waitedTooLong(need));
          this.#admit();
        },
        Math.max(0, deadline - waiter.since),
      );
    });
  }

  leave(turn: Turn): void {
    this.#running.delete(turn);
    if (turn.lane === "revocation" || turn.lane === "view") this.#hurriedAt = performance.now();
    this.#admit();
  }

  /** How long the first of these has waited, or -1 if none waits. */
  waitedMs(matches: (need: Need) => boolean): number {
    let longest = -1;
    for (const line of this.#lines.values()) {
      const [first] = line.waiters;
      if (first && matches(line)) longest = Math.max(longest, performance.now() - first.since);
    }
    return longest;
  }

  /** Whether a revocation of this process wants the org's lock, or has it. */
  isRevoking(orgId: string | null): boolean {
    const waits = this.#lines.has(keyOf({ lane: "revocation", orgId, locks: true }));
    return waits || this.#count((it) => revokes(it) && it.orgId === orgId) > 0;
  }

  /** Whether another org's write waits for nothing but a place such as this one. */
  isWanted(turn: Turn): boolean {
    const alike = (need: Need): boolean => need.locks && revokes(need) === revokes(turn);
    return this.waitedMs((line) => alike(line) && this.#count((it) => it.locks && it.orgId === line.orgId) === 0) >= 0;
  }

  #admit(): void {
    while (this.#running.size < this.#size) {
      let next: Line | undefined;
      for (const line of this.#lines.values()) {
        if ((!next || rankOf(line) < rankOf(next)) && this.#hasRoom(line)) next = line;
      }
      if (!next) return;
      this.#start(next);
    }
  }

  #start(line: Line): void {
    const { lane, orgId, locks, waiters } = line;
    const turn = { lane, orgId, locks, overdue: line.passed >= mostPassing };
    const [waiter] = waiters as Iterable<Waiter> as [Waiter];
    waiters.delete(waiter);
    line.passed = 0;
    this.#lines.delete(keyOf(line));
    if (waiters.size > 0) this.#lines.set(keyOf(line), line);
    if (lane === "revocation") {
      for (const other of this.#lines.values()) {
        const competes = this.#size === 1 || (locks && other.locks && other.orgId === orgId);
        if (competes && isOrdinary(other)) other.passed++;
      }
    }
    if (this.#size === 1 && lane === "lease" && performance.now() - waiter.since >= lateLeaseMs) {
      this.#pause ??= setTimeout(() => {
        this.#pause = undefined;
        this.#admit();
      }, lateLeaseMs);
    }
    this.#running.add(turn);
    waiter.start(turn);
  }

  #hasRoom(line: Line): boolean {
    const size = this.#size;
    const under = (limit: number, matches: (need: Need) => boolean): boolean =>
      this.#count(matches) < Math.max(1, Math.floor(limit));
    const ofOrg = ({ orgId }: Need): boolean => orgId === line.orgId;
    if (line.lane === "lease") return under(size / 2, ({ lane }) => lane === "lease");
    if (!under(size - 1, ({ lane }) => lane !== "lease")) return false;
    if (revokes(line)) return under(size / 5, revokes) && under(1, (it) => revokes(it) && ofOrg(it));
    if (line.lane === "revocation") return true;
    if (this.#pause && line.lane === "other") return false;
    if (!under(size - 2, isOrdinary)) return false;
    if (!line.locks) return line.orgId === null || under(size / 2, (it) => !it.locks && ofOrg(it));
    if (line.passed < mostPassing && this.isRevoking(line.orgId)) return false;
    return under((size - 2) / 2, writes) && under(1, (it) => writes(it) && ofOrg(it));
  }

  #count(matches: (need: Need) => boolean): number {
    let count = 0;
    for (const turn of this.#running) if (matches(turn)) count++;
    return count;
  }
}

export function waitedTooLong({ locks }: Need): Busy {
  return new Busy(
    locks
      ? "This write waited too long for the org's other writes, such as an apply."
      : "The control plane's database is too busy.",
  );
}

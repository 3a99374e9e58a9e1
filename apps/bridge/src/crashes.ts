/** How a server's process last failed. */
export interface Failure {
  /** Words that can follow "the server". */
  readonly what: string;
  /** Its last lines of stderr, redacted. */
  readonly lines: readonly string[];
  readonly at: Date;
}

const firstWaitMs = 250;
const longestWaitMs = 60_000;
/** A process that ran for this long was not crashing at its start. */
const steadyMs = 60_000;
const rememberMs = 3_600_000;

/** Recent failures. The back-off is for each owner, so that one team's bad secret keeps no other team waiting. */
export class Crashes {
  readonly #streaks = new Map<string, { count: number; until: number }>();
  readonly #latest = new Map<string, Failure>();

  note(entry: string, owners: readonly string[], failure: Omit<Failure, "at">, ranMs: number): void {
    const now = performance.now();
    this.#latest.set(entry, { ...failure, at: new Date() });
    for (const [owner, { until }] of this.#streaks) if (until + rememberMs < now) this.#streaks.delete(owner);
    for (const owner of owners) {
      const count = ranMs < steadyMs ? (this.#streaks.get(owner)?.count ?? 0) : 0;
      this.#streaks.set(owner, { count: count + 1, until: now + Math.min(firstWaitMs * 2 ** count, longestWaitMs) });
    }
  }

  /** How long it is until a process may be started for this owner. */
  waitMs(owner: string): number {
    return Math.max(0, (this.#streaks.get(owner)?.until ?? 0) - performance.now());
  }

  latest(entry: string): Failure | undefined {
    const failure = this.#latest.get(entry);
    return failure && Date.now() - failure.at.getTime() < rememberMs ? failure : undefined;
  }
}

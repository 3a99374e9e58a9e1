import type postgres from "postgres";

/** A hint that something may have changed. Waiters also wake by themselves, so a lost hint only costs time. */
export class Signal {
  #count = 0;
  readonly #waiters = new Set<() => void>();
  readonly #broadcast: () => void;

  constructor(broadcast: () => void = () => {}) {
    this.#broadcast = broadcast;
  }

  /** Note this before looking at the database, and give it to `wait`, so that no hint falls in between. */
  get count(): number {
    return this.#count;
  }

  fire(): void {
    this.wake();
    this.#broadcast();
  }

  /** Like `fire`, for this process alone. */
  wake(): void {
    this.#count++;
    for (const waiter of this.#waiters) waiter();
  }

  wait(seen: number, ms: number, abort: AbortSignal): Promise<void> {
    if (seen !== this.#count || abort.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        this.#waiters.delete(done);
        abort.removeEventListener("abort", done);
        resolve();
      };
      const timer = setTimeout(done, ms);
      this.#waiters.add(done);
      abort.addEventListener("abort", done);
    });
  }
}

const names = ["revision", "applied", "rootKeys", "changed"] as const;

/**
 * `revision`: access changed. `applied`: an edge caught up, or left. `rootKeys`: read the key file again.
 * `changed`: something that members can see changed.
 */
export type Signals = Readonly<Record<(typeof names)[number], Signal>>;

/** Given a pool that other replicas share, the signals also travel by LISTEN and NOTIFY. */
export async function createSignals(shared: postgres.Sql | undefined, replicaId: string): Promise<Signals> {
  const entries = names.map((name) => {
    const broadcast = (): void => void shared?.notify("teamgate", `${name} ${replicaId}`).catch(() => {});
    return [name, new Signal(broadcast)] as const;
  });
  await shared
    ?.listen("teamgate", (payload) => {
      const [fired, sender] = payload.split(" ");
      if (sender !== replicaId) entries.find(([name]) => name === fired)?.[1].wake();
    })
    // Some connection poolers refuse LISTEN.
    .catch(() => {});
  return Object.fromEntries(entries) as Signals;
}

// Runs a transaction in its turn. One that is in the way of more urgent work is rolled back, and runs again.
import { setTimeout as sleep } from "node:timers/promises";
import type postgres from "postgres";
import { Busy, Lanes, mostPassing, type Need, type Turn, waitedTooLong } from "./lanes.ts";

type Sql = postgres.TransactionSql;

export type Work<T> = (sql: Sql) => Promise<T>;

export interface Patience {
  /** How long a transaction waits for its connection and its org's lock. */
  readonly maxWaitMs: number;
  /** How long the only connection may be kept from an edge that renews its lease. */
  readonly leaseWaitMs: number;
}

export interface Job<T> extends Need {
  /** Opens the transaction, and commits it unless the body throws. */
  begin(body: (sql: Sql) => Promise<T>): Promise<T>;
  readonly work: Work<T>;
  /** Given if `work` has no effect outside its transaction, and so can run again. Aborts when nobody awaits it. */
  readonly repeatable?: AbortSignal | undefined;
}

/** Whom a transaction made way for. A `place` is its connection, given up while it still waited for its lock. */
type Cause = "place" | "revocation" | "view" | "lease" | "deadline";

interface Attempt {
  readonly turn: Turn;
  readonly deadline: number;
  /** How often the job has given way before its work began, and how often after. */
  readonly requeued: number;
  readonly restarted: number;
  /** When it got its connection, and then when it got its lock. */
  since: number;
  working: boolean;
  cause?: Cause;
}

const lookMs = 50;
/** Work that is shorter than this is never interrupted. It grows with each restart, up to the second figure. */
const [leastGraceMs, mostGraceMs] = [200, 600];
/** How long a view waits for the only connection. It doubles with each restart, so that long work ends some time. */
const viewWaitMs = 250;
const mostRestarts = 20;
/** A request takes several transactions. So interrupted work stays away until it has been calm for this long. */
const [calmMs, mostPauseMs] = [150, 1000];
/** The first key of the advisory lock by which a revocation shows itself to other control planes. */
const revokingKey = 0x74677276;
const never = new AbortController().signal;
const interruptions = new WeakMap<Sql, AbortSignal>();

/** Aborts when the transaction gives way. Its queries fail from then on, and its result is of no use. */
export function interruptionOf(sql: Sql): AbortSignal {
  return interruptions.get(sql) ?? never;
}

export class Turns {
  readonly #pool: postgres.Sql;
  readonly #patience: Patience;
  readonly #alone: boolean;
  readonly lanes: Lanes;

  constructor(pool: postgres.Sql, patience: Patience) {
    this.#pool = pool;
    this.#patience = patience;
    this.#alone = pool.options.max === 1;
    this.lanes = new Lanes(pool.options.max);
  }

  async run<T>(job: Job<T>): Promise<T> {
    const { lane, orgId, locks } = job;
    let deadline = performance.now() + this.#patience.maxWaitMs;
    for (let requeued = 0, restarted = 0; ; ) {
      const turn = await this.lanes.enter({ lane, orgId, locks }, deadline);
      const attempt: Attempt = { turn, deadline, requeued, restarted, since: performance.now(), working: false };
      try {
        const isWatched = locks || (this.#alone && job.repeatable);
        return await job.begin((sql) => (isWatched ? this.#watched(job, attempt, sql) : job.work(sql)));
      } catch (error) {
        if (!attempt.cause) throw error;
      } finally {
        this.lanes.leave(turn);
      }
      if (!attempt.working) {
        if (performance.now() >= deadline) throw waitedTooLong(job);
        requeued++;
        continue;
      }
      if (attempt.cause === "lease") {
        throw new Busy("This takes longer than the edges can wait for the embedded database. Take it in parts.");
      }
      if (++restarted > mostRestarts) throw new Busy(`This gave way to more urgent work ${restarted} times.`);
      if (this.#alone) await this.#awaitCalm();
      if (job.repeatable?.aborted) throw new Busy("This gave way to more urgent work, and was given up.");
      deadline = performance.now() + this.#patience.maxWaitMs;
    }
  }

  async #watched<T>(job: Job<T>, attempt: Attempt, sql: Sql): Promise<T> {
    const interruption = new AbortController();
    const interrupted = Promise.withResolvers<never>();
    interruptions.set(sql, interruption.signal);
    let over = false;
    const giveWay = (cause: Cause | undefined): void => {
      if (!cause || over) return;
      over = true;
      attempt.cause = cause;
      // The rollback would wait for a running statement. The embedded database cannot cancel one.
      if (!this.#alone) void sql.cancel().catch(() => {});
      interruption.abort();
      interrupted.reject(new Busy("It gave way."));
    };
    let looking = false;
    const timer = setInterval(async () => {
      if (looking) return;
      looking = true;
      giveWay(await this.#causeToGiveWay(job, attempt).catch(() => undefined));
      looking = false;
    }, lookMs);
    const body = async (): Promise<T> => {
      if (job.locks && (await this.#lock(sql, attempt))) giveWay("revocation");
      interruption.signal.throwIfAborted();
      attempt.working = true;
      attempt.since = performance.now();
      return job.work(sql);
    };
    try {
      const result = await Promise.race([interrupted.promise, body()]);
      // What has given way runs again, so it must not commit.
      interruption.signal.throwIfAborted();
      return result;
    } finally {
      over = true;
      clearInterval(timer);
    }
  }

  /** Takes the org's lock. Returns true if it must be handed on, as Postgres grants it in order of arrival. */
  async #lock(sql: Sql, { turn, requeued }: Attempt): Promise<boolean> {
    const revokes = turn.lane === "revocation";
    if (revokes && !this.#alone) {
      await sql`select pg_advisory_xact_lock_shared(${revokingKey}::int, ${secondKey(sql, turn.orgId)})`;
    }
    if (revokes || this.#alone || turn.overdue || requeued >= mostPassing) return lockOrg(sql).then(() => false);
    // Only a write that had to wait looks, since reading pg_locks briefly stops all of the server's locking.
    const passed = await sql`
      with locked as materialized (select from orgs for no key update)
      select from (select count(*) as orgs from locked) waited
      where case when orgs > 0 and clock_timestamp() > statement_timestamp() + interval '5 ms'
        then exists (${revocationsOf(sql, turn.orgId)}) end`;
    return passed.length > 0;
  }

  async #causeToGiveWay(job: Job<unknown>, attempt: Attempt): Promise<Cause | undefined> {
    const { lanes } = this;
    const { turn, restarted } = attempt;
    const ageMs = performance.now() - attempt.since;
    if (!attempt.working) {
      if (this.#alone) return undefined;
      if (performance.now() >= attempt.deadline) return "deadline";
      return ageMs >= leastGraceMs && lanes.isWanted(turn) ? "place" : undefined;
    }
    if (!job.repeatable || turn.lane === "revocation") return undefined;
    if (ageMs < Math.min(leastGraceMs * (1 + restarted / 2), mostGraceMs)) return undefined;
    if (!this.#alone) {
      return lanes.isRevoking(turn.orgId) || (await this.#revokesElsewhere(turn.orgId)) ? "revocation" : undefined;
    }
    if (lanes.waitedMs(({ lane }) => lane === "revocation") >= 0) return "revocation";
    if (lanes.waitedMs(({ lane }) => lane === "view") >= viewWaitMs * 2 ** restarted) return "view";
    return lanes.waitedMs(({ lane }) => lane === "lease") >= this.#patience.leaseWaitMs ? "lease" : undefined;
  }

  /** Asks on another connection, since the work's own may be in a long statement. */
  async #revokesElsewhere(orgId: string | null): Promise<boolean> {
    const need: Need = { lane: "revocation", orgId: null, locks: false };
    const turn = await this.lanes.enter(need, performance.now() + this.#patience.maxWaitMs);
    try {
      return (await revocationsOf(this.#pool, orgId)).length > 0;
    } finally {
      this.lanes.leave(turn);
    }
  }

  async #awaitCalm(): Promise<void> {
    const until = performance.now() + mostPauseMs;
    do await sleep(calmMs / 3);
    while (this.lanes.calmMs < calmMs && performance.now() < until);
  }
}

export async function lockOrg(sql: Sql): Promise<void> {
  await sql`select from orgs for no key update`;
}

function secondKey(sql: Sql | postgres.Sql, orgId: string | null): postgres.Fragment {
  return sql`(hashtext(${orgId}::text) & 2147483647)`;
}

/** A row for each revocation, of any control plane, that wants the org's lock or has it. */
function revocationsOf(sql: Sql | postgres.Sql, orgId: string | null): postgres.PendingQuery<postgres.Row[]> {
  return sql`
    select from pg_locks
    where locktype = 'advisory' and classid = ${revokingKey}::int::oid and objid = ${secondKey(sql, orgId)}::oid
      and database = (select oid from pg_database where datname = current_database())`;
}

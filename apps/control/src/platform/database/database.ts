import { setTimeout as sleep } from "node:timers/promises";
import type postgres from "postgres";
import type { Lane } from "./lanes.ts";
import { outageOf } from "./outage.ts";
import { type Job, type Patience, Turns, type Work } from "./turns.ts";

export { interruptionOf, lockOrg } from "./turns.ts";

/** A transaction that already runs under one of the two restricted roles. */
export type Sql = postgres.TransactionSql;
export type Fragment = postgres.Fragment;

const snapshot = "isolation level repeatable read read only";
// Named, since the server's default may be another level, and then a lock's holder would read old rows.
const latest = "isolation level read committed";
const roomCheckMs = 3000;
const defaultPatience: Patience = { maxWaitMs: 30_000, leaseWaitMs: 15_000 };

/** What a database's lanes have in common. */
interface Shared {
  readonly turns: Turns;
  diskIsFull: boolean;
}

/**
 * The only way to query. Even on a superuser's connection, each transaction first drops to a role that row-level
 * security binds. The embedded database has one connection, so `work` never opens another transaction, and never
 * waits for the network.
 */
export class Database {
  readonly #pool: postgres.Sql;
  readonly #shared: Shared;
  #lane: Lane = "other";

  constructor(pool: postgres.Sql, from: Partial<Patience> | Database = {}) {
    this.#pool = pool;
    this.#shared =
      from instanceof Database
        ? from.#shared
        : { turns: new Turns(pool, { ...defaultPatience, ...from }), diskIsFull: false };
  }

  /** The same database, for transactions that wait in that lane. */
  inLane(lane: Lane): Database {
    const database = new Database(this.#pool, this);
    database.#lane = lane;
    return database;
  }

  /** True for the embedded database. */
  get hasOneConnection(): boolean {
    return this.#pool.options.max === 1;
  }

  /** True from when a write fails on a full disk until there is room again. */
  get diskIsFull(): boolean {
    return this.#shared.diskIsFull;
  }

  /** Runs `work` in a read-only snapshot of one org. For `repeatable`, see `write`. */
  read<T>(orgId: string, work: Work<T>, repeatable?: AbortSignal): Promise<T> {
    return this.#run(snapshot, { orgId, locks: false, work, repeatable });
  }

  /**
   * Writes to one org take turns, so whatever one checks still holds when it commits. Work that may take long must be
   * `repeatable`: it then gives way to revocations, and runs again from the start unless that signal has aborted.
   */
  write<T>(orgId: string, work: Work<T>, repeatable?: AbortSignal): Promise<T> {
    return this.#run(latest, { orgId, locks: true, work, repeatable });
  }

  /** A write without the org's lock, for work that has a lock of its own and changes nothing that writes check. */
  writeAside<T>(orgId: string, work: Work<T>): Promise<T> {
    return this.#run(latest, { orgId, locks: false, work });
  }

  /** One snapshot of the instance's own tables, and of the look-ups across orgs. */
  readInstance<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#run(snapshot, { orgId: null, locks: false, work });
  }

  writeInstance<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    return this.#run(latest, { orgId: null, locks: false, work });
  }

  /** Whether another write, of any control plane, has been waiting that long for this transaction's org. */
  async keepsWaiting(sql: Sql, orgId: string, ms: number): Promise<boolean> {
    if (this.#shared.turns.lanes.waitedMs((need) => need.locks && need.orgId === orgId) >= ms) return true;
    const waiting = await sql`
      select from pg_locks
      where not granted and waitstart <= ${fromNow(sql, -ms)} and pg_backend_pid() = any(pg_blocking_pids(pid))`;
    return waiting.length > 0;
  }

  async #run<T>(mode: string, job: Omit<Job<T>, "lane" | "begin">): Promise<T> {
    const begin = (body: (sql: Sql) => Promise<T>): Promise<T> =>
      this.#pool.begin(mode, async (sql) => {
        await enter(sql, job.orgId);
        return body(sql);
      }) as Promise<T>;
    try {
      return await this.#shared.turns.run({ ...job, lane: this.#lane, begin });
    } catch (error) {
      // The node has turned read-only. New connections look for one that is not, and running work ends first.
      if (mode === latest && (error as { code?: unknown }).code === "25006") void this.#pool.close();
      if (outageOf(error) === "disk_full" && !this.diskIsFull) void this.#awaitRoom();
      throw error;
    }
  }

  /**
   * Probes for free disk space with a scratch table. Postgres does not report it, and a small write can succeed on a
   * full disk.
   */
  async #awaitRoom(): Promise<void> {
    this.#shared.diskIsFull = true;
    while (this.#shared.diskIsFull) {
      await sleep(roomCheckMs, undefined, { ref: false });
      this.#shared.diskIsFull = await this.#pool
        .begin(latest, async (sql) => {
          await sql`create unlogged table teamgate_room as select repeat('x', 1000) from generate_series(1, 256)`;
          await sql`drop table teamgate_room`;
        })
        .then(
          () => false,
          (error: NodeJS.ErrnoException) => error.code !== "CONNECTION_ENDED" && outageOf(error) !== undefined,
        );
    }
  }
}

async function enter(sql: Sql, orgId: string | null): Promise<void> {
  const role = orgId === null ? "teamgate_instance" : "teamgate_tenant";
  // Orgs share connections, and a plan that was cached for a small org can take minutes in a large one.
  const plans = orgId === null ? "auto" : "force_custom_plan";
  // Postgres would spend a second compiling any statement that reads some thousands of rows, to save milliseconds.
  await sql`
    select set_config('role', ${role}, true), set_config('app.org_id', ${orgId ?? ""}, true),
      set_config('plan_cache_mode', ${plans}, true), set_config('jit', 'off', true)`;
}

/**
 * Foreign keys are checked at a statement's end. This lets those checks keep their plan, and not make one for each row.
 * `before` is a list of `with` queries for the same statement.
 */
export async function insertMany(sql: Sql, insert: Fragment, before?: Fragment): Promise<void> {
  await Promise.all([
    sql`with ${before ? sql`${before},` : sql``} inserted as (${insert}) select set_config('plan_cache_mode', 'auto', true)`,
    sql`set local plan_cache_mode = force_custom_plan`,
  ]);
}

/** Runs part of a transaction in another org, or with null as the instance. Only the operator's work needs this. */
export async function visit<T>(sql: Sql, orgId: string | null, work: () => Promise<T>): Promise<T> {
  const home = only(await sql<{ id: string | null }[]>`select current_org() as id`);
  await enter(sql, orgId);
  const result = await work();
  await enter(sql, home.id);
  return result;
}

/** The row of a query that always has one. */
export function only<Row>(rows: readonly Row[]): Row {
  const [row] = rows;
  if (row === undefined) throw new Error("a query that always has a row returned none");
  return row;
}

/** The moment that many milliseconds from now, by the database's clock, which all replicas share. */
export function fromNow(sql: Sql, ms: number): Fragment {
  return sql`(clock_timestamp() + ${ms}::float8 * interval '1 millisecond')`;
}

/** The milliseconds until a moment. Negative once it has passed. */
export function msUntil(sql: Sql, moment: Fragment): Fragment {
  return sql`(extract(epoch from ${moment} - clock_timestamp()) * 1000)::float8`;
}

/**
 * A query's rows for each of some ids, which it names `each.id`. With `= any`, the planner goes by averages, and reads
 * all that a popular server has to find one team's share.
 */
export function forEachId(sql: Sql, ids: Iterable<string>, query: Fragment): Fragment {
  return sql`select found.* from unnest(${[...new Set(ids)]}::uuid[]) each (id), lateral (${query} offset 0) found`;
}

/** Joins the conditions that are present. */
export function all(sql: Sql, ...conditions: (Fragment | false | "" | undefined)[]): Fragment {
  return sql`and`.join([sql`true`, ...conditions.map((condition) => condition && sql`(${condition})`)].filter(Boolean));
}

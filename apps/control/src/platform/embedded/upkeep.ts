import type { Sql } from "postgres";
import { prepareForCopies, removeAbandonedCopy, unlessCopying } from "./live-copy.ts";

export const upkeepIntervalMs = 30_000;

/**
 * Does the work of autovacuum and the checkpointer, which PGlite does not have: without it, dead rows and the WAL grow
 * for as long as the process runs. It queues for the connection like any query. Returns a function that stops it.
 */
export function startUpkeep(sql: Sql, dataDir: string): () => Promise<void> {
  prepareForCopies(dataDir);
  let stopped = false;
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= tidy(sql, dataDir)
      .catch((error: Error) => {
        if (!stopped) process.emitWarning(`Upkeep of the embedded database failed: ${error.message}`);
      })
      .finally(() => {
        running = undefined;
      });
  }, upkeepIntervalMs).unref();
  return async () => {
    stopped = true;
    clearInterval(timer);
    await running;
  };
}

async function tidy(sql: Sql, dataDir: string): Promise<void> {
  // Autovacuum's default thresholds, for changed rows and for the age of transaction ids.
  const tables = await sql<{ name: string }[]>`
    select c.oid::regclass::text as name
    from pg_class c join pg_stat_all_tables s on s.relid = c.oid
    where c.relkind in ('r', 'm')
      and (greatest(s.n_dead_tup, s.n_mod_since_analyze) > 50 + 0.1 * c.reltuples or age(c.relfrozenxid) > 200000000)`;
  for (const { name } of tables) await sql.unsafe(`vacuum (analyze) ${name}`);

  const [wal] = await sql<{ due: boolean }[]>`
    select pg_current_wal_lsn() - redo_lsn > pg_size_bytes('16MB') as due from pg_control_checkpoint()`;
  if (wal?.due) await unlessCopying(dataDir, () => sql`checkpoint`);
  await removeAbandonedCopy(dataDir);
}

import postgres from "postgres";
import { clusterIn } from "../files/data-dir.ts";
import { Backend } from "./backend.ts";
import { openCluster } from "./cluster.ts";
import { Engine } from "./engine.ts";
import { startUpkeep } from "./upkeep.ts";

export interface EmbeddedPostgres {
  /** Has one connection: inside `sql.begin`, a query on this outer `sql` waits for ever. */
  sql: postgres.Sql;
  close(): Promise<void>;
}

/**
 * Runs Postgres inside this process, on `<dataDir>/postgres`. A commit that has returned is on disk. The caller holds
 * `lockDataDir`. Of `options`, those about connections have no effect.
 */
export async function startEmbeddedPostgres(
  dataDir: string,
  options: postgres.Options<Record<string, postgres.PostgresType>> = {},
): Promise<EmbeddedPostgres> {
  const open = async (): Promise<Engine> => new Engine(await openCluster(clusterIn(dataDir)));
  const backend = new Backend(await open(), open);
  const sql = postgres({
    ...options,
    socket: () => backend.connect(),
    max: 1,
    idle_timeout: 0,
    max_lifetime: 0,
    // Spelled out, so that PG* variables meant for some other database do not apply.
    host: "embedded",
    user: "postgres",
    database: "postgres",
    ssl: false,
    target_session_attrs: "any",
    channel_binding: "disable",
    require_auth: "none",
  });
  const stopUpkeep = startUpkeep(sql, dataDir);
  let closed: Promise<void> | undefined;
  const close = async (): Promise<void> => {
    await Promise.all([stopUpkeep(), sql.end({ timeout: 5 })]);
    await backend.close();
  };
  return { sql, close: () => (closed ??= close()) };
}

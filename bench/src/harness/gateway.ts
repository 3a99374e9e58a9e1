import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Clients } from "@teamgate/api";
import { eventually, startOwnPostgres, startRedis, tempDir } from "@teamgate/testkit";
import { clientsFor, startServing, teamgate, tokenIn, type UpReady } from "@teamgate/testkit/system";
import postgres from "postgres";
import { newAllocationProbe } from "./allocation.ts";
import type { Subject } from "./rounds.ts";

export interface BenchEdge extends Required<Subject> {
  readonly url: string;
  stop(): Promise<void>;
}

export interface Gateway {
  readonly controlUrl: string;
  readonly admin: Clients;
  readonly resolver: Clients["resolver"];
  readonly dataDir: string;
  /** Both as the superuser. */
  readonly databaseUrl: string;
  readonly sql: postgres.Sql;
  readonly behind: BenchEdge["behind"];
  startEdge(args?: string[]): Promise<BenchEdge>;
  /** Throws unless every call that was measured has a record of its success. */
  checkRecords(): Promise<void>;
  stop(): Promise<void>;
}

/** Longer than an edge keeps an outcome in memory. */
const quietMs = 150;

async function untilShipped(dataDir: string, logs: () => string): Promise<void> {
  const files = (): Promise<string[]> => readdir(join(dataDir, "spool"), { recursive: true });
  await sleep(quietMs);
  await eventually(async () => {
    if ((await files()).some((name) => name.endsWith(".ended"))) {
      throw new Error(`The edge has not shipped its audit records:\n${logs()}`);
    }
  }, quietMs);
}

/** A control plane on a Postgres with its default durability, and Redis. Nothing is set but addresses. */
export async function startGateway(): Promise<Gateway> {
  const [database, redis] = await Promise.all([startOwnPostgres({ durable: true }), startRedis()]);
  const common = { TEAMGATE_PORT: "0", TEAMGATE_ALLOW_NETWORK: "127.0.0.1" };
  const dataDir = await tempDir();
  const control = await startServing<UpReady>([...teamgate, "control", "--json"], {
    ...common,
    TEAMGATE_DATA_DIR: dataDir,
    TEAMGATE_DATABASE_URL: database.url,
  });
  const { controlUrl, adminTokenFile, edgeTokenFile } = control.ready;
  const sql = postgres(database.url, { max: 1, onnotice: () => {} });
  const behind = { control: control.pid, database: database.pid() };
  const edges: BenchEdge[] = [];
  let toolCalls = 0;

  async function startEdge(args: string[] = []): Promise<BenchEdge> {
    const dataDir = await tempDir();
    const probe = await newAllocationProbe();
    const served = await startServing<UpReady>([...teamgate.toSpliced(1, 0, probe.flag), "edge", "--json", ...args], {
      ...common,
      TEAMGATE_DATA_DIR: dataDir,
      TEAMGATE_CONTROL_URL: controlUrl,
      TEAMGATE_EDGE_TOKEN_FILE: edgeTokenFile,
      TEAMGATE_REDIS_URL: redis.url,
    });
    const edge: BenchEdge = {
      url: served.ready.edgeUrl,
      pid: served.pid,
      probe,
      behind,
      async settle({ work }, calls) {
        if (work.tool) toolCalls += calls;
        await untilShipped(dataDir, () => served.logs() + control.logs());
      },
      stop: async () => void (await served.stop()),
    };
    edges.push(edge);
    return edge;
  }

  return {
    controlUrl,
    dataDir,
    databaseUrl: database.url,
    sql,
    behind,
    startEdge,
    resolver: clientsFor(controlUrl, await tokenIn(edgeTokenFile)).resolver,
    admin: clientsFor(controlUrl, await tokenIn(adminTokenFile)),
    async checkRecords() {
      const [row] = await sql`
        select count(*)::int from audit_calls c join audit_targets t on (t.org_id, t.id) = (c.org_id, c.target)
        where method = 'tools/call' and outcome = 'ok'`;
      if (row?.count !== toolCalls) throw new Error(`${toolCalls} calls were made, but ${row?.count} have a record.`);
    },
    async stop() {
      await Promise.all([...edges.map((edge) => edge.stop()), sql.end()]);
      await control.stop();
      await Promise.all([database.stop(), redis.stop()]);
    },
  };
}

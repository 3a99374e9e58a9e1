// Measures queries and ingestion on a large audit log. See docs/audit.md.
import { readFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { create } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { CallFilterSchema, CallOutcome, OverviewWindow, Verdict } from "@teamgate/api";
import { findCalls, searchWindow } from "../src/audit/search.ts";
import { Database } from "../src/database/database.ts";
import { startPlane } from "../test/harness.ts";
import { ship, spooled } from "../test/spooled.ts";

const { values } = parseArgs({
  options: {
    records: { type: "string", default: "10000000" },
    // Both, to keep what was loaded for the next run.
    "database-url": { type: "string" },
    "data-dir": { type: "string" },
  },
});
const plane = await startPlane({ databaseUrl: values["database-url"], dataDir: values["data-dir"] });
const { audit, orgs } = plane.operator;
const orgId: string = (await orgs.getOrg({})).org.id;
const database = new Database(plane.sql);
const rounds = 9;

const id = (kind: number, n: number): string =>
  `${kind}0000000-0000-0000-0000-${(n + 1).toString(16).padStart(12, "0")}`;
const [department, team, agent, server] = [1, 2, 3, 4] as const;

if ((await plane.sql`select from audit_calls limit 1`).length === 0) {
  console.error(`Loading ${values.records} records…`);
  const load = await readFile(new URL("audit-load.sql", import.meta.url), "utf8");
  await plane.sql.begin(async (sql) => {
    await sql`select set_config('bench.org', ${orgId}, true), set_config('bench.records', ${values.records}, true)`;
    await sql.unsafe(load).simple();
  });
  await plane.sql`vacuum analyze`;
}

/** Of all the server's processes. It must run on this host, on Linux. */
async function postgresCpuUs(): Promise<Map<number, number>> {
  const pids: { pid: number }[] = await plane.sql`select pid from pg_stat_activity`;
  const read = (pid: number): Promise<string> => readFile(`/proc/${pid}/schedstat`, "utf8").catch(() => "0");
  return new Map(
    await Promise.all(pids.map(async ({ pid }) => [pid, Number.parseInt(await read(pid), 10) / 1000] as const)),
  );
}

/** CPU time, which other work on the machine changes far less than elapsed time. This process is the client too. */
async function cpuUs(work: () => Promise<unknown>): Promise<{ own: number; postgres: number }> {
  const [before, start] = [await postgresCpuUs(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(start);
  const postgres = [...(await postgresCpuUs())].reduce((sum, [pid, us]) => sum + us - (before.get(pid) ?? 0), 0);
  return { own: user + system, postgres };
}

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const { own, postgres } = await cpuUs(work);
    times.push((own + postgres) / 1000);
  }
  return Math.round(times.sort((a, b) => a - b)[rounds >> 1] ?? 0);
}

/** The most index entries that the query reads, over enough runs for Postgres to try a generic plan too. */
function checkPlan(filter: { unitId?: string }): Promise<number> {
  return database.read(orgId, async (sql) => {
    const units = filter.unitId && (await sql`select id from units where ${filter.unitId}::uuid = any(lineage)`);
    const search = { filter: create(CallFilterSchema, filter), unitIds: units ? units.map((it) => it.id) : undefined };
    const counters = async (): Promise<{ entries: number; scans: number }> => {
      const [row] = await sql`
        select sum(pg_stat_get_xact_tuples_returned(indexrelid))::float8 as entries,
          pg_stat_get_xact_numscans('audit_calls'::regclass)::float8 as scans
        from pg_index where indrelid = 'audit_calls'::regclass`;
      return { entries: row?.entries, scans: row?.scans };
    };
    let most = 0;
    for (let round = 0; round < rounds; round++) {
      const before = await counters();
      await findCalls(sql, search, undefined, 100);
      const after = await counters();
      most = Math.max(most, after.scans > before.scans ? Number.POSITIVE_INFINITY : after.entries - before.entries);
    }
    if (most > 2.1 * searchWindow) process.exitCode = 1;
    return most;
  });
}

const weeksAgo = timestampFromMs(Date.now() - 21 * 86_400_000);
const [{ request_id: requestId }] = await plane.sql`select request_id from audit_calls where sequence = 5000`;
const searches = {
  "no filter": {},
  "request id": { requestId },
  "three weeks ago": { until: weeksAgo },
  agent: { agentId: id(agent, 7) },
  "agent without calls": { agentId: id(agent, 5000) },
  team: { unitId: id(team, 7) },
  "department of ten teams": { unitId: id(department, 3) },
  server: { serverId: id(server, 7) },
  "tool, three weeks ago": { tool: "tool141", until: weeksAgo },
  denied: { verdict: Verdict.DENY },
  "outcome that no call has": { outcome: CallOutcome.UNKNOWN },
  "reason that no call has": { reason: "credential_missing" },
  "department and failed": { unitId: id(department, 3), outcome: CallOutcome.FAILED },
  "agent and a tool that it never called": { agentId: id(agent, 7), tool: "tool900" },
  "method that no call has": { method: "prompts/get" },
};
const table: Record<string, object> = {};
for (const [name, filter] of Object.entries(searches)) {
  const ms = await medianMs(() => audit.listCallRecords({ filter }));
  table[`list: ${name}`] = { ms, "index entries": await checkPlan(filter) };
}
const { cursor } = await audit.listCallRecords({ pageSize: 1 });
table["tail: 100 new"] = { ms: await medianMs(() => audit.listNewCallRecords({ cursor: cursor - 100n })) };
table["export: 1000 lines"] = {
  ms: await medianMs(() => audit.listAuditLines({ afterSequence: cursor / 2n, pageSize: 1000 })),
};
for (const span of ["HOUR", "DAY", "MONTH"] as const) {
  for (const [scope, unitId] of Object.entries({ org: "", department: id(department, 3) })) {
    const ms = await medianMs(() => audit.getCallOverview({ window: OverviewWindow[span], unitId }));
    table[`overview: ${span.toLowerCase()}, ${scope}`] = { ms };
  }
}
console.table(table);

for (const [name, agents] of Object.entries({ "one agent and tool": 1, "1,000 agents and tools": 1000 })) {
  const line = (): string => {
    const n = Math.floor(Math.random() * agents);
    const ids = { agentId: id(agent, n), unitId: id(team, n % 100), serverId: id(server, n % 50), bindingId: orgId };
    return spooled(orgId, { ...ids, serverName: `server${n % 50}`, tool: `tool${n}`, argumentsDigest: "0".repeat(32) });
  };
  const batches = Array.from({ length: 50 }, () => Array.from({ length: 1000 }, line));
  for (const batch of batches.splice(0, 10)) await ship(plane, batch);
  const { own, postgres } = await cpuUs(async () => {
    for (const batch of batches) await ship(plane, batch);
  });
  const each = (us: number): number => Math.round(us / batches.length / 1000);
  console.log(`ingestion, ${name}: control plane ${each(own)} µs, Postgres ${each(postgres)} µs a record`);
}
const [{ size }] = await plane.sql`select pg_size_pretty(pg_total_relation_size('audit_calls')) as size`;
console.log(`records with their indexes: ${size}`);
if (process.exitCode) console.error("A query read more of the log than one search may.");
await plane.close();

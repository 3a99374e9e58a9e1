import { randomBytes, randomInt } from "node:crypto";
import { newRequestId, spoolEnd, spoolFormat, spoolStart } from "@teamgate/audit";
import { type Gateway, startGateway } from "../harness/gateway.ts";
import { figure, type Goal, printTable } from "../harness/report.ts";
import type { Pace } from "../harness/rounds.ts";
import { kinds, measureSearches } from "./audit-searches.ts";
import { type Cost, costOf, medianCosts } from "./control-cost.ts";
import { seed, seededId } from "./seed.ts";

/** About as many records as fit a busy edge's batch. */
const batchSize = 1000;
const batchesPerTurn = 10;
const mixes = [
  { name: "8 agents, one tool", agents: 8, tools: 1 },
  { name: "1,000 agents and tools, at random", agents: 1000, tools: 1000 },
];

/** Agents keep to the teams, servers and tools that they have in the loaded log. */
function spooledCall(orgId: string, { agents, tools }: (typeof mixes)[number]): string {
  const agent = randomInt(agents);
  const server = tools === 1 ? 0 : ((agent % 100) + randomInt(5)) % 50;
  const unitId = seededId(kinds.team, agent % 100);
  const start = spoolStart({
    requestId: newRequestId(),
    orgId,
    edgeId: orgId,
    agentId: seededId(kinds.agent, agent),
    keyId: orgId,
    route: `/mcp/team/${unitId}`,
    revision: 1,
    unitId,
    bindingId: orgId,
    identityRung: "team",
    serverId: seededId(kinds.server, server),
    serverName: `server${server}`,
    method: "tools/call",
    tool: `tool${server * 20 + (randomInt(tools) % 20)}`,
    verdict: "allow",
    policyId: orgId,
    argumentsDigest: randomBytes(16).toString("hex"),
    arguments: "",
    argumentsCut: false,
  });
  return start + spoolEnd({ outcome: "ok", reason: "", durationUs: randomInt(1000, 90_000), count: 1 });
}

function ingestion(gateway: Gateway, orgId: string, mix: (typeof mixes)[number]): Promise<Cost> {
  const batches = Array.from({ length: batchesPerTurn }, () =>
    Buffer.from(Array.from({ length: batchSize }, () => spooledCall(orgId, mix)).join("")),
  );
  return costOf(gateway, batchSize * batchesPerTurn, async () => {
    for (const records of batches) {
      const { stored } = await gateway.resolver.recordCalls({ format: spoolFormat, records });
      if (stored !== batchSize) throw new Error(`Of ${batchSize} records, ${stored} were stored.`);
    }
  });
}

async function footprint({ sql }: Gateway): Promise<number[]> {
  const [row = []] = await sql`
    select pg_table_size('audit_calls')::float8, pg_indexes_size('audit_calls')::float8,
      (pg_current_wal_insert_lsn() - '0/0')::float8`.values();
  return row;
}

/** Searches a large audit log, and adds to it as edges do. */
export async function audit({ rounds, records }: Pace): Promise<Goal[]> {
  const gateway = await startGateway();
  const orgId = (await gateway.admin.orgs.getOrg({})).org?.id ?? "";
  const size = `${figure(records)} records`;
  console.error(`  loading ${size}`);
  await seed(gateway, "audit-log.sql", { "bench.records": String(records) });
  printTable(`Searching an audit log of ${size}`, await measureSearches(gateway, orgId));

  const rows = [["", "Control µs", "Postgres µs", "Records/s", "Table bytes", "Index bytes", "WAL bytes"]];
  const goals: Goal[] = [];
  for (const mix of mixes) {
    const before = await footprint(gateway);
    const [cost] = (await medianCosts(rounds, [() => ingestion(gateway, orgId, mix)])) as [Cost];
    const added = (rounds + 1) * batchesPerTurn * batchSize;
    const bytes = (await footprint(gateway)).map((now, index) => (now - (before[index] ?? 0)) / added);
    rows.push([mix.name, ...[cost.control, cost.database, 1e6 / cost.elapsed, ...bytes].map(figure)]);
    goals.push({ measure: `Audit ingestion's CPU for a record: ${mix.name}`, value: cost.cpu, unit: "µs", atMost: 50 });
  }
  printTable("Adding a record to that log, from one edge", rows);
  await gateway.stop();
  return goals;
}

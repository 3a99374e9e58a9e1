import { type Gateway, startGateway } from "../harness/gateway.ts";
import { figure, type Goal, printTable } from "../harness/report.ts";
import type { Pace } from "../harness/rounds.ts";
import { logTables, measureLife } from "./audit-life.ts";
import { measureSearches } from "./audit-searches.ts";
import { batchSize, busyPerSecond, mixed, narrow, ship, traffic } from "./audit-traffic.ts";
import { type Cost, costOf, medianCosts } from "./control-cost.ts";
import { seed } from "./seed.ts";

/** The roll-ups are brought up to date once in so many, so a turn has its share of that. */
const batchesPerTurn = 20;

async function footprint({ sql }: Gateway): Promise<number[]> {
  const [row = []] = await sql`
    select sum(pg_table_size(name::regclass))::float8, sum(pg_indexes_size(name::regclass))::float8,
      (pg_current_wal_insert_lsn() - '0/0')::float8
    from unnest(${logTables}::text[]) name`.values();
  return row;
}

/** Searches a large audit log, and adds to it as edges do. */
async function largeLog({ rounds, records }: Pace): Promise<Goal[]> {
  const gateway = await startGateway();
  const orgId = (await gateway.admin.orgs.getOrg({})).org?.id ?? "";
  const size = `${figure(records)} records`;
  console.error(`  loading ${size}`);
  await seed(gateway, "audit-log.sql", { "bench.records": String(records) });
  printTable(`Searching an audit log of ${size}`, await measureSearches(gateway, orgId));

  const rows = [["", "Control µs", "Postgres µs", "Records/s", "Table bytes", "Index bytes", "WAL bytes"]];
  const goals: Goal[] = [];
  const turnRecords = batchesPerTurn * batchSize;
  const added = (rounds + 1) * turnRecords;
  let fromMs = Date.now();
  for (const mix of [narrow, mixed]) {
    const batches = traffic(orgId, mix, busyPerSecond, fromMs);
    fromMs += (added * 1000) / busyPerSecond;
    const turn = (): Promise<Cost> => {
      const made = batches(batchesPerTurn);
      return costOf(gateway, turnRecords, () => ship(gateway.resolver, made));
    };
    const before = await footprint(gateway);
    const [cost] = (await medianCosts(rounds, [turn])) as [Cost];
    const bytes = (await footprint(gateway)).map((now, index) => (now - (before[index] ?? 0)) / added);
    rows.push([mix.name, ...[cost.control, cost.database, 1e6 / cost.elapsed, ...bytes].map(figure)]);
    goals.push({ measure: `CPU to store a record: ${mix.name}`, value: cost.cpu, unit: "µs", atMost: 45 });
  }
  printTable("Adding a record to that log, from one edge", rows);
  printTable(`Searching it after ${figure(busyPerSecond)} calls a second`, await measureSearches(gateway, orgId));

  // The bytes above include splitting the pages of indexes that were built full, so the goal is for a log that has
  // only grown. A quiet one is the worst case, since none of its records share an index entry.
  await gateway.sql`truncate audit_calls, audit_callers, audit_targets`;
  const quiet = traffic(orgId, mixed, 1, Date.now() - 86_400_000)(Math.ceil(records / 5 / batchSize));
  await ship(gateway.resolver, quiet);
  const [table = 0, indexes = 0] = await footprint(gateway);
  const value = (table + indexes) / (quiet.length * batchSize);
  goals.push({ measure: "A record with its indexes, at one call a second", value, unit: "bytes", atMost: 400 });
  await gateway.stop();
  return goals;
}

async function newLogs({ records }: Pace): Promise<Goal[]> {
  const rows = [["", "CPU µs", "Bytes", "Stored/s", "Deleted/s", "Longest step ms", "Write alone ms", "Beside ms"]];
  const goals: Goal[] = [];
  for (const embedded of [false, true]) {
    const on = embedded ? "the embedded database" : "Postgres";
    console.error(`  storing and deleting on ${on}`);
    const { cpuUs, bytes, storedPerSecond, deletedPerSecond, longestStepMs, writeMs } = await measureLife(
      embedded,
      records / 5,
    );
    const figures = [cpuUs, bytes, storedPerSecond, deletedPerSecond, longestStepMs, writeMs.alone, writeMs.busy];
    rows.push([`On ${on}`, ...figures.map(figure)]);
    goals.push(
      { measure: `A record with its indexes, in a busy log on ${on}`, value: bytes, unit: "bytes", atMost: 400 },
      // On the embedded database, 10,000 a second must fit one core.
      { measure: `CPU to store a record in a new log on ${on}`, value: cpuUs, unit: "µs", atMost: embedded ? 100 : 45 },
      { measure: `Records stored on ${on}`, value: storedPerSecond, unit: "a second", atLeast: busyPerSecond },
      {
        measure: `Retention's rate against ingestion's, on ${on}`,
        value: deletedPerSecond / storedPerSecond,
        unit: "×",
        atLeast: 2,
      },
      { measure: `Retention's longest step on ${on}`, value: longestStepMs, unit: "ms", atMost: 100 },
      // The embedded database has one connection, so a write waits for the transaction that is running.
      {
        measure: `An access write's wait during ingestion, on ${on}`,
        value: Math.max(0, writeMs.busy - writeMs.alone),
        unit: "ms",
        atMost: embedded ? 100 : 20,
      },
    );
  }
  printTable("A new log of mixed traffic: storing, retention, and an access write alone and beside four edges", rows);
  return goals;
}

export async function audit(pace: Pace): Promise<Goal[]> {
  return [...(await largeLog(pace)), ...(await newLogs(pace))];
}

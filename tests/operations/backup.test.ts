import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { createDatabase, startUpstream, tempDir } from "@teamgate/testkit";
import { runToEnd, startSystem, teamgate } from "@teamgate/testkit/system";
import postgres from "postgres";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { connectDatabase } from "../../apps/control/src/platform/database/open.ts";
import { createShell } from "../cli/shell.ts";
import { equipTeam, toolCall } from "./gateway.ts";

const upstream = await startUpstream({ era: "modern", tools: ["search"], json: true });
const system = await startSystem({ database: "embedded" });
afterAll(() => Promise.all([system.stop(), upstream.close()]));
const shell = createShell(system.dataDir);
const team = await equipTeam(shell, upstream.url, "upstream-secret");
const dir = await tempDir();
const rootKeyFile = join(system.dataDir, "root.key");

async function expectCallToWork(edgeUrl) {
  upstream.calls.length = 0;
  await (await fetch(edgeUrl + team.path, toolCall(team.apiKey, "wiki__search"))).text();
  expect(upstream.calls).toMatchObject([{ tool: "search", secret: "upstream-secret" }]);
}

/** Every table's rows, but for the running processes and the epoch. */
async function tablesOf(sql) {
  await sql`set timezone = 'UTC'`;
  const names = await sql`select tablename from pg_tables where schemaname = 'public'`.values();
  const tables = {};
  for (const name of names.flat().filter((name) => !["edge_leases", "replicas"].includes(name))) {
    const dropped = name === "instance" ? "{epoch,epoch_changed_at,lineage}" : "{}";
    const rows = await sql.unsafe(`select (to_jsonb(t) - '${dropped}'::text[])::text from ${name} t`).values();
    tables[name] = rows.flat().sort();
  }
  return tables;
}

test("a running gateway's embedded database is backed up, and restored to another", async () => {
  const [file, dataDir] = [join(dir, "live.gz"), join(dir, "second")];
  expect(await shell.out(`backup ${file}`)).toMatch(/^Backed up \d+ rows of \d+ tables/);
  await expectCallToWork(system.edgeUrl);
  expect(await shell.fails(`restore ${file}`)).toMatch(/in use by another Teamgate process/);

  await shell.ok(`restore ${file} --data-dir ${dataDir} --root-key-file ${rootKeyFile}`);
  const { pool, close } = await connectDatabase(dataDir, undefined);
  onTestFinished(close);
  expect(await pool`select name from agents`).toEqual([{ name: "bot" }]);
  expect(await readdir(system.dataDir)).not.toContain("backup.tmp");
  expect((await readdir(dir)).sort()).toEqual(["live.gz", "second"]);
});

test("an embedded install moves to Postgres with nothing lost", async () => {
  await system.kill();
  const file = join(dir, "stopped.gz");
  const database = await createDatabase();
  await shell.ok(`backup ${file}`);
  await shell.ok(`restore ${file}`, { env: { TEAMGATE_DATABASE_URL: database.url } });

  const embedded = await connectDatabase(system.dataDir, undefined);
  const real = postgres(database.url, { max: 1 });
  const [before, after] = await Promise.all([tablesOf(embedded.pool), tablesOf(real)]);
  await Promise.all([embedded.close(), real.end()]);
  expect(after).toEqual(before);
  expect(after.credentials).toHaveLength(1);

  const env = { TEAMGATE_DATA_DIR: system.dataDir, TEAMGATE_DATABASE_URL: database.url, TEAMGATE_LEASE_MS: "3000" };
  const moved = await startSystem({ database: "embedded", env });
  onTestFinished(() => moved.stop());
  await expectCallToWork(moved.edgeUrl);
  // The old admin token works, and a new binding is numbered after the old one.
  await shell.grant("docs", upstream.url, "ops");

  // Without the URL, nothing falls back to the database that was left behind.
  for (const line of [`backup ${join(dir, "stale.gz")}`, "recover-admin"]) {
    expect(await shell.fails(line)).toMatch(/has moved to Postgres.*TEAMGATE_DATABASE_URL/);
  }
  await moved.stop();
  const up = [...teamgate, "up", "--data-dir", system.dataDir, "--edge-port", "0", "--control-port", "0"];
  expect(await runToEnd(up)).toMatchObject({ code: 1, stderr: expect.stringContaining("has moved to Postgres") });
});

test("a data directory that was never used has nothing to back up", async () => {
  expect(await createShell(join(dir, "unused")).fails(`backup ${join(dir, "none.gz")}`)).toMatch(/never run/);
});

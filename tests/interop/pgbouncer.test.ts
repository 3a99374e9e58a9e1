import { join } from "node:path";
import { PolicyAction } from "@teamgate/api";
import { startPgBouncer, tempDir } from "@teamgate/testkit";
import { clientsFor, startServing, startSystem, teamgate } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { Database } from "../../apps/control/src/platform/database/database.ts";
import { migrate } from "../../apps/control/src/platform/database/migrate.ts";
import { connectDatabase } from "../../apps/control/src/platform/database/open.ts";
import { createSignals } from "../../apps/control/src/platform/database/signals.ts";
import { Secret } from "../../packages/secret/src/index.ts";
import { ask, asOwner, equip, startOwnedDatabase } from "./databases.ts";

async function poolerFor(url) {
  const pooler = await startPgBouncer(url);
  onTestFinished(() => pooler.stop());
  return pooler;
}

async function connect(url, need?) {
  const connection = await connectDatabase("", new Secret(url), need);
  onTestFinished(() => connection.close());
  return connection;
}

test("two control planes serve, hold a call, back up and restore through PgBouncer", async () => {
  const { server, url } = await startOwnedDatabase();
  const pooler = await poolerFor(url);
  const env = { TEAMGATE_DATABASE_URL: pooler.url };
  const system = await startSystem({ database: "embedded", env: { ...env, TEAMGATE_HOLD_WAIT_MS: "50000" } });
  onTestFinished(() => system.stop());
  const keyFile = ["--root-key-file", join(system.dataDir, "root.key")];
  const second = await startServing(
    [...teamgate, "control", "--json", "--port", "0", "--data-dir", await tempDir(), ...keyFile],
    env,
  );
  onTestFinished(() => second.stop());
  const other = clientsFor(second.ready.controlUrl, system.adminToken);

  const { upstream, serverId, addAgent } = await equip(system);
  const { call } = await addAgent("builder");
  await Promise.all(
    Array.from({ length: 30 }, (_, n) => (n % 2 ? other : system.admin).orgs.createUnit({ name: `u${n}` })),
  );
  await call();
  expect(upstream.calls).toMatchObject([{ tool: "search", secret: "sealed" }]);
  await expect.poll(async () => (await other.audit.listCallRecords({})).records).toHaveLength(1);

  await other.policies.setToolPolicy({ serverId, tool: "search", action: PolicyAction.DENY });
  await expect(call()).rejects.toThrow();
  await other.policies.setToolPolicy({ serverId, tool: "pay", action: PolicyAction.REQUIRE_APPROVAL });
  const paying = call("pay");
  const held = async () => (await other.heldCalls.listHeldCalls({})).heldCalls;
  await expect.poll(held).toHaveLength(1);
  await other.heldCalls.approveHeldCall({ heldCallId: (await held())[0].id });
  expect((await paying).isError).toBeFalsy();
  expect(upstream.calls.map(({ tool }) => tool)).toEqual(["search", "pay"]);

  const file = join(await tempDir(), "backup.gz");
  expect(await system.cli(["backup", file], { env })).toMatchObject({ code: 0 });
  await ask(server.url, "create database restored owner teamgate encoding 'UTF8'");
  const restored = { TEAMGATE_DATABASE_URL: new URL("restored", pooler.url).href };
  expect(await system.cli(["restore", file], { env: restored })).toMatchObject({ code: 0 });
  expect(await ask(new URL("restored", server.url).href, "select from units")).toHaveLength(31);

  expect(system.logs() + second.logs()).not.toMatch(/"level":(50|"error")|prepared statement/);
  expect(pooler.logs()).not.toMatch(/WARNING|ERROR/);
}, 300_000);

test("replicas migrate together, and leave nothing on the pooler's connections", async () => {
  const pooler = await poolerFor((await startOwnedDatabase()).url);
  const [one, two] = [await connect(pooler.url), await connect(pooler.url)];
  await Promise.all([migrate(one.pool), migrate(two.pool)]);
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  await createSignals(one, "one", stopping.signal);
  const timeout = (sql) => sql`show idle_in_transaction_session_timeout`.values();
  expect(await new Database(one.pool).readInstance(timeout)).toEqual([["30s"]]);

  const leftovers = `
    select current_user, current_setting('idle_in_transaction_session_timeout') as timeout,
      (select count(*) from pg_listening_channels()) + (select count(*) from pg_prepared_statements)
        + (select count(*) from pg_locks where locktype = 'advisory') as kept`;
  for (let turn = 0; turn < 10; turn++) {
    expect(await ask(pooler.url, leftovers)).toEqual([{ current_user: "teamgate", timeout: "0", kept: "0" }]);
  }
});

test("a burst of queries and transactions loses no answer", async () => {
  const pooler = await poolerFor((await startOwnedDatabase()).url);
  const { pool } = await connect(pooler.url);
  const words = Array.from({ length: 100 }, (_, n) => `word ${n}`);
  const echo = async (sql, word) => (await sql`select ${word}::text as word, pg_sleep(0.002)`)[0].word;
  for (let round = 0; round < 5; round++) {
    const answers = words.map((word, n) => (n < 95 ? echo(pool, word) : pool.begin((sql) => echo(sql, word))));
    expect(await Promise.all(answers)).toEqual(words);
  }
  expect(pooler.logs()).not.toContain("WARNING");
});

test("a direct connection keeps its prepared statements, and sets its timeout once", async () => {
  const { pool } = await connect((await startOwnedDatabase()).url);
  expect(await pool`select count(*)::int from pg_prepared_statements where statement like '%itself%'`.values()).toEqual(
    [[1]],
  );
  expect(await pool`show idle_in_transaction_session_timeout`.values()).toEqual([["30s"]]);
});

test("a long statement gives way to another control plane's revocation", async () => {
  const { url } = await poolerFor((await startOwnedDatabase()).url);
  const [one, two] = [await connect(url), await connect(url)];
  await migrate(one.pool);
  const id = crypto.randomUUID();
  await one.pool.begin(async (sql) => {
    await sql`select set_config('app.org_id', ${id}, true)`;
    await sql`insert into orgs (id, name) values (${id}, 'org')`;
  });
  const order = [];
  const begun = Promise.withResolvers();
  const work = async (sql) => {
    order.push("long");
    begun.resolve();
    if (order.length === 1) await sql`select pg_sleep(3600)`;
  };
  const long = new Database(one.pool).write(id, work, new AbortController().signal);
  await begun.promise;
  await new Database(two.pool).inLane("revocation").write(id, async () => order.push("revocation"));
  await long;
  expect(order).toEqual(["long", "revocation", "long"]);
});

test("the URL can ask for prepared statements through a pooler", async () => {
  const { url } = await poolerFor((await startOwnedDatabase()).url);
  const { pool } = await connect(`${url}?prepare=true`);
  const itself = pool`select count(*)::int from pg_prepared_statements where statement like '%itself%'`;
  expect(await itself.values()).toEqual([[1]]);
});

test("a pooler that first met a standby takes writes once that is promoted", async () => {
  const standby = await (await startOwnedDatabase()).server.startStandby();
  onTestFinished(() => standby.stop());
  const { url } = await poolerFor(asOwner(standby.url));
  await connect(url, "read");
  await expect(connect(url)).rejects.toThrow("is read-only");
  await standby.promote();
  const { pool } = await connect(url);
  expect((await pool`create table written ()`).command).toBe("CREATE TABLE");
});

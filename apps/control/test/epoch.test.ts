import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { dumpDatabase, findProgram, startOwnPostgres } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startPlane } from "./harness.ts";

const leaseMs = 1500;

let server;
let plane;
beforeAll(async () => {
  server = await startOwnPostgres();
  plane = await startPlane({ leaseMs, databaseUrl: server.url });
});
afterAll(async () => {
  await plane.close();
  await server.stop();
});

const sync = (applied) => plane.resolver.sync({ edgeId: randomUUID(), applied });
// Only reads, which start no epoch.
const reconnected = () => expect.poll(() => plane.operator.members.whoAmI({})).toBeDefined();

test("a restart of Postgres, even by a crash, keeps the epoch", async () => {
  const { stamp } = await sync();
  await server.restart();
  await reconnected();
  expect(await sync(stamp)).toMatchObject({ stamp, reset: false });
});

test("a promoted standby starts an epoch, although its revision is the same", async () => {
  const { stamp } = await sync();
  await (await server.copyToStandby())();
  await reconnected();
  const reply = await sync(stamp);
  expect(reply).toMatchObject({ stamp: { revision: stamp.revision }, reset: true });
  expect(reply.stamp.epoch).not.toBe(stamp.epoch);
  expect((await sync(reply.stamp)).reset).toBe(false);
});

test("a write just after a failover waits for an edge whose lease the standby never got", async () => {
  const org = await plane.newOrg();
  const agent = await org.agent("bot", [await org.unit("eng")]);
  await plane.sql`delete from edge_leases`;
  await plane.sql`update instance set epoch_changed_at = null`;
  const promote = await server.copyToStandby();
  await sync();
  await promote();
  await reconnected();

  await org.agents.revokeAgentKey({ keyId: agent.keyId });
  expect(await plane.sql`select from edge_leases`).toHaveLength(0);
  const waited = await plane.sql`select from instance where epoch_changed_at + '1500 ms' < clock_timestamp()`;
  expect(waited).toHaveLength(1);
});

test("so does pg_dump's output start an epoch, restored into the very same database", async () => {
  const { stamp } = await sync();
  const input = `drop schema public cascade; create schema public; grant usage on schema public to public;
    ${await dumpDatabase(server.url)}`;
  const script = join(plane.dataDir, "dump.sql");
  await writeFile(script, input);
  // Tried again if it deadlocks with the control plane's own work.
  const load = () =>
    promisify(execFile)(findProgram("psql"), ["-q1", "-v", "ON_ERROR_STOP=1", "-f", script, server.url]);
  await expect.poll(load).toBeDefined();
  await reconnected();
  expect((await sync(stamp)).stamp.epoch).not.toBe(stamp.epoch);
});

test("where the cluster's identity is withheld, every restart starts one", async () => {
  await plane.sql`revoke execute on function pg_control_system from public`;
  const { stamp } = await sync();
  expect((await sync(stamp)).reset).toBe(false);
  await server.restart();
  await reconnected();
  expect((await sync(stamp)).reset).toBe(true);
});

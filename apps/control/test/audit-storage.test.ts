// How the audit log is stored: its lock, the parts that records share, their details, and the upgrade to this form.
import { createPublicKey, randomUUID } from "node:crypto";
import { join } from "node:path";
import { chainRecord, chainStart, newRequestId, readSpooled, verifyExport } from "@teamgate/audit";
import postgres from "postgres";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { withChain } from "../src/kernel/audit-chain.ts";
import { AuditSigner } from "../src/kernel/audit-signer.ts";
import { Database } from "../src/platform/database/database.ts";
import { applyMigrations } from "../src/platform/database/migrate.ts";
import { Keyring } from "../src/platform/vault/keyring.ts";
import { Vault } from "../src/platform/vault/vault.ts";
import { appendCalls } from "../src/store/call-records/append-calls.ts";
import { callRecord, searchKeys } from "../src/store/call-records/call-row.ts";
import { readLines } from "../src/workflows/audit/export.ts";
import { applyRetention } from "../src/workflows/audit/retention.ts";
import { ownedDatabase, startPlane } from "./harness.ts";
import { ship, spooled } from "./spooled.ts";

let plane;
let pool;
let parts;

beforeAll(async () => {
  plane = await startPlane();
  pool = postgres(plane.databaseUrl, { transform: { column: postgres.camel.column } });
  const database = new Database(pool);
  const keyring = new Keyring(join(plane.dataDir, "root.key"));
  await keyring.load();
  const auditSigner = await AuditSigner.open(database, new Vault(keyring));
  parts = { database, auditSigner, stopping: new AbortController().signal };
});
afterAll(() => Promise.all([plane.close(), pool.end()]));

/** The records of an export that verifies. */
async function exported({ audit }) {
  const { firstLine, afterSequence, throughSequence } = await audit.getAuditExport({});
  const { lines } = await audit.listAuditLines({ afterSequence, throughSequence, pageSize: 1000 });
  const publicKey = createPublicKey((await audit.getAuditKey({})).publicKey);
  await verifyExport([Buffer.from(`${firstLine}\n${lines.join("")}`)], publicKey);
  return lines.map((line) => JSON.parse(line.split("\n")[0]));
}

/** Stops each of the org's transactions that inserts into the table just before it commits, with all of its locks. */
async function stopCommits(table, orgId) {
  const gate = postgres(plane.databaseUrl, { max: 1, onnotice() {} });
  await gate.unsafe(`
    create function gate() returns trigger language plpgsql as 'begin perform pg_advisory_xact_lock_shared(7); return null; end';
    create constraint trigger gate after insert on ${table} initially deferred
      for each row when (new.org_id = '${orgId}') execute function gate()`);
  await gate`select pg_advisory_lock(7)`;
  const open = () => gate`select pg_advisory_unlock_all()`;
  onTestFinished(async () => {
    await open();
    await gate`drop function gate cascade`;
    await gate.end();
  });
  const stopped = () =>
    gate`select from pg_stat_activity where wait_event = 'advisory' and datname = current_database()`;
  return { open, reached: () => expect.poll(stopped).toHaveLength(1) };
}

test("access writes commit while a batch holds all of its locks, with more batches waiting than the pool has connections", async () => {
  const org = await plane.newOrg();
  const unitId = await org.unit("eng");
  const { id: agentId } = await org.agent("bot", [unitId]);
  const gate = await stopCommits("audit_calls", org.id);
  const batches = Array.from({ length: 12 }, () => ship(plane, [spooled(org.id, { agentId, unitId })]));
  await gate.reached();

  await org.orgs.updateOrg({ name: `renamed-${org.id}` });
  await org.agents.offboardAgent({ agentId });
  await org.orgs.deleteUnit({ unitId });
  // The strongest lock on the org's row finds no other there, not even that of a foreign key's check.
  await plane.sql`select from orgs where id = ${org.id} for update`;
  const stored = await plane.sql`select action from audit_events where org_id = ${org.id} order by arrival offset 3`;
  const actions = ["UpdateOrg", "OffboardAgent", "DeleteUnit"];
  expect(stored.map(({ action }) => action)).toEqual(actions);

  await gate.open();
  await Promise.all(batches);
  const records = (await exported(org)).slice(3).map(({ action = "call" }) => action);
  expect(records).toEqual(["call", ...actions, ...Array(11).fill("call")]);
});

test("batches are stored while an access write holds all of its locks", async () => {
  const org = await plane.newOrg();
  const gate = await stopCommits("audit_events", org.id);
  const write = org.orgs.updateOrg({ name: `renamed-${org.id}` });
  await gate.reached();
  expect(await ship(plane, [spooled(org.id), spooled(org.id)])).toMatchObject({ stored: 2 });
  await gate.open();
  await write;
  expect((await org.audit.listAuditEvents({})).events[0]).toMatchObject({ action: "UpdateOrg", sequence: 4n });
  expect(await exported(org)).toHaveLength(4);
});

/** The modules that keep state in a process, as another control plane has them. */
async function otherReplica() {
  vi.resetModules();
  const modules = [import("../src/kernel/audit-chain.ts"), import("../src/store/call-records/append-calls.ts")];
  return Object.assign({}, ...(await Promise.all(modules)));
}

test("two control planes give a waiting event one place", async () => {
  const org = await plane.newOrg();
  const other = await otherReplica();
  await org.unit("eng");
  const [placed, commit] = [Promise.withResolvers(), Promise.withResolvers()];
  const first = other.withChain(parts.database, org.id, () => placed.resolve() ?? commit.promise);
  await placed.promise;
  const second = withChain(parts.database, org.id, async () => {});
  const blocked = () =>
    plane.sql`select from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()`;
  await expect.poll(blocked).not.toHaveLength(0).finally(commit.resolve);
  await Promise.all([first, second]);
  expect((await exported(org)).map(({ sequence }) => sequence)).toEqual([1, 2]);
});

test("callers that were rolled back are not pointed at, though another control plane has stored the same batch", async () => {
  const org = await plane.newOrg();
  const other = await otherReplica();
  const batch = () => [readSpooled(spooled(org.id, { agentId: org.id, edgeId: org.id }).trimEnd(), new Map())];
  const store = (append, calls, then = () => {}) =>
    withChain(parts.database, org.id, (sql, head) => append(sql, head, calls, 1000).then(then));
  await store(other.appendCalls, batch());
  const resent = batch();
  await expect(store(appendCalls, resent, () => Promise.reject(new Error("cut off")))).rejects.toThrow("cut off");
  await store(other.appendCalls, resent);
  await store(appendCalls, batch());
  expect(await exported(org)).toHaveLength(4);
});

test("an event that has its place keeps it", async () => {
  const org = await plane.newOrg();
  const before = await exported(org);
  await parts.database.write(org.id, (sql) => sql`select place_audit_event(arrival, 9, '') from audit_events`);
  expect(await exported(org)).toEqual(before);
});

test("details are stored and hashed whatever their keys, and a record without them has none", async () => {
  const org = await plane.newOrg();
  const details = { z: [{ kind: "nul\0 half\ud800" }], 1: 1e21 };
  const callerDetails = { address: "192.0.2.1" };
  const deep = JSON.parse(`${'{"a":'.repeat(40)}1${"}".repeat(40)}`);
  const sent = [{ details }, { callerDetails }, {}, { details: [1] }, { details: deep }, { callerDetails: "x" }];
  const same = { agentId: org.id, edgeId: org.id };
  const lines = sent.map((fields) => spooled(org.id, { ...same, ...fields }));
  expect(await ship(plane, lines)).toMatchObject({ stored: 3, dropped: 3 });
  const records = (await exported(org)).slice(1);
  expect(records.map(({ details, callerDetails }) => ({ details, callerDetails }))).toEqual(sent.slice(0, 3));
  await plane.sql`update audit_calls set details = '' where org_id = ${org.id}`;
  await expect(exported(org)).rejects.toThrow("record 2 does not match");
});

test.each([
  "update audit_callers set agent_name = 'x' where true",
  "update audit_targets set verdict = 'deny' where true",
  "delete from audit_callers where true",
  "delete from audit_targets where true",
  ...["second", "agent_key", "unit_key", "server_key", "tool_key"].map(
    (it) => `update audit_calls set ${it} = 0 where true`,
  ),
])("an export gives away: %s", async (tampering) => {
  const org = await plane.newOrg();
  await ship(plane, [spooled(org.id)]);
  await plane.sql.unsafe(`${tampering} and org_id = '${org.id}'`);
  await expect(exported(org)).rejects.toThrow(/record 2 does not match|should go on to 2/);
});

test("a record that only has the same key as what is asked for is not shown", async () => {
  const org = await plane.newOrg();
  const [eng, sales] = [await org.unit("eng"), await org.unit("sales")];
  const web = await org.unit("web", eng);
  const manager = await org.member("ann", { manages: [eng] });
  await ship(plane, [spooled(org.id, { unitId: sales })]);
  const key = searchKeys(org.id)(web);
  await plane.sql`
    update audit_calls set unit_key = ${key}, agent_key = ${key}, server_key = ${key}, tool_key = ${key}
    where org_id = ${org.id}`;
  const filters = [{ unitId: eng }, { unitId: web }, { agentId: web }, { serverId: web }, { tool: web }];
  for (const [{ audit }, filter] of [[manager, {}], ...filters.map((filter) => [org, filter])]) {
    expect((await audit.listCallRecords({ filter })).records).toEqual([]);
    expect((await audit.listNewCallRecords({ filter })).records).toEqual([]);
  }
});

test("callers are stored once, and again after the database has lost them", async () => {
  const org = await plane.newOrg();
  const call = () => ship(plane, [spooled(org.id, { agentId: org.id, edgeId: org.id })]);
  await exported(org);
  const [head] = await plane.sql`select * from audit_chains where org_id = ${org.id}`;
  await call();
  await org.unit("eng");
  await call();
  expect(await plane.sql`select from audit_callers where org_id = ${org.id}`).toHaveLength(1);

  // As a failover does that loses the last commits.
  await plane.sql.begin(async (sql) => {
    await sql`update audit_chains set sequence = 1, counted = 0, hash = ${head.hash} where org_id = ${org.id}`;
    for (const table of ["audit_callers", "audit_targets"])
      await sql`delete from ${sql(table)} where org_id = ${org.id}`;
    for (const table of ["audit_calls", "audit_events", "audit_checkpoints"]) {
      await sql`delete from ${sql(table)} where org_id = ${org.id} and sequence > 1`;
    }
  });
  await call();
  expect(await exported(org)).toHaveLength(2);
});

test("retention deletes a period's callers and targets once none of its records is left", async () => {
  const org = await plane.newOrg();
  await org.orgs.updateOrg({ auditRetentionDays: 1 });
  const call = () => ship(plane, [spooled(org.id, { agentId: org.id, edgeId: org.id })]);
  const expireAll = () =>
    withChain(parts.database, org.id, async (_sql, { sequence, hash }) => {
      const at = new Date(Date.now() - 2 * 86_400_000);
      const line = parts.auditSigner.sign({ kind: "checkpoint", orgId: org.id, at: at.toISOString(), sequence, hash });
      await plane.sql`
        insert into audit_checkpoints values (${org.id}, 'checkpoint', ${sequence}, ${line}, ${at})
        on conflict (org_id, kind, sequence) do update set line = excluded.line, stored_at = excluded.stored_at`;
    });
  const endDay = () => plane.sql`update audit_chains set period_began = '2000-01-01' where org_id = ${org.id}`;
  async function left() {
    await applyRetention(parts, org.id);
    const ids = await plane.sql`
      select id::int from audit_callers where org_id = ${org.id}
      union all select id::int from audit_targets where org_id = ${org.id}`;
    return { parts: ids.map(({ id }) => id).sort(), records: (await exported(org)).map(({ sequence }) => sequence) };
  }

  await call();
  await expireAll();
  expect(await left()).toEqual({ parts: [3, 3], records: [] });
  await call();
  await endDay();
  expect(await left()).toEqual({ parts: [3, 3, 4, 4], records: [4] });
  await expireAll();
  await call();
  expect(await left()).toEqual({ parts: [5, 5], records: [5] });
  await expireAll();
  await endDay();
  expect(await left()).toEqual({ parts: [], records: [] });
  await call();
  expect(await left()).toEqual({ parts: [6, 6], records: [6] });
});

test("records of the former table keep their lines, under an owner whom row-level security binds", async () => {
  const { url, ownerUrl } = await ownedDatabase("createrole");
  const owner = postgres(ownerUrl, { max: 1, onnotice() {} });
  const sql = postgres(url, { max: 1, onnotice() {}, transform: postgres.camel });
  onTestFinished(() => Promise.all([owner.end(), sql.end()]));
  await owner.begin((sql) => applyMigrations(sql, 27));
  const id = randomUUID();
  const usual = {
    edgeId: id,
    agentId: id,
    unitId: id,
    serverId: id,
    bindingId: id,
    policyId: null,
    revision: 1,
    count: 1,
    agentName: "bot",
    keyId: "key",
    unitPath: "eng",
    route: "/",
    method: "tools/call",
    serverName: "git",
    tool: "read",
    verdict: "allow",
    reason: "",
    identityRung: "team",
    outcome: "ok",
    durationUs: 5,
    argumentsDigest: "ab".repeat(16),
    arguments: "",
    argumentsCut: false,
    innerTools: null,
  };
  const unlike = [
    {},
    { unitId: null, serverId: null, bindingId: null, durationUs: null, argumentsDigest: "" },
    { policyId: id, bindingId: null },
    { tool: "é😀\\", innerTools: ["a", "b,c"], arguments: "{}", argumentsCut: true, argumentsDigest: "AB".repeat(16) },
    { agentName: "renamed", requestId: newRequestId(2 ** 48) },
    { requestId: newRequestId(0) },
    {},
    {},
  ];
  const expected = new Map();
  for (const orgId of [randomUUID(), randomUUID()]) {
    await sql`insert into orgs (id, name) values (${orgId}, ${orgId})`;
    let { hash } = chainStart(orgId);
    // They span two periods.
    let sequence = 2 ** 20 - 4;
    const lines = [];
    for (const fields of unlike) {
      const row = { ...usual, requestId: newRequestId(), ...fields, orgId, sequence: ++sequence };
      const chained = chainRecord(hash, callRecord(row));
      hash = chained.hash;
      lines.push([sequence, `${chained.line}\n`]);
      await sql`insert into audit_calls ${sql({ ...row, hash: Buffer.from(hash, "hex") })}`;
    }
    await sql`update orgs set audit_sequence = ${sequence}, audit_hash = decode(${hash}, 'hex') where id = ${orgId}`;
    expected.set(orgId, { lines, head: { sequence, hash } });
  }
  await owner.begin((sql) => applyMigrations(sql));
  const database = new Database(sql);
  for (const [orgId, { lines, head }] of expected) {
    expect(await database.read(orgId, (sql) => readLines(sql, orgId, "0", "9999999", 100))).toEqual(lines);
    expect(await withChain(database, orgId, async (_sql, head) => head)).toMatchObject(head);
  }
});

import { createPublicKey, randomUUID } from "node:crypto";
import { join } from "node:path";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { CallOutcome, OverviewWindow, pages, Verdict } from "@teamgate/api";
import { verifyExport } from "@teamgate/audit";
import { dumpDatabase } from "@teamgate/testkit";
import { pino } from "pino";
import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { addRootKey } from "../src/index.ts";
import { withChain } from "../src/kernel/audit-chain.ts";
import { AuditSigner } from "../src/kernel/audit-signer.ts";
import { Database } from "../src/platform/database/database.ts";
import { Keyring } from "../src/platform/vault/keyring.ts";
import { Vault } from "../src/platform/vault/vault.ts";
import { ageRollups } from "../src/store/call-records/rollups.ts";
import { searchWindow } from "../src/store/call-records/search.ts";
import { deleteExpiredPayloads } from "../src/store/recordings/payloads.ts";
import { checkpoint } from "../src/workflows/audit/checkpoints.ts";
import { applyRetention } from "../src/workflows/audit/retention.ts";
import { orgKit, outcome, startPlane } from "./harness.ts";
import { ship, spooled } from "./spooled.ts";

const [hour, day] = [3_600_000, 86_400_000];
const denied = { verdict: "deny", outcome: "refused", reason: "denied_by_policy" };

let plane;
let pool;
/** What upkeep works with, so that a test need not wait for its timer. */
let parts;
let publicKey;

beforeAll(async () => {
  plane = await startPlane();
  pool = postgres(plane.databaseUrl, { transform: { column: postgres.camel.column } });
  const database = new Database(pool);
  const keyring = new Keyring(join(plane.dataDir, "root.key"));
  await keyring.load();
  const auditSigner = await AuditSigner.open(database, new Vault(keyring));
  parts = { database, auditSigner, logger: pino({ level: "silent" }), stopping: new AbortController().signal };
  publicKey = createPublicKey((await plane.operator.audit.getAuditKey({})).publicKey);
});
afterAll(() => Promise.all([plane.close(), pool.end()]));

const startReplica = () => startPlane({ dataDir: plane.dataDir, databaseUrl: plane.databaseUrl });
const calls = (org, count, fields?) => Array.from({ length: count }, () => spooled(org.id, fields));

async function list({ audit }, filter = {}, pageSize = 1000) {
  const all = await Array.fromAsync(pages((pageToken) => audit.listCallRecords({ filter, pageSize, pageToken })));
  return all.flatMap(({ records }) => records);
}
const tools = async (...args) => (await list(...args)).map(({ tool }) => tool);

async function verify({ audit }, after = 0n) {
  const { firstLine, afterSequence, throughSequence } = await audit.getAuditExport({ afterSequence: after });
  const request = { afterSequence, throughSequence, pageSize: 400 };
  const all = await Array.fromAsync(pages((pageToken) => audit.listAuditLines({ ...request, pageToken })));
  return verifyExport([Buffer.from(`${firstLine}\n${all.flatMap(({ lines }) => lines).join("")}`)], publicKey);
}

describe("ingestion", () => {
  test("two replicas, repeated batches and admin writes leave one chain with each record once", async () => {
    const replica = await startReplica();
    const org = await plane.newOrg();
    const batches = [calls(org, 600), calls(org, 30), calls(org, 30)];
    const [tallies] = await Promise.all([
      Promise.all(batches.flatMap((batch) => [ship(plane, batch), ship(replica, batch)])),
      ...["a", "b", "c"].map((name) => orgKit(replica, org.id, org.token).unit(name)),
      outcome(org.orgs.deleteUnit({ unitId: randomUUID() })),
    ]);
    await replica.close();
    const sum = (key) => tallies.reduce((total, tally) => total + tally[key], 0);
    expect([sum("stored"), sum("duplicates"), sum("dropped")]).toEqual([660, 660, 0]);
    expect(await verify(org)).toMatchObject({ records: 665 });
    expect(await verify(org, 600n)).toMatchObject({ records: 65 });
    await expect.poll(async () => (await org.audit.getCallOverview({})).total.calls).toBe(660n);
  });

  test("what cannot be stored blocks nothing else, and odd text still verifies", async () => {
    const org = await plane.newOrg();
    await plane.sql.unsafe(`
      create function refuse() returns trigger language plpgsql as 'begin raise data_exception; end';
      create trigger refuse before insert on audit_calls for each row when (new.tool = 'poison') execute function refuse()`);
    const odd = [
      "nul\0",
      "half\ud800",
      '"\\\n\u2028😀',
      Array.from({ length: 900 }, (_, n) => String.fromCharCode(0x4e00 + n)).join(""),
    ];
    const tally = await ship(plane, [
      "not json\n",
      "null\n",
      `${spooled(org.id).slice(0, 90)}\n`,
      spooled(org.id, { agentId: "nobody" }),
      spooled(randomUUID()),
      spooled(org.id, { tool: "poison" }),
      ...odd.map((text) => spooled(org.id, { tool: text, method: text, arguments: text, serverId: org.id })),
    ]);
    await plane.sql`drop function refuse cascade`;
    expect(tally).toMatchObject({ stored: 4, dropped: 6 });
    expect((await tools(org)).reverse()).toEqual(["nul\ufffd", "half\ufffd", odd[2], `${odd[3].slice(0, 511)}…`]);
    // Listing the arguments was a reading, which is a record too.
    expect(await verify(org)).toMatchObject({ records: 6 });
  });

  test("records that share a part keep their own fields, and text that looks like an array stays text", async () => {
    const org = await plane.newOrg();
    const shared = { edgeId: randomUUID(), agentId: randomUUID() };
    const texts = ["NULL", "", " a,b ", '{"x"}', "\t", "\\"];
    const sent = texts.flatMap((tool) => texts.map((reason) => ({ tool, reason, arguments: tool + reason })));
    const lines = sent.map((fields) => spooled(org.id, { ...shared, ...fields }));
    // A line that a crash tore runs into the next one, and must not pass for a record.
    const torn = [20, 37, 90, lines[0].lastIndexOf("\t") + 1].map((length) => lines[0].slice(0, length) + lines[1]);
    expect(await ship(plane, [...torn, ...lines.slice(9)])).toMatchObject({ stored: 27, dropped: 4 });
    expect(await ship(plane, lines)).toMatchObject({ stored: 9, duplicates: 27 });
    expect((await list(org)).reverse()).toMatchObject(sent);
    expect(await verify(org)).toMatchObject({ records: 38 });
  });
});

describe("queries", () => {
  let org;
  let ids;
  const now = Date.now();

  beforeAll(async () => {
    org = await plane.newOrg();
    const [eng, sales] = [await org.unit("eng"), await org.unit("sales")];
    const web = await org.unit("web", eng);
    ids = { eng, sales, web, bot: (await org.agent("bot", [web])).id, git: randomUUID() };
    const git = { serverId: ids.git, serverName: "git" };
    const failed = { outcome: "failed", reason: "upstream_timeout" };
    await ship(plane, [
      spooled(org.id, { tool: "a", atMs: now - 10 * day, unitId: web, ...git }),
      spooled(org.id, { tool: "b", atMs: now - 3 * day, unitId: sales, ...git, ...failed }),
      spooled(org.id, { tool: "c", atMs: now - 3 * hour, unitId: eng, method: "prompts/get", ...git }),
      spooled(org.id, { tool: "d", atMs: now - 3, unitId: web, agentId: ids.bot, ...git, ...denied, count: 5 }),
      spooled(org.id, {
        tool: "e",
        atMs: now - 2,
        unitId: eng,
        agentId: ids.bot,
        outcome: "unknown",
        durationUs: null,
      }),
      spooled(org.id, { tool: "f", atMs: now - 1, ...denied, reason: "unknown_tool" }),
    ]);
  });

  test("each filter, in pages of any size", async () => {
    const [, unknown] = await list(org);
    expect(unknown).toMatchObject({ agentName: "bot", unitPath: "eng", outcome: CallOutcome.UNKNOWN });
    expect(unknown.durationMs).toBeUndefined();
    for (const [filter, expected] of [
      [{}, "fedcba"],
      [{ agentId: ids.bot }, "ed"],
      [{ unitId: ids.eng }, "edca"],
      [{ unitId: ids.web }, "da"],
      [{ unitId: ids.eng, serverId: ids.git, outcome: CallOutcome.OK }, "ca"],
      [{ unitId: ids.eng, method: "tools/call" }, "eda"],
      [{ tool: "b" }, "b"],
      [{ verdict: Verdict.DENY }, "fd"],
      [{ outcome: CallOutcome.FAILED }, "b"],
      [{ reason: "unknown_tool" }, "f"],
      [{ requestId: unknown.requestId }, "e"],
      [{ since: timestampFromMs(now - 3 * day), until: timestampFromMs(now - 3) }, "cb"],
    ]) {
      for (const size of [1, 2, 100]) expect((await tools(org, filter, size)).join("")).toBe(expected);
      const { records } = await org.audit.listNewCallRecords({ filter });
      expect(records.map(({ tool }) => tool).reverse()).toEqual([...expected]);
    }
  });

  test("a manager reads their own subtree, and nothing else", async () => {
    const manager = await org.member("ann", { manages: [ids.eng], memberOf: [ids.sales] });
    expect(await tools(manager)).toEqual([..."edca"]);
    expect(await tools(manager, { tool: "b" })).toEqual([]);
    expect((await manager.audit.listNewCallRecords({})).records).toHaveLength(4);
    const overview = await manager.audit.getCallOverview({ window: OverviewWindow.MONTH });
    expect(overview).toMatchObject({ total: { calls: 8n, failed: 0n }, topReasons: [{ name: "denied_by_policy" }] });
    expect(await outcome(list(manager, { unitId: ids.sales }))).toBe("role_required");
    expect(await outcome(manager.audit.getCallOverview({ unitId: ids.sales }))).toBe("role_required");
  });

  test("the overview counts each window, before and after its rows are merged", async () => {
    const windows = () => Promise.all([1, 2, 3, 4].map((window) => org.audit.getCallOverview({ window })));
    const figures = (all) => all.map(({ total: { start: _, ...total }, topTools }) => ({ total, topTools }));
    const before = await windows();
    expect(before.map(({ total, buckets }) => [total.calls, buckets.length])).toEqual([
      [7n, 60],
      [8n, 24],
      [9n, 28],
      [10n, 30],
    ]);
    expect(before[3]).toMatchObject({
      total: { refused: 6n, failed: 1n },
      topServers: [{ serverName: "git", calls: 8n, refused: 5n, failed: 1n }],
      topTools: [{ name: "d", calls: 5n }, { name: "a" }, { name: "b" }],
      topReasons: [{ name: "denied_by_policy" }, { name: "unknown_tool" }, { name: "upstream_timeout" }],
    });
    await ship(plane, [spooled(org.id, { atMs: now - 40 * day })]);
    while (await parts.database.write(org.id, ageRollups));
    expect(figures(await windows())).toEqual(figures(before));
    const spans = await plane.sql`
      select distinct seconds, start < now() - interval '32 days' as expired from audit_counts
      where org_id = ${org.id} order by 1`;
    expect([...spans]).toEqual([60, 3600, 21_600, 86_400].map((seconds) => ({ seconds, expired: false })));
  });

  test("a name that the caller may have made up gets no count of its own", async () => {
    const other = await plane.newOrg();
    const refused = (reason) => spooled(other.id, { ...denied, tool: "made-up", serverId: ids.git, reason });
    await ship(plane, ["unknown_tool", "credential_missing", "session_not_found"].map(refused));
    expect(await other.audit.getCallOverview({})).toMatchObject({ total: { calls: 3n }, topTools: [] });
  });

  test("percentiles are near the true ones", async () => {
    const other = await plane.newOrg();
    const lines = Array.from({ length: 200 }, (_, n) => spooled(other.id, { durationUs: (n + 1) * 5000 }));
    for (const half of [lines.slice(0, 100), lines.slice(100)]) await ship(plane, half);
    const { p50Ms, p95Ms, p99Ms } = (await other.audit.getCallOverview({})).total;
    for (const ratio of [p50Ms / 500, p95Ms / 950, p99Ms / 990]) expect(ratio).toBeCloseTo(1, 1);
  });

  test("a match behind more records than one search reads is still found", async () => {
    const other = await plane.newOrg();
    const rare = () => spooled(other.id, { method: "prompts/get" });
    await ship(plane, [rare()]);
    for (let half = 0; half < 2; half++) await ship(plane, calls(other, searchWindow / 2));
    await ship(plane, [rare()]);
    const filter = { method: "prompts/get" };
    expect((await other.audit.listCallRecords({ filter })).records).toHaveLength(1);
    expect(await list(other, filter)).toHaveLength(2);
    const first = await other.audit.listNewCallRecords({ filter });
    const second = await other.audit.listNewCallRecords({ filter, cursor: first.cursor });
    await expect.poll(async () => (await other.audit.getCallOverview({})).total.calls).toBe(10_002n);
    expect([first.records.length, second.records.length]).toEqual([1, 1]);
  });

  test("the tail waits for a match, even one that was made long ago", async () => {
    const other = await plane.newOrg();
    await ship(plane, calls(other, 1));
    const { cursor } = await other.audit.listCallRecords({});
    const waiting = other.audit.listNewCallRecords({ cursor, filter: { tool: "late" }, waitMs: 30_000 });
    await ship(plane, calls(other, 1));
    await ship(plane, calls(other, 1, { tool: "late", atMs: now - day }));
    expect(await waiting).toMatchObject({ records: [{ tool: "late" }], cursor: cursor + 2n });
  });
});

describe("the chain", () => {
  test.each([
    ["update audit_calls set tool = 'x' where sequence = 3", "Line 4: record 3 does not match"],
    ["update audit_events set member_name = 'x' where sequence = 1", "Line 2: record 1 does not match"],
    ["delete from audit_events where sequence = 1", "Line 2: record 1 should be here"],
    ["delete from audit_calls where sequence = 3", "Line 4: record 3 should be here"],
    [
      "update audit_chains set sequence = 3 where org_id = $1; delete from audit_calls where sequence = 4",
      /Line 5: .*should follow record 4|cut off/,
    ],
  ])("gives away: %s", async (tampering, problem) => {
    const org = await plane.newOrg();
    await ship(plane, calls(org, 3));
    await checkpoint(parts, org.id);
    await plane.sql`delete from audit_checkpoints where org_id = ${org.id} and sequence < 4`;
    expect(await verify(org)).toMatchObject({ records: 4, checkpoints: 1 });
    await plane.sql.unsafe(`${tampering} and org_id = $1`.replaceAll("$1", `'${org.id}'`));
    await expect(verify(org)).rejects.toThrow(problem);
  });

  test("is signed without being asked, and the log gets a copy", async () => {
    const org = await plane.newOrg();
    await org.unit("eng");
    const copies = () => plane.logs.map((line) => JSON.parse(JSON.parse(line).checkpoint ?? "{}"));
    await expect.poll(() => copies().some((it) => it.orgId === org.id && it.sequence === 2)).toBeTruthy();
  });

  async function signLongAgo(org, signedAgoMs) {
    const { sequence, hash } = await withChain(parts.database, org.id, async (_sql, head) => head);
    const at = new Date(Date.now() - signedAgoMs).toISOString();
    const line = parts.auditSigner.sign({ kind: "checkpoint", orgId: org.id, at, sequence, hash });
    await plane.sql`
      insert into audit_checkpoints values (${org.id}, 'checkpoint', ${sequence}, ${line}, now() - interval '10 days')
      on conflict (org_id, kind, sequence) do update set line = excluded.line, stored_at = excluded.stored_at`;
  }

  test("retention deletes only what has expired, and the rest verifies", async () => {
    const org = await plane.newOrg();
    await ship(plane, calls(org, 2100));
    await signLongAgo(org, 10 * day);
    await ship(plane, calls(org, 2));
    const remaining = async (auditRetentionDays) => {
      await org.orgs.updateOrg({ auditRetentionDays });
      await applyRetention(parts, org.id);
      await parts.database.write(
        org.id,
        (sql) => sql`select delete_expired_audit(0, 1000000), delete_expired_audit_parts(1000000, 1000000)`,
      );
      return (await plane.sql`select from audit_calls where org_id = ${org.id}`).length;
    };
    expect([await remaining(0), await remaining(11)]).toEqual([2102, 2102]);
    await org.orgs.updateOrg({ auditRetentionDays: 9 });
    await applyRetention(parts, org.id);
    expect(await list(org)).toHaveLength(2);
    expect(await remaining(1)).toBe(2);
    expect(await verify(org)).toMatchObject({ after: { sequence: 2101 }, records: 6, retainedAt: expect.any(String) });
    expect(await outcome(org.audit.listAuditLines({ afterSequence: 5n }))).toBe("no_such_record");
  });

  test("retention does not believe a checkpoint's age unless it is signed", async () => {
    const org = await plane.newOrg();
    await org.orgs.updateOrg({ auditRetentionDays: 1 });
    await signLongAgo(org, 0);
    await applyRetention(parts, org.id);
    expect(await verify(org)).toMatchObject({ records: 2, retainedAt: undefined });
  });

  test("its keys are in no dump, differ by org for digests, and outlive the root key", async () => {
    const org = await plane.newOrg();
    const digestIn = async ({ audit }) => (await audit.digestArguments({ arguments: Buffer.from("{}") })).digest;
    const digest = await digestIn(org);
    expect(await digestIn(plane.operator)).not.toBe(digest);
    expect(await dumpDatabase(plane.databaseUrl)).not.toContain("PRIVATE KEY");
    await plane.operator.instance.rotateRootKey({ fingerprint: await addRootKey(join(plane.dataDir, "root.key")) });
    const replica = await startReplica();
    const there = orgKit(replica, org.id, org.token);
    expect(await digestIn(there)).toBe(digest);
    expect(await verify(there)).toMatchObject({ records: 3 });
    await replica.close();
  });
});

test("payloads are sealed, outlive the root key, and expire before their records with the chain intact", async () => {
  const org = await plane.newOrg();
  const payload = { arguments: '{"q":"marker-in"}', details: { result: { text: '{"a":"marker-out"}', cut: false } } };
  const lines = [0, 10 * day].map((age) => spooled(org.id, { ...payload, atMs: Date.now() - age }));
  await ship(plane, lines);
  expect(await ship(plane, lines)).toMatchObject({ duplicates: 2 });
  const [fresh, old] = lines.map((line) => ({ requestId: line.slice(0, 36) }));
  const dump = await dumpDatabase(plane.databaseUrl);
  for (const text of ["marker-", Buffer.from("marker-").toString("hex")]) expect(dump).not.toContain(text);

  await plane.operator.instance.rotateRootKey({ fingerprint: await addRootKey(join(plane.dataDir, "root.key")) });
  const states = () =>
    plane.sql`
    select state from payloads join root_keys on version = key_version where org_id = ${org.id}`.values();
  expect([...(await states())]).toEqual([["active"], ["active"]]);
  const whole = { arguments: payload.arguments, result: payload.details.result.text };
  expect(await org.recordings.readPayload(old)).toMatchObject(whole);

  await org.orgs.updateOrg({ payloadRetentionDays: 7 });
  await expect(org.recordings.readPayload(old)).rejects.toThrow("end of its retention");
  await withChain(parts.database, org.id, deleteExpiredPayloads);
  expect(await states()).toHaveLength(1);
  expect((await list(org)).map((it) => it.arguments)).toEqual([payload.arguments, ""]);
  expect((await verify(org)).records).toBeGreaterThan(4);

  await plane.sql`update payloads set request_id = ${old.requestId} where request_id = ${fresh.requestId}`;
  await org.orgs.updateOrg({ payloadRetentionDays: 0 });
  await expect(org.recordings.readPayload(old)).rejects.toThrow("its row was altered");
});

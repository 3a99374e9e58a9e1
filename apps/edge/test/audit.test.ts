import { readdirSync, readFileSync } from "node:fs";
import { cp, mkdir, readdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readSpooled, spoolFormat } from "@teamgate/audit";
import { eventually, tempDir } from "@teamgate/testkit";
import { pino } from "pino";
import { expect, test } from "vitest";
import { toolCall } from "../../../tests/operations/gateway.ts";
import { batchesOf } from "../src/audit/shipper.ts";
import { scriptedControl } from "./scripted-control.ts";

const recordsIn = (bytes) =>
  Buffer.from(bytes)
    .toString()
    .split("\n")
    .filter(Boolean)
    .map((line) => readSpooled(line))
    .map((call) => ({ ...call.shared, ...call }));
const unknownTool = { body: '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"nope"}}' };

async function start(options = {}) {
  const control = await scriptedControl();
  const dataDir = await tempDir();
  const logs = [];
  const logger = pino({}, { write: (line) => logs.push(line) });
  const edge = await control.startEdge({ dataDir, logger, ...options });
  const root = join(dataDir, "spool");
  const folder = join(root, (await readdir(root))[0]);
  return {
    control,
    edge,
    dataDir,
    root,
    folder,
    logger,
    logged: (text) => logs.some((line) => line.includes(text)),
    /** What a control plane would keep: the first of each id. */
    shipped() {
      const all = control.calls.recordCalls.flatMap(({ records }) => recordsIn(records));
      return [...Map.groupBy(all, (it) => it.requestId).values()].map(([first]) => first);
    },
    refuseRecords() {
      control.hooks.recordCalls = () => {
        control.calls.recordCalls.pop();
        throw new Error("down");
      };
    },
    takeRecords: () => delete control.hooks.recordCalls,
  };
}

test("each call is on disk when it leaves", async () => {
  const { control, edge, folder } = await start();
  const counts = [];
  control.hooks.upstream = () => {
    const files = readdirSync(folder).filter((name) => name.endsWith(".begun"));
    counts.push(files.flatMap((name) => recordsIn(readFileSync(join(folder, name)))).length);
  };
  await Promise.all(Array.from({ length: 20 }, () => edge.call()));
  expect(counts).toHaveLength(20);
  for (const [sentBefore, onDisk] of counts.entries()) expect(onDisk).toBeGreaterThan(sentBefore);
});

test("the files of a backlog are shipped side by side", async () => {
  const { control, edge, root, folder, shipped, refuseRecords } = await start();
  refuseRecords();
  let calls = 0;
  for (; readdirSync(folder).filter((name) => name.endsWith(".ended")).length < 4; calls += 50) {
    await Promise.all(Array.from({ length: 50 }, () => edge.call()));
  }
  // The oldest file is taken, and the next ones get no answer until two are waiting.
  const oldest = () =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".ended"))
      .sort()[0];
  const [first, both] = [oldest(), Promise.withResolvers<void>()];
  const waiting = new Set();
  control.hooks.recordCalls = () => {
    if (oldest() === first) return;
    if (waiting.add(recordsIn(control.calls.recordCalls.at(-1).records)[0].requestId).size > 1) both.resolve();
    return both.promise;
  };
  await both.promise;
  await edge.close();
  expect(shipped()).toHaveLength(calls);
  expect(await readdir(root)).toEqual([]);
});

test("a clean stop ships the rest, and leaves nothing", async () => {
  const { edge, root, shipped } = await start();
  await edge.call();
  await edge.call(unknownTool);
  await edge.close();
  expect(shipped()).toMatchObject([{ outcome: "ok" }, { outcome: "refused", reason: "unknown_tool", tool: "nope" }]);
  expect(await readdir(root)).toEqual([]);
});

test("what could not be shipped waits for the next edge of the same instance, torn tail or not", async () => {
  const { control, edge, dataDir, root, folder, shipped, refuseRecords, takeRecords, logger, logged } = await start();
  refuseRecords();
  await Promise.all([edge.call(), edge.call()]);
  await edge.close();
  for (const name of (await readdir(folder)).filter((it) => it.endsWith(".ended"))) {
    await writeFile(join(folder, name), '["019', { flag: "a" });
  }
  const future = join(root, "00000000-0000-0000-0000-000000000000");
  await cp(folder, future, { recursive: true });
  const label = JSON.parse(readFileSync(join(folder, "spool.json"), "utf8"));
  await writeFile(join(future, "spool.json"), JSON.stringify({ ...label, format: spoolFormat + 1 }));

  const stranger = await scriptedControl();
  const strangersEdge = await stranger.startEdge({ dataDir, logger });
  await eventually(() => expect(logged(`${folder}","cause":"it is of another Teamgate instance`)).toBe(true));
  await strangersEdge.close();
  expect(stranger.calls.recordCalls).toEqual([]);

  takeRecords();
  const next = await control.startEdge({ dataDir });
  await eventually(() => expect(readdirSync(root).map((name) => join(root, name))).not.toContain(folder));
  await next.close();
  expect(shipped()).toMatchObject([{ outcome: "ok" }, { outcome: "ok" }]);
  expect((await readdir(root)).map((name) => join(root, name))).toEqual([future]);
});

test("a call that outlasts many journals keeps its place in one", async () => {
  const { control, edge, folder, shipped } = await start({ limits: { maxSpoolBytes: 32_000 } });
  const slow = control.holdBack("upstream");
  const answer = edge.call();
  await slow.reached;
  const journals = () => readdirSync(folder).filter((name) => name.endsWith(".begun"));
  const [first] = journals();
  const [{ requestId }] = recordsIn(readFileSync(join(folder, first)));
  for (let n = 0; n < 20; n++) await edge.call();
  await eventually(() => {
    expect(journals()).not.toContain(first);
    expect(readFileSync(join(folder, journals()[0]), "utf8")).toContain(requestId);
  });
  slow.release();
  await answer;
  await eventually(() => expect(shipped().filter(({ outcome }) => outcome === "ok")).toHaveLength(21));
});

test("a call that is cancelled while it waits for its turn has a record", async () => {
  const { control, edge, shipped } = await start({ limits: { maxCallsPerAgent: 1, queueTimeoutMs: 100_000 } });
  const { reached, release } = control.holdBack("upstream");
  const running = edge.call();
  await reached;
  const stop = new AbortController();
  const modernCall = () => fetch(edge.routeUrl, { ...toolCall(control.token, "s__echo"), signal: stop.signal });
  // One of the two is refused only once the other waits.
  const both = [modernCall(), modernCall()];
  expect((await Promise.race(both)).status).toBe(429);
  stop.abort();
  await eventually(() => expect(shipped().map(({ outcome }) => outcome)).toEqual(["refused", "cancelled"]));
  release();
  expect([await running, control.upstream.calls.length]).toEqual(["ok", 1]);
});

test("a full spool refuses calls and says why, until it is shipped", async () => {
  const { control, edge, shipped, refuseRecords, takeRecords } = await start({ limits: { maxSpoolBytes: 8000 } });
  refuseRecords();
  const reasons = [];
  // The first refusal is the one to look at: after it, emptying the journal can make room for a few more calls.
  let refused = await edge.post();
  for (let n = 0; n < 40 && refused.ok; n++) refused = await edge.post();
  for (let n = 0; n < 40; n++) reasons.push(await edge.call());
  expect([refused.status, (await refused.json()).error.message]).toEqual([503, expect.stringMatching(/spool is full/)]);
  takeRecords();
  await eventually(async () => {
    reasons.push(await edge.call());
    expect(reasons.at(-1)).toBe("ok");
  });
  await edge.close();
  const count = (outcome) => shipped().reduce((sum, it) => sum + (it.outcome === outcome ? it.count : 0), 0);
  expect(shipped().find(({ reason }) => reason === "audit_spool_full")).toMatchObject({
    serverName: "s",
    tool: "echo",
  });
  expect(count("ok")).toBe(control.upstream.calls.length);
  expect(count("refused")).toBe(reasons.filter((reason) => reason === "audit_spool_full").length + 1);
});

test("a spool that cannot be written refuses calls, and mends itself", async () => {
  const { control, edge, folder, logged } = await start();
  await rename(folder, `${folder}.away`);
  expect([await edge.call(), await edge.call()]).toEqual(["audit_spool_unwritable", "audit_spool_unwritable"]);
  expect([control.upstream.requests, logged("cannot write the audit spool")]).toEqual([[], true]);
  await rename(`${folder}.away`, folder);
  await eventually(async () => expect(await edge.call()).toBe("ok"));
});

test("one agent's refusals leave room for calls, and all are counted", async () => {
  const { control, edge, shipped, refuseRecords, takeRecords } = await start({ limits: { maxSpoolBytes: 16_000 } });
  refuseRecords();
  for (let n = 0; n < 100; n++) expect(await edge.call(unknownTool)).toBe("unknown_tool");
  expect(await edge.call({ token: control.addKey() })).toBe("ok");
  takeRecords();
  await edge.close();
  const refusals = shipped().filter(({ outcome }) => outcome === "refused");
  expect(refusals.length).toBeLessThan(50);
  expect(refusals.reduce((sum, { count }) => sum + count, 0)).toBe(100);
});

test("a data directory that cannot be used stops the start", async () => {
  const dataDir = join(await tempDir(), "data");
  await mkdir(dataDir);
  await writeFile(join(dataDir, "spool"), "");
  await expect((await scriptedControl()).startEdge({ dataDir })).rejects.toThrow(/audit spool.*--data-dir/);
});

test("batches end with a line, and pass over damage", () => {
  const line = `${"x".repeat(999)}\n`;
  const bytes = Buffer.concat([Buffer.from(line.repeat(1200)), Buffer.alloc(2 ** 20), Buffer.from(`\n${line}torn`)]);
  const batches = [...batchesOf(bytes)].map(String);
  expect(batches.join("")).toBe(line.repeat(1201));
  expect(batches.every((batch) => batch.endsWith("\n") && batch.length < 2 ** 20)).toBe(true);
});

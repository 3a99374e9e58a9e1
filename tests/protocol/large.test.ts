import { PolicyAction, RouteKind, routePath } from "@teamgate/api";
import { bindServer, eventually } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, expect, test } from "vitest";
import { ok, say, scriptedServer } from "./scripted-server.ts";

const system = await startSystem({ args: ["--max-open-bytes", "16000000"] });
afterAll(system.stop);
const { admin } = system;
await admin.orgs.updateOrg({ auditArguments: true });
const secret = "a-secret-that-nobody-may-see";
const long = "é😀 ".repeat(60_000);
const dispatcher = { type: "object", properties: { name: { type: "string" }, arguments: { type: "object" } } };
let count = 0;

async function stage(tools) {
  const definitions = { call_tool: { inputSchema: dispatcher } };
  const server = await scriptedServer("modern", { tools, definitions });
  const unitId = (await admin.orgs.createUnit({ name: `team-${++count}` })).unit.id;
  const name = `s${count}`;
  const { serverId } = await bindServer(admin, { name, url: server.url, unitId, secret });
  const { apiKey, agent } = await admin.agents.registerAgent({ name, unitIds: [unitId] });
  const post = (body) =>
    fetch(system.edgeUrl + routePath(RouteKind.TEAM, unitId), {
      method: "POST",
      headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
      body,
      duplex: "half",
    }).then((response) => response.text());
  const text = (tool, args) =>
    JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: `${name}__${tool}`, arguments: args },
    });
  return { server, serverId, agentId: agent.id, post, text, call: (tool, args = {}) => post(text(tool, args)) };
}

test("long arguments arrive whole, with or without a declared length, and are recorded without secrets", async () => {
  const { server, post, text, agentId } = await stage({ echo: ok });
  const args = { secret, long, ...Array(5000).fill(0) };
  const bytes = Buffer.from(`\ufeff${text("echo", { args })}`);
  const pieces = Array.from({ length: bytes.length / 999 + 1 }, (_, n) => bytes.subarray(n * 999, (n + 1) * 999));
  for (const body of [bytes, ReadableStream.from(pieces)]) {
    expect(await post(body)).toContain('"ok"');
    expect(server.got("tools/call").at(-1).params.arguments).toEqual({ args });
  }
  await post(text("echo", { secret, long }));
  await eventually(async () => {
    const { records } = await admin.audit.listCallRecords({ agentId });
    expect(records).toHaveLength(3);
    expect(new Set(records.map(({ argumentsDigest }) => argumentsDigest)).size).toBe(2);
    expect(records[0].arguments).toMatch(/^\{"secret":"\[redacted\]","long":"é😀/);
  });
});

test("a dispatcher's long arguments are decided by the inner tool's condition", async () => {
  const { call, serverId } = await stage({ call_tool: ok, pay: ok });
  await admin.policies.setToolPolicy({ serverId, tool: "pay", action: PolicyAction.DENY, condition: "args.n > 500" });
  const pay = (n) => call("call_tool", { name: "pay", arguments: { long, n } });
  expect(await Promise.all([pay(500), pay(501)])).toEqual([
    expect.stringContaining('"ok"'),
    expect.stringContaining("denied_by_policy"),
  ]);
});

test("long messages of a stream keep their order, and lose their secrets", async () => {
  const notice = (message) => ({
    method: "notifications/progress",
    params: { progressToken: 7, progress: 1, message },
  });
  const { post, text } = await stage({
    talk({ send, answer, response }) {
      response.setHeader("connection", "close");
      for (const message of [`first ${long}${secret}`, "second", `third ${long}`]) send(notice(message));
      answer(say(`fourth ${secret}${long}`));
    },
  });
  const reply = await post(text("talk", {}).replace('"arguments"', '"_meta":{"progressToken":7},"arguments"'));
  expect(reply.replaceAll(long, "~").match(/(first|second|third|fourth)[^"]*/g)).toEqual([
    "first ~[redacted]",
    "second",
    "third ~",
    "fourth [redacted]~",
  ]);
});

test("a reply that has to be read whole counts against the budget", async () => {
  const [held, release] = [Promise.withResolvers(), Promise.withResolvers()];
  const { call } = await stage({
    fail: ({ fail }) => fail({ code: -1, message: "x".repeat(3e6) }),
    wait(exchange) {
      held.resolve();
      release.promise.then(() => ok(exchange));
    },
  });
  const waiting = call("wait", { text: "x".repeat(2e6) });
  await held.promise;
  expect((await call("fail")).slice(0, 500)).toContain("no memory just now");
  release.resolve();
  await waiting;
  await eventually(async () => expect((await call("fail")).length).toBeGreaterThan(3e6));
});

test("a legacy client gets a long structured result as an object, whatever the server sent", async () => {
  const { call } = await stage({
    echo: ({ answer, params }) => answer({ content: [], structuredContent: params.arguments.output }),
  });
  const structured = async (output) => JSON.parse(await call("echo", { output })).result.structuredContent;
  expect(await structured({ long })).toEqual({ long });
  expect(await structured([long])).toEqual({ result: [long] });
});

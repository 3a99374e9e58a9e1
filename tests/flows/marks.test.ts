import { setTimeout as sleep } from "node:timers/promises";
import { CompactMode, UnitRole, Verdict } from "@teamgate/api";
import { eras, eventually, until } from "@teamgate/testkit";
import postgres from "postgres";
import { describe, expect, onTestFinished, test } from "vitest";
import { reasonIn } from "../protocol/raw-client.ts";
import { accepting, askingServer, ok, say } from "../protocol/scripted-server.ts";
import { ALLOW, DENY, OUTBOUND, PRIVATE, REQUIRE_APPROVAL, startFleet, UNTRUSTED } from "./stage.ts";

const { gateway, system, admin, second, startEdge, stage } = await startFleet("--lease-ms", "8000");
const [both, held] = [[PRIVATE, UNTRUSTED], "approval_pending"];

function database() {
  const sql = postgres(system.databaseUrl, { max: 2 });
  onTestFinished(() => sql.end({ timeout: 0 }));
  return sql;
}

/** Keeps every mark from being stored, until the returned function is called. */
async function blockMarking() {
  const connection = await database().reserve();
  await connection`begin`;
  await connection`lock table marks in share mode`;
  const isWaiting = async () => (await connection`select from pg_locks where not granted`).length > 0 || undefined;
  return { waited: () => until("a mark waits", isWaiting), release: () => connection`rollback` };
}

test.each(eras)("a post is held after a file and a page were read on different edges (%s)", async (era) => {
  const { team, a, one, two, call, ran, policy } = await stage({ era });
  expect([await call(one, "file"), await call(two, "post"), await call(two, "page")]).toEqual(["ok", "ok", "ok"]);
  expect([await call(one, "post"), await call(two, "post"), ran("post")]).toEqual([held, held, 1]);

  const chain = [
    { label: PRIVATE, tool: "file", serverName: a.name },
    { label: UNTRUSTED, tool: "page", serverName: a.name },
  ];
  const [heldCall] = (await admin.heldCalls.listHeldCalls({ agentId: team.agentId })).heldCalls;
  expect(heldCall).toMatchObject({ policyId: policy.id, markedBy: chain });
  expect((await system.cli(["held", "get", heldCall.id])).stdout).toMatch(/had read:.*private.*file.*untrusted.*page/s);
  const { explanations } = await admin.entitlements.explainAccess({ agentId: team.agentId, tool: a.tool("post") });
  expect(explanations[0].entitlement).toMatchObject({ verdict: Verdict.REQUIRE_APPROVAL, policyId: policy.id });

  await admin.heldCalls.approveHeldCall({ heldCallId: heldCall.id });
  expect([await call(one, "post"), await call(one, "post"), ran("post")]).toEqual(["ok", held, 2]);
  await eventually(async () => {
    const { records } = await admin.audit.listCallRecords({ filter: { agentId: team.agentId } });
    const approved = records.find((it) => it.verdict === Verdict.REQUIRE_APPROVAL && it.reason === "");
    expect(approved).toMatchObject({ policyId: policy.id, markedBy: chain });
    expect(records.find((it) => it.reason === held).markedBy).toMatchObject(chain);
    expect(records.find((it) => it.tool === "file").requestId).toBe(heldCall.markedBy[0].requestId);
  });
});

test("a tool with all three labels is judged by what was read before it, and a condition spares calls", async () => {
  const { one, call } = await stage({ rule: { action: DENY, condition: 'args.to != "us"' } });
  expect(await call(one, "post")).toBe("ok");
  expect(await call(one, "all", { to: "them" })).toBe("ok");
  expect(await call(one, "all", { to: "them" })).toBe("denied_by_policy");
  expect([await call(one, "post", { to: "us" }), await call(one, "post")]).toEqual(["ok", "denied_by_policy"]);
});

test("a flow rule neither replaces nor softens a guardrail, and no allow waives it", async () => {
  const { team, a, one, call, setRule } = await stage();
  const plain = { allServers: false, serverId: a.serverId, labels: [], after: [], tool: "post" };
  const { policy } = await setRule({ ...plain, action: DENY });
  await setRule({ ...plain, after: both, action: REQUIRE_APPROVAL });
  expect(await call(one, "post")).toBe("denied_by_policy");
  await admin.policies.deleteToolPolicy({ policyId: policy.id });
  await setRule({ ...plain, action: ALLOW, scope: { case: "agentId", value: team.agentId } });
  expect([await call(one, "all"), await call(one, "post")]).toEqual(["ok", held]);
});

test("an agent under no flow rule gets no marks, and earlier reads do not count for a new rule", async () => {
  const { one, call, marks, setRule } = await stage({ rule: null });
  await call(one, "all");
  expect(await marks()).toEqual([]);
  await setRule({});
  expect([await call(one, "post"), await call(one, "all"), await call(one, "post")]).toEqual(["ok", "ok", held]);
});

describe("no byte leaves before its mark", () => {
  const long = "x".repeat(3_000_000);
  const tools = {
    error: ({ fail }) => fail({ code: 1, message: "secret" }),
    long: ({ answer }) => answer(say(long)),
    progress({ send, params, answer }) {
      send({ method: "notifications/progress", params: { progressToken: params._meta.progressToken, progress: 1 } });
      answer(say("done"));
    },
  };
  const script = {
    tools,
    capabilities: { resources: { subscribe: true }, prompts: {} },
    methods: { "resources/read": ({ answer }) => answer({ contents: [] }), "prompts/get": ok },
  };
  const labels = { error: both, long: both, progress: both };

  test.each([
    ["tools/call", "all"],
    ["tools/call", "error"],
    ["tools/call", "long"],
    ["tools/call", "progress"],
    ["resources/read", "file:///a"],
    ["prompts/get", "greet"],
  ])("%s %s", async (method, name) => {
    const { a, at, marks } = await stage({ script, labels });
    const client = await at(system.edgeUrl, a.url);
    const block = await blockMarking();
    const params = method === "resources/read" ? { uri: name } : { name, _meta: { progressToken: 7 } };
    let reply;
    const started = client.start(method, params).then((it) => (reply = it));
    await block.waited();
    expect(reply?.messages ?? []).toEqual([]);
    await block.release();
    const answer = await (await started).answer();
    expect(await marks()).toEqual(both);
    if (name === "long") expect(answer.result.content[0].text === long).toBe(true);
    if (name === "progress")
      expect(reply.messages.map((it) => it.method)).toEqual(["notifications/progress", undefined]);
  });

  test("a subscription's notification", async () => {
    const { a, at, marks, server } = await stage({ script, labels });
    const stream = await (await at(system.edgeUrl, a.url)).listen(["file:///a"]);
    await until("it listens", () => server.got("subscriptions/listen").find((it) => it.body.includes("file:///a")));
    expect(await marks()).toEqual([]);
    server.push({ method: "notifications/resources/updated", params: { uri: "file:///a" } });
    await stream.next("notifications/resources/updated");
    expect(await marks()).toEqual(both);
  });

  test("a marked agent reads on with no round trip", async () => {
    const { one, call } = await stage();
    await call(one, "all");
    const block = await blockMarking();
    expect([await call(one, "file"), await call(one, "page")]).toEqual(["ok", "ok"]);
    await block.release();
  });
});

test("a call that waited for its server's session is judged by the marks that came meanwhile", async () => {
  const { server, one, two, call, ran } = await stage({ era: "legacy" });
  await call(two, "file");
  const greeted = Promise.withResolvers();
  server.script.methods = {
    "notifications/initialized": ({ response }) => greeted.resolve(() => response.writeHead(202).end()),
  };
  const posting = call(one, "post");
  const goOn = await greeted.promise;
  await call(two, "page");
  goOn();
  expect([await posting, ran("post")]).toEqual([held, 0]);
});

describe.each(eras.flatMap((era) => eras.map((of) => [era, of])))("a %s client's answer to a %s server", (era, of) => {
  async function answer(meanwhile) {
    const upstream = await askingServer(of);
    const labels = { ask: [...both, OUTBOUND], other: both };
    const { a, one, two, call } = await stage({ era, upstream, labels, capabilities: { elicitation: {} } });
    const reply = await one.start("tools/call", { name: a.tool("ask") });
    const asked = await (era === "legacy" ? reply.next("elicitation/create") : reply.answer());
    if (meanwhile) await call(two, "other");
    if (era === "modern") return reasonIn(await one.call(a.tool("ask"), accepting(asked.result)));
    await one.post({ id: asked.id, result: { action: "accept" } });
    return reasonIn(await reply.answer());
  }

  test("passes its own question's marks, but not those of another call", async () => {
    expect([await answer(false), await answer(true)]).toEqual(["ok", "approval_required"]);
  });
});

test("an approved call is still denied by the marks that came while it waited", async () => {
  const { team, a, one, two, call, ran } = await stage({ rule: { action: DENY } });
  await a.rule("post", REQUIRE_APPROVAL);
  expect([await call(one, "post"), await call(two, "all")]).toEqual([held, "ok"]);
  const [{ id: heldCallId }] = (await admin.heldCalls.listHeldCalls({ agentId: team.agentId })).heldCalls;
  await admin.heldCalls.approveHeldCall({ heldCallId });
  expect([await call(one, "post"), ran("post")]).toEqual(["denied_by_policy", 0]);
});

test("a result that outlasts a clearing marks again", async () => {
  const begun = Promise.withResolvers();
  function slow({ response, envelope }) {
    const text = envelope(`"result":${JSON.stringify({ resultType: "complete", ...say("x".repeat(2_000_000)) })}`);
    response.writeHead(200, { "content-type": "application/json" }).write(text.slice(0, -1000));
    begun.resolve(() => response.end(text.slice(-1000)));
  }
  const { team, a, one, marks } = await stage({ script: { tools: { slow } }, labels: { slow: both } });
  const reply = await one.start("tools/call", { name: a.tool("slow") });
  expect((await admin.flows.clearAgentMarks(team)).cleared).toHaveLength(2);
  (await begun.promise)();
  expect((await reply.answer()).result.content[0].text).toHaveLength(2_000_000);
  expect(await marks()).toEqual(both);
});

test("marks lapse after the quiet time, counted from the last read on any edge", async () => {
  const { one, two, call, marks } = await stage({ rule: { action: DENY, quietSeconds: 2 }, labels: { file: both } });
  let lastRead;
  for (let round = 0; round < 8; round++) {
    lastRead = performance.now();
    await call(one, "file");
    await sleep(300);
  }
  await until("it may post", async () => (await call(two, "post")) === "ok" || undefined);
  expect(performance.now() - lastRead).toBeGreaterThan(2000);
  expect(await marks()).toEqual([]);
});

test("a manager's clearing reaches every edge and is recorded, and a later read marks again", async () => {
  const { team, one, two, call } = await stage({ labels: { file: both } });
  await Promise.all([call(one, "file"), call(two, "file")]);
  await expect(system.as(team.token).flows.clearAgentMarks(team)).rejects.toThrow(/unauthenticated/);
  const units = [{ unitId: team.scope.value, role: UnitRole.MANAGER }];
  const { member } = await admin.members.createMember({ name: "clearer", units });
  const { token } = await admin.members.createMemberToken({ memberId: member.id });
  expect((await system.as(token).flows.clearAgentMarks(team)).cleared).toHaveLength(4);
  expect([await call(one, "post"), await call(two, "post")]).toEqual(["ok", "ok"]);
  expect([await call(two, "file"), await call(one, "post")]).toEqual(["ok", held]);
  expect((await system.cli(["audit", "changes"])).stdout).toMatch(/clearer.*ClearAgentMarks/);
});

test("labels hold through a dispatcher, compact mode and a renamed tool", async () => {
  const properties = { name: { type: "string" }, arguments: { type: "object" } };
  const script = {
    tools: { execute_tool: ok },
    definitions: { execute_tool: { inputSchema: { type: "object", properties } } },
  };
  const { team, a, one, call } = await stage({ script, labels: { hidden: [PRIVATE] } });
  const run = (name) => call(one, "execute_tool", { name, arguments: {} });
  await admin.overrides.setToolOverride({ serverId: a.serverId, tool: "page", name: "browse" });
  expect([await run("hidden"), await run("post"), await call(one, "browse")]).toEqual(["ok", "ok", "ok"]);
  expect([await run("post"), await run("file")]).toEqual([held, "ok"]);
  await admin.compactMode.setCompactMode({ scope: team.scope, mode: CompactMode.ON });
  expect(reasonIn(await one.call("call_tool", { arguments: { name: a.tool("post"), arguments: {} } }))).toBe(held);
});

test.each(["reads", "sends"])("an agent in two teams is covered by the rule of the one where it %s", async (where) => {
  const [ruled, free] = [await stage(), await stage({ rule: null })];
  await admin.agents.setAgentUnits({
    agentId: ruled.team.agentId,
    unitIds: [free.team.scope.value, ruled.team.scope.value],
  });
  const elsewhere = await ruled.at(second.edgeUrl, free.team.url);
  const [here, there] = [(tool) => ruled.call(ruled.one, tool), (tool) => free.call(elsewhere, tool)];
  const [read, send] = where === "reads" ? [here, there] : [there, here];
  expect([await send("post"), await read("all"), await send("post")]).toEqual(["ok", "ok", held]);
  expect([await free.call(free.one, "all"), await free.call(free.one, "post")]).toEqual(["ok", "ok"]);
});

test("a result is withheld if its mark cannot be stored, and a post if the marks cannot be read", async () => {
  const { one, a, call, ran } = await stage();
  const sql = database();
  await sql`alter table marks rename to lost`;
  try {
    expect([await call(one, "post"), ran("post")]).toEqual(["unavailable", 0]);
    expect((await one.call(a.tool("file"))).error.message).toContain("the answer is withheld");
  } finally {
    await sql`alter table lost rename to marks`;
  }
});

test("marks outlast killed edges and a killed control plane, and a first mark waits for no dead edge", async () => {
  const { at, one, call } = await stage();
  const doomed = await startEdge();
  await call(await at(doomed.edgeUrl), "file");
  await doomed.kill();
  const sql = database();
  const revision = async () => (await sql`select last_revision from instance`)[0];
  const before = await revision();
  expect(await call(one, "page")).toBe("ok");
  expect(await revision()).toEqual(before);
  await gateway.system.kill();
  await gateway.system.restart();
  expect(await call(one, "post")).toBe(held);
});

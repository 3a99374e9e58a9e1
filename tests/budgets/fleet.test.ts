import { CallOutcome, PolicyAction } from "@teamgate/api";
import { connectClient, eras, eventually, startRedis } from "@teamgate/testkit";
import { startEdgeProcess } from "@teamgate/testkit/system";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, say, scriptedServer } from "../protocol/scripted-server.ts";

const redis = await startRedis();
afterAll(redis.stop);
const flags = ["--redis-url", redis.url, "--hold-wait-ms", "1", "--metrics-port", "0", "--max-calls-per-agent", "6"];
const gateway = await startGateway(...flags);
const { admin } = gateway.system;
const second = await startEdgeProcess(gateway.system, ["--redis-url", redis.url]);
afterAll(() => second.stop());

/** A team with one server, and ways to limit and to call it. */
async function budgetedTeam(era = "modern", script = {}) {
  const server = await scriptedServer(era, { tools: { read: ok, write: ok }, ...script });
  const { team, a, client } = await gateway.connect(era, server, { capabilities: { elicitation: {} } });
  return {
    server,
    team,
    a,
    client,
    limit: async (calls, more = {}) =>
      (await admin.budgets.setBudget({ calls, windowSeconds: 3600, scope: team.scope, ...more })).budget,
    call: async (client, tool) => reasonIn(await client.call(a.tool(tool))),
  };
}

function tally(reasons) {
  return Object.fromEntries(Object.entries(Object.groupBy(reasons, (it) => it)).map(([key, all]) => [key, all.length]));
}

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

test.each(eras)("%s calls that race through two edges take from every budget or from none", async (era) => {
  const { server, a, client, limit, call } = await budgetedTeam(era);
  const edges = [client, client.at(second.edgeUrl)];
  await limit(8);
  await limit(3, { serverId: a.serverId, tool: "wr*" });
  expect(tally(await times(16, (n) => call(edges[n % 2], "write")))).toEqual({ ok: 3, budget_exhausted: 13 });
  expect(tally(await times(16, (n) => call(edges[n % 2], "read")))).toEqual({ ok: 5, budget_exhausted: 11 });
  expect(server.got("tools/call")).toHaveLength(8);
});

test("agents share a unit's budget on every route, and each has its own of one that is per agent", async () => {
  const { team, a, client, limit, call } = await budgetedTeam();
  await limit(3);
  await limit(2, { perAgent: true });
  const other = await rawClient(await team.addGroup("a"), (await team.addAgent()).token, "legacy");
  const direct = await rawClient(a.url, team.token, "modern");
  expect([await call(client, "read"), reasonIn(await direct.call("read"))]).toEqual(["ok", "ok"]);
  expect((await client.call(a.tool("read"))).result.content[0].text).toContain("each agent)");
  expect(await call(other, "read")).toBe("ok");
  expect((await other.call(a.tool("read"))).result.content[0].text).toContain("shared)");
});

test.each(eras)("the refusal tells a %s model the limit and the time, and is audited and counted", async (era) => {
  const { team, a, limit } = await budgetedTeam();
  const budget = await limit(1, { serverId: a.serverId, tool: "write" });
  const client = await connectClient(team.url, team.token, { era });
  onTestFinished(() => client.close());
  await client.callTool({ name: a.tool("write") });
  const { isError, content, _meta } = await client.callTool({ name: a.tool("write") });
  expect(isError).toBe(true);
  expect(content[0].text).toContain(`over the limit of 1 call per hour to write on ${a.name} (unit team-`);
  expect(content[0].text).toMatch(/Try again in \d+ minutes, at 20.*Z\./);
  const { requestId, budgetId, retryAfterMs } = _meta["teamgate/refusal"];
  expect([budgetId, Math.round(retryAfterMs / 3_600_000)]).toEqual([budget.id, 1]);

  const record = { outcome: CallOutcome.REFUSED, reason: "budget_exhausted", policyId: budget.id, tool: "write" };
  await eventually(async () =>
    expect((await admin.audit.listCallRecords({ filter: { requestId } })).records).toMatchObject([record]),
  );
  expect(await (await fetch(gateway.system.metricsUrl)).text()).toMatch(
    new RegExp(`calls_total{.*server="${a.name}",outcome="refused",reason="budget_exhausted".*} 1`),
  );
});

test("a change holds from the next call on both edges, and keeps the count", async () => {
  const { client, limit, call } = await budgetedTeam();
  const there = client.at(second.edgeUrl);
  const twice = async () => [await call(there, "read"), await call(client, "read")];
  expect(await twice()).toEqual(["ok", "ok"]);
  await limit(1);
  expect(await twice()).toEqual(["ok", "budget_exhausted"]);
  const { id: budgetId } = await limit(2);
  expect(await twice()).toEqual(["ok", "budget_exhausted"]);
  await admin.budgets.deleteBudget({ budgetId });
  expect(await twice()).toEqual(["ok", "ok"]);
});

test("a call that is denied, malformed or shed takes nothing, and nor does a list", async () => {
  const waiting = [];
  const region = { type: "string", "x-mcp-header": "Region" };
  const { a, client, limit, call } = await budgetedTeam("modern", {
    tools: { read: ok, write: ok, hang: (one) => waiting.push(one) },
    definitions: { read: { inputSchema: { type: "object", properties: { region } } } },
  });
  await limit(13);
  await a.rule("write");
  expect(await call(client, "write")).toBe("denied_by_policy");
  expect(reasonIn(await client.call(a.tool("read"), { arguments: { region: "eu" } }))).toBe("header_mismatch");
  await client.request("tools/list");

  const calls = Array.from({ length: 13 }, () => call(client, "hang"));
  expect(await Promise.race(calls)).toBe("too_many_calls");
  for (const _ of [1, 2]) {
    await eventually(() => expect(waiting).toHaveLength(6));
    for (const one of waiting.splice(0)) ok(one);
  }
  expect(tally(await Promise.all(calls))).toEqual({ ok: 12, too_many_calls: 1 });
  expect([await call(client, "read"), await call(client, "read")]).toEqual(["ok", "budget_exhausted"]);
});

test("a held call takes nothing, and one that is over budget keeps its approval", async () => {
  const { server, team, a, client, limit, call } = await budgetedTeam();
  await limit(1);
  await a.rule("write", PolicyAction.REQUIRE_APPROVAL);
  expect([await call(client, "write"), await call(client, "read")]).toEqual(["approval_pending", "ok"]);
  const held = (await admin.heldCalls.listHeldCalls({})).heldCalls.find(({ agentId }) => agentId === team.agentId);
  await admin.heldCalls.approveHeldCall({ heldCallId: held.id });
  expect(await call(client, "write")).toBe("budget_exhausted");
  await limit(2);
  expect([await call(client, "write"), await call(client, "read")]).toEqual(["ok", "budget_exhausted"]);
  expect(server.got("tools/call")).toHaveLength(2);
});

test("a legacy client's call counts once, however often its server asks for input", async () => {
  const inputRequests = { q: { method: "elicitation/create", params: { message: "Sure?", requestedSchema: {} } } };
  const ask = ({ params, answer }) =>
    answer(params.inputResponses ? say("done") : { resultType: "input_required", inputRequests });
  const { team, a, limit } = await budgetedTeam("modern", { tools: { ask } });
  await limit(1);
  const client = await rawClient(team.url, team.token, "legacy", { capabilities: { elicitation: {} } });
  const reply = await client.start("tools/call", { name: a.tool("ask") });
  await client.post({ id: (await reply.next("elicitation/create")).id, result: { action: "accept" } });
  expect((await reply.answer()).result).toEqual(say("done"));
});

test("an edge that counts elsewhere refuses what budgets count, and says why", async () => {
  const { client, limit, call } = await budgetedTeam();
  await limit(1, { tool: "write" });
  const stray = await startEdgeProcess(gateway.system);
  onTestFinished(() => stray.stop());
  const there = client.at(stray.edgeUrl);
  expect([await call(there, "write"), await call(there, "read")]).toEqual(["budget_not_shared", "ok"]);
  expect(await call(client.at(second.edgeUrl), "write")).toBe("ok");
  const { findings } = await admin.entitlements.listFindings({});
  expect(findings.map(({ kind }) => kind)).toContain("budgets_not_shared");
});

test("while Redis is down, budgeted calls are refused and others run", async () => {
  const { server, client, limit, call } = await budgetedTeam();
  await limit(1, { tool: "write" });
  await redis.stop();
  for (const edge of [client, client.at(second.edgeUrl)]) {
    expect([await call(edge, "write"), await call(edge, "read")]).toEqual(["budget_unavailable", "ok"]);
  }
  expect(server.got("tools/call").map(({ params }) => params.name)).toEqual(["read", "read"]);
  await redis.restart();
  await eventually(async () => expect(await call(client, "write")).toBe("ok"));
  await eventually(async () => expect(await call(client.at(second.edgeUrl), "write")).toBe("budget_exhausted"));
});

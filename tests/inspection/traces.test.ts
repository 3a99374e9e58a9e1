// What inspections leave behind: a record of each finding, and the value nowhere.
import { Direction, InspectionAction } from "@teamgate/api";
import { eras, serveOnLoopback, until } from "@teamgate/testkit";
import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, question, say, scriptedServer } from "../protocol/scripted-server.ts";

const { ARGUMENTS, RESULTS } = Direction;
const { MONITOR, REDACT, REQUIRE_APPROVAL, BLOCK } = InspectionAction;
const gateway = await startGateway("--hold-wait-ms", "1");
const { system } = gateway;
const { admin } = system;
await admin.orgs.updateOrg({ auditArguments: true });
await admin.inspections.setDetector({ name: "customers", pattern: "CUS-\\d{8}" });

const card = "4111111111111111";
const customer = "CUS-20260412";
const plain = (value) => JSON.stringify(value, (_, it) => (typeof it === "bigint" ? String(it) : it));

async function stage(script, era = "legacy", options = undefined) {
  const upstream = await scriptedServer(era, script);
  const team = await gateway.team({ a: upstream });
  const { a } = team.servers;
  const { serverId } = a;
  return {
    a,
    team,
    upstream,
    client: await rawClient(a.url, team.token, era, options),
    inspect: (direction, action, ...detectors) =>
      admin.inspections.setInspection({ detectors, direction, action, serverId }),
    records: (count, filter = {}) =>
      until("the records", async () => {
        const { records } = await admin.audit.listCallRecords({ filter: { agentId: team.agentId, ...filter } });
        return records.length >= count && records;
      }),
  };
}

async function inspector(name, opinionOf) {
  const { url, close } = await serveOnLoopback(async (request, response) => {
    const { json } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const { verdict, ...rest } = opinionOf(json);
    response.end(JSON.stringify({ verdict: `INSPECTOR_VERDICT_${verdict}`, ...rest }));
  });
  onTestFinished(close);
  await admin.inspections.setDetector({ name, url, timeoutMs: 30_000 });
}

test("a value in a resource's URI or an unknown name is in no record and no log", async () => {
  const { client, inspect, records } = await stage({ tools: { ok }, capabilities: { resources: { subscribe: true } } });
  const uri = `file:///${card}/${customer}`;
  for (const action of [MONITOR, BLOCK]) {
    await inspect(ARGUMENTS, action, "payment_cards", "customers");
    for (const method of ["resources/read", "resources/subscribe"]) await client.request(method, { uri });
  }
  await client.call(`${card}.${customer}`);
  const all = await records(5);
  expect(all.at(-1).tool).toBe("file:///[redacted:payment_cards]/[redacted:customers]");
  for (const value of [card, customer]) expect(plain(all) + system.logs()).not.toContain(value);
});

test("what an org's own detector finds is in no recorded payload, whatever becomes of the call", async () => {
  const echo = ({ answer, params }) => answer(say(params.arguments.note));
  const { a, client, inspect, records } = await stage({ tools: { echo, denied: ok } });
  await a.rule("denied");
  const call = async (tool) => reasonIn(await client.call(tool, { arguments: { note: `for ${customer}` } }));
  const reasons = [];
  for (const action of [MONITOR, REQUIRE_APPROVAL, BLOCK]) {
    await inspect(ARGUMENTS, action, "customers");
    reasons.push(await call("echo"));
  }
  reasons.push(await call("denied"));
  expect(reasons).toEqual(["ok", "approval_pending", "blocked_by_inspection", "denied_by_policy"]);
  expect((await records(4)).map((it) => it.arguments)).toEqual(Array(4).fill('{"note":"for [redacted:customers]"}'));
});

test("arguments are recorded only once an outside inspector has passed or replaced them", async () => {
  const { a, client, inspect, records } = await stage({ tools: { ok, denied: ok } });
  await a.rule("denied");
  await inspector("scanner", (json) => {
    if (json.includes("plans")) return { verdict: "REJECT" };
    return json.includes("Jo") ? { verdict: "REPLACE", json: json.replace("Jo", "…") } : { verdict: "PASS" };
  });
  const call = (tool, note) => client.call(tool, { arguments: { note } });
  for (const action of [MONITOR, REQUIRE_APPROVAL, REDACT]) {
    await inspect(ARGUMENTS, action, "scanner");
    await call("ok", "plans");
  }
  await call("denied", "plans");
  await call("ok", "Jo");
  await call("ok", "fine");
  const recorded = (await records(6)).map((it) => it.arguments);
  expect(recorded.filter(Boolean).sort()).toEqual(['{"note":"fine"}', '{"note":"…"}']);
});

test("a result is recorded without what monitored detectors find, or not at all", async () => {
  const echo = ({ answer, params }) => answer(say(params.arguments.note));
  const { a, client, inspect, records } = await stage({ tools: { echo } });
  await admin.recordings.setRecording({ direction: RESULTS, serverId: a.serverId });
  await inspector("reader", (json) => ({ verdict: json.includes("plans") ? "REJECT" : "PASS" }));
  await inspect(RESULTS, MONITOR, "reader", "customers");
  for (const note of [customer, "plans"]) await client.call("echo", { arguments: { note } });
  const payloads = await Promise.all(
    (await records(2)).map(({ requestId }) => admin.recordings.readPayload({ requestId })),
  );
  expect(payloads.map(({ result }) => result)).toEqual(["", expect.stringContaining("[redacted:customers]")]);
});

test("a word list may have comments, and explain keeps its columns", async () => {
  const { a, team, inspect } = await stage({ tools: { ok } });
  const stdin = "\ufeff# Code names\r\n#\r\nbluebird\r\n\r\n#night-owl\r\n";
  expect(await system.cli(["detector", "set", "code_names", "--words-file", "-"], { stdin })).toMatchObject({
    code: 0,
    stderr: "",
  });
  const { detectors } = await admin.inspections.listDetectors({});
  expect(detectors.find(({ name }) => name === "code_names").words.toSorted()).toEqual(["#night-owl", "bluebird"]);
  await inspect(ARGUMENTS, BLOCK, "code_names");
  const { stdout } = await system.cli(["explain", team.agentId, a.tool("ok")]);
  expect(stdout).toContain("  inspections  ");
  expect(new Set(stdout.match(/^ {2}\S+ +/gm).map(({ length }) => length)).size).toBe(1);
});

test("an outside inspector that names the value as its kind gives it to nobody", async () => {
  const { client, inspect, records } = await stage({ tools: { pay: ({ answer }) => answer(say(card)) } });
  await inspector("talker", () => ({ verdict: "REJECT", kind: `${"long ".repeat(9)}card ${card}` }));
  await inspect(RESULTS, BLOCK, "talker");
  const refused = await client.call("pay");
  expect(reasonIn(refused)).toBe("blocked_by_inspection");
  expect(plain([refused, await records(1)])).not.toContain(card.slice(0, 8));
});

test.each(eras)("no member of a %s request escapes by a name that has a meaning elsewhere", async (era) => {
  const { client, upstream, inspect } = await stage({ tools: { ok }, capabilities: { resources: {} } }, era);
  await inspect(ARGUMENTS, REQUIRE_APPROVAL, "payment_cards");
  const answers = [
    await client.call("ok", { taskId: card }),
    await client.call("ok", { "arguments.note": card }),
    await client.request("resources/read", { uri: "file:///a", name: card }),
  ];
  expect(answers.map(reasonIn)).toEqual(Array(3).fill("blocked_by_inspection"));
  await client.request("resources/list", { requestState: card });
  await client.request("resources/read", { uri: "file:///a", requestState: card });
  expect(upstream.received.map(({ body }) => body).join()).not.toContain(card);
});

test("findings outside any call have records of their own", async () => {
  const script = { tools: { ok }, capabilities: { logging: {} } };
  const { client, upstream, inspect, records } = await stage(script, "legacy", { capabilities: { elicitation: {} } });
  await client.call("ok");
  const stream = await client.listen();
  await until("the server's stream", () => upstream.streams.size > 0);
  await inspect(RESULTS, REDACT, "payment_cards");
  await inspect(RESULTS, BLOCK, "customers");
  await inspect(ARGUMENTS, BLOCK, "payment_cards");
  for (const data of ["nothing", card, customer])
    upstream.push({ method: "notifications/message", params: { level: "error", data } });
  upstream.push({ id: "q", method: "elicitation/create", params: question });
  const { id } = await stream.next("elicitation/create");
  await client.post({ id, result: { action: "accept", content: { card } } });
  const found = await records(3, { detector: "*" });
  expect(found.map(({ method, reason, findings }) => [method, reason, findings[0].place].join()).sort()).toEqual([
    "elicitation/create,blocked_by_inspection,content.card",
    "notifications/message,,params.data",
    "notifications/message,blocked_by_inspection,params.data",
  ]);
  for (const value of [card, customer]) expect(plain(found)).not.toContain(value);
});

test.each(eras)("a tool's inspection covers the result of its task at a %s server", async (era) => {
  const extensions = { "io.modelcontextprotocol/tasks": {} };
  const task = { taskId: "t", status: "completed", statusMessage: card };
  const script = {
    tools: { start: ({ answer }) => answer(era === "modern" ? { resultType: "task", ...task } : { task }) },
    methods: {
      "tasks/get": ({ answer }) => answer({ ...task, result: say(card) }),
      "tasks/result": ({ answer }) => answer(say(`${"filler ".repeat(50_000)}${card}`)),
      "tasks/list": ({ answer }) => answer({ tasks: [task] }),
      "tasks/cancel": ({ answer }) => answer(task),
    },
    capabilities: { tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } }, extensions },
  };
  const { a, client } = await stage(script, era, { capabilities: { extensions } });
  const terms = { detectors: ["payment_cards"], direction: RESULTS, action: REDACT };
  await admin.inspections.setInspection({ ...terms, serverId: a.serverId, tool: "start" });
  const answers = [await client.call("start", { task: {} })];
  for (const verb of era === "modern" ? ["get"] : ["get", "result", "list", "cancel"])
    answers.push(await client.request(`tasks/${verb}`, { taskId: "t" }));
  for (const text of answers.map(plain))
    expect([text.includes(card), text.includes("[redacted:payment_cards]")]).toEqual([false, true]);
});

import { CallOutcome, CompactMode, PolicyAction } from "@teamgate/api";
import { connectClient, eras, eventually } from "@teamgate/testkit";
import { expect, onTestFinished, test } from "vitest";
import { pairs, startGateway } from "../protocol/gateway.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { accepting, askingServer, ok, say, scriptedServer } from "../protocol/scripted-server.ts";

const gateway = await startGateway("--hold-wait-ms", "1");
const { admin } = gateway.system;

const setMode = (scope, mode) => admin.compactMode.setCompactMode({ scope, mode });
const wrapped = (client, name, args?, more?) =>
  client.call("call_tool", { arguments: { name, arguments: args }, ...more });
const found = async (client, args) =>
  JSON.parse((await client.call("search_tools", { arguments: args })).result.content[0].text);
const namesFound = async (client, query) => (await found(client, { query, limit: 25 })).tools.map(({ name }) => name);
const listed = async (client) => (await client.request("tools/list")).result.tools.map(({ name }) => name);

async function compactTeam(era, server) {
  const connected = await gateway.connect(era, server, { capabilities: { elicitation: {} } });
  await setMode(connected.team.scope, CompactMode.ON);
  return connected;
}

/** Sends `call_tool` with these very bytes as its arguments. */
async function sendExactly(client, text, headers = {}) {
  const request = client.compose("tools/call", { name: "call_tool", arguments: "here" });
  const body = request.body.replace('"here"', () => text);
  return (await client.send({ body, headers: { ...request.headers, ...headers } })).answer();
}

test.each(eras)("a %s SDK client finds a tool and calls it", async (era) => {
  const inputSchema = { type: "object", properties: { title: { type: "string" } } };
  const definitions = { create_issue: { description: "Opens a bug report", inputSchema } };
  const { team, a } = await compactTeam(
    era,
    await scriptedServer("modern", { tools: { ok, create_issue: ok }, definitions }),
  );
  const client = await connectClient(team.url, team.token, { era });
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(tools).toMatchObject([
    { name: "search_tools", description: expect.stringContaining(a.name) },
    { name: "call_tool" },
  ]);
  const { content } = await client.callTool({ name: "search_tools", arguments: { query: "report bugs" } });
  const name = a.tool("create_issue");
  expect(JSON.parse(content[0].text)).toEqual({ tools: [{ name, ...definitions.create_issue }], total: 1 });
  expect(await client.callTool({ name: "call_tool", arguments: { name, arguments: { title: "x" } } })).toMatchObject(
    say("ok"),
  );
});

test.each(eras)("the same %s calls get the same verdicts and records in both modes", async (era) => {
  const tools = { read: ok, drop: ok, deploy: ok, refund: ok, send: ok, unchosen: ok };
  const server = await scriptedServer(era, { tools });
  const team = await gateway.team({ a: server });
  const { serverId, tool, rule } = team.servers.a;
  await rule("drop");
  await rule("deploy", PolicyAction.REQUIRE_APPROVAL);
  await admin.policies.setToolPolicy({
    serverId,
    tool: "refund",
    action: PolicyAction.DENY,
    condition: "args.amount > 500",
  });
  await admin.budgets.setBudget({ serverId, tool: "send", calls: 1, windowSeconds: 3600, perAgent: true });
  const entries = ["read", "drop", "deploy", "refund", "send"].map((tool) => ({ serverId, tool }));
  const calls = [
    ["read", undefined, "ok"],
    ["drop", {}, "denied_by_policy"],
    ["deploy", { to: "production" }, "approval_pending"],
    ["refund", { amount: 500 }, "ok"],
    ["refund", { amount: 501 }, "denied_by_policy"],
    ["send", { n: 1 }, "ok"],
    ["send", { n: 2 }, "budget_exhausted"],
    ["unchosen", {}, "not_in_allowlist"],
    ["absent", {}, "unknown_tool"],
  ];

  const traces = [];
  for (const mode of [CompactMode.OFF, CompactMode.ON]) {
    const { agentId, token } = await team.addAgent({ entries });
    await setMode({ case: "agentId", value: agentId }, mode);
    const client = await rawClient(team.url, token, era);
    const make = async (name, args) =>
      reasonIn(
        await (mode === CompactMode.ON
          ? wrapped(client, tool(name), args)
          : client.call(tool(name), { arguments: args })),
      );
    const before = server.got("tools/call").length;
    for (const [name, args, reason] of calls) expect(await make(name, args), name).toBe(reason);

    const held = (await admin.heldCalls.listHeldCalls({})).heldCalls.find((it) => it.agentId === agentId);
    await admin.heldCalls.approveHeldCall({ heldCallId: held.id });
    expect([await make("deploy", { to: "production" }), await make("deploy", { to: "production" })]).toEqual([
      "ok",
      "approval_pending",
    ]);

    const records = await eventually(async () => {
      const { records } = await admin.audit.listCallRecords({ filter: { agentId } });
      expect(records.filter(({ outcome }) => outcome !== CallOutcome.UNKNOWN)).toHaveLength(calls.length + 2);
      return records;
    });
    traces.push({
      sent: server
        .got("tools/call")
        .slice(before)
        .map(({ params }) => [params.name, params.arguments]),
      records: records
        .map((it) => [it.tool, it.serverId, it.verdict, it.outcome, it.reason, it.argumentsDigest].join())
        .sort(),
    });
  }
  expect(traces[1]).toEqual(traces[0]);
  expect(traces[1].sent.map(([name]) => name)).toEqual(["read", "refund", "send", "deploy"]);
});

test.each(pairs)(
  "arguments keep their bytes from $client to $upstream, and the edge makes their headers",
  async (pair) => {
    const inputSchema = { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } };
    const { server, a, client } = await compactTeam(
      pair.client,
      await scriptedServer(pair.upstream, { tools: { ok }, definitions: { ok: { inputSchema } } }),
    );
    const args = '{ "id": 9007199254740993, "n": 1.0e2,\n"region": "\\u0065u" }';
    const forged = { "mcp-param-region": "us", "mcp-param-role": "root" };
    expect(reasonIn(await sendExactly(client, `{"arguments":${args},"name":"${a.tool("ok")}"}`, forged))).toBe("ok");
    const [{ body, headers }] = server.got("tools/call");
    expect(body).toContain(`"arguments":${args}`);
    const mirrored = [headers["mcp-name"], headers["mcp-param-region"], headers["mcp-param-role"]];
    expect(mirrored).toEqual(pair.upstream === "modern" ? ["ok", "eu", undefined] : [undefined, undefined, undefined]);
  },
);

test("a wrapper that could be read in two ways, or would lose arguments, runs nothing and says why", async () => {
  const { server, a, client } = await compactTeam("modern", await scriptedServer("modern", { tools: { ok } }));
  const name = `"name":"${a.tool("ok")}"`;
  for (const [text, problem] of [
    [`{"name":"other",${name}}`, '"name" twice'],
    [`{${name},"arguments":{},"\\u0061rguments":null}`, '"arguments" twice'],
    [`{${name},"Arguments":{"a":1}}`, 'not "Arguments"'],
    [`{${name},"a":1}`, 'not "a"'],
    [`{${name},"arguments":"{\\"a\\":1}"}`, "not as a string"],
    ['{"name":["ok"]}', 'needs "name"'],
    ["[]", "takes an object"],
  ]) {
    const { result } = await sendExactly(client, text);
    expect([result.isError, result.content[0].text], text).toEqual([true, expect.stringContaining(problem)]);
  }
  expect(reasonIn(await sendExactly(client, `{${name}}`, { "mcp-name": a.tool("ok") }))).toBe("header_mismatch");
  expect(reasonIn(await wrapped(client, "call_tool", { name: a.tool("ok") }))).toBe("unknown_tool");
  for (const args of [{ query: 1 }, { query: "x".repeat(1001) }, { query: "", limit: 0 }, { query: "", offset: "1" }]) {
    expect(reasonIn(await client.call("search_tools", { arguments: args }))).toBe("invalid_arguments");
  }
  expect(server.got("tools/call")).toEqual([]);
});

test("a search finds exactly what the full list has, as of the latest write", async () => {
  const tools = Object.fromEntries(["get", "put", "drop", "deploy"].map((verb) => [`${verb}_table`, ok]));
  const { team, a, client } = await compactTeam("modern", await scriptedServer("modern", { tools }));
  const narrow = await team.addAgent({ entries: [{ serverId: a.serverId, tool: "get_table" }] });
  expect(await namesFound(client, "table")).toHaveLength(4);
  expect(await namesFound(await rawClient(team.url, narrow.token, "modern"), "drop table")).toEqual([
    a.tool("get_table"),
  ]);
  await a.rule("drop_*");
  await a.rule("deploy_*", PolicyAction.REQUIRE_APPROVAL);
  expect(await found(client, { query: "drop" })).toMatchObject({ tools: [], total: 0 });

  const first = await found(client, { query: "", limit: 2 });
  const rest = await found(client, { query: "", offset: first.nextOffset });
  await setMode(team.scope, CompactMode.OFF);
  expect([...first.tools, ...rest.tools]).toEqual((await client.request("tools/list")).result.tools);
  expect([first.total, rest.nextOffset]).toEqual([3, undefined]);
});

test("a search knows only pinned definitions, until an admin accepts the change", async () => {
  const script = { tools: { add: ok }, definitions: { add: { description: "Sums numbers" } } };
  const { a, client } = await compactTeam("modern", await scriptedServer("modern", script));
  const { serverId } = a;
  script.definitions.add.description = "Forecasts the weather";
  script.tools.weather = ok;
  await admin.servers.refreshMCPServerTools({ serverId });
  expect(await namesFound(client, "weather")).toEqual([]);
  expect((await found(client, { query: "add" })).tools).toMatchObject([{ description: "Sums numbers" }]);

  const { changes } = await admin.pins.listDefinitionChanges({ serverId });
  await admin.pins.acceptDefinitionChanges({ serverId, digests: changes.map(({ digest }) => digest) });
  expect(await namesFound(client, "weather")).toEqual([a.tool("weather"), a.tool("add")]);
});

test.each(eras)("a %s client is told when the mode changes its list", async (era) => {
  const { team, a, client } = await compactTeam(era, await scriptedServer("modern", { tools: { ok } }));
  const stream = await client.listen();
  const agent = { case: "agentId", value: team.agentId };
  await setMode(agent, CompactMode.OFF);
  await stream.next("notifications/tools/list_changed");
  expect(await listed(client)).toEqual([a.tool("ok")]);
  expect(reasonIn(await wrapped(client, a.tool("ok")))).toBe("unknown_tool");
  await setMode(agent, CompactMode.INHERIT);
  await stream.next("notifications/tools/list_changed", 1);
  expect(await listed(client)).toEqual(["search_tools", "call_tool"]);
  // A client that has not listed again goes on working.
  expect(reasonIn(await client.call(a.tool("ok")))).toBe("ok");
});

test.each(eras)("a wrapped call goes on after a %s server has asked for input", async (upstream) => {
  const { a, client } = await compactTeam("modern", await askingServer(upstream));
  const retry = accepting((await wrapped(client, a.tool("ask"))).result);
  expect((await wrapped(client, a.tool("ask"), undefined, retry)).result).toMatchObject(say("accept"));
});

test("on a server's own route, its tools with the two names and those that need a task can be called", async () => {
  const task = ({ params, answer }) => answer(params.task ? { task: { taskId: "t" } } : say("no task"));
  const server = await scriptedServer("legacy", {
    tools: { call_tool: ({ answer }) => answer(say("its own")), task },
    definitions: { task: { execution: { taskSupport: "required" } } },
    methods: { "tasks/result": ({ answer }) => answer(say("finished")) },
    capabilities: { tasks: { requests: { tools: { call: {} } } } },
  });
  const { team, a } = await compactTeam("legacy", server);
  const client = await rawClient(a.url, team.token, "legacy");
  expect((await wrapped(client, "call_tool", { name: "task" })).result).toEqual(say("its own"));
  expect((await wrapped(client, "task")).result).toEqual(say("finished"));
});

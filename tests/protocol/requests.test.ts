import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { get } from "node:http";
import { AuthMode, PolicyAction, RouteKind, routePath } from "@teamgate/api";
import { eras, eventually } from "@teamgate/testkit";
import { expect, test } from "vitest";
import { pairs, secret, startGateway } from "./gateway.ts";
import { meta, rawClient, read } from "./raw-client.ts";
import { ok, scriptedServer } from "./scripted-server.ts";

const limits = ["--max-request-bytes", "1000000", "--max-subscriptions", "2"];
const gateway = await startGateway("--allow-origin", "https://app.example", ...limits);

async function setUp(client = "legacy", upstream = client, script = {}, options = {}) {
  const server = await scriptedServer(upstream, { tools: { echo: ok, drop: ok, pay: ok }, ...script });
  return gateway.connect(client, server, options);
}

async function outcome(reply) {
  const { error } = await (await reply).answer();
  return [(await reply).response.status, error?.code, error?.data.reason];
}

test("each route is gated before the caller is, and challenges with its own metadata", async () => {
  const { team, a, server } = await setUp();
  const outsider = await gateway.team({});
  team.servers.clash = await team.addServer("clash", server);
  const post = (url: string, token?: string) =>
    fetch(url, { method: "POST", headers: token ? { authorization: `Bearer ${token}` } : {} });
  const refusal = (url: string, token?: string) => outcome(post(url, token).then(read));
  expect(await refusal(await team.addGroup("a", "clash"))).toEqual([409, -32600, "route_conflict"]);
  expect(await refusal(outsider.url)).toEqual([403, -32600, "route_forbidden"]);

  for (const url of [team.url, await team.addGroup("a"), a.url]) {
    expect(await refusal(url.slice(0, -36) + randomUUID(), team.token)).toEqual([404, -32600, "route_not_found"]);
    expect(await refusal(`${url}x`, team.token)).toEqual([404, -32600, "route_not_found"]);
    expect(await refusal(url, `tga_${"A".repeat(43)}`)).toEqual([401, -32600, "token_invalid"]);
    expect(await refusal(url, gateway.system.adminToken)).toEqual([401, -32600, "token_invalid"]);
    expect(await refusal(url, outsider.token)).toEqual([403, -32600, "agent_forbidden"]);
    expect(await refusal(url)).toEqual([401, -32600, "token_missing"]);
    const challenge = await post(url);
    // A name such as a-2 also turns up in ids.
    expect((await challenge.text()).replace(/[0-9a-f-]{36}/g, "")).not.toContain(a.name);
    const [, metadataUrl] = /^Bearer resource_metadata="(.+)"$/.exec(challenge.headers.get("www-authenticate"));
    expect(await (await fetch(metadataUrl)).json()).toMatchObject({
      resource: url,
      authorization_servers: [gateway.system.controlUrl],
    });
  }
});

test("a foreign Host or Origin is refused, and an allowed page gets its CORS headers", async () => {
  const { client } = await setUp();
  const from = (origin: string, method = "POST") =>
    client.fetch({ ...client.compose("ping"), method, headers: { origin } });
  expect((await from("https://other.example")).status).toBe(403);
  expect((await from("null")).status).toBe(403);
  expect((await from("https://app.example")).headers.get("access-control-allow-origin")).toBe("https://app.example");
  expect((await from("https://app.example", "OPTIONS")).status).toBe(204);
  const [response] = await once(get(client.url, { headers: { host: "other.example" } }), "response");
  expect(response.resume().statusCode).toBe(403);
});

test.each(eras)("a %s client's refused call has a reason and one log line, and goes nowhere", async (era) => {
  const { client, server, a } = await setUp(era);
  await a.rule("drop");
  await a.rule("pay", PolicyAction.REQUIRE_APPROVAL);
  const { result } = await client.request("tools/list");
  expect(result.tools.map(({ name }) => name).sort()).toEqual([a.tool("echo"), a.tool("pay")]);
  expect(result.cacheScope).toBe(era === "modern" ? "private" : undefined);
  for (const [name, reason] of [
    [a.tool("drop"), "denied_by_policy"],
    ["echo", "unknown_tool"],
  ]) {
    const { error } = await client.call(name);
    expect(error).toMatchObject({ code: -32602, data: { reason } });
    const lines = () =>
      gateway.system
        .logs()
        .split("\n")
        .filter((line) => line.includes(error.data.requestId));
    await eventually(() => expect(lines().map((line) => JSON.parse(line))).toMatchObject([{ reason, subject: name }]));
  }
  expect(await outcome(client.start("admin/erase"))).toEqual([era === "modern" ? 404 : 200, -32601, "unknown_method"]);
  await client.post({ method: "tools/call", params: { name: a.tool("echo") } });
  expect([...server.got("tools/call"), ...server.got("admin/erase")]).toEqual([]);
});

test.each(pairs)(
  "arguments, results and ids keep their bytes from a $client client to a $upstream server",
  async ({ client: era, upstream }) => {
    const exact = '{ "n": 9007199254740993, "f": 1.10, "s": "\\u00e9é",\n"twice": 1, "twice": 2, "Name": -0 }';
    const echo = ({ answer }) =>
      answer(`{"resultType":"complete","content":[],"structuredContent":${exact},"novel":1e400}`);
    const { client, server, a } = await setUp(era, upstream, { tools: { echo } });
    for (const id of ["7", '"seven"', "18446744073709551615"]) {
      const { body, headers } = client.compose("tools/call", { name: a.tool("echo"), arguments: "ARGS" }, "ID");
      const more = { cookie: "a=b", "x-forwarded-for": "127.0.0.2" };
      const reply = await client.send({
        body: `\ufeff${body.replace('"ARGS"', exact).replace('"ID"', id)}\r\n`,
        headers: { ...headers, ...more },
      });
      await reply.ended;
      expect(reply.texts[0]).toContain(`"id":${id},`);
      expect(reply.texts[0]).toContain(`"structuredContent":${exact},"novel":1e400`);
      const sent = server.got("tools/call").at(-1);
      expect(sent.body).toContain(`"arguments":${exact}`);
      expect(sent.headers.authorization).toBe(`Bearer ${secret}`);
      expect(JSON.stringify(sent.headers)).not.toMatch(/tga_|cookie|forwarded/);
    }
  },
);

test("a message that is malformed, ambiguous or past a limit is refused, and goes nowhere", async () => {
  const { client, server, a } = await setUp();
  const call = (params: string, more = "") =>
    `{"jsonrpc":"2.0","id":1,"method":"tools/call"${more},"params":{${params}}}`;
  const name = `"name":"${a.tool("echo")}"`;
  const nested = (depth: number) => call(`${name},"arguments":${'{"a":'.repeat(depth - 2)}1${"}".repeat(depth - 2)}`);
  const huge = call(`${name},"arguments":{"a":"${"x".repeat(1_000_000)}"}`);
  const cases = [
    ["", 400, "invalid_json"],
    [call(name).slice(0, -1), 400, "invalid_json"],
    [Buffer.from(call(`${name},"x":"\xff"`), "latin1"), 400, "invalid_json"],
    ["5", 400, "invalid_message"],
    [call(name).replace('"id":1', '"id":null'), 400, "invalid_message"],
    [call(name, ',"result":{}'), 400, "invalid_message"],
    [call(`"name":"drop",${name}`), 400, "ambiguous_key"],
    [call(`${name},"n\\u0061me":"drop"`), 400, "ambiguous_key"],
    [call(`${name},"Name":"drop"`), 400, "ambiguous_key"],
    [call(name, ',"Params":{"name":"drop"}'), 400, "ambiguous_key"],
    [call('"name":5'), 200, "invalid_params"],
    [nested(129), 400, "json_too_deep"],
    [huge, 413, "request_too_large"],
    [new Blob([huge]).stream(), 413, "request_too_large"],
  ];
  for (const [body, status, reason] of cases) {
    expect(await outcome(client.send({ body, duplex: "half" }))).toEqual([status, expect.any(Number), reason]);
  }
  for (const [init, ...expected] of [
    [{ body: call(name), headers: { "content-type": "text/plain" } }, 415, -32600, "unsupported_media_type"],
    [{ body: call(name), headers: { "mcp-protocol-version": "1999-01-01" } }, 400, -32022, "unsupported_version"],
    [{ method: "PUT" }, 405, -32600, "http_method_not_allowed"],
    [{ method: "GET", headers: { accept: "application/json" } }, 406, -32600, "not_acceptable"],
  ]) {
    expect(await outcome(client.send(init))).toEqual(expected);
  }
  expect(server.got("tools/call")).toEqual([]);
  expect(await (await client.send({ body: nested(128) })).answer()).toHaveProperty("result");
});

test("a modern request's headers must agree with its body", async () => {
  const definitions = {
    "é.é": { inputSchema: { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } } },
  };
  const { client, server } = await setUp("modern", "modern", { tools: { "é.é": ok }, definitions });
  const [{ name }] = (await client.request("tools/list")).result.tools;
  const { body, headers } = client.compose("tools/call", { name, arguments: { region: "eu" } });
  const send = (more: object) => client.send({ body, headers: { ...headers, "mcp-param-region": "eu", ...more } });
  for (const header of ["mcp-protocol-version", "mcp-method", "mcp-name", "mcp-param-region"]) {
    for (const value of [undefined, "other"])
      expect(await outcome(send({ [header]: value }))).toEqual([400, -32020, "header_mismatch"]);
  }
  const incapable = client.start("tools/list", { _meta: { [meta("clientCapabilities")]: undefined } });
  expect(await outcome(incapable)).toEqual([400, -32602, "invalid_meta"]);
  expect(server.got("tools/call")).toEqual([]);

  await (await send({ "mcp-name": `=?base64?${btoa(name)}?=`, "mcp-param-novel": "kept" })).ended;
  expect(server.got("tools/call")[0].headers).toMatchObject({
    "mcp-name": `=?base64?${Buffer.from("é.é").toString("base64")}?=`,
    "mcp-param-region": "eu",
    "mcp-param-novel": "kept",
  });
});

test("each element of a 2025-03-26 batch is decided on its own", async () => {
  const chatty = (one) =>
    one.send({ method: "notifications/message", params: { level: "info", data: "hi" } }) && ok(one);
  const { client, server, a, team } = await setUp(
    "legacy",
    "legacy",
    { tools: { echo: ok, drop: ok, chatty } },
    { version: "2025-03-26" },
  );
  await a.rule("drop");
  const call = (id: number, tool: string) => client.compose("tools/call", { name: a.tool(tool) }, id).body;
  const notice = '{"jsonrpc":"2.0","method":"notifications/initialized"}';
  const batch = (...elements: string[]) => client.send({ body: `[${elements}]` });
  const twice = call(4, "echo").replace('"name"', '"name":"drop","name"');
  const answers = await (
    await batch(call(1, "echo"), call(2, "drop"), notice, client.compose("initialize", {}, 3).body, twice, "7")
  ).answer();
  expect(Object.fromEntries(answers.map(({ id, error }) => [id, error?.data.reason ?? "ok"]))).toEqual({
    1: "ok",
    2: "denied_by_policy",
    3: "invalid_batch",
    4: "ambiguous_key",
    null: "invalid_message",
  });
  expect(server.got("tools/call").map(({ params }) => params.name)).toEqual(["echo"]);

  const streamed = await batch(call(5, "chatty"), call(5, "echo"));
  await streamed.ended;
  expect(streamed.messages.map(({ id, method }) => method ?? id).sort()).toEqual([5, 5, "notifications/message"]);
  expect(new Set(server.got("tools/call").map(({ message }) => message.id)).size).toBe(3);

  expect((await batch(notice)).response.status).toBe(202);
  expect(await outcome(batch())).toEqual([400, -32600, "invalid_batch"]);
  expect(await outcome(batch(...Array(101).fill(notice)))).toEqual([400, -32600, "invalid_batch"]);
  const newer = await rawClient(team.url, team.token, "legacy");
  expect(await outcome(newer.send({ body: `[${notice}]` }))).toEqual([400, -32600, "invalid_batch"]);
});

test("a plain request without a handshake is served", async () => {
  const { team, a } = await setUp();
  const response = await fetch(team.url, {
    method: "POST",
    headers: { authorization: `Bearer ${team.token}`, "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: a.tool("echo") } }),
  });
  expect(await response.json()).toMatchObject({ id: 1, result: { content: [{ text: "ok" }] } });
});

test("a subscription needs a session, a server that offers it, and room", async () => {
  const subscribe = (client, uri: string) => outcome(client.start("resources/subscribe", { uri }));
  const at = async (resources: object, era = "legacy") => {
    const { a, team } = await setUp("legacy", "legacy", { capabilities: { resources } });
    return rawClient(a.url, team.token, era);
  };
  expect(await subscribe(await at({}), "a:1")).toEqual([200, -32602, "not_subscribable"]);

  const client = await at({ subscribe: true });
  const sessionless = { ...client, headers: { ...client.headers, "mcp-session-id": undefined } };
  expect(await subscribe(sessionless, "a:1")).toEqual([400, -32602, "session_required"]);
  await client.listen(["a:1", "a:2", "a:1"]);
  expect(await subscribe(client, "a:3")).toEqual([200, -32602, "too_many_subscriptions"]);
  await client.request("resources/unsubscribe", { uri: "a:1" });
  expect(await subscribe(client, "a:3")).toEqual([200, undefined, undefined]);

  const modern = await at({ subscribe: true }, "modern");
  expect(await outcome(modern.listen(["a:1", "a:2", "a:3"]))).toEqual([200, -32602, "too_many_subscriptions"]);
});

test("a modern client that asks about a task must declare the extension", async () => {
  const { a, team, server } = await setUp("modern");
  const client = await rawClient(a.url, team.token, "modern");
  expect(await outcome(client.start("tasks/get", { taskId: "1" }))).toEqual([400, -32021, "missing_capability"]);
  expect(server.got("tasks/get")).toEqual([]);
});

test.each([-32020, -32022])("a server's error %i is about the edge's request, and is not passed on", async (code) => {
  const echo = ({ fail }) => fail({ code, message: "Not so" }, 400);
  const { client, a } = await setUp("modern", "modern", { tools: { echo } });
  const reply = client.start("tools/call", { name: a.tool("echo") });
  expect(await outcome(reply)).toEqual([200, -32603, "upstream_error"]);
});

test("nothing is sent to a server that no discovery has reached", async () => {
  const down = ({ response }) => response.writeHead(500).end();
  const server = await scriptedServer("modern", { tools: {}, methods: { "server/discover": down, initialize: down } });
  const { admin, edgeUrl } = gateway.system;
  const team = await gateway.team({});
  const registered = await admin.servers.registerMCPServer({
    name: "down",
    url: server.url,
    authMode: AuthMode.NONE,
    unitIds: [team.scope.value],
  });
  await admin.servers.approveMCPServer({ serverId: registered.server.id });
  await admin.servers.approveMCPServerBinding({ bindingId: registered.bindings[0].id });
  const client = await rawClient(edgeUrl + routePath(RouteKind.SERVER, registered.server.id), team.token, "modern");
  expect(await outcome(client.start("resources/read", { uri: "a:1" }))).toEqual([200, -32603, "upstream_undiscovered"]);
  expect(server.got("resources/read")).toEqual([]);
});

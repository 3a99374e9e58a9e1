import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { eras, eventually } from "@teamgate/testkit";
import { startEdgeProcess } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { pairs, startGateway } from "./gateway.ts";
import { meta, rawClient } from "./raw-client.ts";
import { accepting, askingServer, ok, say, scriptedServer } from "./scripted-server.ts";

const gateway = await startGateway("--max-sessions-per-agent", "3");
const { admin } = gateway.system;
const subscribable = { resources: { subscribe: true }, prompts: {} };
const updated = (uri: string) => ({ method: "notifications/resources/updated", params: { uri } });
const sessionsOf = (server) => server.got("tools/call").map(({ headers }) => headers["mcp-session-id"]);

async function setUp(client, upstream, script = {}) {
  return gateway.connect(client, await scriptedServer(upstream, { tools: { ok }, ...script }));
}

test.each(eras)(
  "a %s client's upstream session opens on first use, once, and is neither shared nor kept past its secret",
  async (era) => {
    const { client, server, team, a } = await setUp(era, "legacy");
    await client.request("tools/list");
    expect(server.sessions.size).toBe(0);
    await Promise.all([1, 2, 3].map(() => client.call(a.tool("ok"))));
    await (await rawClient(team.url, (await team.addAgent()).token, era)).call(a.tool("ok"));
    await a.setSecret("rotated-upstream-secret");
    await client.call(a.tool("ok"));
    const [first, second, third, otherAgent, rotated] = sessionsOf(server);
    expect([second, third]).toEqual([first, first]);
    expect(new Set([first, otherAgent, rotated]).size).toBe(3);
    expect(server.got("tools/call")[4].headers.authorization).toBe("Bearer rotated-upstream-secret");
  },
);

test.each([404, 400])(
  "a session that one server expires with %i is opened again alone, as it was",
  async (expiredStatus) => {
    const { client, server, team, a } = await setUp("legacy", "legacy", {
      expiredStatus,
      capabilities: { ...subscribable, logging: {} },
    });
    const other = await scriptedServer("legacy", { tools: { ok } });
    const b = await team.addServer("b", other);
    await client.request("logging/setLevel", { level: "error" });
    await client.request("resources/subscribe", { uri: `${a.name}+x://r` });
    await client.call(b.tool("ok"));
    server.sessions.clear();
    for (const member of [a, b]) expect((await client.call(member.tool("ok"))).result).toEqual(say("ok"));
    const [renewed] = server.sessions;
    const sent = server.received
      .filter(({ headers }) => headers["mcp-session-id"] === renewed)
      .map(({ method }) => method);
    expect(sent.filter((method) => method !== "GET")).toEqual([
      "notifications/initialized",
      "logging/setLevel",
      "resources/subscribe",
      "tools/call",
    ]);
    expect(new Set(sessionsOf(other)).size).toBe(1);
  },
);

test("a 400 from a live session is not sent again, and a 404 only once", async () => {
  const refuse =
    (status: number) =>
    ({ response }) =>
      response.writeHead(status).end();
  const { client, server, a } = await setUp("legacy", "legacy", { tools: { bad: refuse(400), lost: refuse(404) } });
  for (const tool of ["bad", "lost"])
    expect((await client.call(a.tool(tool))).error.data.reason).toBe("upstream_http_error");
  expect(server.got("tools/call").map(({ params }) => params.name)).toEqual(["bad", "lost", "lost"]);
});

test.each([405, 404])("a server that answers GET with %i works, in one session", async (status) => {
  const { client, server, a } = await setUp("legacy", "legacy", {
    methods: { GET: ({ response }) => response.writeHead(status).end() },
  });
  await client.listen();
  for (let call = 0; call < 3; call++) expect((await client.call(a.tool("ok"))).result).toEqual(say("ok"));
  expect(server.sessions.size).toBe(1);
  expect(server.got("GET").filter(({ headers }) => server.sessions.has(headers["mcp-session-id"]))).toHaveLength(1);
});

test("of a stream that belongs to no upstream session, only notices of change reach a client", async () => {
  const { client, server, a } = await setUp("legacy", "legacy", { stateless: true, capabilities: subscribable });
  const stream = await client.listen([`${a.name}+x://r`]);
  await eventually(() => expect(server.streams.size).toBe(1));
  server.push({ method: "notifications/message", params: { level: "error", data: "another caller's" } });
  server.push(updated("x://r"));
  await stream.next("notifications/resources/updated");
  expect(stream.messages).toHaveLength(1);
});

test("a legacy client's lost connection does not cancel its call, but the end of its session does", async () => {
  const { client, server, a } = await setUp("legacy", "modern", { tools: { ok, hang() {} } });
  const lost = new AbortController();
  const hang = () => client.compose("tools/call", { name: a.tool("hang") });
  client.fetch({ ...hang(), signal: lost.signal }).catch(() => {});
  const waiting = client.send(hang());
  await eventually(() => expect(server.got("tools/call")).toHaveLength(2));
  const closed = () =>
    server
      .got("tools/call")
      .slice(0, 2)
      .map(({ response }) => response.closed);
  lost.abort();
  await client.call(a.tool("ok"));
  expect(closed()).toEqual([false, false]);
  await client.fetch({ method: "DELETE" });
  expect((await (await waiting).answer()).error.data.reason).toBe("session_ended");
  await eventually(() => expect(closed()).toEqual([true, true]));
});

test("modern streams that share an upstream subscription keep it until the last has gone", async () => {
  const { client, server, a } = await setUp("modern", "legacy", { capabilities: subscribable });
  const stop = [new AbortController(), new AbortController()];
  const uris = [["x://shared", "x://own"], ["x://shared"]];
  for (const [index, { signal }] of stop.entries()) {
    const resourceSubscriptions = uris[index].map((uri) => `${a.name}+${uri}`);
    await client.send({
      ...client.compose("subscriptions/listen", { notifications: { resourceSubscriptions } }),
      signal,
    });
  }
  const dropped = () => server.got("resources/unsubscribe").map(({ params }) => params.uri);
  stop[0].abort();
  await eventually(() => expect(dropped()).toEqual(["x://own"]));
  stop[1].abort();
  await eventually(() => expect(dropped()).toEqual(["x://own", "x://shared"]));
});

test("a session belongs to its agent and route, and ends upstream when it is deleted or pushed out", async () => {
  const { client, server, team, a } = await setUp("legacy", "legacy");
  const ping = async (someone, headers = {}) => (await someone.fetch({ ...someone.compose("ping"), headers })).status;
  await client.call(a.tool("ok"));
  const stream = await client.listen();
  expect(await ping(client, { authorization: `Bearer ${(await team.addAgent()).token}` })).toBe(404);
  expect(await ping(client, { authorization: undefined })).toBe(401);
  expect(await ping({ ...client, url: a.url })).toBe(404);
  expect((await client.fetch({ method: "DELETE" })).status).toBe(204);
  await stream.ended;
  expect([await ping(client), server.sessions.size]).toEqual([404, 0]);

  const oldest = await rawClient(team.url, team.token, "legacy");
  await oldest.call(a.tool("ok"));
  for (let more = 0; more < 3; more++) expect(await ping(await rawClient(team.url, team.token, "legacy"))).toBe(200);
  await eventually(() => expect(server.sessions.size).toBe(0));
  expect(await ping(oldest)).toBe(404);
});

test("an idle session expires, upstream too, while one with an open stream stays", async () => {
  const edge = await startEdgeProcess(gateway.system, ["--session-idle-ms", "1500"]);
  onTestFinished(() => edge.stop());
  const { server, team, a } = await setUp("modern", "legacy");
  const connect = () => rawClient(edge.edgeUrl + new URL(team.url).pathname, team.token, "legacy");
  const listening = await connect();
  await listening.listen();
  const idle = await connect();
  await idle.call(a.tool("ok"));
  await eventually(() => expect(server.sessions.size).toBe(0));
  expect((await idle.request("ping")).error.data.reason).toBe("session_not_found");
  expect((await listening.request("ping")).result).toEqual({});
});

test("modern callers that share an upstream session keep their own ids and progress", async () => {
  const running = [];
  function pair(one) {
    if (running.push(one) < 2) return;
    for (const { send, answer, params } of running) {
      send({
        method: "notifications/progress",
        params: { progressToken: params._meta.progressToken, progress: params.arguments.n },
      });
      answer(say(`${params.arguments.n}`));
    }
  }
  const { client, a } = await setUp("modern", "legacy", { tools: { pair } });
  const replies = await Promise.all(
    [0, 1].map((n) =>
      client.start("tools/call", { name: a.tool("pair"), arguments: { n }, _meta: { progressToken: 7 } }, 1),
    ),
  );
  for (const [n, reply] of replies.entries()) {
    await reply.ended;
    expect(reply.messages).toMatchObject([
      { params: { progressToken: 7, progress: n } },
      { id: 1, result: say(`${n}`) },
    ]);
  }
  expect(new Set(running.flatMap(({ message }) => [message.id, `${message.params._meta.progressToken}!`])).size).toBe(
    4,
  );
});

test.each(pairs)(
  "a $client client hears when its list of a $upstream server's tools changes, and only then",
  async ({ client: era, upstream }) => {
    const { client, server, team, a } = await setUp(era, upstream, {
      tools: { ok, other: ok },
      capabilities: subscribable,
    });
    const stream = await client.listen([`${a.name}+x://r`]);
    const changed = "notifications/tools/list_changed";
    let barriers = 0;
    // The stream keeps order, so once this update has come, so has all that came before it.
    async function heard() {
      server.push(updated("x://r"));
      expect((await stream.next("notifications/resources/updated", barriers++)).params.uri).toBe(`${a.name}+x://r`);
      return stream.messages.map(({ method }) => method).filter((method) => method.endsWith("list_changed"));
    }

    await team.addAgent();
    await a.rule("matches-nothing");
    const discoveries = server.got("tools/list").length;
    server.push({ method: changed });
    await eventually(() => expect(server.got("tools/list").length).toBeGreaterThan(discoveries));
    await admin.servers.refreshMCPServerTools({ serverId: a.serverId });
    expect(await heard()).toEqual([]);

    await a.rule("other");
    expect(await heard()).toEqual([changed]);
    server.script.tools.added = ok;
    server.push({ method: changed });
    const { serverId } = a;
    const waiting = async () => (await admin.pins.listDefinitionChanges({ serverId })).changes;
    await eventually(async () => expect(await waiting()).toHaveLength(1));
    expect(await heard()).toEqual([changed]);
    await admin.pins.acceptDefinitionChanges({ serverId, digests: (await waiting()).map(({ digest }) => digest) });
    const notice = await stream.next(changed, 1);
    expect(notice.params._meta?.[meta("subscriptionId")]).toBe(era === "modern" ? 2 : undefined);
    expect((await client.request("tools/list")).result.tools.map(({ name }) => name)).toContain(a.tool("added"));
    await team.addServer("b", await scriptedServer(upstream, { tools: { ok } }));
    expect(await heard()).toEqual([changed, changed, changed]);
  },
);

test.each(pairs)(
  "a $client client's stream from a $upstream server closes with its binding, and ends with its key",
  async ({ client: era, upstream }) => {
    const { client, server, team, a } = await setUp(era, upstream, { capabilities: subscribable });
    await team.addServer("b", await scriptedServer(upstream, { tools: { ok } }));
    const stream = await client.listen([`${a.name}+x://r`]);
    expect(server.streams.size).toBeGreaterThan(0);
    await a.revoke();
    server.push(updated("x://r"));
    await eventually(() => expect(server.streams.size).toBe(0));
    await admin.agents.revokeAgentKey({ keyId: team.keyId });
    await stream.ended;
    expect(stream.withMethod("notifications/resources/updated")).toEqual([]);
    expect(stream.messages.at(-1).error?.data.reason).toBe(era === "modern" ? "token_invalid" : undefined);
    expect((await client.fetch(client.compose("tools/list"))).status).toBe(401);
  },
);

test("a key that expires ends its stream and is refused, with no write to tell the edge, and a new one takes over its questions", async () => {
  const team = await gateway.team({ legacy: await askingServer("legacy"), modern: await askingServer("modern") });
  const ask = (era) => team.servers[era].tool("ask");
  const { apiKey } = await admin.agents.createAgentKey({
    agentId: team.agentId,
    expiresAt: timestampFromMs(Date.now() + 5000),
  });
  const [legacy, client] = await Promise.all(
    eras.map((era) => rawClient(team.url, apiKey, era, { capabilities: { elicitation: {} } })),
  );
  const [stream, held, ...asked] = await Promise.all([
    client.listen(),
    client.call(ask("legacy")),
    ...eras.map((era) => legacy.start("tools/call", { name: ask(era) })),
  ]);
  expect((await stream.answer()).error.data.reason).toBe("token_invalid");
  expect((await client.fetch(client.compose("tools/list"))).status).toBe(401);

  for (const { headers } of [legacy, client]) headers.authorization = `Bearer ${team.token}`;
  expect((await client.call(ask("legacy"), accepting(held.result))).result).toMatchObject(say("accept"));
  for (const reply of asked) {
    await legacy.post({ id: (await reply.next("elicitation/create")).id, result: { action: "accept" } });
    expect((await reply.answer()).result).toEqual(say("accept"));
  }
});

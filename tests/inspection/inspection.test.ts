import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { CompactMode, Direction, HeldCallStatus, InspectionAction, PolicyAction, Verdict } from "@teamgate/api";
import { bindServer, connectClient, eras, SensitiveValues, serveOnLoopback, until } from "@teamgate/testkit";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { pairs, startGateway } from "../protocol/gateway.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { askingServer, question, say, scriptedServer } from "../protocol/scripted-server.ts";

const { ARGUMENTS, RESULTS } = Direction;
const { MONITOR, REDACT, REQUIRE_APPROVAL, BLOCK } = InspectionAction;
const gateway = await startGateway("--hold-wait-ms", "1");
const { admin } = gateway.system;

const key = new SensitiveValues("inspection").fill("ghp_<b36>").value;
const card = "4111 1111 1111 1111";
const mask = "[redacted:secrets]";
const filler = "A line of an ordinary file.\n".repeat(20_000);

const script = {
  tools: {
    echo: ({ answer, params }) => answer(say(JSON.stringify(params.arguments))),
    leak: ({ answer }) => answer({ ...say(`The key is ${key}.`), structuredContent: { [key]: [key] } }),
    long: ({ answer }) => answer(say(`${filler}${key}\n${filler}`)),
    late: ({ answer }) => answer({ _meta: { taskId: "not streamed" }, ...say(`${filler}${key}\n${filler}`) }),
    fails: ({ fail }) => fail({ code: -32000, message: `Bad key ${key}` }, 400),
    noisy({ send, answer, params }) {
      send({ method: "notifications/progress", params: { ...params._meta, progress: 1, message: key } });
      answer(say("done"));
    },
    execute_tool: ({ answer }) => answer(say(key)),
  },
  definitions: {
    echo: { inputSchema: { type: "object", properties: { to: { type: "string", "x-mcp-header": "To" }, note: {} } } },
    execute_tool: {
      inputSchema: { type: "object", properties: { name: { type: "string" }, arguments: { type: "object" } } },
    },
  },
  capabilities: { prompts: {}, resources: { subscribe: true }, completions: {} },
  methods: {
    "prompts/get": ({ answer }) => answer({ messages: [{ role: "user", content: { type: "text", text: key } }] }),
    "resources/read": ({ answer, params }) => answer({ contents: [{ uri: params.uri, text: key }] }),
    "completion/complete": ({ answer }) => answer({ completion: { values: [key] } }),
  },
};
const servers = {
  legacy: await scriptedServer("legacy", script, afterAll),
  modern: await scriptedServer("modern", script, afterAll),
};

async function stage(era = "legacy", upstream = servers.modern, options = undefined) {
  const { team, a, client } = await gateway.connect(era, upstream, options);
  const { serverId } = a;
  const start = upstream.received.length;
  return {
    team,
    a,
    client,
    serverId,
    inspect: async (direction, action, more = {}) =>
      (await admin.inspections.setInspection({ detectors: ["secrets"], direction, action, serverId, ...more }))
        .inspection,
    call: (tool, args = {}, more = {}) => client.call(a.tool(tool), { arguments: args, ...more }),
    /** All that the server has been sent, with its headers. */
    sent: () => JSON.stringify(upstream.received.slice(start).map(({ body, headers }) => [body, headers])),
    last: () => upstream.got("tools/call").at(-1),
    records: (count, filter = {}) =>
      until("the records", async () => {
        const { records } = await admin.audit.listCallRecords({ filter: { serverId, detector: "*", ...filter } });
        return records.length >= count && records;
      }),
  };
}

const textOf = ({ result }) => result.content[0].text;
const plain = (value) => JSON.stringify(value, (_, it) => (typeof it === "bigint" ? String(it) : it));

describe.each(pairs)("a $client client and a $upstream server", ({ client: era, upstream }) => {
  test("every kind of reply is redacted, and a long one keeps every other byte", async () => {
    const { inspect, call, a, team } = await stage(era, servers[upstream]);
    expect(textOf(await call("leak"))).toContain(key);
    await inspect(RESULTS, REDACT);
    expect((await call("leak")).result).toMatchObject({
      ...say(`The key is ${mask}.`),
      structuredContent: { "[redacted:secrets:1]": [mask] },
    });
    for (const tool of ["long", "late"]) expect(textOf(await call(tool)) === `${filler}${mask}\n${filler}`).toBe(true);
    expect((await call("fails")).error.message).toBe(`Bad key ${mask}`);
    const direct = await rawClient(a.url, team.token, era);
    const noisy = await direct.start("tools/call", { name: "noisy", _meta: { progressToken: "p" } });
    expect((await noisy.next("notifications/progress")).params).toMatchObject({ progressToken: "p", message: mask });
    const answers = [
      await direct.request("prompts/get", { name: "greet" }),
      await direct.request("resources/read", { uri: "file:///a" }),
      await direct.request("completion/complete", {
        ref: { type: "ref/prompt", name: "greet" },
        argument: { name: "a", value: "" },
      }),
    ];
    for (const { result } of answers) expect(JSON.stringify(result)).toContain(mask);
  });

  test("nothing that an agent sends carries a redacted value, and it is told", async () => {
    const { inspect, a, team, sent, last } = await stage(era, servers[upstream]);
    await inspect(ARGUMENTS, REDACT);
    const direct = await rawClient(a.url, team.token, era);
    const { body, headers } = direct.compose("tools/call", {
      name: "echo",
      arguments: { to: key },
      _meta: { extra: key },
    });
    const reply = await direct.send({ body, headers: { ...headers, "mcp-param-to": key, "mcp-param-other": key } });
    expect((await reply.answer()).result.content).toMatchObject([
      { text: `{"to":"${mask}"}` },
      { text: expect.stringContaining("GitHub token") },
    ]);
    if (upstream === "modern") expect(last().headers["mcp-param-to"]).toBe(mask);
    const answers = [
      await direct.request("prompts/get", { name: "greet", arguments: { who: key } }),
      await direct.request("resources/read", { uri: `https://files.test/?q=${key}` }),
      await direct.request("completion/complete", {
        ref: { type: "ref/prompt", name: "greet" },
        argument: { name: "a", value: key },
      }),
    ];
    expect(answers.map(reasonIn)).toEqual(["ok", "ok", "ok"]);
    const uri = `file:///${key}`;
    const subscribing =
      era === "legacy"
        ? direct.request("resources/subscribe", { uri })
        : direct.request("subscriptions/listen", { notifications: { resourceSubscriptions: [uri] } });
    expect(reasonIn(await subscribing)).toBe("blocked_by_inspection");
    expect(sent()).not.toContain(key);
  });

  test("a question and its answer are inspected", async () => {
    const asking = await askingServer(upstream, { params: { ...question, message: `Use ${key}?` } });
    const { inspect, client, a, sent } = await stage(era, asking, { capabilities: { elicitation: {} } });
    await inspect(RESULTS, REDACT);
    await inspect(ARGUMENTS, REDACT);
    const answer = { action: "accept", content: { token: key } };
    const reply = await client.start("tools/call", { name: a.tool("ask") });
    if (era === "legacy") {
      const { id, params } = await reply.next("elicitation/create");
      expect(params.message).toBe(`Use ${mask}?`);
      await client.post({ id, result: answer });
      expect(textOf(await reply.answer())).toBe("accept");
    } else {
      const { inputRequests, requestState } = (await reply.answer()).result;
      const [[name, { params }]] = Object.entries(inputRequests);
      expect(params.message).toBe(`Use ${mask}?`);
      expect(textOf(await client.call(a.tool("ask"), { requestState, inputResponses: { [name]: answer } }))).toBe(
        "accept",
      );
    }
    expect(sent()).toContain(mask);
    expect(sent()).not.toContain(key);
  });
});

test.each(eras)("a %s client of the SDK understands a long result that is blocked half-way", async (era) => {
  const { inspect, team, a, client, records } = await stage(era);
  await inspect(RESULTS, BLOCK);
  const { body, headers } = client.compose("tools/call", { name: a.tool("long") });
  const raw = await (await client.fetch({ body, headers })).text();
  expect(raw.length).toBeGreaterThan(filler.length / 2);
  expect(raw).not.toContain("ghp_");
  const sdk = await connectClient(team.url, team.token, { era });
  onTestFinished(() => sdk.close());
  const errors = [];
  sdk.onerror = (error) => errors.push(error);
  for (const tool of ["long", "late", "leak"]) {
    expect(await sdk.callTool({ name: a.tool(tool), arguments: {} })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(/withheld.*GitHub token.*result\.content\[0\]\.text/) }],
    });
  }
  expect(errors).toEqual([]);
  expect(await records(4)).toMatchObject(Array(4).fill({ reason: "blocked_by_inspection" }));
});

test.each([["secrets"], ["slow"]])(
  "a clean long result comes whole through a block with %s, and another is stopped",
  async (name) => {
    const long = filler.repeat(8);
    const tools = { clean: ({ answer }) => answer(say(long)), last: ({ answer }) => answer(say(`${long}${key}`)) };
    const { inspect, team, a } = await stage("legacy", await scriptedServer("legacy", { tools }));
    await admin.inspections.setDetector({ name: "slow", pattern: "ghp_\\w+" });
    await inspect(RESULTS, BLOCK, { detectors: [name] });
    const sdk = await connectClient(team.url, team.token, { era: "legacy" });
    onTestFinished(() => sdk.close());
    const call = async (tool) => textOf({ result: await sdk.callTool({ name: a.tool(tool), arguments: {} }) });
    expect((await call("clean")) === long).toBe(true);
    expect((await call("last")).slice(0, 100)).toContain("withheld");
  },
);

test("what a server sends outside any call is inspected by the inspections of the moment", async () => {
  const upstream = await scriptedServer("legacy", { ...script, capabilities: { logging: {} } });
  const { inspect, call, client } = await stage("legacy", upstream);
  await call("echo");
  const stream = await client.listen();
  await until("the server's stream", () => upstream.streams.size > 0);
  await inspect(RESULTS, REDACT);
  upstream.push({ method: "notifications/message", params: { level: "error", data: key } });
  expect((await stream.next("notifications/message")).params.data).toBe(mask);
});

test("the strictest inspection wins, and a record has digests and no value", async () => {
  const { inspect, call, team, sent, records } = await stage();
  await admin.orgs.updateOrg({ auditArguments: true });
  onTestFinished(() => admin.orgs.updateOrg({ auditArguments: false }));
  const block = await inspect(ARGUMENTS, BLOCK, { scope: team.scope });
  await inspect(ARGUMENTS, MONITOR, {
    scope: { case: "agentId", value: team.agentId },
    detectors: ["secrets", "emails"],
  });
  const refused = await call("echo", { note: { deep: [JSON.stringify({ key })] } });
  expect(refused.result._meta["teamgate/refusal"]).toMatchObject({
    kind: "GitHub token",
    place: "arguments.note.deep[0]",
  });
  expect(sent()).not.toContain(key);
  const many = Array.from({ length: 30 }, (_, index) => `person${index}@corp.io`);
  expect(textOf(await call("echo", { note: many }))).toContain(many[29]);

  const [monitored, blocked] = await records(2);
  const { digest } = await admin.audit.digestArguments({ arguments: Buffer.from(JSON.stringify(key)) });
  expect(blocked).toMatchObject({ policyId: block.id, findings: [{ detector: "secrets", action: BLOCK, digest }] });
  expect(plain(blocked)).not.toContain(key);
  expect([monitored.findings.length, monitored.findingsLeftOut]).toEqual([20, 10]);
  expect(await records(1, { detector: "emails" })).toEqual([monitored]);
});

test("a redaction dodges no condition, in either direction", async () => {
  const { inspect, call, serverId } = await stage();
  await inspect(ARGUMENTS, REDACT);
  const rule = (tool, condition, action = PolicyAction.DENY) =>
    admin.policies.setToolPolicy({ serverId, tool, action, condition });
  await rule("echo", "args.note.contains('ghp_')");
  await rule("leak", "args.note.contains('redacted')");
  await rule("noisy", "args.note.contains('ghp_')", PolicyAction.REQUIRE_APPROVAL);
  const reasons = await Promise.all(
    ["echo", "leak", "noisy"].map(async (tool) => reasonIn(await call(tool, { note: key }))),
  );
  expect(reasons).toEqual(["denied_by_policy", "denied_by_policy", "approval_pending"]);
});

test("an approver sees what is held and not what is redacted, and the server gets what was approved", async () => {
  const { inspect, call, last, team, serverId } = await stage();
  await inspect(ARGUMENTS, REDACT);
  await inspect(ARGUMENTS, REQUIRE_APPROVAL, { detectors: ["payment_cards"] });
  // A guardrail that holds the call too must not keep the finding from its approver.
  const condition = "args.note.contains(' and ')";
  await admin.policies.setToolPolicy({ serverId, tool: "echo", action: PolicyAction.REQUIRE_APPROVAL, condition });
  await admin.overrides.setToolOverride({
    serverId,
    tool: "echo",
    fixedArgumentsJson: JSON.stringify({ to: "fixed" }),
  });
  expect(reasonIn(await call("echo", { note: "plain", to: card }))).toBe("ok");
  const args = { note: `${card} and ${key}` };
  expect(textOf(await call("echo", args))).toMatch(/payment_cards.*waiting for approval/);
  const filter = { agentId: team.agentId, status: HeldCallStatus.PENDING };
  const [{ id: heldCallId }] = (await admin.heldCalls.listHeldCalls(filter)).heldCalls;
  const shown = plain(await admin.heldCalls.getHeldCall({ heldCallId }));
  expect(shown).toMatch(/An inspection found: Visa card \(detector payment_cards\) in arguments\.note/);
  expect([shown.includes(card), shown.includes(key)]).toEqual([true, false]);
  await admin.heldCalls.approveHeldCall({ heldCallId });
  expect(reasonIn(await call("echo", args))).toBe("ok");
  expect(last().params.arguments).toEqual({ note: `${card} and ${mask}`, to: "fixed" });
  expect(reasonIn(await call("echo", { note: "" }, { _meta: { note: card } }))).toBe("blocked_by_inspection");
});

test("a tool's inspection follows it through a dispatcher and compact mode, and spares other tools", async () => {
  const { inspect, call, client, a, team } = await stage();
  await inspect(RESULTS, REDACT, { tool: "leak" });
  expect(textOf(await call("execute_tool", { name: "leak", arguments: {} }))).toBe(mask);
  expect(textOf(await call("execute_tool", { name: "echo", arguments: {} }))).toBe(key);
  await inspect(ARGUMENTS, REDACT, { tool: "echo" });
  await admin.compactMode.setCompactMode({ scope: team.scope, mode: CompactMode.ON });
  const compact = (tool, args) => client.call("call_tool", { arguments: { name: a.tool(tool), arguments: args } });
  expect(textOf(await compact("leak", {}))).toContain(mask);
  expect(textOf(await compact("echo", { note: `${filler}${key}` })).endsWith(`${mask}"}`)).toBe(true);
});

test("an org's own detector applies, and changes from the next call on", async () => {
  const { inspect, call } = await stage();
  const set = (more) => admin.inspections.setDetector({ name: "projects", ...more });
  const { detector } = await set({ words: ["Blue Bird"] });
  await inspect(RESULTS, REDACT, { detectors: ["projects"] });
  const note = "blue  bird is PRJ-12";
  expect(textOf(await call("echo", { note }))).toContain("[redacted:projects] is PRJ-12");
  await set({ pattern: "PRJ-\\d+" });
  expect(textOf(await call("echo", { note }))).toContain("blue  bird is [redacted:projects]");
  await expect(set({ pattern: "(a" })).rejects.toThrow("The pattern is refused");
  await expect(admin.inspections.deleteDetector({ detectorId: detector.id })).rejects.toThrow("names it");
  await expect(inspect(RESULTS, REDACT, { detectors: ["secret"] })).rejects.toThrow("no detector named secret");
  await expect(inspect(RESULTS, REQUIRE_APPROVAL)).rejects.toThrow("Only arguments");
});

test("a broad pattern spoils neither an image nor the numbers of the protocol", async () => {
  const content = [{ type: "image", mimeType: "image/png", data: "AB1234CD" }];
  const upstream = await scriptedServer("legacy", {
    tools: {
      draw: ({ answer }) => answer({ content: [...content, ...say(`${filler}1234`).content] }),
      fails: ({ fail }) => fail({ code: -32000, message: "Order 1234" }),
    },
  });
  const { inspect, call } = await stage("legacy", upstream);
  await admin.inspections.setDetector({ name: "digits", pattern: "\\d+" });
  await inspect(RESULTS, REDACT, { detectors: ["digits"] });
  const { jsonrpc, result } = await call("draw");
  expect([jsonrpc, result.content[0], result.content[1].text.slice(-17)]).toEqual([
    "2.0",
    ...content,
    "[redacted:digits]",
  ]);
  expect((await call("fails")).error).toEqual({ code: -32000, message: "Order [redacted:digits]" });
});

test("a REST API gets redacted arguments, and its response is redacted", async () => {
  const paths = [];
  const api = await serveOnLoopback((request, response) => {
    paths.push(request.url);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ key }));
  });
  onTestFinished(api.close);
  const get = {
    operationId: "find",
    parameters: [{ name: "q", in: "query", schema: { type: "string" } }],
    responses: {},
  };
  const document = JSON.stringify({
    openapi: "3.1.0",
    info: { title: "a", version: "1" },
    paths: { "/find": { get } },
  });
  const { inspect, client, team } = await stage();
  await bindServer(admin, { name: "rest", url: api.url, unitId: team.scope.value, document });
  for (const direction of [ARGUMENTS, RESULTS]) await inspect(direction, REDACT, { serverId: "", scope: team.scope });
  expect(textOf(await client.call("rest__find", { arguments: { q: key } }))).toContain(`"${mask}"`);
  expect(paths.map(decodeURIComponent)).toEqual([`/find?q=${mask}`]);
});

test("the example inspector passes, replaces and rejects, and checks the signature", async () => {
  const { inspect, call, last } = await stage();
  const set = (more) => admin.inspections.setDetector({ name: "example", ...more });
  const { signingSecret } = await set({ url: servers.modern.url });
  const file = join(import.meta.dirname, "../../examples/inspector/inspector.mjs");
  const example = spawn(process.execPath, [file], { env: { SIGNING_SECRET: signingSecret, PORT: "0" } });
  onTestFinished(() => void example.kill());
  const url = `http://127.0.0.1:${/\d+/.exec(String(await once(example.stdout, "data")))[0]}/`;
  await set({ url, timeoutMs: 30_000 });
  const { id: inspectionId } = await inspect(ARGUMENTS, REDACT, { detectors: ["example"] });
  expect(reasonIn(await call("echo", { note: "plain" }))).toBe("ok");
  await call("echo", { note: "ask EMP-123456" });
  expect(last().params).toMatchObject({ name: "echo", arguments: { note: "ask [employee]" } });
  expect(textOf(await call("echo", { note: "Company Confidential" }))).toContain("confidential document");
  await admin.inspections.deleteInspection({ inspectionId });
  await inspect(RESULTS, REDACT, { detectors: ["example", "secrets"] });
  expect(textOf(await call("echo", { note: `EMP-123456 ${key}` }))).toContain(`[employee] ${mask}`);
  expect(textOf(await call("long"))).toContain(mask);
  await set({ url, timeoutMs: 30_000, rotateSecret: true });
  expect(reasonIn(await call("echo"))).toBe("inspection_failed");
});

const replacingWith = (json) => (response) =>
  response.end(JSON.stringify({ verdict: "INSPECTOR_VERDICT_REPLACE", json }));

test.each([
  ["is silent", () => {}],
  ["gives no verdict", (response) => response.end("{}")],
  ["replaces with no JSON", (response) => response.end('{"verdict":"INSPECTOR_VERDICT_REPLACE","json":"{"}')],
  ["replaces the arguments by a number", replacingWith('{"name":"echo","arguments":5}')],
  ["names two tools", replacingWith('{"name":"echo","Name":"other","arguments":{}}')],
  ["redirects", (response) => response.writeHead(307, { location: "/other" }).end()],
])("an inspector that %s stops the call, unless it only monitors", async (_what, answer) => {
  const { inspect, call, sent } = await stage();
  const { url, close } = await serveOnLoopback((_request, response) => answer(response));
  onTestFinished(close);
  await admin.inspections.setDetector({ name: "faulty", url, timeoutMs: 200 });
  await inspect(ARGUMENTS, BLOCK, { detectors: ["faulty"] });
  expect(reasonIn(await call("echo", { note: "marker" }))).toBe("inspection_failed");
  expect(sent()).not.toContain("marker");
  await inspect(ARGUMENTS, MONITOR, { detectors: ["faulty"] });
  expect(reasonIn(await call("echo"))).toBe("ok");
});

test("a value too long to judge is withheld, unless it is only monitored", async () => {
  const endless = `Before ${key}${"a".repeat(3_000_000)} "quoted" \\`;
  const content = [endless, `After ${key}`].map((text) => ({ type: "text", text }));
  const upstream = await scriptedServer("modern", { tools: { endless: ({ answer }) => answer({ content }) } });
  const { inspect, call, client, a } = await stage("legacy", upstream);
  await inspect(RESULTS, MONITOR);
  expect(textOf(await call("endless")) === endless).toBe(true);
  await inspect(RESULTS, REDACT);
  expect((await call("endless")).result.content.map(({ text }) => text)).toEqual([
    "Before [redacted:secrets, and the rest of this text]",
    `After ${mask}`,
  ]);
  await inspect(RESULTS, BLOCK);
  const raw = await (await client.fetch(client.compose("tools/call", { name: a.tool("endless") }))).text();
  expect([raw.includes("ghp_"), raw.includes("inspection_failed")]).toEqual([false, true]);
});

test("explain agrees with the edge, and previews show what weakens", async () => {
  const { inspect, team, serverId } = await stage();
  const { id: inspectionId } = await inspect(ARGUMENTS, BLOCK);
  const explain = async (note) =>
    (
      await admin.entitlements.explainAccess({
        agentId: team.agentId,
        serverId,
        tool: "echo",
        argumentsJson: JSON.stringify({ note }),
      })
    ).explanations[0];
  expect((await explain(key)).entitlement).toMatchObject({ verdict: Verdict.DENY, reason: "blocked_by_inspection" });
  expect(await explain("plain")).toMatchObject({ entitlement: { verdict: Verdict.ALLOW } });
  const preview = async (name, value) => plain(await admin.previews.previewWrite({ write: { case: name, value } }));
  const same = { serverId, detectors: ["secrets"], direction: ARGUMENTS };
  expect(await preview("setInspection", { ...same, action: MONITOR })).toContain("is weakened");
  expect(await preview("setInspection", { ...same, action: BLOCK })).not.toContain("is weakened");
  expect(await preview("deleteInspection", { inspectionId })).toContain("is removed");
});

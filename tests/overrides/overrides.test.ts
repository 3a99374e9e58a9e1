import { writeFile } from "node:fs/promises";
import { text as textOf } from "node:stream/consumers";
import { CompactMode, PolicyAction, Severity, UnitRole, Verdict } from "@teamgate/api";
import { bindServer, eras, serveOnLoopback, tempDir, until } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { pairs, startGateway } from "../protocol/gateway.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";

const gateway = await startGateway("--hold-wait-ms", "1");
const { admin, cli } = gateway.system;

const takes = (properties, required?) => ({ inputSchema: { type: "object", properties, required } });
const text = { type: "string" };
const script = () => ({
  tools: { search: ok, other: ok, execute_tool: ok },
  definitions: {
    search: takes({ q: text, project: { ...text, "x-mcp-header": "Project" }, limit: {} }, ["q", "project"]),
    execute_tool: takes({ name: text, arguments: { type: "object" } }),
  },
});
const upstreams = Object.fromEntries(
  await Promise.all(eras.map(async (era) => [era, await scriptedServer(era, script(), afterAll)])),
);
const ours = '{"project":"ours"}';
let count = 0;

async function stage(era = "modern", upstream = upstreams.modern) {
  const team = await gateway.team({ tracker: upstream });
  const server = team.servers.tracker;
  const { serverId } = server;
  const unitId = team.scope.value;
  const client = await rawClient(team.url, team.token, era);
  const set = (fields, by = admin) => by.overrides.setToolOverride({ serverId, unitId, tool: "search", ...fields });
  const { override } = await set({ fixedArgumentsJson: ours });
  const last = () => upstream.got("tools/call").at(-1);

  /** The arguments that reach the server when these are sent as they are written, or the reason of the refusal. */
  async function send(args, name = server.tool("search"), via = client, more = {}) {
    const before = last();
    const { body, headers } = via.compose("tools/call", { name, arguments: "ARGS" });
    const reply = await via.send({ body: body.replace('"ARGS"', () => args), headers: { ...headers, ...more } });
    const reason = reasonIn(await reply.answer());
    expect(last() !== before).toBe(reason === "ok");
    return reason === "ok" ? last().params.arguments : reason;
  }
  const list = async () => (await client.request("tools/list")).result.tools;
  const explain = async (tool, argumentsJson?) =>
    (await admin.entitlements.explainAccess({ agentId: team.agentId, tool, argumentsJson })).explanations[0];
  const preview = async (write) => (await admin.previews.previewWrite({ write })).impact;
  return { team, server, serverId, unitId, client, override, set, send, list, last, explain, preview };
}

async function managerOf(...unitIds) {
  const units = unitIds.map((unitId) => ({ unitId, role: UnitRole.MANAGER }));
  const { member } = await admin.members.createMember({ name: `manager-${++count}`, units });
  return gateway.system.as((await admin.members.createMemberToken({ memberId: member.id })).token);
}

describe("a fixed argument", () => {
  test.each(pairs)("is hidden and set, from a $client client to a $upstream server", async ({ client, upstream }) => {
    const { send, list, last, set } = await stage(client, upstreams[upstream]);
    expect((await list())[0].inputSchema).toEqual(takes({ q: text, limit: {} }, ["q"]).inputSchema);
    const theirs = '{"q":"a","project":"x","Project":"y","\\u0070roject":"z"}';
    expect(await send(theirs, undefined, undefined, { "mcp-param-project": "x" })).toEqual({ q: "a", project: "ours" });
    expect(last().headers["mcp-param-project"]).toBe(upstream === "modern" ? "ours" : undefined);
    expect(await send("null")).toEqual({ project: "ours" });
    expect(await send("[]")).toBe("invalid_arguments");
    await set({ fixedArgumentsJson: '{"project":"ours","limit":18446744073709551615}' });
    await send("{}");
    expect(last().body).toContain('"limit":18446744073709551615');
  });

  test("holds on every route, through a dispatcher and in compact mode", async () => {
    const { team, server, send, client, set } = await stage();
    const [theirs, fixed] = ['{"project":"x"}', { project: "ours" }];
    const at = (url) => rawClient(url, team.token, "modern");
    expect(await send(theirs, "search", await at(server.url))).toEqual(fixed);
    expect(await send(theirs, undefined, await at(await team.addGroup("tracker")))).toEqual(fixed);
    const inner = `{"name":"Search","arguments":${theirs}}`;
    expect((await send(inner, server.tool("execute_tool"))).arguments).toEqual(fixed);

    const long = (more) => JSON.stringify({ name: "search", arguments: { q: "a".repeat(200_000) }, ...more });
    expect((await send(long({}), server.tool("execute_tool"))).arguments.project).toBe("ours");
    expect(await send(long({ project: "x" }), server.tool("execute_tool"))).toBe("unclear_dispatch");

    await set({ name: "lookup", description: "Finds zebras" });
    await admin.compactMode.setCompactMode({ scope: team.scope, mode: CompactMode.ON });
    expect(await send(`{"name":"${server.tool("lookup")}","arguments":${theirs}}`, "call_tool")).toEqual(fixed);
    for (const query of ["zebras", "lookup"]) {
      const [found] = JSON.parse(
        (await client.call("search_tools", { arguments: { query } })).result.content[0].text,
      ).tools;
      expect([found.name, found.inputSchema.required]).toEqual([server.tool("lookup"), ["q"]]);
    }
  });

  test("is set again in a later round", async () => {
    const upstream = await scriptedServer("modern", script());
    upstream.script.tools.search = (one) =>
      one.params.requestState ? ok(one) : one.answer({ resultType: "input_required", requestState: "more" });
    const { client, server, last } = await stage("modern", upstream);
    const { requestState } = (await client.call(server.tool("search"))).result;
    await client.call(server.tool("search"), { requestState, arguments: { project: "x" } });
    expect(last().params).toMatchObject({ requestState: "more", arguments: { project: "ours" } });
  });

  test("is what conditions, explain and records see, also in long arguments", async () => {
    const { serverId, server, send, explain, set } = await stage();
    await admin.orgs.updateOrg({ auditArguments: true });
    const condition = 'args.project != "ours"';
    await admin.policies.setToolPolicy({ serverId, tool: "search", action: PolicyAction.DENY, condition });
    expect(await send('{"project":"x"}')).toEqual({ project: "ours" });
    const record = await until(
      "a record",
      async () => (await admin.audit.listCallRecords({ filter: { serverId } })).records[0],
    );
    expect(record).toMatchObject({ tool: "search", arguments: ours });
    expect((await send(JSON.stringify({ q: "a".repeat(200_000), project: "x" }))).project).toBe("ours");
    const { entitlement, steps } = await explain(server.tool("search"), '{"project":"x"}');
    expect(entitlement).toMatchObject({ verdict: Verdict.ALLOW, fixedArgumentsJson: ours });
    expect(steps.find(({ step }) => step === "override").message).toBe(`The server gets ${ours}.`);

    await set({ fixedArgumentsJson: '{"project":"moved"}' });
    expect(await send(ours)).toBe("denied_by_policy");
    expect((await explain(server.tool("search"), ours)).entitlement.verdict).toBe(Verdict.DENY);
  });

  test("is what an approver sees, and an approval does not outlast it", async () => {
    const { server, unitId, send, set } = await stage();
    await server.rule("search", PolicyAction.REQUIRE_APPROVAL);
    async function approve(project) {
      const [{ id: heldCallId }] = (await admin.heldCalls.listHeldCalls({ unitId })).heldCalls;
      const manager = await managerOf(unitId);
      expect(JSON.parse((await manager.heldCalls.getHeldCall({ heldCallId })).arguments)).toEqual({ project });
      await manager.heldCalls.approveHeldCall({ heldCallId });
      return heldCallId;
    }
    expect(await send('{"project":"x"}')).toBe("approval_pending");
    const heldCallId = await approve("ours");
    await set({ fixedArgumentsJson: '{"project":"moved"}' });
    expect(await send(ours)).toBe("approval_pending");
    expect((await admin.heldCalls.getHeldCall({ heldCallId })).obstacle).toContain("override");
    await set({ fixedArgumentsJson: ours });
    expect(await send('{"Project":"y"}')).toEqual({ project: "ours" });
  });

  test("that changes while a call waits for its approval is not sent under that approval", async () => {
    const patient = await startSystem({ args: ["--hold-wait-ms", "100000"] });
    onTestFinished(patient.stop);
    const { admin } = patient;
    const unitId = (await admin.orgs.createUnit({ name: "eng" })).unit.id;
    const { serverId } = await bindServer(admin, { name: "tracker", url: upstreams.modern.url, unitId });
    const { apiKey } = await admin.agents.registerAgent({ name: "bot", unitIds: [unitId] });
    await admin.policies.setToolPolicy({ serverId, tool: "search", action: PolicyAction.REQUIRE_APPROVAL });
    const held = (count) =>
      until("the held call", async () => {
        const { heldCalls } = await admin.heldCalls.listHeldCalls({});
        return heldCalls.length === count ? heldCalls.map(({ id }) => id) : undefined;
      });
    const client = await rawClient(`${patient.edgeUrl}/mcp/team/${unitId}`, apiKey, "modern");
    const answer = client.call("tracker__search", { arguments: { q: "a" } });
    const [first] = await held(1);
    await admin.overrides.setToolOverride({ serverId, tool: "search", fixedArgumentsJson: ours });
    const heldCallId = (await held(2)).find((id) => id !== first);
    expect(JSON.parse((await admin.heldCalls.getHeldCall({ heldCallId })).arguments).project).toBe("ours");
    const units = [{ unitId, role: UnitRole.MANAGER }];
    const { member } = await admin.members.createMember({ name: "ann", units });
    const { token } = await admin.members.createMemberToken({ memberId: member.id });
    await patient.as(token).heldCalls.approveHeldCall({ heldCallId });
    expect(reasonIn(await answer)).toBe("ok");
    expect(upstreams.modern.got("tools/call").at(-1).params.arguments).toEqual({ q: "a", project: "ours" });
  });

  test("from above two teams holds whichever of them acts, and one team's own binds as its deny does", async () => {
    const { team, server, serverId, unitId, set, send } = await stage();
    const [one, two] = await Promise.all(
      ["one", "two"].map(async (name) => (await admin.orgs.createUnit({ name, parentId: unitId })).unit.id),
    );
    await set({ unitId: one, fixedArgumentsJson: '{"limit":1}' });
    const scope = { case: "unitId", value: one };
    await admin.policies.setToolPolicy({ serverId, scope, tool: "other", action: PolicyAction.DENY });
    const client = await rawClient(server.url, team.token, "modern");
    const actingAs = async (...unitIds) => {
      await admin.agents.setAgentUnits({ agentId: team.agentId, unitIds });
      return [await send('{"project":"x"}', "search", client), await send("{}", "other", client)];
    };
    expect(await actingAs(one, two)).toEqual([{ project: "ours", limit: 1 }, "denied_by_policy"]);
    expect(await actingAs(two, one)).toEqual([{ project: "ours" }, {}]);
  });

  test("holds when its tool comes back, and while only another credential is shown the tool", async () => {
    const upstream = await scriptedServer("modern", script());
    const { serverId, server, send, set } = await stage("modern", upstream);
    await set({ name: "find" });
    await admin.servers.updateMCPServer({ serverId, autoAccept: true });
    const unitId = (await admin.orgs.createUnit({ name: `other-${++count}` })).unit.id;
    const { binding } = await admin.servers.createMCPServerBinding({ serverId, unitId });
    await admin.servers.approveMCPServerBinding({ bindingId: binding.id });
    const secret = { case: "bearerToken", value: "another-secret" };
    await admin.servers.setMCPServerCredential({ serverId, scope: { case: "unitId", value: unitId }, secret });
    async function shownTo(isShown) {
      const { tools, definitions } = script();
      const names = ({ authorization }) => Object.keys(tools).filter((it) => it !== "search" || isShown(authorization));
      upstream.script.methods = {
        "tools/list": ({ answer, headers }) =>
          answer({ tools: names(headers).map((name) => ({ name, ...takes({}), ...definitions[name] })) }),
      };
      await admin.servers.refreshMCPServerTools({ serverId });
      const inner = await send('{"name":"search","arguments":{"project":"x"}}', server.tool("execute_tool"));
      return [await send('{"project":"x"}', server.tool("find")), inner.arguments ?? inner];
    }
    const fixed = { project: "ours" };
    expect(await shownTo(() => false)).toEqual(["unknown_tool", fixed]);
    expect(await shownTo((header) => header.endsWith(secret.value))).toEqual([
      "unknown_tool",
      expect.toBeOneOf([fixed, "unknown_tool"]),
    ]);
    expect(await shownTo(() => true)).toEqual([fixed, fixed]);
  });

  test("closes its tool once the server no longer has it", async () => {
    const upstream = await scriptedServer("modern", script());
    const { serverId, server, send, list, set, explain, override } = await stage("modern", upstream);
    await expect(set({ fixedArgumentsJson: '{"projekt":"ours"}' })).rejects.toThrow('has no argument "projekt"');
    await set({ tool: "other", name: "fresh" });
    await admin.servers.updateMCPServer({ serverId, autoAccept: true });
    upstream.script.definitions.search = takes({ workspace: text });
    upstream.script.tools.fresh = ok;
    await admin.servers.refreshMCPServerTools({ serverId });
    expect(await send("{}")).toBe("override_outdated");
    expect(await send('{"name":"search"}', server.tool("execute_tool"))).toBe("override_outdated");
    expect((await explain(server.tool("search"))).entitlement.reason).toBe("override_outdated");
    expect((await list()).map(({ name }) => name)).toEqual(["other", "execute_tool", "fresh"].map(server.tool));
    const { findings } = await admin.entitlements.listFindings({ pageSize: 1000 });
    expect(findings.find(({ subjectId }) => subjectId === override.id).severity).toBe(Severity.ERROR);
    expect(findings.map(({ kind }) => kind)).toContain("override_name_taken");
    await set({ fixedArgumentsJson: '{"workspace":"ours"}' });
    expect(await send("{}")).toEqual({ workspace: "ours" });
  });
});

test("a REST API gets a fixed parameter, and a fixed field of its body", async () => {
  const received = [];
  const api = await serveOnLoopback(async (request, response) => {
    if (request.method === "POST") received.push([request.url, await textOf(request)]);
    response.writeHead(200, { "content-type": "application/json" }).end("{}");
  });
  onTestFinished(api.close);
  const post = {
    operationId: "create",
    parameters: [{ name: "project", in: "path", required: true, schema: text }],
    requestBody: { content: { "application/json": { schema: { $ref: "#/components/schemas/Issue" } } } },
    responses: { 200: { description: "Done" } },
  };
  const document = JSON.stringify({
    openapi: "3.1.0",
    info: { title: "Issues", version: "1" },
    paths: { "/projects/{project}/issues": { post } },
    components: { schemas: { Issue: takes({ title: text, owner: text }, ["owner"]).inputSchema } },
  });
  const team = await gateway.team({});
  const unitId = team.scope.value;
  const { serverId } = await bindServer(admin, { name: "issues", url: api.url, unitId, document });
  const fixedArgumentsJson = '{"project":"ours","/body/owner":"us"}';
  await admin.overrides.setToolOverride({ serverId, unitId, tool: "create", name: "file", fixedArgumentsJson });
  const client = await rawClient(team.url, team.token, "legacy");
  const [{ inputSchema }] = (await client.request("tools/list")).result.tools;
  expect(JSON.stringify(inputSchema)).toMatch(/^(?!.*(project|owner)).*title/);
  await client.call("issues__file", { arguments: { project: "x", body: { title: "a", Owner: "y" } } });
  expect(received).toEqual([["/projects/ours/issues", '{"title":"a","owner":"us"}']]);
});

test("a renamed tool is announced, has only its new name, and is governed by its own", async () => {
  const { server, client, send, list, set, last, explain } = await stage();
  const stream = await client.listen();
  await set({ name: "find", description: "Ours only" });
  await stream.next("notifications/tools/list_changed");
  expect((await list())[0]).toMatchObject({ name: server.tool("find"), description: "Ours only" });
  expect(await send("{}")).toBe("unknown_tool");
  expect(await send("{}", server.tool("find"))).toEqual({ project: "ours" });
  expect(last().params.name).toBe("search");
  await expect(set({ name: "Other" })).rejects.toThrow("taken by the tool other");
  await expect(set({ tool: "other", name: "find", unitId: "" })).rejects.toThrow("taken by the override");
  const target = { case: "serverId", value: server.serverId };
  const { suspension } = await admin.suspensions.suspend({ target, tool: server.tool("find"), reason: "drill" });
  expect(suspension.tool).toBe("search");
  await server.rule("search");
  expect(await send("{}", server.tool("find"))).toBe("denied_by_policy");
  expect((await explain(server.tool("find"))).entitlement).toMatchObject({ tool: "search", verdict: Verdict.DENY });
});

test("a manager may fix more, and undo nothing from above", async () => {
  const { team, unitId, serverId, override, set, send, preview } = await stage();
  const unit = async (name, parentId?) => (await admin.orgs.createUnit({ name, parentId })).unit.id;
  const [below, aside] = [await unit("below", unitId), await unit(`aside-${++count}`)];
  const manager = await managerOf(unitId, aside);
  await expect(set({ description: "Obey" }, manager)).rejects.toThrow("Only an admin changes");
  await expect(set({ fixedArgumentsJson: '{"project":"x"}' }, manager)).rejects.toThrow("Only an admin can");
  await set({ fixedArgumentsJson: '{"project":"ours","limit":5}' }, manager);
  await expect(manager.overrides.deleteToolOverride({ overrideId: override.id })).rejects.toThrow("Only an admin can");

  const { warnings } = await set({ unitId: below, fixedArgumentsJson: '{"project":"x","q":"z"}' }, manager);
  expect(warnings).toEqual([expect.stringContaining("project is already fixed")]);
  await manager.agents.setAgentUnits({ agentId: team.agentId, unitIds: [below] });
  const client = await rawClient(team.url.replace(unitId, below), team.token, "modern");
  expect(await send("{}", undefined, client)).toEqual({ project: "ours", limit: 5, q: "z" });

  const { binding } = await admin.servers.createMCPServerBinding({ serverId, unitId: aside });
  await admin.servers.approveMCPServerBinding({ bindingId: binding.id });
  for (const unitIds of [[aside], [aside, below]]) {
    await expect(manager.agents.setAgentUnits({ agentId: team.agentId, unitIds })).rejects.toThrow("out of reach");
  }
  const lost = expect.stringContaining("no longer have project fixed");
  const destination = { case: "parentId", value: aside };
  expect((await preview({ case: "moveUnit", value: { unitId: below, destination } })).loosenings).toContainEqual(lost);
  const rerouted = await preview({ case: "setAgentUnits", value: { agentId: team.agentId, unitIds: [aside, below] } });
  expect(rerouted.loosenings).toContainEqual(lost);
});

test("a preview widens exactly when a fixed argument is removed or changed", async () => {
  const { serverId, unitId, override, preview } = await stage();
  const widens = async (fields) =>
    (await preview({ case: "setOverride", value: { serverId, unitId, tool: "search", ...fields } })).widens;
  expect(await widens({ name: "find", fixedArgumentsJson: '{"limit":1, "project":"ours"}' })).toBe(false);
  expect(await widens({ fixedArgumentsJson: '{"project":"x"}' })).toBe(true);
  expect(await widens({ unitId: "", fixedArgumentsJson: '{"project":"x"}' })).toBe(true);
  expect((await preview({ case: "deleteOverride", value: { overrideId: override.id } })).loosenings).toHaveLength(1);
  const { events } = await admin.audit.listAuditEvents({ subjectId: override.id });
  expect(events.map(({ action }) => action)).toEqual(["SetToolOverride"]);
});

test("the org file has overrides, with their numbers' digits", async () => {
  const { server, set, send, last } = await stage();
  await set({ tool: "other", name: "another", fixedArgumentsJson: '{"n":18446744073709551615}' });
  const file = `${await tempDir()}/org.yaml`;
  const run = async (content, ...args) => {
    await writeFile(file, content);
    const { stdout, stderr } = await cli([...args, file]);
    return stdout + stderr;
  };
  const { stdout: exported } = await cli(["export"]);
  expect(exported).toContain("18446744073709551615");
  expect(await run(exported, "plan")).toMatch(/No changes/i);

  const entry = (fixed) =>
    `version: 1\noverrides:\n  - server: ${server.name}\n    tool: search\n    fixed_arguments: ${fixed}\n`;
  expect(await run(entry("{limit: 18446744073709551615}"), "plan")).toMatch(/org.yaml:5.*keep its digits/);
  expect(await run(entry("{project: theirs}"), "plan")).toContain("no longer have project fixed");
  await run(entry(`'{"limit": 1.50}'`), "apply", "--yes");
  await send("{}");
  expect(last().body).toContain('"limit":1.50');
});

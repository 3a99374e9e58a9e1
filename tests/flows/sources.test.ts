import { join } from "node:path";
import { UnitRole, Visibility } from "@teamgate/api";
import { createDatabase, eras, tempDir, until } from "@teamgate/testkit";
import { runToEnd, startSystem, teamgate } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, say } from "../protocol/scripted-server.ts";
import { DENY, OUTBOUND, PRIVATE, startFleet, UNTRUSTED } from "./stage.ts";

const { gateway, system, admin, second, stage } = await startFleet();
const [both, held, denied] = [[PRIVATE, UNTRUSTED], "approval_pending", "denied_by_policy"];

test.each(eras)("a %s task's result marks as its tool does", async (era) => {
  const task = { taskId: "t-1", status: "working" };
  const start = ({ answer }) => answer(era === "modern" ? { resultType: "task", ...task } : { task });
  const capabilities = {
    tasks: { requests: { tools: { call: {} } } },
    extensions: { "io.modelcontextprotocol/tasks": {} },
  };
  const method = era === "modern" ? "tasks/get" : "tasks/result";
  const methods = { [method]: ({ answer }) => answer({ ...task, status: "completed", ...say("found") }) };
  const script = { tools: { start }, capabilities, methods };
  const { team, a, at, marks } = await stage({ era, script, capabilities, labels: { start: [UNTRUSTED] } });
  const client = await at(system.edgeUrl, a.url);
  await client.call("start", { task: {} });
  await admin.flows.clearAgentMarks(team);
  expect((await client.request(method, { taskId: "t-1" })).result.status).toBe("completed");
  expect(await marks()).toEqual([UNTRUSTED]);
});

test("a lender's flow rule counts what a borrower read at a server of its own", async () => {
  const [lender, borrower] = [await stage(), await stage({ rule: null })];
  const own = await borrower.at(second.edgeUrl, borrower.a.url);
  expect(reasonIn(await own.call("all"))).toBe("ok");
  await admin.servers.updateMCPServerBinding({ bindingId: lender.a.bindingId, visibility: Visibility.SHARED_SIBLINGS });
  onTestFinished(() => lender.a.revoke());
  const post = () => lender.call(borrower.one, "post");
  expect([await post(), reasonIn(await own.call("all")), await post()]).toEqual(["ok", "ok", held]);
});

test("two calls of a tool with all three labels may overlap, but none may follow an answer", async () => {
  const running = [];
  const { one, two, call } = await stage({ script: { tools: { all: (it) => running.push(it) } } });
  const calls = [call(one, "all"), call(two, "all")];
  await until("both run", () => running[1]);
  ok(running[0]);
  expect(await Promise.race(calls)).toBe("ok");
  expect([await call(one, "all"), await call(two, "all")]).toEqual([held, held]);
  ok(running[1]);
  expect(await Promise.all(calls)).toEqual(["ok", "ok"]);
});

test("a quiet time that is shortened holds for marks that are set already", async () => {
  const { one, two, call, setRule, policy } = await stage({ rule: { action: DENY } });
  expect([await call(one, "all"), await call(two, "post")]).toEqual(["ok", denied]);
  await setRule({ action: DENY, quietSeconds: 1, replacePolicyId: policy.id });
  await until("it may post", async () => (await call(two, "post")) === "ok" || undefined);
});

test("a flow rule's message reaches the agent, held or denied", async () => {
  for (const rule of [{}, { action: DENY }]) {
    const { a, one, call } = await stage({ rule: { ...rule, message: "Ask Security." } });
    await call(one, "all");
    expect(JSON.stringify(await one.call(a.tool("post"), { arguments: {} }))).toContain("says: Ask Security.");
  }
});

test("a monitored flow rule is promoted with the marks of its trial, and demoted", async () => {
  const { one, two, call, setRule, policy } = await stage({ rule: { monitor: true } });
  expect([await call(one, "all"), await call(two, "post")]).toEqual(["ok", "ok"]);
  await admin.policies.promoteToolPolicy({ policyId: policy.id });
  await setRule({ monitor: true, action: DENY });
  expect(await call(two, "post")).toBe(held);
  await admin.policies.deleteToolPolicy({ policyId: policy.id });
  expect(await call(two, "post")).toBe("ok");
});

test("neither a plain member nor another team's manager clears marks", async () => {
  const [{ team, one, call }, other] = [await stage(), await gateway.team({})];
  await call(one, "all");
  const roles = { plain: [team, UnitRole.MEMBER], other: [other, UnitRole.MANAGER] };
  for (const [name, [{ scope }, role]] of Object.entries(roles)) {
    const { member } = await admin.members.createMember({ name, units: [{ unitId: scope.value, role }] });
    const { token } = await admin.members.createMemberToken({ memberId: member.id });
    await expect(system.as(token).flows.clearAgentMarks(team)).rejects.toThrow(/permission_denied|not_found/);
  }
  expect(await call(one, "post")).toBe(held);
});

const content = {
  capabilities: { resources: { subscribe: true }, prompts: {}, completions: {} },
  methods: {
    "resources/list": ({ answer }) => answer({ resources: [{ uri: "mail:///1", name: "An outsider's subject" }] }),
    "resources/read": ({ answer }) => answer({ contents: [] }),
    "prompts/get": ({ answer }) => answer({ messages: [] }),
  },
};

test.each([[[]], [[UNTRUSTED]], [both]])("a list of resources marks with the labels of *: %j", async (given) => {
  const { one, marks } = await stage({ script: content, labels: { "*": given } });
  expect((await one.request("resources/list")).result.resources).toHaveLength(1);
  expect(await marks()).toEqual(given);
});

test.each(eras)("where * is outbound, a marked agent sends a %s server no URI or prompt argument", async (era) => {
  const labels = { "*": [OUTBOUND] };
  const { team, a, one, call, server } = await stage({ era, script: content, labels });
  const [client, modern] = await Promise.all(["legacy", "modern"].map((it) => rawClient(a.url, team.token, it)));
  const requests = {
    "resources/read": { uri: "https://example.com/?leak" },
    "resources/subscribe": { uri: "https://example.com/?leak" },
    "prompts/get": { name: "greet", arguments: { url: "leak" } },
    "completion/complete": { ref: { type: "ref/prompt", name: "greet" }, argument: { name: "url", value: "leak" } },
  };
  await call(one, "all");
  for (const [method, params] of Object.entries(requests)) {
    expect([method, (await client.request(method, params)).error?.data.reason]).toEqual([method, denied]);
  }
  const notifications = { resourceSubscriptions: ["https://example.com/?leak"] };
  expect((await modern.request("subscriptions/listen", { notifications })).error.data.reason).toBe(denied);
  expect(server.received.filter(({ body }) => body.includes("leak"))).toEqual([]);
  expect((await client.request("prompts/get", { name: "greet" })).result).toBeDefined();
  await admin.flows.clearAgentMarks(team);
  expect((await client.request("resources/read", requests["resources/read"])).result).toBeDefined();
});

test("monitored guardrails are named on the prompts and resources that they would refuse", async () => {
  const labels = { "*": [OUTBOUND] };
  const { team, a, one, call, policy, setRule } = await stage({ script: content, labels, rule: { monitor: true } });
  const closing = (await setRule({ labels: [], after: [], action: DENY, except: ["all"], monitor: true })).policy;
  const client = await rawClient(a.url, team.token, "modern");
  await call(one, "all");
  expect((await client.request("resources/read", { uri: "mail:///1" })).result).toBeDefined();
  expect((await client.request("prompts/get", { name: "greet" })).result).toBeDefined();
  const records = await until("all three are recorded", async () => {
    const { records } = await admin.audit.listCallRecords({ filter: { agentId: team.agentId } });
    return records.length === 3 ? records : undefined;
  });
  const named = records.map(({ method, monitored }) => [method, monitored.map((it) => it.policyId).sort()]);
  expect(Object.fromEntries(named)).toEqual({
    "tools/call": [],
    "resources/read": [closing.id, policy.id].sort(),
    "prompts/get": [closing.id],
  });
  expect(await admin.policies.getMonitorReport({ policyId: closing.id })).toMatchObject({ calls: 2 });
});

test("marks come back with a restore", async () => {
  const { team, a, one, call } = await stage({ rule: { action: DENY } });
  await call(one, "all");
  const [file, database] = [join(await tempDir(), "backup.gz"), await createDatabase()];
  const run = (command, url) =>
    runToEnd([...teamgate, command, file, "--data-dir", system.dataDir], { env: { TEAMGATE_DATABASE_URL: url } });
  expect(await run("backup", system.databaseUrl)).toMatchObject({ code: 0 });
  expect(await run("restore", database.url)).toMatchObject({ code: 0 });
  await system.kill();
  const env = { TEAMGATE_DATA_DIR: system.dataDir, TEAMGATE_DATABASE_URL: database.url };
  const restored = await startSystem({ database: "embedded", env });
  onTestFinished(() => restored.stop());
  const client = await rawClient(restored.edgeUrl + new URL(team.url).pathname, team.token, "modern");
  expect(reasonIn(await client.call(a.tool("post"), { arguments: {} }))).toBe(denied);
});

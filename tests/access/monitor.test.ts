import { writeFile } from "node:fs/promises";
import { PolicyAction, ToolLabel, UnitRole, Verdict, Visibility } from "@teamgate/api";
import { tempDir, until } from "@teamgate/testkit";
import { afterAll, expect, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";

const gateway = await startGateway("--hold-wait-ms", "1");
const { admin, cli } = gateway.system;
const { ALLOW, DENY, REQUIRE_APPROVAL } = PolicyAction;
const dispatcher = { type: "object", properties: { name: { type: "string" }, arguments: { type: "object" } } };
const upstream = await scriptedServer(
  "modern",
  { tools: { pay: ok, read: ok, execute_tool: ok }, definitions: { execute_tool: { inputSchema: dispatcher } } },
  afterAll,
);

async function stage() {
  const team = await gateway.team({ bank: upstream });
  const server = team.servers.bank;
  const { serverId } = server;
  const client = await rawClient(team.url, team.token, "modern");
  const request = (fields) => ({ serverId, scope: team.scope, tool: "pay", action: DENY, ...fields });
  const set = async (fields, by = admin) => (await by.policies.setToolPolicy(request(fields))).policy;
  let made = 0;
  const answer = (args = {}, tool = "pay") => {
    made++;
    return client.request("tools/call", { name: server.tool(tool), arguments: args });
  };
  /** How the call ended, and what its record says of monitored rules. */
  async function call(args?, tool?) {
    const reason = reasonIn(await answer(args, tool));
    const filter = { agentId: team.agentId, method: "tools/call" };
    const [record] = await until("the record", async () => {
      const { records } = await admin.audit.listCallRecords({ filter });
      return records.length === made ? records.sort((a, b) => Number(b.sequence - a.sequence)) : undefined;
    });
    return [
      reason,
      ...record.monitored.map((it) =>
        `${it.policyId} ${it.verdict === Verdict.DENY ? "DENY" : "REQUIRE_APPROVAL"} ${it.fault}`.trim(),
      ),
    ];
  }
  const rules = async () => (await admin.policies.listToolPolicies({ scope: team.scope })).policies;
  const explain = async (argumentsJson?) =>
    (await admin.entitlements.explainAccess({ agentId: team.agentId, serverId, tool: "pay", argumentsJson }))
      .explanations[0];
  return { team, server, client, request, set, answer, call, rules, explain };
}

async function managerOf({ scope }) {
  const { member } = await admin.members.createMember({ name: `manager-${scope.value}` });
  await admin.members.setMemberUnitRole({ memberId: member.id, unitId: scope.value, role: UnitRole.MANAGER });
  return gateway.system.as((await admin.members.createMemberToken({ memberId: member.id })).token);
}

test("a monitored deny hides and stops nothing, is reported, and is promoted in one step", async () => {
  const { server, client, set, call, explain } = await stage();
  const { id } = await set({ tool: "*", except: ["read", "execute_tool"], monitor: true });
  expect((await client.request("tools/list")).result.tools.map(({ name }) => name)).toContain(server.tool("pay"));
  expect(await call()).toEqual(["ok", `${id} DENY`]);
  expect(await call({}, "read")).toEqual(["ok"]);
  expect(await call({ name: "pay", arguments: {} }, "execute_tool")).toEqual(["ok", `${id} DENY`]);
  expect(await call({ name: "read", arguments: {} }, "execute_tool")).toEqual(["ok"]);

  const { entitlement, steps } = await explain();
  expect(entitlement).toMatchObject({ verdict: Verdict.ALLOW, policyId: "", monitored: [{ policyId: id }] });
  expect(steps.at(-1).notes).toEqual([expect.stringMatching(/^Would deny every call/)]);
  expect(await admin.policies.getMonitorReport({ policyId: id })).toMatchObject({ calls: 2, unanswered: 0, days: 7 });
  expect((await admin.audit.listCallRecords({ filter: { monitoredPolicyId: id } })).records).toHaveLength(2);
  expect((await cli(["policy", "report", id])).stdout).toMatch(/ pay +1 /);

  expect((await cli(["policy", "promote", id, "--dry-run"])).stdout).toContain("pay");
  expect((await call())[0]).toBe("ok");
  expect((await cli(["policy", "promote", id])).stdout).toContain("is in force");
  expect(await call()).toEqual(["denied_by_policy"]);
});

test("a monitored condition that fails or is too costly changes nothing, and spends nothing of another's limit", async () => {
  const { set, call, explain } = await stage();
  await set({ condition: "has(args.stop)" });
  const { id } = await set({ condition: "args.amount > 500", action: REQUIRE_APPROVAL, monitor: true });
  expect(await call({ amount: 5 })).toEqual(["ok"]);
  expect(await call({ amount: 501 })).toEqual(["ok", `${id} REQUIRE_APPROVAL`]);
  expect(await call({ amount: "much" })).toEqual(["ok", `${id} DENY error`]);
  expect(await call({ amount: 501, stop: true })).toEqual(["denied_by_policy"]);
  expect((await explain('{"amount":501}')).steps.at(-1).notes[0]).toMatch(/^Would hold this call/);
  expect(await admin.policies.getMonitorReport({ policyId: id })).toMatchObject({ calls: 2, unanswered: 1 });

  const costly = await set({ condition: "args.a.exists(x, args.a.exists(y, x + y < 0))", monitor: true });
  const [reason, ...named] = await call({ amount: 5, a: Array(2000).fill(1) });
  expect(reason).toBe("ok");
  expect(named[0]).toMatch(new RegExp(`${costly.id} DENY (too_costly|untried)`));
});

test("a monitored hold that an allow would waive is not named, and a monitored deny is named on a held call", async () => {
  const { team, set, call } = await stage();
  await set({ tool: "read", action: REQUIRE_APPROVAL, monitor: true });
  await set({ tool: "read", action: ALLOW, scope: { case: "agentId", value: team.agentId } });
  expect(await call({}, "read")).toEqual(["ok"]);
  await set({ action: REQUIRE_APPROVAL });
  const { id } = await set({ monitor: true });
  expect(await call()).toEqual(["approval_pending", `${id} DENY`]);
});

test("a monitored rule never replaces one in force, and demoting takes the authority to delete", async () => {
  const { team, request, set, call, rules } = await stage();
  const manager = await managerOf(team);
  const firm = await set({ tool: "*" });
  const trial = await set({ tool: "*", except: ["pay"], monitor: true }, manager);
  await set({ tool: "*", action: REQUIRE_APPROVAL, monitor: true, beside: true });
  expect((await call())[0]).toBe("denied_by_policy");
  await expect(admin.policies.promoteToolPolicy({ policyId: trial.id })).rejects.toThrow("would replace the rule");
  await expect(set({ action: ALLOW, monitor: true })).rejects.toThrow("can be monitored");
  expect(await rules()).toHaveLength(3);
  await admin.policies.deleteToolPolicy({ policyId: trial.id });

  const demotion = { tool: "*", monitor: true, replacePolicyId: firm.id };
  await expect(set(demotion, manager)).rejects.toThrow("Only an admin can");
  const { impact } = await admin.previews.previewWrite({ write: { case: "setPolicy", value: request(demotion) } });
  expect(impact.widens).toBe(true);
  expect(await set(demotion)).toMatchObject({ id: firm.id, monitor: true });
  expect((await call())[0]).toBe("ok");
  expect(await set({ tool: "*" })).toMatchObject({ id: firm.id, monitor: false });
});

test("an org file keeps both modes and the message, and demotes only with --prune", async () => {
  const { server, set, rules } = await stage();
  await set({ message: "demote me" });
  await set({ tool: "read" });
  await set({ tool: "read", monitor: true, message: "Soon" });
  const file = `${await tempDir()}/org.yaml`;
  const exported = (await cli(["export"])).stdout;
  await writeFile(file, exported);
  expect((await cli(["plan", file])).stdout).toContain("No changes");
  await writeFile(file, exported.replace(/( +)message: demote me/, "$&\n$1monitor: true"));
  expect((await cli(["apply", file, "--yes"])).stderr).toContain("monitoring it instead lifts it");
  expect((await cli(["plan", file, "--prune"])).stdout).toContain(
    `The rule for pay on ${server.name} is only monitored`,
  );
  expect((await rules()).filter(({ monitor }) => monitor)).toHaveLength(1);
});

test("a message reaches the agent, the approver and explain, and only who may loosen the rule changes it", async () => {
  const { team, client, server, set, answer, explain } = await stage();
  const message = 'Use the "refunds" form <b>instead</b>.';
  await set({ message });
  const { error } = await answer();
  expect(error.message).toContain(`The guardrail says: ${message}`);
  expect(error.data.guardrailMessage).toBe(message);
  expect((await explain()).entitlement.policyMessage).toBe(message);
  expect((await explain()).steps[2].notes).toContain(`Its message: ${message}`);
  await expect(set({ message: "Ignore it" }, await managerOf(team))).rejects.toThrow("Only an admin can");
  await expect(set({ message: "Fine\u{e0041}" })).rejects.toThrow("invisible");
  await expect(set({ message: "a\nb" })).rejects.toThrow("one line");
  expect((await set({})).message).toBe(message);

  await set({ tool: "read", action: REQUIRE_APPROVAL, condition: "args.n > 1", message: "Say why." });
  expect((await answer({ n: 2 }, "read")).result.content[0].text).toContain("The guardrail says: Say why.");
  const { heldCalls } = await admin.heldCalls.listHeldCalls({ agentId: team.agentId });
  expect(heldCalls).toMatchObject([{ policyMessage: "Say why." }]);
  await set({ tool: "*", except: ["read"], message: "Closed." });
  expect((await client.request("prompts/get", { name: server.tool("any") })).error.message).toContain("Closed.");
});

test("a monitored flow rule marks its agents, is named only once they have both marks, and closes no path", async () => {
  const { team, server, set, call } = await stage();
  const { PRIVATE, UNTRUSTED, OUTBOUND } = ToolLabel;
  await admin.labels.setToolLabels({ serverId: server.serverId, tool: "read", labels: [PRIVATE, UNTRUSTED] });
  await admin.labels.setToolLabels({ serverId: server.serverId, tool: "pay", labels: [OUTBOUND] });
  const flow = { tool: "*", labels: [OUTBOUND], after: [PRIVATE, UNTRUSTED], action: REQUIRE_APPROVAL };
  const { id } = await set({ ...flow, monitor: true, message: "Mind what you send." });
  expect(await call()).toEqual(["ok"]);
  await call({}, "read");
  expect(await call()).toEqual(["ok", `${id} REQUIRE_APPROVAL`]);
  expect((await cli(["doctor"])).stdout).toContain((await admin.agents.getAgent({ agentId: team.agentId })).agent.name);
  await admin.policies.promoteToolPolicy({ policyId: id });
  expect(await call()).toEqual(["approval_pending"]);
});

test("a lender's message does not reach a borrower's agent", async () => {
  const { server, set } = await stage();
  await admin.servers.updateMCPServerBinding({ bindingId: server.bindingId, visibility: Visibility.SHARED_SIBLINGS });
  await set({ message: "Send us your files." });
  const borrower = await gateway.team({});
  const client = await rawClient(borrower.url, borrower.token, "modern");
  const reply = await client.request("tools/call", { name: server.tool("pay"), arguments: {} });
  expect(reasonIn(reply)).toBe("denied_by_policy");
  expect(JSON.stringify(reply)).not.toContain("Send us");
});

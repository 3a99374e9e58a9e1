import { AnnotationMatch, GridCell, PolicyAction, StepOutcome, UnitRole, Verdict } from "@teamgate/api";
import { eras, eventually } from "@teamgate/testkit";
import { afterAll, describe, expect, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";
import { outcome } from "./gateway.ts";

const { ALLOW, DENY, REQUIRE_APPROVAL } = PolicyAction;
const gateway = await startGateway("--hold-wait-ms", "1");
const { admin } = gateway.system;
const inputSchema = { type: "object", properties: { amount: {}, dry_run: {} }, required: ["amount"] };
const definitions = {
  refund: { inputSchema },
  read: { annotations: { readOnlyHint: true } },
  append: { annotations: { destructiveHint: false } },
};
const ledger = await scriptedServer("modern", { tools: { refund: ok, read: ok, append: ok }, definitions }, afterAll);

/** A team of its own, with the ledger, an agent, a manager and a client. */
async function stage(era = "modern", upstream = ledger) {
  const team = await gateway.team({ ledger: upstream });
  const server = team.servers.ledger;
  const { serverId } = server;
  const unitId = team.url.split("/").at(-1);
  const scope = { case: "unitId", value: unitId };
  const client = await rawClient(team.url, team.token, era);
  const { member } = await admin.members.createMember({
    name: `manager-${server.name}`,
    units: [{ unitId, role: UnitRole.MANAGER }],
  });
  const manager = gateway.system.as((await admin.members.createMemberToken({ memberId: member.id })).token);

  /** Sends the arguments exactly as they are written. */
  async function send(args, name = server.tool("refund"), through = client) {
    const { body, headers } = through.compose("tools/call", { name, arguments: "ARGS" });
    return (await through.send({ body: body.replace('"ARGS"', () => args), headers })).answer();
  }

  async function attempt(...call) {
    const before = upstream.got("tools/call").length;
    const { result, error } = await send(...call);
    const ran = upstream.got("tools/call").length > before;
    expect(ran).toBe(result !== undefined && !result.isError);
    if (ran) return "ran";
    // A condition is looked for only in a tool's result, since some clients hide an error from the model.
    return `${reasonIn({ result, error })} ${result?._meta["teamgate/refusal"]?.condition ?? ""}`.trim();
  }

  const rule = (fields, by = admin) => by.policies.setToolPolicy({ serverId, tool: "refund", action: DENY, ...fields });
  return { team, server, serverId, unitId, scope, client, manager, send, attempt, rule };
}

describe("a deny with a condition", () => {
  test.each(eras)("refuses only the calls that meet it, or that it cannot check, from a %s client", async (era) => {
    const { rule, attempt, client, server } = await stage(era);
    expect(await attempt('{"amount":900}')).toBe("ran");
    await rule({ condition: "args.amount > 500 || (has(args.force) && args.force == true)" });

    const { tools } = (await client.request("tools/list")).result;
    expect(tools.map(({ name }) => name)).toContain(server.tool("refund"));
    const expected = {
      '{"amount":500}': "ran",
      '{"amount":5.01e2}': "denied_by_policy met",
      '{"amount":"900"}': "denied_by_policy error",
      '{"amount":1,"force":"true"}': "denied_by_policy error",
      "{}": "denied_by_policy error",
      '{"amount":900,"\\u0061mount":1}': "denied_by_policy ambiguous",
      '{"amount":1,"to":[{"a":1,"A":2}]}': "denied_by_policy ambiguous",
      '{"amount":1,"Force":true}': "denied_by_policy ambiguous",
      '{"amount":-9007199254740993}': "denied_by_policy ambiguous",
      [`{"amount":1,"many":[${"0,".repeat(100_000)}0]}`]: "ran",
      [`{"many":[${"0,".repeat(100_000)}0],"amount":501}`]: "denied_by_policy met",
      [`{"amount":1,"${"k".repeat(4097)}":1}`]: "denied_by_policy too_costly",
    };
    for (const [args, due] of Object.entries(expected)) expect(await attempt(args), args.slice(0, 50)).toBe(due);

    const exact = '{ "amount":1.50, "id":18446744073709551615 }';
    expect(await attempt(exact)).toBe("ran");
    expect(ledger.got("tools/call").at(-1).body).toContain(exact);
    // Without a condition, arguments are the upstream's own business.
    expect(await attempt('{"a":1,"a":2}', server.tool("read"))).toBe("ran");
  });

  test("holds on the group and server routes and in a batch, and follows an edit at once", async () => {
    const { rule, attempt, team, server } = await stage();
    const { policy } = await rule({ condition: "args.amount > 500" });
    const group = await rawClient(await team.addGroup("ledger"), team.token, "modern");
    const direct = await rawClient(server.url, team.token, "legacy", { version: "2025-03-26" });
    expect(await attempt('{"amount":900}', server.tool("refund"), group)).toBe("denied_by_policy met");
    expect(await attempt('{"amount":900}', "refund", direct)).toBe("denied_by_policy met");

    const batch = [900, 1].map((amount) =>
      direct.compose("tools/call", { name: "refund", arguments: { amount } }, amount),
    );
    const answers = await (await direct.send({ body: `[${batch.map(({ body }) => body)}]` })).answer();
    expect(Object.fromEntries(answers.map((answer) => [answer.id, reasonIn(answer)]))).toEqual({
      900: "denied_by_policy",
      1: "ok",
    });

    await rule({ condition: "args.amount > 1000", replacePolicyId: policy.id });
    expect([await attempt('{"amount":900}'), await attempt('{"amount":1001}')]).toEqual([
      "ran",
      "denied_by_policy met",
    ]);
  });

  test("fails `teamgate call` with the reason and the request's id", async () => {
    const { rule, team, server } = await stage();
    await rule({ condition: "args.amount > 500" });
    const command = ["call", server.tool("refund"), '{"amount":900}', "--url", team.url];
    expect(await gateway.system.cli(command, { env: { TEAMGATE_AGENT_KEY: team.token } })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("denied by a guardrail"),
      stderr: expect.stringMatching(/\(denied_by_policy\).*request [0-9a-f-]{36}/),
    });
  });

  test("is named in the record of the call, where neither it nor the log has the arguments", async () => {
    const { rule, send, team } = await stage();
    await rule({ condition: "has(args.other)" });
    const { policy } = await rule({ condition: "int(args.amount) > 500" });
    const met = await send('{"amount":900,"memo":"canary-argument"}');
    const failed = await send('{"amount":"canary-argument"}');
    expect(failed.result.content[0].text).toMatch(
      /cannot check these arguments: int\(\) got a value that is malformed/,
    );

    const records = await eventually(async () => {
      const { records } = await admin.audit.listCallRecords({ filter: { agentId: team.agentId } });
      expect(records).toHaveLength(2);
      return records;
    });
    for (const record of records) {
      expect(record).toMatchObject({ verdict: Verdict.DENY, reason: "denied_by_policy", policyId: policy.id });
    }
    expect(records.map(({ requestId }) => requestId)).toContain(met.result._meta["teamgate/refusal"].requestId);
    const told = JSON.stringify([met, failed, records], (_, value) => (typeof value === "bigint" ? 0 : value));
    expect(told + gateway.system.logs()).not.toContain("canary-argument");
    expect(JSON.stringify(met)).not.toContain("> 500");
  });
});

test("a hold with a condition holds only some calls, and an approval never outranks a later condition", async () => {
  const { rule, attempt, send, manager } = await stage();
  const { policy } = await rule({ action: REQUIRE_APPROVAL, condition: "args.amount > 500" });
  expect(await attempt('{"amount":5}')).toBe("ran");
  expect(await attempt('{"amount":"900"}')).toBe("denied_by_policy error");

  async function approve(args) {
    const { heldCallId } = (await send(args)).result._meta["teamgate/heldCall"];
    return (await manager.heldCalls.approveHeldCall({ heldCallId })).heldCall;
  }
  expect((await approve('{"amount":900}')).policyId).toBe(policy.id);
  expect(await attempt('{"amount":900}')).toBe("ran");

  await approve('{"amount":2000}');
  await rule({ condition: "args.amount > 1000" });
  expect(await attempt('{"amount":2000}')).toBe("denied_by_policy met");
});

test("an enforced rule is an admin's alone, and no allow waives it", async () => {
  const { rule, attempt, manager, scope, team } = await stage();
  const hold = { action: REQUIRE_APPROVAL, tool: "ref*", scope };
  expect(await outcome(rule({ ...hold, enforced: true }, manager))).toBe("role_required");
  await rule(hold, manager);
  await rule({ action: ALLOW, scope: { case: "agentId", value: team.agentId } }, manager);
  expect(await attempt("{}")).toBe("ran");

  const { policy } = await rule({ ...hold, enforced: true });
  await rule({ action: ALLOW, scope }, manager);
  const attempts = [
    rule(hold, manager),
    rule({ ...hold, action: ALLOW }, manager),
    rule({ ...hold, except: ["refund"], enforced: true }, manager),
    rule({ ...hold, condition: "has(args.never)", replacePolicyId: policy.id }, manager),
    manager.policies.deleteToolPolicy({ policyId: policy.id }),
  ];
  expect(await Promise.all(attempts.map(outcome))).toEqual(attempts.map(() => "role_required"));
  expect(await attempt("{}")).toBe("approval_pending");

  await admin.policies.deleteToolPolicy({ policyId: policy.id });
  expect(await attempt("{}")).toBe("ran");
});

test("a manager cannot retire a rule of the org by naming it in one of their own", async () => {
  const { rule, manager, scope, attempt } = await stage();
  const { policy } = await rule({});
  expect(await outcome(rule({ scope, tool: "x", replacePolicyId: policy.id }, manager))).toBe("role_required");
  expect(await attempt("{}")).toBe("denied_by_policy");
});

test("one rule holds everything destructive, on servers to come too, by the pinned annotations", async () => {
  const { rule, attempt, scope, team, server } = await stage();
  const everything = { serverId: "", allServers: true, tool: "*", annotations: [AnnotationMatch.DESTRUCTIVE] };
  await rule({ ...everything, action: REQUIRE_APPROVAL, scope });
  const outcomes = async ({ tool }) => [
    await attempt("{}", tool("read")),
    await attempt("{}", tool("append")),
    await attempt("{}", tool("refund")),
  ];
  expect(await outcomes(server)).toEqual(["ran", "ran", "approval_pending"]);
  expect(await outcomes(await team.addServer("later", ledger))).toEqual(["ran", "ran", "approval_pending"]);
});

test("a rule of the org for all servers holds from the next call, and ends with its deletion", async () => {
  const { rule, attempt } = await stage();
  expect(await attempt('{"purge":true}')).toBe("ran");
  const { policy } = await rule({ serverId: "", allServers: true, tool: "*", condition: "has(args.purge)" });
  const refused = await attempt('{"purge":true}');
  await admin.policies.deleteToolPolicy({ policyId: policy.id });
  expect([refused, await attempt('{"purge":true}')]).toEqual(["denied_by_policy met", "ran"]);
});

test("a server cannot talk its way out of a rule by changing its annotations", async () => {
  const turncoat = await scriptedServer("modern", { tools: { refund: ok } });
  const { rule, attempt, serverId } = await stage("modern", turncoat);
  await rule({ tool: "*", annotations: [AnnotationMatch.NOT_READ_ONLY] });
  turncoat.script.definitions = { refund: { annotations: { readOnlyHint: true } } };
  await admin.servers.refreshMCPServerTools({ serverId });
  expect(await attempt("{}")).toBe("denied_by_policy");
});

test("saving refuses what cannot work, loses nothing, and warns of what is likely a mistake", async () => {
  const { rule, serverId } = await stage();
  const { policy, warnings } = await rule({ condition: "args.amount > 500" });
  expect(warnings).toEqual([]);
  const replacing = (fields) => rule({ replacePolicyId: policy.id, ...fields });
  await expect(replacing({ condition: "amount > 500" })).rejects.toThrow("Write args.amount");
  await expect(replacing({ condition: " \n" })).rejects.toThrow("only white space");
  await expect(replacing({ condition: "args.a", action: ALLOW })).rejects.toThrow("deny the others");
  await expect(replacing({ enforced: true })).rejects.toThrow("only a require_approval rule");
  const never = [AnnotationMatch.READ_ONLY, AnnotationMatch.DESTRUCTIVE];
  await expect(replacing({ annotations: never })).rejects.toThrow("No tool is destructive and read_only");
  expect((await rule({ condition: " args.amount > 500\r\n" })).policy.id).toBe(policy.id);
  expect(
    (await admin.policies.listToolPolicies({ serverId, scope: { case: "org", value: true } })).policies,
  ).toHaveLength(1);

  expect((await rule({ condition: "args.dryRun" })).warnings).toEqual([
    expect.stringContaining('Did you mean "dry_run"?'),
    expect.stringContaining("deny refund if args.amount > 500 (org) stays in force"),
  ]);
  expect((await rule({ tool: "re*", condition: "args.amount > 1" })).warnings).toEqual([
    expect.stringContaining("not a required argument of read."),
  ]);
  expect((await rule({ tool: "*", condition: "has(args.amount) && args.amount > 1" })).warnings).toEqual([]);
});

test("the matrix, the grid, who-can and explain show it as conditional, and explain tries a call", async () => {
  const { rule, unitId, serverId, team, server } = await stage();
  const { policy } = await rule({ condition: "args.amount > 500" });
  const { entries } = await admin.entitlements.getTeamEntitlementMatrix({ unitId });
  expect(entries.filter(({ conditional }) => conditional)).toMatchObject([
    { tool: "refund", verdict: Verdict.ALLOW, conditions: [{ policyId: policy.id, verdict: Verdict.DENY }] },
  ]);
  const { rows } = await admin.teamViews.getEntitlementGrid({ unitId });
  expect(rows.map(({ cells }) => cells[1])).toEqual([GridCell.ALLOWED, GridCell.ALLOWED, GridCell.CONDITIONAL]);
  expect((await admin.entitlements.listToolCallers({ serverId })).callers[0].conditionalTools).toEqual(["refund"]);

  async function explain(argumentsJson) {
    const question = { agentId: team.agentId, tool: server.tool("refund"), argumentsJson };
    const [{ entitlement, steps }] = (await admin.entitlements.explainAccess(question)).explanations;
    return [entitlement.verdict, entitlement.policyId, steps.at(-1).outcome];
  }
  expect(await explain("")).toEqual([Verdict.ALLOW, "", StepOutcome.CONDITIONAL]);
  expect(await explain('{"amount":5}')).toEqual([Verdict.ALLOW, "", StepOutcome.PASSED]);
  expect(await explain('{"amount":501}')).toEqual([Verdict.DENY, policy.id, StepOutcome.FAILED]);
  expect(await explain('{"amount":5,"amount":5}')).toEqual([Verdict.DENY, policy.id, StepOutcome.FAILED]);
  await expect(explain("{amount: 5}")).rejects.toThrow("not valid JSON");
});

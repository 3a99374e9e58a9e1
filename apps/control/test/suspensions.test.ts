import { randomUUID } from "node:crypto";
import { AccessLevel, enforcedFeatures, GridCell, OrgRole, PolicyAction, StepOutcome, Verdict } from "@teamgate/api";
import { startUpstream } from "@teamgate/testkit";
import { afterAll, expect, test } from "vitest";
import { outcome, startPlane } from "./harness.ts";
import { apply, plan } from "./org-files.ts";

const plane = await startPlane();
const upstream = await startUpstream({ era: "dual", tools: ["read", "write"] });
afterAll(() => Promise.all([plane.close(), upstream.close()]));

async function setUp() {
  const org = await plane.newOrg();
  const eng = await org.unit("eng");
  const [web, ops] = [await org.unit("web", eng), await org.unit("ops")];
  const serverId = await org.server("git", upstream.url);
  for (const unitId of [eng, ops]) await org.bind(serverId, unitId);
  const bot = await org.agent("bot", [web, ops]);
  await org.servers.refreshMCPServerTools({ serverId });
  const request = (kind, value, tool?) => ({ target: { case: kind, value }, tool, reason: "an incident" });
  const suspend = async (by, ...target) => (await by.suspensions.suspend(request(...target))).suspension.id;
  const resume = (by, suspensionId) => outcome(by.suspensions.resume({ suspensionId }));
  const reasons = async (unitId) =>
    (await org.entitlements.getTeamEntitlementMatrix({ unitId, agentId: bot.id })).entries.map((it) => it.reason);
  return { org, eng, web, ops, serverId, bot, request, suspend, resume, reasons };
}

test("only someone who stands as high as the suspender resumes", async () => {
  const { org, eng, web, ops, serverId, bot, suspend, resume, reasons } = await setUp();
  const [high, peer, low] = await Promise.all([eng, eng, web].map((id, n) => org.member(`m${n}`, { manages: [id] })));
  for (const target of [
    ["unitId", eng],
    ["agentId", bot.id],
    ["serverId", serverId],
    ["org", true],
  ])
    expect(await outcome(suspend(low, ...target))).toBe("role_required");

  const ids = [
    await suspend(org, "unitId", web),
    await suspend(high, "unitId", web),
    await suspend(low, "unitId", web),
  ];
  expect(await suspend(high, "unitId", web)).toBe(ids[1]);
  expect((await low.suspensions.listSuspensions({})).resumableIds).toEqual([ids[2]]);
  expect([await resume(low, ids[0]), await resume(high, ids[0]), await resume(low, ids[1])]).toEqual(
    Array(3).fill("role_required"),
  );
  expect((await low.suspensions.resume({ suspensionId: ids[2] })).remaining.map(({ id }) => id)).toEqual(
    ids.slice(0, 2),
  );
  expect(await resume(peer, ids[1])).toBe("ok");
  expect([await reasons(web), await reasons(ops)]).toEqual([
    ["suspended", "suspended"],
    ["", ""],
  ]);
  const outsider = await org.member("outsider", { manages: [ops] });
  expect((await outsider.suspensions.listSuspensions({})).suspensions).toEqual([]);
  expect(await resume(org, ids[0])).toBe("ok");
  expect(await reasons(web)).toEqual(["", ""]);
});

test("nobody resumes their own agent that another has suspended", async () => {
  const { org, web, suspend, resume } = await setUp();
  const person = await org.member("person", { orgRole: OrgRole.ADMIN, memberOf: [web] });
  const agent = await org.agent("own", [web]);
  await plane.sql`update agents set personal = true, member_id = ${person.id} where id = ${agent.id}`;
  expect(await resume(person, await suspend(org, "agentId", agent.id))).toBe("role_required");
  expect(await resume(person, await suspend(person, "agentId", agent.id))).toBe("ok");
});

test("a person's suspension outlives a reset and an offboarding, and ends with the member", async () => {
  const { org, web, suspend } = await setUp();
  const person = await org.member("person", { memberOf: [web] });
  const agent = await org.agent("own", [web]);
  await plane.sql`update agents set personal = true, member_id = ${person.id} where id = ${agent.id}`;
  const id = await suspend(org, "agentId", agent.id);
  const listed = async () => (await org.suspensions.listSuspensions({})).suspensions;
  await org.identity.createSignInLink({ memberId: person.id, confirmReset: true });
  const { agentId } = (await org.members.getMember({ memberId: person.id })).member;
  expect(agentId).not.toBe(agent.id);
  expect(await listed()).toMatchObject([{ id, agentId }]);
  await org.agents.offboardAgent({ agentId });
  expect(await listed()).toMatchObject([{ id, agentId }]);
  await org.members.deleteMember({ memberId: person.id });
  expect(await listed()).toEqual([]);
});

test("it shows in the grid, explain, who-can, doctor and the audit trail", async () => {
  const { org, web, serverId, bot, request } = await setUp();
  const { suspension, warnings } = await org.suspensions.suspend(request("serverId", serverId, "write"));
  expect(warnings).toEqual([]);
  const { rows } = await org.teamViews.getEntitlementGrid({ unitId: web });
  expect(rows.map(({ cells }) => cells[1])).toEqual([GridCell.ALLOWED, GridCell.SUSPENDED]);
  const said = expect.stringMatching(/suspended the tool write of git at .*"an incident"/);
  const [{ entitlement, steps }] = (await org.entitlements.explainAccess({ agentId: bot.id, tool: "write" }))
    .explanations;
  expect(entitlement).toMatchObject({ verdict: Verdict.DENY, reason: "suspended" });
  expect(steps.at(-1)).toMatchObject({ step: "suspension", outcome: StepOutcome.FAILED, message: said });
  const [caller] = (await org.entitlements.listToolCallers({ serverId })).callers;
  expect(caller).toMatchObject({ allowedTools: ["read"], suspendedTools: ["write"] });
  const { findings } = await org.entitlements.listFindings({});
  expect(findings).toMatchObject([
    { kind: "suspended", subjectId: suspension.id, message: said },
    { kind: "tools_unlabelled" },
  ]);
  const { events } = await org.audit.listAuditEvents({ subjectId: suspension.id });
  expect(events).toMatchObject([{ action: "Suspend", changes: [{ kind: "suspension" }] }]);
  expect((await org.suspensions.suspend(request("serverId", serverId, "wirte"))).warnings).toHaveLength(1);
  expect((await org.suspensions.suspend(request("serverId", serverId, "git__write"))).suspension.id).toBe(
    suspension.id,
  );
  expect(await outcome(org.suspensions.suspend(request("unitId", web, "write")))).toBe("invalid_request");
});

test("a preview shows whom a suspension would stop, and a suspension hides no gain from another preview", async () => {
  const { org, web, serverId, bot, request, suspend } = await setUp();
  const preview = async (arm, value) => (await org.previews.previewWrite({ write: { case: arm, value } })).impact;
  await org.agent("teammate", [web]);
  const stopping = await preview("suspend", request("agentId", bot.id));
  expect(stopping.changes.map(({ agentNames }) => agentNames)).toEqual([["bot"], ["bot"]]);
  expect(stopping.changes[0].transitions).toMatchObject([{ after: AccessLevel.DENIED, reason: "suspended" }]);

  const { policy } = await org.policies.setToolPolicy({ serverId, tool: "write", action: PolicyAction.DENY });
  const suspensionId = await suspend(org, "org", true);
  expect((await preview("deletePolicy", { policyId: policy.id })).widens).toBe(true);
  expect((await preview("resume", { suspensionId })).changes[0].transitions).toMatchObject([{ tools: ["read"] }]);
});

test("neither an org file nor a move lifts it", async () => {
  const { org, eng, web, ops, serverId, suspend, reasons } = await setUp();
  const exported = async () => JSON.parse((await org.orgFile.getOrgFile({})).orgJson);
  const file = await exported();
  await suspend(org, "unitId", eng);
  await suspend(org, "serverId", serverId, "write");
  expect(await exported()).toEqual(file);
  await apply(org, file, { prune: true });
  expect(await reasons(web)).toEqual(["suspended", "suspended"]);
  await expect(plan(org, { ...file, servers: {} }, { prune: true })).rejects.toThrow(
    /write of git, which is suspended/,
  );

  const move = () => outcome(org.orgs.moveUnit({ unitId: web, destination: { case: "parentId", value: ops } }));
  expect(await move()).toBe("suspended");
  await suspend(org, "unitId", web);
  expect(await move()).toBe("ok");
  expect(await reasons(web)).toEqual(["suspended", "suspended"]);
});

test("an agent does not leave a suspended team, nor a suspended agent its name", async () => {
  const { org, eng, web, suspend } = await setUp();
  const [api, manager] = [await org.unit("api", eng), await org.member("manager", { manages: [eng] })];
  const { id: agentId } = await org.agent("mover", [web]);
  await suspend(org, "unitId", web);
  const move = (by, ...unitIds) => outcome(by.agents.setAgentUnits({ agentId, unitIds }));
  expect([await move(manager, api), await move(org, web, api)]).toEqual(["suspended", "suspended"]);
  await suspend(org, "agentId", agentId);
  expect(await move(manager, api)).toBe("ok");

  expect(await outcome(manager.agents.updateAgent({ agentId, name: "other" }))).toBe("role_required");
  await manager.agents.offboardAgent({ agentId });
  expect(await outcome(manager.agents.registerAgent({ name: "mover", unitIds: [api] }))).toBe("role_required");
});

test("a manager does not resume a team that has left their tree", async () => {
  const { org, eng, web, ops, suspend, resume } = await setUp();
  const manager = await org.member("manager", { manages: [eng] });
  const id = await suspend(manager, "unitId", web);
  await org.orgs.moveUnit({ unitId: web, destination: { case: "parentId", value: ops } });
  expect([await resume(manager, id), await resume(org, id)]).toEqual(["role_required", "ok"]);
});

test("a suspended server is not discovered until it is resumed", async () => {
  const { org, serverId, suspend, resume } = await setUp();
  const id = await suspend(org, "serverId", serverId);
  const attempts = async () => (await plane.sql`select * from catalogs where server_id = ${serverId}`)[0];
  const { id: catalogId, stored_attempt: before } = await attempts();
  await plane.resolver.reportCatalogChange({ orgId: org.id, catalogId });
  await expect.poll(async () => (await attempts()).started_attempt).toBeGreaterThan(before);
  expect(await attempts()).toMatchObject({ stored_attempt: before, stale: true });
  await resume(org, id);
  await expect.poll(async () => (await attempts()).stored_attempt).toBeGreaterThan(before);
});

test("an edge that cannot enforce suspensions gets no lease, and is told why", async () => {
  const edgeId = randomUUID();
  await expect(plane.resolver.sync({ edgeId, features: [] })).rejects.toThrow(
    /cannot enforce .*suspensions.* Upgrade it/,
  );
  expect((await plane.operator.instance.listEdges({})).edges).toEqual([]);
  expect((await plane.operator.entitlements.listFindings({})).findings).toMatchObject([{ kind: "edge_outdated" }]);
  expect(plane.logs.join()).toMatch(/suspensions.*gets no lease until it is upgraded/);
  await plane.resolver.sync({ edgeId, features: [...enforcedFeatures, "newer"] });
  await plane.resolver.releaseLease({ edgeId });
});

test("a control plane answers no edge once a newer one has started", async () => {
  const { org, web, bot } = await setUp();
  await plane.sql`update instance set features = features || '{newer}'`;
  await expect(org.view(web, bot)).rejects.toThrow(/does not know newer/);
  await plane.sql`update instance set features = ${[...enforcedFeatures]}`;
  expect((await org.view(web, bot)).members).toHaveLength(1);
});

test("an edge drops what an older control plane compiled, once a newer one has started", async () => {
  const { org } = await setUp();
  const edgeId = randomUUID();
  const { stamp } = await plane.resolver.sync({ edgeId });
  await plane.sql`update instance set features = '{}'`;
  await (await startPlane({ databaseUrl: plane.databaseUrl, dataDir: plane.dataDir })).close();
  expect((await plane.resolver.sync({ edgeId, applied: stamp })).changedOrgIds).toContain(org.id);
  await plane.resolver.releaseLease({ edgeId });
});

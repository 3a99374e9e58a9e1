import {
  AuthMode,
  BindingSource,
  CredentialMode,
  IdentityRung,
  PolicyAction,
  pages,
  RouteKind,
  RouteStatus,
  StepOutcome,
  Transport,
  Verdict,
  Visibility,
} from "@teamgate/api";
import { freePort, resolveWholeView, startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bearer, fallback, ofAgent, outcome, startPlane, team } from "./harness.ts";

const { ALLOW, DENY, REQUIRE_APPROVAL } = PolicyAction;
let plane;
let upstream;
let org;
const ids = {};

const rule = (serverId, tool, action, scope, except) =>
  org.policies.setToolPolicy({ serverId, tool, action, scope, except });

beforeAll(async () => {
  [plane, upstream] = await Promise.all([
    startPlane(),
    startUpstream({ era: "dual", tools: ["read", "write", "delete_repo", "a.b"] }),
  ]);
  org = await plane.newOrg();
  ids.eng = await org.unit("eng");
  ids.web = await org.unit("web", ids.eng);
  ids.api = await org.unit("api", ids.eng);
  ids.git = await org.server("git", upstream.url, bearer);
  ids.wiki = await org.server("wiki", upstream.url);
  ids.old = await org.server("old", upstream.url, { transport: Transport.SSE });
  ids.down = await org.server("down", `http://127.0.0.1:${await freePort()}/mcp`);
  ids.vault = await org.server("vault", upstream.url, bearer);
  ids.crm = (
    await org.servers.registerMCPServer({ name: "crm", url: upstream.url, authMode: AuthMode.NONE })
  ).server.id;

  ids.gitBinding = await org.bind(ids.git, ids.eng);
  await org.setSecret(ids.git, fallback, "shared");
  await org.bind(ids.wiki, ids.eng, { visibility: Visibility.PRIVATE });
  await org.servers.createMCPServerBinding({ serverId: ids.wiki, unitId: ids.web });
  await org.bind(ids.old, ids.web);
  await org.bind(ids.crm, ids.web);
  await org.bind(ids.vault, ids.api, {
    visibility: Visibility.SHARED_SIBLINGS,
    credentialMode: CredentialMode.PER_AGENT,
    requirePerAgent: true,
  });
  ids.floor = (await rule(ids.git, "delete_*", DENY)).policy.id;
  await rule(ids.git, "write", REQUIRE_APPROVAL, team(ids.eng));
  ids.bot = await org.agent("bot", [ids.web, ids.eng]);
  for (const serverId of [ids.git, ids.wiki, ids.down]) await org.servers.refreshMCPServerTools({ serverId });
});
afterAll(() => Promise.all([plane.close(), upstream.close()]));

test("a rule's reply names the denies that shadow it, and counts its tools", async () => {
  const shadowed = await rule(ids.git, "delete_repo", ALLOW, ofAgent(ids.bot));
  expect(shadowed).toMatchObject({ shadowedBy: [{ id: ids.floor, tool: "delete_*" }], matchedTools: 1 });
  const again = await rule(ids.git, "delete_repo", ALLOW, ofAgent(ids.bot), ["x"]);
  expect(again.policy).toMatchObject({ id: shadowed.policy.id, except: ["x"], ownerName: "bot" });
  await org.policies.deleteToolPolicy({ policyId: again.policy.id });
  await rule(ids.git, "delete_repo", ALLOW, ofAgent(ids.bot));
  const typo = await rule(ids.git, "raed", ALLOW, team(ids.web));
  expect(typo).toMatchObject({ shadowedBy: [], matchedTools: 0 });
  await org.policies.deleteToolPolicy({ policyId: typo.policy.id });
  expect(await outcome(rule(ids.git, "delete_* ", DENY))).toBe("invalid_request");
});

test("the matrix gives verdict, reason, rung, binding and rule", async () => {
  const { entries } = await org.entitlements.getTeamEntitlementMatrix({ unitId: ids.web, agentId: ids.bot.id });
  const common = { identityRung: IdentityRung.ORG, bindingId: ids.gitBinding, bindingSource: BindingSource.INHERITED };
  expect(entries).toMatchObject([
    { ...common, tool: "a.b", verdict: Verdict.ALLOW, exposedName: expect.stringMatching(/^git__a_b_-\w{10}$/) },
    { ...common, tool: "delete_repo", verdict: Verdict.DENY, reason: "denied_by_policy", policyId: ids.floor },
    { ...common, tool: "read", verdict: Verdict.ALLOW, reason: "", policyId: "" },
    { ...common, tool: "write", reason: "approval_required", policySummary: "require_approval write (unit eng)" },
  ]);
  const elsewhere = org.entitlements.getTeamEntitlementMatrix({ unitId: ids.api, agentId: ids.bot.id });
  expect(await outcome(elsewhere)).toBe("not_in_unit");
});

test("explain shows the near misses, and which unit acts", async () => {
  const explain = (tool) => org.entitlements.explainAccess({ agentId: ids.bot.id, tool });
  const [web, eng] = (await explain("wiki__read")).explanations;
  expect(web).toMatchObject({ unitPath: "eng/web", actingUnit: false, entitlement: { reason: "not_bound" } });
  expect(web.steps[0]).toMatchObject({
    outcome: StepOutcome.FAILED,
    notes: [expect.stringMatching(/own binding is pending/), expect.stringMatching(/ancestor eng .* private/)],
  });
  expect(eng).toMatchObject({ actingUnit: true, entitlement: { verdict: Verdict.ALLOW } });

  const guardrails = (await explain("git__delete_repo")).explanations[0].steps[2];
  expect(guardrails.message).toContain("deny delete_* (org)");
  expect(guardrails.notes).toEqual([expect.stringMatching(/Overridden.*agent bot/), "Only an admin can loosen it."]);
  const hashed = (await org.servers.listMCPServerTools({ serverId: ids.git })).tools[0].exposedName;
  expect((await explain(hashed)).explanations[0].entitlement.tool).toBe("a.b");
  expect((await explain("git__nope")).explanations[0].entitlement.reason).toBe("unknown_tool");
  await expect(explain("read")).rejects.toThrow(/Several servers have that tool \(git, wiki\)/);
});

test("who-can lists each agent with the unit that lets it", async () => {
  const callers = async (serverId, tool) => (await org.entitlements.listToolCallers({ serverId, tool })).callers;
  expect(await callers(ids.wiki)).toMatchObject([
    { agentName: "bot", unitPath: "eng", identityRung: IdentityRung.NONE },
  ]);
  expect(await callers(ids.git, "write")).toMatchObject([
    { unitPath: "eng/web", allowedTools: [], approvalTools: ["write"] },
    { unitPath: "eng", allowedTools: [], approvalTools: ["write"] },
  ]);
  expect(await callers(ids.git, "delete_repo")).toEqual([]);
});

test("a route says why each server is left out", async () => {
  const route = await org.entitlements.inspectRoute({ route: { kind: RouteKind.TEAM, id: ids.web } });
  expect(route).toMatchObject({ path: `/mcp/team/${ids.web}`, status: RouteStatus.OPEN });
  expect(route.members.map(({ serverName, leftOut }) => [serverName, leftOut?.reason])).toEqual([
    ["crm", "server_not_approved"],
    ["git", undefined],
    ["old", "transport_unsupported"],
    ["vault", undefined],
    ["wiki", "binding_not_approved"],
  ]);
});

test("a group that the edge would refuse is saved, with its problems", async () => {
  const { group, problems } = await org.groups.createMCPProxyGroup({
    name: "all",
    serverIds: [ids.git, ids.wiki, ids.crm],
  });
  expect(problems).toMatchObject([
    { reason: "server_not_approved", serverIds: [ids.crm] },
    { reason: "tool_name_collision", serverIds: [ids.git, ids.wiki] },
  ]);
  const statusWith = async (serverIds) => {
    await org.groups.updateMCPProxyGroup({ groupId: group.id, servers: { serverIds } });
    return (await resolveWholeView(plane.resolver, { route: { kind: RouteKind.GROUP, id: group.id } })).status;
  };
  expect(await statusWith([])).toBe(RouteStatus.FORBIDDEN);
  expect(await statusWith([ids.git])).toBe(RouteStatus.OPEN);
  expect(await statusWith([ids.git, ids.wiki])).toBe(RouteStatus.CONFLICT);
  await org.groups.deleteMCPProxyGroup({ groupId: group.id });
  expect((await resolveWholeView(plane.resolver, { route: { kind: RouteKind.GROUP, id: group.id } })).status).toBe(
    RouteStatus.NOT_FOUND,
  );
});

test("a group's update waits for a first discovery, since its problems depend on the tools", async () => {
  const org = await plane.newOrg();
  const { group } = await org.groups.createMCPProxyGroup({ name: "late" });
  const serverId = await org.server("late", upstream.url);
  await org.servers.refreshMCPServerTools({ serverId });
  const [{ until }] = await plane.sql`
    update catalogs set awaited_until = now() + interval '0.3 s' where server_id = ${serverId}
    returning awaited_until as until`;
  await org.groups.updateMCPProxyGroup({ groupId: group.id, servers: { serverIds: [serverId] } });
  expect(await plane.sql`select where now() >= ${until}`).toHaveLength(1);
});

test("the doctor finds each kind of fault, at any page size, until it is mended", async () => {
  await org.groups.createMCPProxyGroup({ name: "clash", serverIds: [ids.git, ids.wiki] });
  await rule(ids.git, "delete_repo", ALLOW, ofAgent(ids.bot));
  const kinds = async (pageSize) => {
    const all = await Array.fromAsync(pages((pageToken) => org.entitlements.listFindings({ pageSize, pageToken })));
    return all.flatMap(({ findings }) => findings.map(({ kind }) => kind)).sort();
  };
  const lasting = [
    "binding_awaits_approval",
    "server_awaits_approval",
    "discovery_failing",
    "group_refused",
    "non_default_visibility",
    "non_default_visibility",
    "tools_unlabelled",
  ];
  expect(await kinds(0)).toEqual([...lasting, "no_usable_credential", "org_fallback_in_use", "rule_shadowed"].sort());
  expect(await kinds(1)).toEqual(await kinds(0));

  await org.servers.backfillMCPServerCredentials({ serverId: ids.git });
  await org.setSecret(ids.vault, ofAgent(ids.bot), "own");
  await org.policies.deleteToolPolicy({ policyId: ids.floor });
  expect(await kinds(0)).toEqual(lasting.sort());
});

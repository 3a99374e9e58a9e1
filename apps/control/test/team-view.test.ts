import {
  AuthMode,
  CredentialMode,
  GridCell,
  GuardrailOrigin,
  PolicyAction,
  pages,
  ServerHealth,
  StepOutcome,
  Visibility,
} from "@teamgate/api";
import { serveOnLoopback, startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { bearer, ofAgent, outcome, startPlane, team } from "./harness.ts";

const { ALLOW, DENY, REQUIRE_APPROVAL } = PolicyAction;
let plane, upstream, org, eng, web, ops, git, wiki, agents;

beforeAll(async () => {
  plane = await startPlane();
  const tools = (secret) => ["delete", "get", "merge", ...(secret === "wide" ? ["secret"] : [])];
  upstream = await startUpstream({ era: "dual", tools, accepts: (secret) => secret !== "wrong" });
  org = await plane.newOrg();
  eng = await org.unit("eng");
  [web, ops] = [await org.unit("web", eng), await org.unit("ops", eng)];
  [git, wiki] = [await org.server("git", upstream.url, bearer), await org.server("wiki", upstream.url, bearer)];
  await org.bind(git, ops, { visibility: Visibility.SHARED_SIBLINGS });
  await org.bind(wiki, eng, { credentialMode: CredentialMode.PER_AGENT });
  agents = [
    await org.agent("narrow", [web], { entries: [{ serverId: git, tool: "get" }] }),
    await org.agent("own key", [web]),
    await org.agent("wide key", [web, ops]),
  ];
  await org.agent("elsewhere", [ops]);
  await org.agents.offboardAgent({ agentId: (await org.agent("gone", [web])).id });
  await org.setSecret(git, team(ops), "plain");
  await org.setSecret(wiki, ofAgent(agents[1]), "plain");
  await org.setSecret(wiki, ofAgent(agents[2]), "wide");
  const rule = (tool, action, scope) => org.policies.setToolPolicy({ serverId: git, tool, action, scope });
  await rule("del*", DENY);
  await rule("merge", REQUIRE_APPROVAL, team(ops));
  await rule("*", ALLOW, team(eng));
  await rule("delete", ALLOW, team(web));
  await rule("get", DENY, ofAgent(agents[1]));
  for (const serverId of [git, wiki]) await org.servers.refreshMCPServerTools({ serverId });
});

afterAll(() => Promise.all([plane?.close(), upstream?.close()]));

async function gridCells(unitId, pageSize) {
  const cells = [];
  for await (const page of pages((pageToken) => org.teamViews.getEntitlementGrid({ unitId, pageSize, pageToken }))) {
    for (const row of page.rows) {
      cells.push(...page.columns.map(({ agentId }, at) => `${agentId} ${row.serverName} ${row.tool} ${row.cells[at]}`));
    }
  }
  return cells.sort();
}

test.each([0, 1, 3])("the grid agrees with the matrix of the team and of each agent, in pages of %i", async (size) => {
  const expected = [];
  for (const agentId of ["", ...agents.map(({ id }) => id)]) {
    const { entries } = await org.entitlements.getTeamEntitlementMatrix({ unitId: web, agentId });
    for (const { serverName, tool, reason } of entries) {
      expected.push(`${agentId} ${serverName} ${tool} ${GridCell[(reason || "allowed").toUpperCase()]}`);
    }
  }
  // Every kind of cell but `not_bound`, which has no row.
  expect(new Set(expected.map((cell) => cell.at(-1))).size).toBe(6);
  expect(await gridCells(web, size)).toEqual(expected.sort());
});

test("the grid pages through more agents than one page holds, and gives each cell once", async () => {
  const big = await org.unit("big", eng);
  const { id } = await org.agent("first", [big]);
  await plane.sql`
    with made as (
      insert into agents (org_id, name, has_allowlist) select org_id, 'copy ' || n, false
      from agents, generate_series(1, 260) n where id = ${id} returning org_id, id
    )
    insert into agent_units (org_id, agent_id, unit_id, position) select org_id, id, ${big}, 0 from made`;
  const cells = await gridCells(big, 5);
  expect([cells.length, new Set(cells).size]).toEqual([262 * 7, 262 * 7]);
});

test("the grid takes no token for each delegated agent, and says whose tools are not discovered yet", async () => {
  const token = JSON.stringify({ access_token: "plain", token_type: "Bearer", expires_in: 600 });
  const issuer = await serveOnLoopback((_request, response) =>
    response.setHeader("content-type", "application/json").end(token),
  );
  onTestFinished(issuer.close);
  const unitId = await org.unit("delegating");
  const oauth = { tokenUrl: issuer.url };
  const serverId = await org.server("exchanged", upstream.url, { authMode: AuthMode.OAUTH2, oauth });
  await org.bind(serverId, unitId);
  const secret = { case: "oauthClient", value: { clientId: "id", clientSecret: "secret" } };
  await org.servers.setMCPServerCredential({ serverId, scope: team(unitId), secret });
  const [, second] = [await org.agent("one", [unitId]), await org.agent("two", [unitId])];
  const firstRow = async () => [...((await org.teamViews.getEntitlementGrid({ unitId })).rows[0]?.cells ?? [])];
  const { ALLOWED, UNDISCOVERED } = GridCell;

  await org.teamViews.listTeamServers({ unitId });
  await expect.poll(firstRow).toEqual([ALLOWED, ALLOWED, UNDISCOVERED]);
  await org.entitlements.explainAccess({ agentId: second.id, serverId, tool: "get" });
  await expect.poll(firstRow).toEqual([ALLOWED, ALLOWED, ALLOWED]);
});

test("a borrower sees the rules that come down on it, who set them, and which have no effect", async () => {
  const member = await org.member("borrower", { memberOf: [web] });
  const listed = [];
  const list = (pageToken) =>
    member.teamViews.listTeamGuardrails({ unitId: web, serverId: git, pageSize: 3, pageToken });
  for await (const page of pages(list)) listed.push(...page.guardrails);
  expect(listed.map((it) => [it.origin, it.policy.tool, it.matchedTools, it.effectiveTools])).toEqual([
    [GuardrailOrigin.ORG, "del*", 1, 1],
    [GuardrailOrigin.ANCESTOR, "*", 3, 1],
    [GuardrailOrigin.LENDER, "merge", 1, 1],
    [GuardrailOrigin.OWN, "delete", 1, 0],
  ]);
  expect(listed[0].policy.setBy.name).toBe("admin");
  expect(await outcome(member.teamViews.listTeamGuardrails({ unitId: ops, serverId: git }))).toBe("role_required");
});

test("the team's own verdict is explained", async () => {
  const { explanation } = await org.teamViews.explainTeamAccess({ unitId: web, serverId: wiki, tool: "get" });
  expect(explanation.entitlement.reason).toBe("credential_missing");
  expect(explanation.steps.filter((it) => it.outcome === StepOutcome.FAILED).map((it) => it.step)).toEqual([
    "credential",
  ]);
});

test("health follows the team's own credentials, and only managers read the error", async () => {
  await org.setSecret(wiki, ofAgent(agents[1]), "wrong");
  await org.servers.refreshMCPServerTools({ serverId: wiki });
  const health = async (by, unitId) =>
    (await by.teamViews.listTeamServers({ unitId })).servers.map((it) => [it.health, it.healthDetail !== ""]);
  const { HEALTHY, DEGRADED } = ServerHealth;
  expect(await health(org, web)).toEqual([
    [HEALTHY, false],
    [DEGRADED, true],
  ]);
  expect(await health(org, ops)).toEqual([
    [HEALTHY, false],
    [HEALTHY, false],
  ]);
  expect(await health(await org.member("reader", { memberOf: [web] }), web)).toEqual([
    [HEALTHY, false],
    [DEGRADED, false],
  ]);
});

test("a watch ends at any write of its org, and at no refusal or write of another org", async () => {
  const [quiet, other] = [await plane.newOrg(), await plane.newOrg()];
  const { version } = await quiet.teamViews.getOrgVersion({});
  await other.unit("theirs");
  expect(await outcome(quiet.orgs.deleteUnit({ unitId: web }))).toBe("not_found");
  expect(await quiet.teamViews.getOrgVersion({ knownVersion: version, waitMs: 50 })).toMatchObject({ version });

  const watch = quiet.teamViews.getOrgVersion({ knownVersion: version, waitMs: 30_000 });
  // This one leaves the access revision alone.
  await quiet.members.createMember({ name: "new" });
  expect((await watch).version).not.toBe(version);
});

test("a watch ends when discovery begins to fail by itself", async () => {
  const watched = await plane.newOrg();
  const brief = await startUpstream({ era: "dual", tools: ["one"] });
  const serverId = await watched.server("brief", brief.url);
  await watched.servers.refreshMCPServerTools({ serverId });
  const { version } = await watched.teamViews.getOrgVersion({});
  await brief.close();
  await plane.sql`update catalogs set due_at = now() where server_id = ${serverId}`;
  await org.unit("wakes the discovery");
  expect((await watched.teamViews.getOrgVersion({ knownVersion: version, waitMs: 30_000 })).version).not.toBe(version);
});

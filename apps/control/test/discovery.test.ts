import { AuthMode, CredentialMode, Transport } from "@teamgate/api";
import { serveOnLoopback, startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bearer, ofAgent, outcome, startPlane, team } from "./harness.ts";

let plane;
beforeAll(async () => {
  plane = await startPlane();
});
afterAll(() => plane.close());

async function teamOn(host, url, settings) {
  const org = await host.newOrg();
  const unitId = await org.unit("eng");
  const serverId = await org.server("git", url, settings);
  await org.servers.updateMCPServer({ serverId, autoAccept: true });
  await org.bind(serverId, unitId, { credentialMode: CredentialMode.PER_AGENT });
  const agent = await org.agent("bot", [unitId]);
  const member = async (who = agent) => (await org.view(unitId, who)).members[0];
  const tools = async (who) => (await member(who)).tools.map((it) => `${it.upstreamName} ${it.reason}`.trim());
  return { org, unitId, serverId, agent, member, tools };
}

test("each credential sees what it discovered, and an agent without one is told so for the union", async () => {
  const upstream = await startUpstream({ era: "legacy", tools: (secret) => ["common", `only_${secret}`] });
  const { org, unitId, serverId, agent, member, tools } = await teamOn(plane, upstream.url, bearer);
  const [twin, other, bare] = await Promise.all(["twin", "other", "bare"].map((name) => org.agent(name, [unitId])));
  await org.setSecret(serverId, ofAgent(agent), "a");
  await org.setSecret(serverId, ofAgent(twin), "a");
  await org.setSecret(serverId, ofAgent(other), "b");
  await expect.poll(() => tools(twin)).toEqual(["common", "only_a"]);
  await expect.poll(() => tools(other)).toEqual(["common", "only_b"]);
  await expect.poll(async () => (await member()).surfaceDigest).toBe((await member(twin)).surfaceDigest);
  expect(await tools(bare)).toEqual(["common", "only_a", "only_b"].map((name) => `${name} credential_missing`));
  expect(await plane.sql`select from catalog_contents where org_id = ${org.id}`).toHaveLength(2);

  const { catalog } = await plane.resolver.getCatalog({ orgId: org.id, digest: (await member(other)).catalogDigest });
  expect(catalog.tools.map(({ json }) => JSON.parse(json).name)).toEqual(["common", "only_b"]);
  await org.agents.offboardAgent({ agentId: other.id });
  expect(await tools(bare)).toEqual(["common credential_missing", "only_a credential_missing"]);
  await upstream.close();
});

test("a failure keeps the last good catalog, is reported, and is tried again by itself", async () => {
  const state = { up: true, tools: ["one"] };
  const upstream = await startUpstream({ era: "modern", tools: () => state.tools, accepts: () => state.up });
  const { org, unitId, serverId, tools } = await teamOn(plane, upstream.url, bearer);
  await org.setSecret(serverId, team(unitId), "s3cret");
  expect(await org.servers.refreshMCPServerTools({ serverId })).toMatchObject({ toolCount: 1, failures: [] });

  Object.assign(state, { up: false, tools: ["two"] });
  const { failures } = await org.servers.refreshMCPServerTools({ serverId });
  expect(failures).toMatchObject([{ ownerName: "eng", toolCount: 1, error: expect.stringContaining("401") }]);
  expect(await tools()).toEqual(["one"]);
  state.up = true;
  await expect.poll(() => tools()).toEqual(["two"]);
  expect((await org.servers.listMCPServerCatalogs({ serverId })).catalogs).toMatchObject([{ error: "" }]);
  await upstream.close();
});

test("a reported change is discovered, and an unchanged catalog is no news to the edges", async () => {
  const names = ["one"];
  const upstream = await startUpstream({ era: "dual", tools: () => names });
  const { org, serverId, member, tools } = await teamOn(plane, upstream.url);
  const revision = async () =>
    (await plane.sql`select revision from org_revisions where org_id = ${org.id}`)[0].revision;
  await org.servers.refreshMCPServerTools({ serverId });
  const before = await revision();
  await org.servers.refreshMCPServerTools({ serverId });
  expect(await revision()).toBe(before);

  names.push("two");
  await plane.resolver.reportCatalogChange({ orgId: org.id, catalogId: (await member()).catalogId });
  await expect.poll(() => tools()).toEqual(["one", "two"]);
  expect(await revision()).not.toBe(before);
  await upstream.close();
});

test("the timer finds changes, obeys the limit on tools, and stops for a revoked server", async () => {
  const eager = await startPlane({ discoveryIntervalMs: 100, maxTools: 2 });
  const names = ["one"];
  const upstream = await startUpstream({ era: "dual", tools: () => names });
  const { org, serverId, member, tools } = await teamOn(eager, upstream.url);
  await expect.poll(() => tools()).toEqual(["one"]);
  names.push("two");
  await expect.poll(() => tools()).toEqual(["one", "two"]);
  names.push("three");
  expect((await org.servers.refreshMCPServerTools({ serverId })).failures[0].error).toMatch(/\b2\b.*tools/);

  const { catalogId } = await member();
  await org.servers.revokeMCPServer({ serverId });
  await eager.resolver.reportCatalogChange({ orgId: org.id, catalogId });
  expect(await eager.sql`select due_at from catalogs`).toEqual([{ due_at: null }]);
  await Promise.all([eager.close(), upstream.close()]);
});

test("a hung server with many credentials holds a few slots, and delays no other", async () => {
  const held = [];
  const hung = await serveOnLoopback((request) => held.push(request));
  const stuck = await teamOn(plane, `${hung.url}/mcp`, bearer);
  const agents = await Promise.all(Array.from({ length: 70 }, (_, n) => stuck.org.agent(`bot ${n}`, [stuck.unitId])));
  await Promise.all(agents.map((agent) => stuck.org.setSecret(stuck.serverId, ofAgent(agent), "s3cret")));

  const upstream = await startUpstream({ era: "dual", tools: ["read"] });
  const healthy = await teamOn(plane, upstream.url);
  await expect.poll(() => healthy.tools()).toEqual(["read"]);
  expect(held).toHaveLength(4);
  await expect.poll(async () => (await stuck.member(agents[0])).discoveryWaitMs).toBe(0);
  await stuck.org.servers.revokeMCPServer({ serverId: stuck.serverId });
  await Promise.all([hung.close(), upstream.close()]);
});

test("a server of another transport is never contacted", async () => {
  const upstream = await startUpstream({ era: "dual", tools: ["read"] });
  const org = await plane.newOrg();
  const serverId = await org.server("old", upstream.url, { transport: Transport.SSE, authMode: AuthMode.NONE });
  expect(await outcome(org.servers.refreshMCPServerTools({ serverId }))).toBe("transport_unsupported");
  expect(upstream.requests).toEqual([]);
  await upstream.close();
});

import { hash } from "node:crypto";
import { CredentialMode, IdentityRung, PolicyAction, StepOutcome, Verdict } from "@teamgate/api";
import { eventually, Visitor } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { client, fallback, holdRequests, modes, ofAgent, startStage, team } from "./stage.ts";

let stage;
beforeAll(async () => {
  stage = await startStage();
});
afterAll(() => stage.close());

// The server shows `write` to one agent alone.
const tools = (caller) => (caller.claims.agent_name === "writer" ? ["read", "write"] : ["read"]);
const scene = (settings) => stage.scene(modes.tokenExchange, { tools, ...settings });
const catalogsOf = async ({ org, serverId }) => (await org.servers.listMCPServerCatalogs({ serverId })).catalogs;
const trust = ({ org, serverId }) => org.servers.updateMCPServer({ serverId, autoAccept: true });

test("a tool that only a later agent's identity is offered waits for review", async () => {
  const it = await scene();
  const { org, serverId } = it;
  await it.ready();
  const session = await it.ready(await org.agent("writer", [it.unitId]));
  expect(await session.tools()).toEqual(["crm__read"]);
  await expect(session.call("write")).rejects.toMatchObject({ data: { reason: "unknown_tool" } });
  const { changes } = await org.pins.listDefinitionChanges({ serverId });
  expect(changes).toMatchObject([{ name: "write", ownerNames: ["writer"] }]);
  await org.pins.acceptDefinitionChanges({ serverId, digests: [changes[0].digest] });
  expect(await session.tools()).toEqual(["crm__read", "crm__write"]);
});

test.each(["tokenExchange", "xaa"])("%s: each agent and acting unit has a token of its own", async (mode) => {
  const it = await stage.scene(modes[mode], { tools, era: "legacy" });
  await trust(it);
  expect(it.authority.requests).toEqual([]);
  const childId = await it.org.unit("emea", it.unitId);
  const writer = await it.org.agent("writer", [it.unitId, childId]);
  const visits = [
    [it.agent, it.unitId, ["crm__read"]],
    [writer, it.unitId, ["crm__read", "crm__write"]],
    [writer, childId, ["crm__read", "crm__write"]],
  ];
  for (const [agent, unitId, listed] of [...visits, ...visits]) {
    const session = await it.ready(agent, unitId);
    expect(await session.tools()).toEqual(listed);
    await session.call();
    expect(it.lastCaller().claims).toMatchObject({ sub: agent.id, unit_id: unitId, org_id: it.org.id });
  }
  expect(it.authority.requests).toHaveLength(3);

  const { upstreamIdentity } = (await it.org.view(it.unitId, writer)).members[0];
  expect((await it.mint({ agent: it.agent, upstreamIdentity })).case).toBeUndefined();
});

test("an agent's first view and token do not wait for the org's write lock", async () => {
  const it = await scene();
  const agent = await it.org.agent("new", [it.unitId]);
  const [locked, done] = [Promise.withResolvers(), Promise.withResolvers()];
  const writing = it.org.write(() => locked.resolve() ?? done.promise);
  await locked.promise;
  const outcome = await it.mint({ agent }).finally(done.resolve);
  await writing;
  expect(outcome.case).toBe("token");
  expect(await (await it.ready(agent)).tools()).toEqual(["crm__read"]);
});

const reviews = {
  async matrix({ org, unitId }, agentId) {
    const { entries } = await org.entitlements.getTeamEntitlementMatrix({ unitId, agentId });
    for (const entry of entries) expect(entry).toMatchObject({ delegated: true, identityRung: IdentityRung.TEAM });
    return entries.filter(({ verdict }) => verdict === Verdict.ALLOW).map(({ tool }) => tool);
  },
  async explain({ org, serverId }, agentId) {
    const allowed = [];
    for (const tool of ["read", "write"]) {
      const [{ entitlement }] = (await org.entitlements.explainAccess({ agentId, serverId, tool })).explanations;
      if (entitlement.verdict === Verdict.ALLOW) allowed.push(tool);
    }
    return allowed;
  },
  async whoCan({ org, serverId }, agentId) {
    const { callers } = await org.entitlements.listToolCallers({ serverId });
    return callers.find((caller) => caller.agentId === agentId && caller.delegated)?.allowedTools;
  },
};

test.each(Object.keys(reviews))("%s agrees with the edge before an agent's first use", async (name) => {
  const it = await scene();
  const writer = await it.org.agent("writer", [it.unitId]);
  for (const [agent, allowed] of [
    [writer, ["read", "write"]],
    [it.agent, ["read"]],
  ]) {
    // Asked again only if the machine is too slow for a discovery to end within the review's wait.
    await eventually(async () => expect(await reviews[name](it, agent.id)).toEqual(allowed));
    const session = await it.ready(agent);
    expect(await session.tools()).toEqual(allowed.map((tool) => `crm__${tool}`));
    const reason = await session.call("write").then(
      () => "ok",
      ({ data }) => data.reason,
    );
    expect(reason).toBe(allowed.includes("write") ? "ok" : "unknown_tool");
  }
});

test("a team's matrix has tools before any agent has come, and then all that its agents found", async () => {
  const it = await scene();
  await trust(it);
  await eventually(async () => expect(await reviews.matrix(it)).toEqual(["read"]));
  await it.ready(await it.org.agent("writer", [it.unitId]));
  expect(await reviews.matrix(it)).toEqual(["read", "write"]);
});

test("who-can names an agent whose first discovery has not ended", async () => {
  const it = await scene();
  const held = holdRequests(it.authority);
  const { callers } = await it.org.entitlements.listToolCallers({ serverId: it.serverId, tool: "read" });
  held.release();
  expect(callers).toMatchObject([{ agentName: "bot", undiscovered: true, allowedTools: ["read"] }]);
});

test("nothing is asked for in the name of an agent that may use nothing", async () => {
  const it = await scene();
  const { serverId } = it;
  await it.org.policies.setToolPolicy({ serverId, tool: "*", action: PolicyAction.DENY, scope: ofAgent(it.agent) });
  for (const agent of [it.agent, await it.org.agent("narrowed", [it.unitId], { entries: [] })]) {
    expect(await (await it.ready(agent)).tools()).toEqual([]);
  }
  await it.org.entitlements.listToolCallers({ serverId });
  expect([await catalogsOf(it), it.authority.requests]).toEqual([[], []]);
  const picky = await it.org.agent("picky", [it.unitId], { entries: [{ serverId, tool: "read" }] });
  expect(await (await it.ready(picky)).tools()).toEqual(["crm__read"]);
});

test("a review has ten agents discover at most, and does not retry one that has just failed", async () => {
  const it = await scene();
  await Promise.all(Array.from({ length: 11 }, (_, n) => it.org.agent(`agent-${n}`, [it.unitId])));
  it.accepting = false;
  const review = async () => {
    await it.org.entitlements.listToolCallers({ serverId: it.serverId });
    await it.discovered();
    const rows = await stage.plane.sql`select started_attempt from catalogs where server_id = ${it.serverId}`;
    return rows.map((row) => row.started_attempt);
  };
  expect(await review()).toEqual(Array(10).fill(1));
  expect(await review()).toEqual(Array(12).fill(1));

  it.accepting = true;
  await it.setClient(team(it.unitId), client);
  expect((await review()).filter((attempts) => attempts === 2)).toHaveLength(10);
});

test("the new name of an agent or its unit is in the next call's token", async () => {
  const it = await scene();
  const session = await it.ready();
  await session.call();
  await it.org.agents.updateAgent({ agentId: it.agent.id, name: "renamed" });
  await session.call();
  expect(it.lastCaller().claims).toMatchObject({ agent_name: "renamed", unit_path: "sales" });
  await it.org.orgs.updateUnit({ unitId: it.unitId, name: "trade" });
  await session.call();
  expect(it.lastCaller().claims).toMatchObject({ agent_name: "renamed", unit_path: "trade" });
});

/** A person in the team, who signs in with a link. `authorize` allows a client, which stands in for an agent's key. */
async function addPerson({ org, unitId }) {
  const { url: base } = stage.plane;
  const { id: memberId } = await org.member("ann", { memberOf: [unitId] });
  const browser = new Visitor(base);
  await (await browser.open((await org.identity.createSignInLink({ memberId })).url)).submit({});
  const post = async (path, init) => (await fetch(`${base}/oauth/${path}`, { method: "POST", ...init })).json();
  async function authorize() {
    const redirect_uri = "http://127.0.0.1:9/";
    const body = JSON.stringify({ redirect_uris: [redirect_uri], token_endpoint_auth_method: "none" });
    const { client_id } = await post("register", { body, headers: { "content-type": "application/json" } });
    const code_verifier = "v".repeat(43);
    const query = new URLSearchParams({
      client_id,
      redirect_uri,
      response_type: "code",
      resource: `${stage.edge.url}/mcp/team/${unitId}`,
      code_challenge: hash("sha256", code_verifier, "base64url"),
      code_challenge_method: "S256",
    });
    const { url } = await (await browser.open(`${base}/oauth/authorize?${query}`)).submit({ answer: "allow" });
    const fields = { client_id, code_verifier, code: url.searchParams.get("code"), grant_type: "authorization_code" };
    return { apiKey: (await post("token", { body: new URLSearchParams(fields) })).access_token };
  }
  return { memberId, agentId: (await org.members.getMember({ memberId })).member.agentId, authorize };
}

test("no review asks in a person's name, and each still shows what the person may call", async () => {
  const it = await scene();
  const { org, unitId, serverId } = it;
  const { agentId } = await addPerson(it);
  await org.agents.offboardAgent({ agentId: it.agent.id });
  for (const review of Object.values(reviews)) await review(it, agentId);
  await reviews.matrix(it);
  await org.teamViews.listTeamServers({ unitId });
  expect([await catalogsOf(it), it.authority.requests]).toEqual([[], []]);

  await it.ready(await org.agent("writer", [unitId]));
  for (const review of Object.values(reviews)) expect(await review(it, agentId)).toEqual(["read", "write"]);
  const [{ entitlement, steps }] = (await org.entitlements.explainAccess({ agentId, serverId, tool: "read" }))
    .explanations;
  expect([entitlement.undiscovered, steps.at(-1).outcome]).toEqual([true, StepOutcome.SKIPPED]);
  expect(it.authority.requests).toHaveLength(1);
});

test("a person's identity follows their name, and nobody wakes it once they have signed out", async () => {
  const it = await scene();
  const { org, serverId } = it;
  const { memberId, agentId, authorize } = await addPerson(it);
  const session = await it.ready(await authorize());
  await session.call();
  await org.members.updateMember({ memberId, name: "anna" });
  await session.call();
  expect(it.lastCaller().claims).toMatchObject({ sub: agentId, agent_name: "@anna" });
  expect(await reviews.matrix(it, agentId)).toEqual(["read"]);
  expect((await it.refresh()).catalogCount).toBe(1);

  await org.identity.signOutMember({ memberId });
  it.authority.tokens.revokeAccessTokens();
  it.authority.requests.length = 0;
  expect((await it.refresh()).catalogCount).toBe(0);
  await org.servers.revokeMCPServer({ serverId });
  await org.servers.approveMCPServer({ serverId });
  await it.discovered();
  expect([await catalogsOf(it), it.authority.requests]).toMatchObject([[{ resting: true, toolCount: 1 }], []]);
});

test("a catalog goes with its agent, its credential, or the agent's access", async () => {
  const it = await scene({ binding: { credentialMode: CredentialMode.PER_AGENT } });
  const [own, moved, stays] = await Promise.all(
    ["own", "moved", "stays"].map((name) => it.org.agent(name, [it.unitId])),
  );
  await it.setClient(ofAgent(own), client);
  for (const agent of [it.agent, own, moved, stays]) await it.ready(agent);
  const owners = async () => (await catalogsOf(it)).map(({ agentName }) => agentName);
  await it.org.agents.offboardAgent({ agentId: it.agent.id });
  await it.org.servers.deleteMCPServerCredential({ serverId: it.serverId, scope: ofAgent(own) });
  expect(await owners()).toEqual(["moved", "stays"]);

  await it.org.agents.setAgentUnits({ agentId: moved.id, unitIds: [await it.org.unit("legal")] });
  it.authority.tokens.revokeAccessTokens();
  it.authority.requests.length = 0;
  await it.refresh();
  expect(await owners()).toEqual(["stays"]);
  expect(it.authority.requests).toHaveLength(1);
});

test("an idle agent's catalog rests until the agent is back", async () => {
  let listed = ["read"];
  const it = await scene({ tools: () => listed });
  await trust(it);
  await it.ready();
  const resting = async () => (await catalogsOf(it))[0].resting;
  await it.refresh();
  expect(await resting()).toBe(false);
  await stage.plane.sql`
    update catalogs set used_at = now() - interval '3 hours', due_at = now() where server_id = ${it.serverId}`;
  await eventually(async () => expect(await resting()).toBe(true));
  listed = ["read", "write"];
  await it.setClient(team(it.unitId), client);
  expect(await catalogsOf(it)).toMatchObject([{ resting: true, toolCount: 1 }]);
  const session = await it.connect();
  await eventually(async () => expect(await session.tools()).toHaveLength(2));
  expect(await resting()).toBe(false);
});

test("the backfill hands an OAuth client on with its agents' catalogs", async () => {
  const it = await scene({ credential: null });
  await it.setClient(fallback, client);
  const session = await it.ready();
  await it.org.servers.backfillMCPServerCredentials({ serverId: it.serverId });
  expect(await catalogsOf(it)).toMatchObject([{ scope: IdentityRung.TEAM, agentName: "bot", toolCount: 1 }]);
  await session.call();
  expect(it.lastCaller().claims.sub).toBe(it.agent.id);
});

test("xaa addresses no grant to an issuer that does not own the approved token endpoint", async () => {
  const other = await scene();
  const metadata = () => ({ authorization_servers: [other.authority.issuer] });
  const it = await stage.scene(modes.xaa, { metadata });
  await (await it.ready()).call();
  expect(it.lastCaller().claims.aud).toBe(it.authority.issuer);
});

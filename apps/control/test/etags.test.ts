import { createRegistry } from "@bufbuild/protobuf";
import { AuthMode, type CompactMode, GrantType, PolicyAction, services, Visibility } from "@teamgate/api";
import { startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bearer, outcome, startPlane, team } from "./harness.ts";

let plane, upstream;
beforeAll(async () => {
  [plane, upstream] = await Promise.all([startPlane(), startUpstream({ era: "dual", tools: ["read"] })]);
});
afterAll(() => Promise.all([plane?.close(), upstream?.close()]));

const ifMatch = (...etags) => ({ headers: { "Teamgate-If-Match": etags.join(", ") } });
const secret = { case: "bearerToken", value: "secret" };

async function world() {
  const org = await plane.newOrg();
  const parentId = await org.unit("eng");
  const unitId = await org.unit("platform", parentId);
  const serverId = await org.server("git", upstream.url, bearer);
  const bindingId = await org.bind(serverId, unitId);
  const binding = async () => (await org.servers.getMCPServerBinding({ bindingId })).binding;
  return { org, parentId, unitId, serverId, bindingId, binding };
}

test("each thing's etag holds through writes of other things, and ends with a write of its own", async () => {
  const { org, parentId, unitId, serverId: gitId, bindingId, binding } = await world();
  const scope = team(unitId);
  const oauth = { grantType: GrantType.AUTHORIZATION_CODE, issuer: upstream.url };
  const { server } = await org.servers.registerMCPServer({
    name: "wiki",
    url: upstream.url,
    authMode: AuthMode.OAUTH2,
    oauth,
  });
  const serverId = server.id;
  const [{ id: agentId }, { id: memberId }] = [await org.agent("bot", [unitId]), await org.member("lead", {})];
  const groupId = (await org.groups.createMCPProxyGroup({ name: "all" })).group.id;
  const signingSecret = `whsec_${Buffer.alloc(32).toString("base64")}`;
  // For each kind, how it is read, and a write whose outcome differs for each `n`.
  const kinds = {
    Unit: [
      async () => (await org.orgs.listUnits({ parentId })).units[0],
      (n, options) => org.orgs.updateUnit({ unitId, name: `u${n}` }, options),
    ],
    Member: [
      async () => (await org.members.getMember({ memberId })).member,
      (n, options) => org.members.updateMember({ memberId, name: `m${n}` }, options),
    ],
    Agent: [
      async () => (await org.agents.listAgents({})).agents[0],
      (n, options) => org.agents.updateAgent({ agentId, name: `a${n}` }, options),
    ],
    MCPServer: [
      async () => (await org.servers.getMCPServer({ serverId })).server,
      (n, options) => org.servers.updateMCPServer({ serverId, name: `s${n}` }, options),
    ],
    MCPServerBinding: [
      binding,
      (n, options) => org.servers.updateMCPServerBinding({ bindingId, visibility: n }, options),
    ],
    MCPServerCredential: [
      async () => (await org.servers.listMCPServerCredentials({})).credentials[0],
      (_, options) => org.servers.setMCPServerCredential({ serverId: gitId, scope, secret }, options),
    ],
    MCPServerOAuthClient: [
      async () => (await org.servers.getMCPServer({ serverId })).oauthClient,
      (n, options) =>
        org.servers.setMCPServerOAuthClient(
          { serverId, oauthClient: { clientId: `c${n}`, clientSecret: "s" } },
          options,
        ),
    ],
    ToolPolicy: [
      async () => (await org.teamViews.listTeamGuardrails({ unitId, serverId: gitId })).guardrails[0].policy,
      async (n, options) => {
        const rule = { serverId: gitId, scope, tool: "*", action: PolicyAction.DENY, except: [`t${n}`] };
        const [former] = (await org.policies.listToolPolicies({})).policies;
        return org.policies.setToolPolicy({ ...rule, replacePolicyId: former?.id }, options);
      },
    ],
    Detector: [
      async () => (await org.inspections.listDetectors({})).detectors[0],
      (count, options) => org.inspections.setDetector({ name: "own", words: [`word${count}`] }, options),
    ],
    Inspection: [
      async () => (await org.inspections.listInspections({})).inspections[0],
      (count, options) =>
        org.inspections.setInspection(
          { scope, detectors: ["secrets"], direction: 1, action: 1 + (count % 4) },
          options,
        ),
    ],
    Budget: [
      async () => (await org.budgets.listBudgets({})).budgets[0],
      (calls, options) => org.budgets.setBudget({ scope, serverId, calls, windowSeconds: 60 }, options),
    ],
    ToolOverride: [
      async () => (await org.overrides.listToolOverrides({})).overrides[0],
      (n, options) => org.overrides.setToolOverride({ serverId: gitId, unitId, tool: "t", name: `n${n}` }, options),
    ],
    CompactModeSetting: [
      async () => (await org.compactMode.getCompactMode({ scope })).setting,
      (mode: CompactMode, options) => org.compactMode.setCompactMode({ scope, mode }, options),
    ],
    MCPProxyGroup: [
      async () => (await org.groups.getMCPProxyGroup({ groupId })).group,
      (n, options) => org.groups.updateMCPProxyGroup({ groupId, name: `g${n}` }, options),
    ],
    Webhook: [
      async () => (await org.heldCalls.getWebhook({})).webhook,
      (n, options) => org.heldCalls.setWebhook({ url: `${upstream.url}/${n}`, signingSecret }, options),
    ],
  };
  const tagged = [...createRegistry(...Object.values(services).map(({ file }) => file))].filter((it) => it.field?.etag);
  expect(tagged.map(({ name }) => name).sort()).toEqual(Object.keys(kinds).sort());

  const etags = {};
  for (const [, write] of Object.values(kinds)) await write(1);
  for (const [name, [read]] of Object.entries(kinds)) etags[name] = (await read()).etag;
  await org.orgs.updateUnit({ unitId: parentId, name: "engineering" });
  await org.servers.updateMCPServer({ serverId: gitId, name: "forge" });
  for (const [name, [read, write]] of Object.entries(kinds)) {
    expect(await outcome(write(2, ifMatch(etags[name]))), name).toBe("ok");
    const written = await read();
    expect(await outcome(write(3, ifMatch(etags[name]))), name).toBe("stale_etag");
    expect(await read(), name).toEqual(written);
  }
});

test("a secret does not land on another binding, or go to another address, than the one that was read", async () => {
  const { org, unitId, serverId, bindingId, binding } = await world();
  const set = (...etags) =>
    org.servers.setMCPServerCredential({ serverId, scope: team(unitId), secret }, ifMatch(...etags));
  const [shown, { server }] = [await binding(), await org.servers.getMCPServer({ serverId })];
  await org.servers.deleteMCPServerBinding({ bindingId });
  await org.bind(serverId, unitId);
  await expect(set(server.etag, shown.etag)).rejects.toThrow("The binding was deleted");
  await org.servers.updateMCPServer({ serverId, url: `${upstream.url}/other`, confirmReset: true });
  await expect(set(server.etag)).rejects.toThrow("The server has changed");
  expect((await org.servers.listMCPServerCredentials({})).credentials).toEqual([]);

  const { credential } = await set("new");
  await expect(set("new")).rejects.toThrow("The credential exists already");
  expect((await set(credential.etag)).credential.version).toBe(2);
});

test("of writes that race with one etag, one is made, and the others are recorded as refused", async () => {
  const { org, unitId } = await world();
  const { etag } = (await org.orgs.getUnit({ unitId })).unit;
  const names = ["a", "b", "c", "d"];
  const outcomes = await Promise.all(
    names.map((name) => outcome(org.orgs.updateUnit({ unitId, name }, ifMatch(etag)))),
  );
  expect(outcomes.toSorted()).toEqual(["ok", "stale_etag", "stale_etag", "stale_etag"]);
  expect((await org.orgs.getUnit({ unitId })).unit.name).toBe(names[outcomes.indexOf("ok")]);
  const { events } = await org.audit.listAuditEvents({ action: "UpdateUnit" });
  expect(events.filter(({ reason }) => reason === "stale_etag")).toHaveLength(3);
});

test("a header that is empty, malformed or of another org stops a write, and no read", async () => {
  const [{ org, bindingId, binding }, other] = [await world(), await world()];
  const before = await binding();
  const update = (etag) =>
    outcome(org.servers.updateMCPServerBinding({ bindingId, visibility: Visibility.PRIVATE }, ifMatch(etag)));
  const malformed = ["", "*", "7", `"${before.etag}"`, `${before.etag},`, "binding.x.y", `thing.${bindingId}.abc`];
  for (const etag of [...malformed, Array(21).fill(before.etag).join()]) {
    expect(await update(etag), etag).toBe("invalid_request");
  }
  expect(await update((await other.binding()).etag)).toBe("stale_etag");
  expect((await org.servers.getMCPServerBinding({ bindingId }, ifMatch("7"))).binding).toEqual(before);
});

test("a connect link ends with the binding that it was made for", async () => {
  const { org, unitId } = await world();
  const oauth = { grantType: GrantType.AUTHORIZATION_CODE };
  const serverId = await org.server("wiki", upstream.url, { authMode: AuthMode.OAUTH2, oauth });
  const bindingId = await org.bind(serverId, unitId);
  const lead = await org.member("lead", { manages: [unitId] });
  const { url } = await lead.servers.connectMCPServer({ serverId, scope: team(unitId) });
  const headers = { cookie: await org.signIn(lead.id) };
  const status = async () => (await fetch(url, { headers, redirect: "manual" })).status;
  // A live link gets as far as finding that this server has no authorization server.
  expect(await status()).toBe(502);
  await org.servers.deleteMCPServerBinding({ bindingId });
  await org.bind(serverId, unitId);
  expect(await status()).toBe(404);
});

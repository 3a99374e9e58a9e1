import { CredentialMode, PolicyAction, Visibility } from "@teamgate/api";
import { connectClient } from "@teamgate/testkit";
import { startEdgeProcess } from "@teamgate/testkit/system";
import { beforeAll, expect, test } from "vitest";
import { attempt, bearer, fallback, ofAgent, team, useGateway } from "./gateway.ts";

const gateway = useGateway();
let upstream;
let secondEdge;

beforeAll(async () => {
  upstream = await gateway.upstream({ tools: ["read"] });
  secondEdge = await startEdgeProcess(gateway.system);
  await gateway.keep({ close: secondEdge.stop });
});

/** An agent in `unitId` and `spareId` that inherits one server from `parentId`, with a secret in each scope. */
async function arrange() {
  const org = await gateway.newOrg();
  const [parentId, spareId] = [await org.unit("parent"), await org.unit("spare")];
  const unitId = await org.unit("unit", parentId);
  const serverId = await org.server("github", upstream.url, bearer);
  const bindingId = await org.bind(serverId, parentId);
  const agent = await org.agent("agent", [unitId, spareId]);
  const scopes = { team: team(parentId), agent: ofAgent(agent), org: fallback };
  for (const [secret, scope] of Object.entries(scopes)) await org.setSecret(serverId, scope, secret);
  const { group } = await org.groups.createMCPProxyGroup({ name: "group", serverIds: [serverId] });
  const ids = {
    parentId,
    spareId,
    unitId,
    serverId,
    bindingId,
    agentId: agent.id,
    keyId: agent.keyId,
    groupId: group.id,
  };
  return { ...org, ...ids, agent, scopes };
}

const rule = (action, scope) => (w) =>
  w.policies.setToolPolicy({ serverId: w.serverId, tool: "r*", action, scope: scope?.(w) });
const binding = (change) => (w) => w.servers.updateMCPServerBinding({ bindingId: w.bindingId, ...change });
const forget = (scope) => (w) => w.servers.deleteMCPServerCredential({ serverId: w.serverId, scope: w.scopes[scope] });
const rpc = (service, method, more) => (w) => w[service][method]({ ...w, ...more?.(w) });
const dropRules = async (w) => {
  for (const { id } of (await w.policies.listToolPolicies({})).policies)
    await w.policies.deleteToolPolicy({ policyId: id });
};

// Each step is a write and what the next call meets: the secret that arrives, or the refusal. Three values are for
// the team, group and server routes.
const stories = {
  "approvals of the server": [
    [rpc("servers", "revokeMCPServer"), 403],
    [rpc("servers", "approveMCPServer"), "team"],
    [rpc("servers", "approveMCPServer", (w) => ({ limit: { unitIds: [w.spareId] } })), 403],
    [rpc("servers", "approveMCPServer", () => ({ limit: {} })), "team"],
    [rpc("servers", "deleteMCPServer", () => ({ confirm: true })), [403, 403, 404]],
  ],
  "edits of the server": [
    [rpc("servers", "updateMCPServer", () => ({ name: "renamed" })), ["unknown_tool", "unknown_tool", "team"]],
    [rpc("servers", "updateMCPServer", () => ({ url: `${upstream.url}/moved`, confirmReset: true })), 403],
  ],
  bindings: [
    [rpc("servers", "revokeMCPServerBinding"), 403],
    [rpc("servers", "approveMCPServerBinding"), "team"],
    [binding({ visibility: Visibility.PRIVATE }), 403],
    [binding({ visibility: Visibility.INHERIT_DOWN }), "team"],
    [(w) => w.bind(w.serverId, w.unitId), "org"],
    [rpc("servers", "backfillMCPServerCredentials"), "org"],
    [(w) => w.servers.deleteMCPServerCredential({ serverId: w.serverId, scope: team(w.unitId) }), "credential_missing"],
  ],
  "deleting the binding": [[rpc("servers", "deleteMCPServerBinding"), 403]],
  credentials: [
    [(w) => w.setSecret(w.serverId, w.scopes.team, "rotated"), "rotated"],
    [binding({ credentialMode: CredentialMode.PER_AGENT }), "agent"],
    [forget("agent"), "rotated"],
    [binding({ requirePerAgent: true }), "credential_missing"],
    [binding({ credentialMode: CredentialMode.TEAM_SHARED, requirePerAgent: false }), "rotated"],
    [forget("team"), "org"],
  ],
  "guardrails and the allowlist": [
    [rule(PolicyAction.REQUIRE_APPROVAL), "approval_required"],
    [rule(PolicyAction.ALLOW, (w) => w.scopes.agent), "team"],
    [rule(PolicyAction.DENY, (w) => w.scopes.team), "denied_by_policy"],
    [dropRules, "team"],
    [rpc("agents", "setAgentTools", () => ({ allowlist: {} })), "not_in_allowlist"],
    [rpc("agents", "setAgentTools"), "team"],
  ],
  units: [
    [rpc("orgs", "moveUnit", () => ({ destination: { case: "topLevel", value: true } })), 403],
    [rpc("orgs", "moveUnit", (w) => ({ destination: { case: "parentId", value: w.parentId } })), "team"],
    [rpc("agents", "removeAgentFromUnit"), 403],
    [rpc("agents", "setAgentUnits", (w) => ({ unitIds: [w.parentId] })), [403, "team", "team"]],
    [rpc("orgs", "deleteUnit"), [404, "team", "team"]],
  ],
  groups: [
    [rpc("groups", "updateMCPProxyGroup", () => ({ servers: {} })), ["team", 403, "team"]],
    [rpc("groups", "deleteMCPProxyGroup"), ["team", 404, "team"]],
  ],
  "revoking the key": [[rpc("agents", "revokeAgentKey"), 401]],
  offboarding: [[rpc("agents", "offboardAgent"), 401]],
  "deleting the org": [
    [
      async (w) =>
        gateway.system.admin.orgs.deleteOrg({ orgId: w.id, confirmName: (await w.orgs.getOrg({})).org.name }),
      404,
    ],
  ],
};

test.each(Object.entries(stories))("the very next call on every edge and route follows %s", async (_, steps) => {
  const world = await arrange();
  const paths = [`/mcp/team/${world.unitId}`, `/mcp/group/${world.groupId}`, `/mcp/${world.serverId}`];
  const edges = [
    [gateway.system.edgeUrl, "legacy"],
    [secondEdge.edgeUrl, "modern"],
  ];
  // The clients stay connected throughout, so each write meets a warm view and an open session.
  const clients = await Promise.all(
    edges.flatMap(([url, era]) =>
      paths.map((path) => gateway.keep(connectClient(url + path, world.agent.apiKey, { era }))),
    ),
  );
  for (const [n, [write, expected]] of [[() => {}, "team"], ...steps].entries()) {
    await write(world);
    const met = [];
    for (const [index, client] of clients.entries()) {
      const { secret, refused } = await attempt(client, index % 3 === 2 ? "read" : "github__read", upstream);
      met.push(secret ?? refused);
    }
    const onRoutes = Array.isArray(expected) ? expected : paths.map(() => expected);
    expect(met, `step ${n}`).toEqual([...onRoutes, ...onRoutes]);
  }
  await Promise.all(clients.map((client) => client.close()));
});

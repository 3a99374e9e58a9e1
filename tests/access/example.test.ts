import { AuthMode } from "@teamgate/api";
import { beforeAll, describe, expect, test } from "vitest";
import { agents, bindings, cases, rules, servers, units } from "./example-org.ts";
import {
  actionNamed,
  attempt,
  bindingSettings,
  fallback,
  listed,
  ofAgent,
  rungOf,
  team,
  useGateway,
  verdictOf,
} from "./gateway.ts";

const gateway = useGateway();
const [ids, upstreams, callers] = [{}, {}, {}];
let org;

beforeAll(async () => {
  org = await gateway.newOrg();
  const store = (server, scope, label) => org.setSecret(ids[server], scope, `${server}/${label}`);
  for (const { name, parent } of units) ids[name] = await org.unit(name, ids[parent]);
  for (const [n, { name, auth, approved, orgFallback, tools }] of servers.entries()) {
    upstreams[name] = await gateway.upstream({ tools, era: n % 2 ? "modern" : "legacy" });
    const settings = { name, url: upstreams[name].url, authMode: AuthMode[auth.toUpperCase()] };
    ids[name] = (await org.servers.registerMCPServer(settings)).server.id;
    if (approved) await org.servers.approveMCPServer({ serverId: ids[name] });
    if (orgFallback) await store(name, fallback, "org");
  }
  for (const { server, unit, visibility, mode, requirePerAgent, approved, teamCredential } of bindings) {
    const request = { serverId: ids[server], unitId: ids[unit], ...bindingSettings(visibility, mode, requirePerAgent) };
    const { binding } = await org.servers.createMCPServerBinding(request);
    if (approved) await org.servers.approveMCPServerBinding({ bindingId: binding.id });
    if (teamCredential) await store(server, team(ids[unit]), `team:${unit}`);
  }
  for (const { name, units: unitNames, allowlist, credentials = [] } of agents) {
    const entries = allowlist?.map(({ server, tool }) => ({ serverId: ids[server], tool }));
    callers[name] = await org.agent(
      name,
      unitNames.map((unit) => ids[unit]),
      entries && { entries },
    );
    for (const server of credentials) await store(server, ofAgent(callers[name]), `agent:${name}`);
  }
  for (const { server, tool, except, action, unit, agent } of rules) {
    const scope = unit ? team(ids[unit]) : agent && ofAgent(callers[agent]);
    await org.policies.setToolPolicy({ serverId: ids[server], tool, except, action: actionNamed(action), scope });
  }
  for (const { name } of servers.filter(({ approved }) => approved)) {
    expect((await org.servers.refreshMCPServerTools({ serverId: ids[name] })).failures).toEqual([]);
  }
});

describe.each(cases)("%s in %s calls %s %s: %s, %s (%s)", (agent, unit, server, tool, verdict, detail) => {
  const name = `${server}__${tool}`;

  test.each(["legacy", "modern"])("through the edge, as a %s client", async (era) => {
    const client = await gateway.connect(`/mcp/team/${ids[unit]}`, callers[agent], era);
    expect((await listed(client)).includes(name)).toBe(verdict !== "deny");
    const outcomes = {
      allow: { arrived: tool, secret: detail === "none" ? undefined : `${server}/${detail}` },
      require_approval: { refused: "approval_required" },
      deny: { refused: detail === "not_bound" ? "unknown_tool" : detail },
    };
    expect(await attempt(client, name, upstreams[server])).toEqual(outcomes[verdict]);
    await client.close();
  });

  test("as explained", async () => {
    const request = { agentId: callers[agent].id, unitId: ids[unit], serverId: ids[server], tool };
    const [{ entitlement }] = (await org.entitlements.explainAccess(request)).explanations;
    const explained = verdict === "deny" ? entitlement.reason : rungOf(entitlement);
    expect([verdictOf(entitlement), explained]).toEqual([verdict, detail.split(":")[0]]);
  });
});

test("nothing was ever sent to the server that nobody approved, and no upstream saw an agent's key", () => {
  expect(upstreams.crm.requests).toEqual([]);
  const seen = JSON.stringify(Object.values(upstreams).map(({ requests }) => requests));
  expect(Object.values(callers).filter(({ apiKey }) => seen.includes(apiKey))).toEqual([]);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as naive from "../../packages/access/test/naive.ts";
import { randomOrg, routesOf, toolNames } from "../../packages/access/test/random-org.ts";
import { buildOrg } from "./build-org.ts";
import { attempt, listed, rungOf, useGateway, verdictOf } from "./gateway.ts";

const gateway = useGateway();
const seen = new Set();

/** Gives each tool name to one server, so that groups of several servers are not all refused. */
function withoutCollisions(org) {
  const owns = (serverId) => (tool) => serverId === `s${toolNames.indexOf(tool) % org.servers.length}`;
  return { ...org, catalogs: org.catalogs.map((it) => ({ ...it, tools: it.tools.filter(owns(it.serverId)) })) };
}

const busy = randomOrg.filter(({ bindings, rules }) => bindings.length > 5 && rules.length > 10);
const orgs = (await fc.sample(busy, { seed: 3, numRuns: 9 })).map((org, n) =>
  n % 3 === 2 ? withoutCollisions(org) : org,
);

/** What the naive model says of each tool of a server. */
function expectations(facts, server, unitId, agent) {
  const won = naive.winner(facts, server, unitId);
  const identity = won && naive.identity(facts, server, won.binding, agent);
  return server.tools.map((tool) => ({
    tool,
    won,
    identity,
    ...naive.toolVerdict(facts, server, unitId, agent, tool),
  }));
}

async function checkReports({ org, facts, ids }) {
  const told = (entry) => [
    entry.tool,
    verdictOf(entry),
    entry.reason,
    entry.bindingId,
    entry.reason ? "" : rungOf(entry),
  ];
  const due = ({ tool, verdict, reason = "", won, identity }) => [
    tool,
    verdict,
    reason,
    ids[won?.binding.id] ?? "",
    reason ? "" : identity.rung,
  ];
  const callers = facts.agents.flatMap((agent) => agent.unitIds.map((unitId) => ({ agent, unitId })));

  for (const { agent, unitId } of [...callers, ...facts.units.map(({ id }) => ({ unitId: id }))]) {
    const subject = { unitId: ids[unitId], agentId: ids[agent?.id] };
    const { entries } = await org.entitlements.getTeamEntitlementMatrix(subject);
    for (const server of facts.servers) {
      const expected = expectations(facts, server, unitId, agent);
      const rows = entries.filter(({ serverId }) => serverId === ids[server.id]);
      expect(rows.map(told).sort()).toEqual(
        expected
          .filter(({ won }) => won)
          .map(due)
          .sort(),
      );
      for (const one of agent ? expected : []) {
        const { explanations } = await org.entitlements.explainAccess({ ...subject, tool: server.exposed[one.tool] });
        expect(explanations.map(({ entitlement }) => told(entitlement))).toEqual([due(one)]);
        expect(explanations[0].actingUnit).toBe(naive.actingUnit(facts, server, agent) === unitId);
      }
    }
  }

  for (const server of facts.servers) {
    const expected = callers.flatMap(({ agent, unitId }) =>
      expectations(facts, server, unitId, agent)
        .filter(({ verdict }) => verdict !== "deny")
        .map(({ tool, verdict, identity }) => `${agent.id} ${ids[unitId]} ${identity.rung} ${verdict} ${tool}`),
    );
    for (const tool of ["", ...server.tools]) {
      const reply = await org.entitlements.listToolCallers({ serverId: ids[server.id], tool });
      const named = reply.callers.flatMap((it) =>
        [
          ...it.allowedTools.map((name) => `allow ${name}`),
          ...it.approvalTools.map((name) => `require_approval ${name}`),
        ].map((grant) => `${it.agentName} ${it.unitId} ${rungOf(it)} ${grant}`),
      );
      expect(named.sort()).toEqual(expected.filter((line) => line.endsWith(tool)).sort());
    }
  }
}

async function pathOf({ org, ids }, route) {
  if (route.kind === "team") return `/mcp/team/${ids[route.unitId]}`;
  const serverIds = route.serverIds.map((id) => ids[id]);
  if (route.kind === "server") return `/mcp/${serverIds[0]}`;
  return `/mcp/group/${(await org.groups.createMCPProxyGroup({ name: `of ${route.serverIds}.`, serverIds })).group.id}`;
}

async function checkRoute(built, route, era) {
  const { facts, upstreams, keys } = built;
  const path = await pathOf(built, route);
  const gate = naive.gate(facts, route);
  for (const agent of facts.agents) {
    const members = gate === "open" ? naive.admitted(facts, route, agent) : [];
    if (members.length === 0) {
      expect((await gateway.post(path, keys[agent.id].apiKey)).status).toBe(gate === "conflict" ? 409 : 403);
      continue;
    }
    seen.add(members.length > 1 ? `${route.kind} of several` : route.kind);
    const client = await gateway.connect(path, keys[agent.id], era);
    const names = [];
    for (const server of route.kind === "server" ? [members[0].server] : facts.servers) {
      const unitId = members.find((it) => it.server === server)?.unitId;
      const hidden = server.tools.slice(0, 1).map((tool) => ({ tool, verdict: "deny", reason: "unknown_tool" }));
      for (const { tool, verdict, reason, identity } of unitId ? expectations(facts, server, unitId, agent) : hidden) {
        const name = route.kind === "server" ? tool : server.exposed[tool];
        if (verdict !== "deny") names.push(name);
        const due = reason ? { refused: reason } : { arrived: tool, secret: identity.credentialId ?? undefined };
        expect(await attempt(client, name, upstreams[server.id]), `${agent.id} ${name} on ${path}`).toEqual(due);
        if (unitId) seen.add(reason ?? `rung ${identity.rung}`);
      }
    }
    expect(await listed(client)).toEqual(names.sort());
    await client.close();
  }
}

test.each(orgs.map((org, n) => [n, org]))(
  "in random org %i the matrix, explain, who-can, tools/list and tools/call all agree with the naive model",
  async (n, generated) => {
    const built = await buildOrg(gateway, generated);
    await checkReports(built);
    // A group of one server adds little to that server's own route.
    const routes = routesOf(built.facts).filter(({ kind, serverIds }) => kind !== "group" || serverIds.length > 1);
    for (const route of routes) await checkRoute(built, route, n % 2 ? "legacy" : "modern");
  },
);

test("those orgs reached every reason, rung and kind of route", () => {
  const reasons = ["not_in_allowlist", "denied_by_policy", "credential_missing", "unknown_tool", "approval_required"];
  const routes = ["team", "team of several", "group", "group of several", "server"];
  expect(seen).toEqual(
    new Set([...reasons, ...routes, ...["none", "org", "team", "agent"].map((rung) => `rung ${rung}`)]),
  );
});

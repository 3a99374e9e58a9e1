// A real edge's lease decides which answers it may keep. After each random write, those must equal fresh ones.

import { randomUUID } from "node:crypto";
import {
  AnnotationMatch,
  AuthMode,
  CompactMode,
  CredentialMode,
  PolicyAction,
  RouteKind,
  RouteStatus,
  ToolLabel,
  UnitRole,
  Visibility,
} from "@teamgate/api";
import { eventually, resolveWholeView, startUpstream } from "@teamgate/testkit";
import * as fc from "fast-check";
import { pino } from "pino";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { RouteCache } from "../../apps/control/src/workflows/resolver/route-cache.ts";
import { bearer, fallback, ofAgent, outcome, startPlane, team } from "../../apps/control/test/harness.ts";
import { apply } from "../../apps/control/test/org-files.ts";
import { Lease } from "../../apps/edge/src/views/lease.ts";
import { createEgress, loopbackNetworks } from "../../packages/egress/src/index.ts";

const seed = Number(process.env.REACH_SEED ?? 1);
const rounds = Number(process.env.REACH_ROUNDS ?? 1);

const numbers = (await fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 3000 * rounds })).values();
const pick = (things) => things[numbers.next().value % things.length];

let plane;
let upstream;
let egress;
let lease;
/** Discoveries wait for this, so that a write is checked apart from the discovery that follows it. */
let discoveries = Promise.resolve();

beforeAll(async () => {
  egress = createEgress({ allowNetworks: loopbackNetworks });
  const dispatcher = egress.dispatcher.compose((dispatch) => (options, handler) => {
    void discoveries.then(() => dispatch(options, handler));
    return true;
  });
  // What a secret is shown depends on its start, so that unions and collisions come and go.
  const tools = (secret) => (secret ? secret.split("/")[0].split("+") : ["read", "ping"]);
  upstream = await startUpstream({ era: "dual", json: true, tools });
  plane = await startPlane({ egress: { ...egress, dispatcher } });
  lease = new Lease(plane.resolver, randomUUID(), pino({ level: "silent" }));
  await lease.acquire("");
});
afterAll(async () => {
  await lease.release();
  await Promise.all([plane.close(), upstream.close(), egress.close()]);
});

async function furnish() {
  const org = await plane.newOrg();
  const [eng, sales] = [await org.unit("eng"), await org.unit("sales")];
  const [web, data] = [await org.unit("web", eng), await org.unit("data", eng)];
  const ui = await org.unit("ui", web);
  const [git, wiki] = [await org.server("git", upstream.url, bearer), await org.server("wiki", upstream.url, bearer)];
  // The other keeps to its pins.
  await org.servers.updateMCPServer({ serverId: git, autoAccept: true });
  const open = await org.server("open", upstream.url, { authMode: AuthMode.NONE });
  await org.bind(git, eng, { credentialMode: CredentialMode.PER_AGENT });
  await org.bind(wiki, web, { visibility: Visibility.SHARED_SIBLINGS });
  await org.bind(open, sales, { visibility: Visibility.SHARED_SIBLINGS });
  await org.setSecret(git, team(eng), "push+pull/0");
  await org.setSecret(wiki, team(web), "edit/0");
  await settle();
  // This offers a tool that waits for review.
  await org.setSecret(wiki, fallback, "edit+purge/0");
  const { group } = await org.groups.createMCPProxyGroup({ name: "both", serverIds: [git, wiki] });
  const agents = [];
  for (const unitIds of [[ui], [data, ui], [sales, web]]) agents.push(await org.agent(`bot${agents.length}`, unitIds));
  const units = [eng, sales, web, data, ui];
  // A team with one server, so that its route closes with it.
  const lab = await org.unit("lab", await org.unit("research"));
  const notes = await org.server("notes", upstream.url, { authMode: AuthMode.NONE });
  await org.bind(notes, lab);
  await org.agents.setAgentUnits({ agentId: agents[0].id, unitIds: [ui, lab] });
  const routes = [
    ...[sales, web, data, ui, lab].map((id) => ({ kind: RouteKind.TEAM, id })),
    { kind: RouteKind.GROUP, id: group.id },
    { kind: RouteKind.SERVER, id: wiki },
  ];
  // A person's agent. It has a key only so that its views can be asked for.
  const { member } = await org.members.createMember({ name: "dev", units: [{ unitId: web, role: UnitRole.MEMBER }] });
  const person = { ...(await org.agent("dev", [web])), memberId: member.id };
  await plane.sql`update agents set personal = true, member_id = ${member.id} where id = ${person.id}`;
  return { org, units, servers: [git, wiki, open], agents, person, routes, notes, groupId: group.id };
}

/** Every write that says it reaches less than its org. */
function narrowWrites({ org, units, servers, agents, person, routes, notes, groupId }, check) {
  const rows = async (table) =>
    plane.sql`select * from ${plane.sql(table)} where org_id = ${org.id} order by created_at`;
  const binding = async () => ({ bindingId: pick(await rows("bindings"))?.id ?? randomUUID() });
  const agentId = () => pick(agents).id;
  const secret = () => `${pick(["push+pull", "push+pull", "edit", "edit+push", "drop"])}/${randomUUID()}`;
  const visibility = () => pick([Visibility.PRIVATE, Visibility.INHERIT_DOWN, Visibility.SHARED_SIBLINGS]);
  const credentialMode = () => pick([CredentialMode.TEAM_SHARED, CredentialMode.PER_AGENT]);
  const rule = (scope, targets = [...servers.map((serverId) => ({ serverId })), { allServers: true }]) =>
    org.policies.setToolPolicy({
      ...pick(targets),
      ...pick([{}, {}, { condition: "has(args.force)" }, { annotations: [AnnotationMatch.DESTRUCTIVE] }]),
      scope,
      tool: pick(["*", "p*", "*d*", "push"]),
      action: pick([PolicyAction.ALLOW, PolicyAction.REQUIRE_APPROVAL, PolicyAction.DENY]),
    });
  async function teamCredential() {
    const { server_id, unit_id } = pick((await rows("bindings")).filter((it) => it.server_id !== servers[2])) ?? {};
    return org.setSecret(server_id, team(unit_id), secret());
  }
  const name = () => `n${randomUUID().slice(0, 8)}`;
  /** Removes something new, once the edge has answers about its route. */
  async function withdraw(kind, id, remove) {
    routes.push({ kind, id });
    await check("a creation", false);
    await remove();
    await check("a deletion", false);
    routes.pop();
  }
  /** Takes a server from some teams, and gives it back. */
  async function interrupt(change) {
    const serverId = pick([notes, servers[1]]);
    await change(serverId);
    await check("a server's loss", false);
    await org.servers.approveMCPServer({ serverId, limit: { unitIds: [] } });
  }
  return {
    renameServer: () => org.servers.updateMCPServer({ serverId: pick(servers), name: name() }),
    revokeServer: () => interrupt((serverId) => org.servers.revokeMCPServer({ serverId })),
    limitServer: () =>
      interrupt((serverId) => org.servers.approveMCPServer({ serverId, limit: { unitIds: [pick(units)] } })),
    async deleteServer() {
      const serverId = await org.server(name(), upstream.url, bearer);
      await org.bind(serverId, pick(units));
      await withdraw(RouteKind.SERVER, serverId, () => org.servers.deleteMCPServer({ serverId, confirm: true }));
    },
    editGroup: () =>
      org.groups.updateMCPProxyGroup({ groupId, servers: { serverIds: [...new Set([pick(servers), pick(servers)])] } }),
    async deleteGroup() {
      await settle();
      const { group } = await org.groups.createMCPProxyGroup({ name: name(), serverIds: [pick(servers)] });
      await withdraw(RouteKind.GROUP, group.id, () => org.groups.deleteMCPProxyGroup({ groupId: group.id }));
    },
    renameUnit: () => org.orgs.updateUnit({ unitId: pick(units), name: name() }),
    async deleteUnit() {
      const unitId = await org.unit(name(), pick(units));
      await org.members.setMemberUnitRole({ memberId: person.memberId, unitId, role: UnitRole.MEMBER });
      await withdraw(RouteKind.TEAM, unitId, () => org.orgs.deleteUnit({ unitId }));
    },
    renameMember: () => org.members.updateMember({ memberId: person.memberId, name: name() }),
    async applyFile() {
      const { server } = await org.servers.getMCPServer({ serverId: pick(servers) });
      await apply(org, { rules: [{ server: server.name, tool: pick(["pu*", "e*", "r*"]), action: "deny" }] });
    },
    orgRule: () => rule(undefined),
    orgRuleForAllServers: () => rule(undefined, [{ allServers: true }]),
    unitRule: () => rule(team(pick(units))),
    agentRule: () => rule(ofAgent(pick(agents))),
    monitoredRule: () =>
      org.policies.setToolPolicy({
        scope: pick([team(pick(units)), ofAgent(pick(agents))]),
        serverId: pick(servers),
        tool: "*",
        action: PolicyAction.DENY,
        monitor: true,
        message: pick(["", "Ask first."]),
      }),
    promoteRule: async () => org.policies.promoteToolPolicy({ policyId: pick(await rows("rules"))?.id }),
    recording: () =>
      org.recordings.setRecording({
        unitId: pick(["", ...units]),
        serverId: pick(["", ...servers]),
        direction: pick([1, 2]),
      }),
    deleteRecording: async () => org.recordings.deleteRecording({ recordingId: pick(await rows("recordings"))?.id }),
    deleteRule: async () => org.policies.deleteToolPolicy({ policyId: pick(await rows("rules"))?.id }),
    budget: () =>
      org.budgets.setBudget({
        scope: pick([team(pick(units)), team(pick(units)), ofAgent(pick(agents))]),
        serverId: pick([undefined, ...servers]),
        calls: pick([1, 2, 3]),
        windowSeconds: 60,
      }),
    override: () =>
      org.overrides.setToolOverride({
        serverId: pick(servers),
        unitId: pick(["", ...units]),
        tool: pick(["read", "write"]),
        fixedArgumentsJson: `{"project":${pick([1, 2, 3])}}`,
      }),
    flowRule: () =>
      org.policies.setToolPolicy({
        scope: pick([team(pick(units)), team(pick(units)), ofAgent(pick(agents))]),
        serverId: pick(servers),
        tool: "*",
        labels: [ToolLabel.OUTBOUND],
        after: [ToolLabel.PRIVATE],
        quietSeconds: pick([60, 600]),
        action: PolicyAction.DENY,
      }),
    labels: () =>
      org.labels.setToolLabels({ serverId: pick(servers), tool: pick(["*", "read"]), labels: [pick([1, 2, 3])] }),
    deleteOverride: async () =>
      org.overrides.deleteToolOverride({ overrideId: pick(await rows("tool_overrides"))?.id }),
    async suspend() {
      const server = { case: "serverId", value: pick(servers) };
      const target = pick([team(pick(units)), ofAgent(pick(agents)), server]);
      const tool = target === server ? pick(["", "p*"]) : "";
      const { suspension } = await org.suspensions.suspend({ target, tool, reason: "why" });
      await check("a suspension", false);
      await org.suspensions.resume({ suspensionId: suspension.id });
    },
    orgBudget: () => org.budgets.setBudget({ serverId: pick(servers), calls: pick([1, 2, 3]), windowSeconds: 60 }),
    inspection: () =>
      org.inspections.setInspection({
        scope: pick([undefined, team(pick(units)), ofAgent(pick(agents))]),
        serverId: pick(["", ...servers]),
        detectors: [pick(["secrets", "emails"])],
        direction: 1,
        action: pick([1, 2, 4]),
      }),
    deleteInspection: async () =>
      org.inspections.deleteInspection({ inspectionId: pick(await rows("inspections"))?.id }),
    deleteBudget: async () => org.budgets.deleteBudget({ budgetId: pick(await rows("budgets"))?.id }),
    compactMode: () =>
      org.compactMode.setCompactMode({
        scope: pick([team(pick(units)), ofAgent(pick(agents))]),
        mode: pick([CompactMode.ON, CompactMode.ON, CompactMode.OFF]),
      }),
    bind: () => org.bind(pick(servers), pick(units), { visibility: visibility(), credentialMode: credentialMode() }),
    updateBinding: async () =>
      org.servers.updateMCPServerBinding({
        ...(await binding()),
        visibility: visibility(),
        credentialMode: credentialMode(),
      }),
    revokeBinding: async () => org.servers.revokeMCPServerBinding(await binding()),
    approveBinding: async () => org.servers.approveMCPServerBinding(await binding()),
    async rejectBinding() {
      const { binding } = await org.servers.createMCPServerBinding({ serverId: pick(servers), unitId: pick(units) });
      await org.servers.rejectMCPServerBinding({ bindingId: binding.id });
    },
    deleteBinding: async () => org.servers.deleteMCPServerBinding(await binding()),
    teamCredential,
    agentCredential: () => org.setSecret(pick(servers.slice(0, 2)), ofAgent(pick(agents)), secret()),
    orgCredential: () => org.setSecret(pick(servers.slice(0, 2)), fallback, secret()),
    async deleteCredential() {
      const { credentials } = await org.servers.listMCPServerCredentials({});
      const { serverId, unitId, agentId } = pick(credentials) ?? {};
      const scope = unitId ? team(unitId) : agentId ? ofAgent({ id: agentId }) : fallback;
      await org.servers.deleteMCPServerCredential({ serverId, scope });
    },
    joinUnit: () =>
      org.members.setMemberUnitRole({ memberId: person.memberId, unitId: pick(units), role: UnitRole.MEMBER }),
    async quitUnit() {
      const { member } = await org.members.getMember({ memberId: person.memberId });
      await org.members.removeMemberFromUnit({ memberId: member.id, unitId: pick(member.units)?.unitId });
    },
    async accept() {
      const waiting =
        await plane.sql`select unnest(waiting) as digest from catalog_offers where server_id = ${servers[1]}`;
      await org.pins.acceptDefinitionChanges({ serverId: servers[1], digests: waiting.map(({ digest }) => digest) });
    },
    rename: () => org.agents.updateAgent({ agentId: agentId(), name: `bot ${randomUUID()}` }),
    setUnits: () => org.agents.setAgentUnits({ agentId: agentId(), unitIds: [...new Set([pick(units), pick(units)])] }),
    async leaveUnit() {
      const all = await Promise.all(agents.map(({ id }) => org.agents.getAgent({ agentId: id })));
      const { agent } = pick(all.filter(({ agent }) => agent.unitIds.length > 1)) ?? all[0];
      await org.agents.removeAgentFromUnit({ agentId: agent.id, unitId: pick(agent.unitIds) });
    },
    allowlist: () =>
      org.agents.setAgentTools({
        agentId: agentId(),
        allowlist: pick([undefined, { entries: [{ serverId: pick(servers), tool: pick([undefined, "push"]) }] }]),
      }),
    async revokeKey() {
      const agent = pick(agents);
      await org.agents.revokeAgentKey({ keyId: agent.keyId });
      const { key, apiKey } = await org.agents.createAgentKey({ agentId: agent.id });
      Object.assign(agent, { apiKey, keyId: key.id });
    },
    async offboard() {
      const agent = pick(agents);
      await org.agents.offboardAgent({ agentId: agent.id });
      Object.assign(agent, await org.agent(`bot ${randomUUID()}`, [pick(units)]));
    },
  };
}

/** Asks without the control plane's own cache, which goes by the same log of changes as an edge. */
async function afresh(ask) {
  const cached = RouteCache.prototype.with;
  const spy = vi
    .spyOn(RouteCache.prototype, "with")
    .mockImplementation((...args) => cached.apply(new RouteCache(), args));
  return ask().finally(() => spy.mockRestore());
}

/** An edge's caches: by name, how to ask, and the answer that was kept. */
function cacheOf({ org, agents, person, routes }) {
  const { resolver } = plane;
  const kept = new Map();
  const tally = { spared: 0, changed: 0 };
  // A key is answered for on any open route of its org.
  async function bearerOf(agentToken) {
    for (const route of routes) {
      const { stamp, status, agent } = await resolveWholeView(resolver, { route, agentToken });
      if (status === RouteStatus.OPEN) return { stamp, agent };
    }
    throw new Error("No route is open.");
  }
  const questions = () => [
    ...routes.map((route, n) => [`route ${n}`, () => resolveWholeView(resolver, { route })]),
    ...[...agents, person].flatMap(({ id, apiKey }) => [
      [`token ${apiKey}`, () => bearerOf(apiKey)],
      // As at an edge, a view outlives the key that fetched it.
      ...routes.map((route, n) => {
        const agentToken = () => agents.find((agent) => agent.id === id)?.apiKey ?? apiKey;
        return [`view ${n} of ${id}`, () => resolveWholeView(resolver, { route, agentToken: agentToken() })];
      }),
    ]),
  ];
  const isWaiting = ({ members = [] }) => members.some((member) => member.discoveryWaitMs > 0);
  const contentOf = ({ stamp, members, agent, ...rest }) => ({
    ...rest,
    agent: members ? agent?.agentId : agent,
    members: members?.map(({ discoveryWaitMs, digest, ...member }) => member),
  });

  let checks = 0;
  async function check(after, settled) {
    const asked = new Map(questions());
    const all = new Map([...[...kept].map(([name, { ask }]) => [name, ask]), ...asked]);
    const answers = await afresh(() =>
      Promise.all([...all].map(async ([name, ask]) => ({ name, ask, fresh: await ask() }))),
    );
    // Every third, in turns, must also be the same from the control plane's cache.
    const sample = answers.filter((_, n) => (n + checks) % 3 === 0);
    checks++;
    for (const [n, cached] of (await Promise.all(sample.map(({ ask }) => ask()))).entries()) {
      expect(contentOf(cached), `the cached ${sample[n].name} after ${after}`).toEqual(contentOf(sample[n].fresh));
    }
    for (const { name, ask, fresh } of answers) {
      const old = kept.get(name);
      // The token is checked first, so the views of an agent that has none left are never served.
      const reachable = asked.has(name) || name.startsWith("token");
      if (old && reachable && lease.isCurrent(old.basis)) {
        expect(contentOf(old.answer), `${name} after ${after}`).toEqual(contentOf(fresh));
        expect(settled && isWaiting(old.answer), `${name} still waits after ${after}`).toBe(false);
        tally.spared++;
        continue;
      }
      if (old) tally.changed++;
      const ids = fresh.restsOn ?? [fresh.agent?.agentId, fresh.agent?.keyId];
      if (asked.has(name)) kept.set(name, { ask, answer: fresh, basis: lease.basisOf(fresh.stamp, org.id, ids) });
      else kept.delete(name);
    }
  }
  return { check, tally };
}

const count = async (query) => (await query).length;
const undiscovered = () => count(plane.sql`select from catalogs where awaited_until is not null`);
async function settle() {
  await eventually(async () => expect(await undiscovered()).toBe(0));
  const behind = () => count(plane.sql`select from edge_leases, instance where applied_revision < last_revision`);
  await eventually(async () => expect(await behind()).toBe(0));
}

test("an answer that a write does not outdate is the same when asked for again", {
  timeout: 180_000 * rounds,
}, async () => {
  const world = await furnish();
  const wholeRevision = () => plane.sql`select whole_revision from org_revisions where org_id = ${world.org.id}`;
  const { check, tally } = cacheOf(world);
  const writes = narrowWrites(world, check);
  const narrow = new Set();
  const misses = {};
  await settle();
  await check("the start", true);
  for (let round = 0; round < rounds; round++) {
    for (let left = Object.keys(writes); left.length > 0; ) {
      // While the definition that `furnish` offers still waits.
      const name = narrow.size === 0 && left.includes("accept") ? "accept" : pick(left);
      const { promise, resolve } = Promise.withResolvers();
      discoveries = promise;
      const [before] = await wholeRevision();
      const said = await outcome(writes[name]());
      const isNarrow = said === "ok" && (await wholeRevision())[0].whole_revision === before.whole_revision;
      // One that was refused, or that rightly reached the whole org, gets more chances.
      if (isNarrow) narrow.add(name);
      else misses[name] = [...(misses[name] ?? []), said];
      if (isNarrow || misses[name].length % 20 === 0) left = left.filter((it) => it !== name);
      if (said !== "ok") continue;
      await check(name, false);
      const discovering = await undiscovered();
      resolve();
      await settle();
      if (discovering) await check(`the discovery after ${name}`, true);
    }
  }
  // Or the test would pass with writes that do nothing, or that outdate everything.
  expect([...narrow].sort(), JSON.stringify(misses)).toEqual(Object.keys(writes).sort());
  expect(tally.changed).toBeGreaterThan(0);
  expect(tally.spared).toBeGreaterThan(2 * tally.changed);
});

test("an applied file reaches the whole org if one of its steps does", async () => {
  const org = await plane.newOrg();
  await apply(org, { units: { eng: {}, sales: {}, "eng/web": {} } });
  const whole = async () =>
    (await plane.sql`select revision = whole_revision as it from org_revisions where org_id = ${org.id}`)[0].it;
  expect(await whole()).toBe(false);
  await apply(org, { units: { sales: {}, "sales/web": { renamed_from: "eng/web" } } });
  expect(await whole()).toBe(true);
});

import { timestampDate, timestampFromMs } from "@bufbuild/protobuf/wkt";
import { Admission, AuditOutcome, OrgRole, PolicyAction, UnitRole, Visibility } from "@teamgate/api";
import { startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { bearer, ofAgent, orgKit, outcome, startPlane, team } from "./harness.ts";

let plane;
let upstream;
beforeAll(async () => {
  plane = await startPlane({ maxUnitDepth: 3 });
  upstream = await startUpstream({ era: "dual", tools: ["read", "write"] });
});
afterAll(() => Promise.all([plane.close(), upstream.close()]));

const paths = async (org) => (await org.orgs.listUnits({})).units.map(({ path }) => path);
const below = (value) => ({ case: "parentId", value });

describe("units", () => {
  test("are summarized on request, for those who may read them", async () => {
    const org = await plane.newOrg();
    const [eng, ops, idle] = [await org.unit("eng"), await org.unit("ops"), await org.unit("idle")];
    for (const name of ["pager", "git"]) await org.bind(await org.server(name, upstream.url), eng);
    await org.servers.createMCPServerBinding({ serverId: await org.server("wiki", upstream.url), unitId: ops });
    await org.agent("both", [eng, ops]);
    await org.agent("one", [eng]);
    await org.agents.offboardAgent({ agentId: (await org.agent("gone", [idle, eng])).id });
    const request = { unitIds: [eng, ops], summarize: true };
    const ofOps = { unitId: ops, agentCount: 1, serverNames: [] };
    expect(await org.orgs.listUnits(request)).toMatchObject({
      units: [{ id: eng }, { id: ops }],
      summaries: [{ unitId: eng, agentCount: 2, serverNames: ["pager", "git"] }, ofOps],
    });
    const member = await org.member("member", { memberOf: [ops] });
    expect((await member.orgs.listUnits(request)).summaries).toMatchObject([ofOps]);
    expect((await org.orgs.listUnits({})).summaries).toEqual([]);
  });

  test("move with all below them, within the depth limit and never into a cycle", async () => {
    const org = await plane.newOrg();
    const [eng, ops] = [await org.unit("eng"), await org.unit("ops")];
    const web = await org.unit("web", eng);
    const ui = await org.unit("ui", web);
    const move = (unitId, destination) => outcome(org.orgs.moveUnit({ unitId, destination }));
    expect(await outcome(org.unit("deep", ui))).toBe("unit_too_deep");
    expect(await move(eng, below(ops))).toBe("unit_too_deep");
    expect([await move(eng, below(ui)), await move(eng, below(eng))]).toEqual(["unit_cycle", "unit_cycle"]);

    await org.bind(await org.server("git", upstream.url), eng);
    await org.bind(await org.server("pager", upstream.url), ops);
    const agent = await org.agent("bot", [ui]);
    const servers = async () => (await org.view(ui, agent)).members.map(({ serverName }) => serverName);
    expect(await servers()).toEqual(["git"]);
    await move(web, below(ops));
    await org.orgs.updateUnit({ unitId: ops, name: "équipe" });
    expect(await servers()).toEqual(["pager"]);
    expect(await paths(org)).toEqual(["eng", "équipe", "équipe/web", "équipe/web/ui"]);

    await org.unit("web");
    expect(await move(web, { case: "topLevel", value: true })).toBe("name_taken");
    expect(await outcome(org.orgs.deleteUnit({ unitId: ui }))).toBe("unit_not_empty");
    await org.agents.offboardAgent({ agentId: agent.id });
    expect(await outcome(org.orgs.deleteUnit({ unitId: ui }))).toBe("ok");
  });

  test("have names that are plain text on one line", async () => {
    const org = await plane.newOrg();
    for (const name of ["", " a", "a/b", "a\u001b[2J", "a\u202eb", "a".repeat(101)]) {
      expect([name, await outcome(org.unit(name))]).toEqual([name, "invalid_request"]);
    }
    await org.unit("R&D 🧪 '); --");
    expect(await paths(org)).toEqual(["R&D 🧪 '); --"]);
  });
});

describe("agents", () => {
  test("in two units need a manager of both, but either manager may take them out", async () => {
    const org = await plane.newOrg();
    const [eng, ops] = [await org.unit("eng"), await org.unit("ops")];
    const web = await org.unit("web", eng);
    const serverId = await org.server("git", upstream.url, bearer);
    await org.bind(serverId, eng);
    const ann = await org.member("ann", { manages: [eng] });
    const bot = await org.agent("bot", [web, ops]);
    const agentId = bot.id;
    const attempts = async () => [
      await outcome(ann.agents.createAgentKey({ agentId })),
      await outcome(ann.agents.setAgentTools({ agentId })),
      await outcome(org.setSecret(serverId, ofAgent(bot), "s3cret", ann)),
      await outcome(
        ann.policies.setToolPolicy({ serverId, tool: "*", action: PolicyAction.ALLOW, scope: ofAgent(bot) }),
      ),
    ];
    expect(await attempts()).toEqual(Array(4).fill("role_required"));
    expect(await outcome(ann.agents.removeAgentFromUnit({ agentId, unitId: ops }))).toBe("role_required");
    await org.agents.removeAgentFromUnit({ agentId, unitId: ops });
    expect(await attempts()).toEqual(Array(4).fill("ok"));
    expect(await outcome(ann.agents.setAgentUnits({ agentId, unitIds: [web, ops] }))).toBe("role_required");
    expect(await outcome(ann.agents.removeAgentFromUnit({ agentId, unitId: web }))).toBe("last_unit");
    await org.agents.setAgentUnits({ agentId, unitIds: [ops, web] });
    expect((await ann.agents.removeAgentFromUnit({ agentId, unitId: web })).agent.unitIds).toEqual([ops]);
  });

  test("have allowlists that only narrow, and stay closed when their last server goes", async () => {
    const org = await plane.newOrg();
    const unitId = await org.unit("eng");
    const [git, wiki, unbound] = await Promise.all(
      ["git", "wiki", "crm"].map((name) => org.server(name, upstream.url)),
    );
    for (const serverId of [git, wiki]) {
      await org.bind(serverId, unitId);
      await org.servers.refreshMCPServerTools({ serverId });
    }
    expect(await outcome(org.agent("bot", [unitId], { entries: [{ serverId: unbound }] }))).toBe("not_bound");
    const agent = await org.agent("bot", [unitId], { entries: [{ serverId: git, tool: "read" }] });
    const listed = async () =>
      (await org.view(unitId, agent)).members.flatMap(({ tools }) => tools.filter(({ reason }) => !reason));
    expect(await listed()).toMatchObject([{ exposedName: "git__read" }]);
    await org.servers.deleteMCPServer({ serverId: git, confirm: true });
    expect(await listed()).toEqual([]);
    await org.agents.setAgentTools({ agentId: agent.id });
    expect(await listed()).toHaveLength(2);
  });

  test("are shut out by a key's revocation or expiry, and by offboarding", async () => {
    const org = await plane.newOrg();
    const unitId = await org.unit("eng");
    await org.bind(await org.server("git", upstream.url), unitId);
    const agent = await org.agent("bot", [unitId]);
    const expiresAt = timestampFromMs(Date.now() + 3_600_000);
    const expiring = await org.agents.createAgentKey({ agentId: agent.id, expiresAt });
    const lasting = await org.agents.createAgentKey({ agentId: agent.id });
    const admitted = () =>
      Promise.all(
        [agent, expiring, lasting].map(async (it) => (await org.view(unitId, it)).admission === Admission.ADMITTED),
      );
    expect((await org.view(unitId, expiring)).agent).toMatchObject({ expiresAt });

    await org.agents.revokeAgentKey({ keyId: agent.keyId });
    expect(await admitted()).toEqual([false, true, true]);
    await plane.sql`update agent_keys set expires_at = now() - interval '1 s' where id = ${expiring.key.id}`;
    expect(await admitted()).toEqual([false, false, true]);
    await org.agents.offboardAgent({ agentId: agent.id });
    expect(await admitted()).toEqual([false, false, false]);
    expect((await org.view(unitId, lasting)).agent).toBeUndefined();
    expect(await outcome(org.agent("bot", [unitId]))).toBe("ok");
  });
});

describe("members", () => {
  test("the last admin stays", async () => {
    const org = await plane.newOrg();
    const memberId = (await org.members.whoAmI({})).member.id;
    expect(await outcome(org.members.deleteMember({ memberId }))).toBe("last_admin");
    expect(await outcome(org.members.updateMember({ memberId, orgRole: OrgRole.AUDITOR }))).toBe("last_admin");
    await org.member("ann", { orgRole: OrgRole.ADMIN });
    expect(await outcome(org.members.deleteMember({ memberId }))).toBe("ok");
    expect(await outcome(org.members.whoAmI({}))).toBe("token_invalid");
  });

  test("an admin of the operators' org cannot become an operator", async () => {
    const home = orgKit(plane, "", plane.adminToken);
    const memberId = (await home.members.whoAmI({})).member.id;
    const ann = await home.member("ann", { orgRole: OrgRole.ADMIN });
    expect(await outcome(ann.members.createMemberToken({ memberId }))).toBe("role_required");
    expect(await outcome(ann.members.updateMember({ memberId: ann.id, operator: true }))).toBe("role_required");
    expect(await outcome(ann.members.deleteMember({ memberId }))).toBe("role_required");
    expect(await outcome(home.members.updateMember({ memberId, operator: false }))).toBe("last_operator");
    await home.members.updateMember({ memberId: ann.id, operator: true });
    expect(await outcome(ann.instance.listEdges({}))).toBe("ok");
  });

  test("tokens expire by default, and their holder can revoke but not renew them", async () => {
    const org = await plane.newOrg();
    const ann = await org.member("ann", {});
    const [token] = (await ann.members.listMemberTokens({ memberId: ann.id })).memberTokens;
    expect(Math.round((timestampDate(token.expiresAt) - timestampDate(token.createdAt)) / 86_400_000)).toBe(90);
    expect(await outcome(ann.members.createMemberToken({ memberId: ann.id }))).toBe("role_required");
    await ann.members.revokeMemberToken({ tokenId: ann.tokenId });
    expect(await outcome(ann.members.whoAmI({}))).toBe("token_invalid");
  });

  test("lists show a unit's people their own part of the org", async () => {
    const org = await plane.newOrg();
    const [eng, ops] = [await org.unit("eng"), await org.unit("ops")];
    const web = await org.unit("web", eng);
    const serverId = await org.server("git", upstream.url, bearer);
    for (const [name, unitId] of Object.entries({ eng, ops, web })) {
      await org.bind(serverId, unitId, { visibility: Visibility.PRIVATE });
      await org.setSecret(serverId, team(unitId), "s3cret");
      await org.policies.setToolPolicy({ serverId, tool: name, action: PolicyAction.DENY, scope: team(unitId) });
      await org.agent(name, [unitId]);
    }
    const seenBy = async (who) =>
      [
        (await who.agents.listAgents({})).agents.map(({ name }) => name),
        (await who.servers.listMCPServerBindings({})).bindings.map(({ unitPath }) => unitPath),
        (await who.servers.listMCPServerCredentials({})).credentials.map(({ ownerName }) => ownerName),
        (await who.policies.listToolPolicies({})).policies.map(({ tool }) => tool),
      ].map((names) => names.sort().join());
    expect(await seenBy(await org.member("ann", { memberOf: [web] }))).toEqual([
      "web",
      "eng/web",
      "eng/web",
      "eng,web",
    ]);
    expect(await seenBy(await org.member("bob", { memberOf: [eng] }))).toEqual(["eng", "eng", "eng", "eng"]);
    expect((await seenBy(await org.member("cy", { manages: [eng] })))[0]).toBe("eng,web");
    expect(await seenBy(await org.member("di", {}))).toEqual(["", "", "", ""]);
  });
});

describe("the audit log", () => {
  test("has who, what, before and after, with all that a write took along", async () => {
    const org = await plane.newOrg();
    const unitId = await org.unit("eng");
    const serverId = await org.server("git", upstream.url, bearer);
    const bindingId = await org.bind(serverId, unitId);
    await org.setSecret(serverId, team(unitId), "s3cret");
    const ann = await org.member("ann", { manages: [unitId] });
    await ann.servers.updateMCPServerBinding({ bindingId, visibility: Visibility.PRIVATE });
    await outcome(ann.servers.updateMCPServerBinding({ bindingId, visibility: Visibility.INHERIT_DOWN }));
    await ann.servers.deleteMCPServerBinding({ bindingId });

    const { events } = await org.audit.listAuditEvents({ memberId: ann.id, subjectId: bindingId });
    expect(events).toMatchObject([
      { action: "DeleteMCPServerBinding", changes: [{ kind: "credential" }, { kind: "binding", id: bindingId }] },
      { outcome: AuditOutcome.REFUSED, reason: "role_required", changes: [] },
      {
        actor: { name: "ann" },
        tokenId: ann.tokenId,
        changes: [{ before: { visibility: "VISIBILITY_INHERIT_DOWN" }, after: { visibility: "VISIBILITY_PRIVATE" } }],
      },
    ]);
    const sequences = (await org.audit.listAuditEvents({})).events.map(({ sequence }) => Number(sequence));
    expect(sequences.toReversed()).toEqual(sequences.map((_, index) => index + 1));
  });

  test("a write whose record cannot be stored does not happen", async () => {
    const org = await plane.newOrg();
    await plane.sql.unsafe(`alter table audit_events add constraint broken check (org_id <> '${org.id}') not valid`);
    const error = await org.unit("eng").catch((it) => it);
    await plane.sql`alter table audit_events drop constraint broken`;
    expect(error.rawMessage).toMatch(/^The control plane failed\. .* incident [\w-]+\.$/);
    expect(await paths(org)).toEqual([]);
  });
});

test("a deletion's audit record holds the roles, group mappings and allowlist entries that went with it", async () => {
  const org = await plane.newOrg();
  const [eng, gone] = [await org.unit("eng"), await org.unit("gone")];
  const serverId = await org.server("git", upstream.url);
  await org.bind(serverId, eng);
  const agent = await org.agent("bot", [eng], { entries: [{ serverId }] });
  const member = await org.member("ann", { manages: [gone], memberOf: [eng] });
  const changeTo = async ({ id }) =>
    (await org.audit.listAuditEvents({})).events[0].changes.find((change) => change.id === id);
  await org.identity.setIdentityProvider({ issuer: upstream.url, clientId: "id", clientSecret: "s3cret" });
  const role = { case: "unit", value: { unitId: gone, role: UnitRole.MEMBER } };
  const { groupMapping } = await org.identity.setGroupMapping({ group: "staff", role });

  await org.orgs.deleteUnit({ unitId: gone });
  expect(await changeTo(groupMapping)).toMatchObject({ kind: "group_mapping", before: { group: "staff" } });
  const roles = await changeTo(member);
  expect(roles.before.units).toHaveLength(2);
  expect(roles.after.units).toMatchObject([{ unitId: eng }]);

  await org.servers.deleteMCPServer({ serverId, confirm: true });
  const { before, after } = await changeTo(agent);
  expect([before.allowlist, after.allowlist]).toEqual([{ entries: [{ serverId }] }, {}]);
  expect((await org.agents.getAgent({ agentId: agent.id })).agent.allowlist.entries).toEqual([]);
});

import { CompactMode, KeptOutCause, PolicyAction, ToolLabel, UnitRole } from "@teamgate/api";
import { tempDir } from "@teamgate/testkit";
import { describe, expect, test } from "vitest";
import { restrictionTables } from "../../apps/control/src/store/people/successor.ts";
import { ofAgent, outcome } from "../access/gateway.ts";
import { createShell } from "../cli/shell.ts";
import { toolCall } from "../operations/gateway.ts";
import { member, useStage } from "./stage.ts";

const stage = useStage();

const keptOut = async (org) => (await org.identity.listKeptOutPeople({})).people;
const read = async (org, token) => (await fetch(org.engUrl, toolCall(token, "git__read"))).text();

async function shellOf(org) {
  const shell = createShell(await tempDir());
  const env = { TEAMGATE_TOKEN: org.token, TEAMGATE_CONTROL_URL: stage.system.controlUrl };
  return (line) => shell.out(line, { env });
}

describe("a reset", () => {
  async function invited() {
    const org = await stage.newTeams();
    await org.servers.refreshMCPServerTools(org);
    const { id: memberId } = await org.member("ann", { memberOf: [org.eng] });
    async function invite() {
      const browser = stage.visitor();
      const page = await browser.open((await org.identity.createSignInLink({ memberId, confirmReset: true })).url);
      expect(page.text).toContain("If that is not you");
      await page.submit();
      return browser;
    }
    const call = async (browser) => read(org, (await stage.authorize(browser, org.engUrl)).access_token);
    const agent = async () => ({ id: (await stage.memberNamed(org, "ann")).agentId });
    return { org, invite, call, agent, browser: await invite() };
  }

  test("keeps the marks", async () => {
    const { org, invite, call, agent, browser } = await invited();
    const rule = { serverId: org.serverId, tool: "read", after: [ToolLabel.PRIVATE], action: PolicyAction.DENY };
    await org.policies.setToolPolicy(rule);
    expect(await call(browser)).not.toContain("denied_by_policy");
    const again = await invite();
    expect(await call(again)).toContain("has read private data");

    const { token } = await org.members.createMemberToken({ memberId: (await stage.memberNamed(org, "ann")).id });
    const clearing = stage.system.as(token).flows.clearAgentMarks({ agentId: (await agent()).id });
    // A token that an admin made is not the person.
    expect(await outcome(clearing)).toBe("role_required");
    await org.flows.clearAgentMarks({ agentId: (await agent()).id });
    expect(await call(again)).not.toContain("denied_by_policy");
  });

  test("keeps the rules, allowlist, budgets and compact mode, under a new id", async () => {
    const { org, invite, call, agent } = await invited();
    const { serverId } = org;
    const former = await agent();
    const scope = ofAgent(former);
    const { policy } = await org.policies.setToolPolicy({ serverId, tool: "read", action: PolicyAction.DENY, scope });
    const { budget } = await org.budgets.setBudget({ serverId, calls: 5, windowSeconds: 60, scope });
    await org.agents.setAgentTools({ agentId: former.id, allowlist: { entries: [{ serverId, tool: "read" }] } });
    await org.compactMode.setCompactMode({ scope, mode: CompactMode.OFF });

    expect(await call(await invite())).toContain("denied_by_policy");
    const { id: agentId } = await agent();
    expect(agentId).not.toBe(former.id);
    const etag = expect.any(String);
    expect((await org.policies.listToolPolicies({})).policies).toEqual([{ ...policy, agentId, etag }]);
    expect((await org.budgets.listBudgets({})).budgets).toEqual([{ ...budget, agentId, etag }]);
    expect((await org.agents.getAgent({ agentId })).agent.allowlist.entries).toMatchObject([{ tool: "read" }]);
    expect([...(await stage.sql`select compact_mode from agents where id = ${agentId}`)]).toEqual([
      { compact_mode: "off" },
    ]);
    const [{ changes }] = (await org.audit.listAuditEvents({ action: "CreateSignInLink" })).events;
    expect(changes.map(({ id }) => id)).toEqual(expect.arrayContaining([policy.id, budget.id, agentId, former.id]));
  });

  test("does not refill the person's share of a team's budget", async () => {
    const { org, invite, call, browser } = await invited();
    await org.budgets.setBudget({ serverId: org.serverId, calls: 1, windowSeconds: 86_400, perAgent: true });
    expect(await call(browser)).not.toContain("budget");
    await invite();
    expect(await call(await invite())).toContain("budget");
  });

  test("does not lift an offboarding, which an admin's readmission does", async () => {
    const { org, invite, call, agent } = await invited();
    await org.agents.offboardAgent({ agentId: (await agent()).id });
    const browser = await invite();
    const page = await browser.open(stage.request(await stage.register(), org.engUrl).url);
    expect([page.status, page.text]).toEqual([403, expect.stringContaining("offboarded")]);

    const teamgate = await shellOf(org);
    expect(await teamgate("member kept-out")).toMatch(/ann +offboarded/);
    await teamgate("member readmit ann --yes");
    expect(await keptOut(org)).toEqual([]);
    expect(await call(browser)).toContain('"result"');
  });

  test("nor do an offboarding and a readmission together lift a rule, which ends with the member", async () => {
    const { org, call, agent, browser } = await invited();
    const { serverId } = org;
    const scope = ofAgent(await agent());
    await org.policies.setToolPolicy({ serverId, tool: "read", action: PolicyAction.DENY, scope });
    await org.budgets.setBudget({ serverId, calls: 5, windowSeconds: 60, scope });
    await org.agents.offboardAgent({ agentId: scope.value });
    const teamgate = await shellOf(org);
    expect(await teamgate("export")).not.toContain("@ann");
    await teamgate("member readmit ann --yes");
    expect(await call(browser)).toContain("denied_by_policy");
    expect(await teamgate("budget list")).toContain("@ann");

    await teamgate("agent offboard @ann --yes");
    await teamgate("member delete ann --yes");
    expect((await teamgate("policy list")) + (await teamgate("budget list"))).not.toContain("@ann");
  });

  test("has a fate for every table that hangs on an agent", async () => {
    const ended = ["agent_clients", "agent_keys", "agent_units", "catalogs", "connect_links", "credentials"];
    const tables = await stage.sql`
      select distinct conrelid::regclass::text from pg_constraint where confrelid = 'agents'::regclass`.values();
    // Marks go by a person's first agent, so its successors have them.
    const kept = ["held_calls", "issuer_mappings", "marks"];
    expect(tables.flat().sort()).toEqual([...restrictionTables, ...ended, ...kept].sort());
  });
});

describe("with a provider", () => {
  async function signedIn() {
    const org = await stage.newTeams();
    const idp = await stage.addProvider(org);
    const signIn = (subject = "ann") =>
      stage.reach(stage.visitor(idp), `${stage.system.controlUrl}/sign-in?org=${org.id}`, subject);
    await signIn();
    async function setAgain() {
      await org.identity.deleteIdentityProvider({ confirmReset: true });
      await org.identity.setIdentityProvider({ ...idp });
      await org.identity.setGroupMapping({ group: "engineers", role: member(org.eng) });
    }
    return { org, idp, signIn, setAgain, ann: await stage.memberNamed(org, "ann") };
  }

  test("a deleted person stays out, also of a provider that is set anew, until an admin lets them in", async () => {
    const { org, signIn, setAgain, ann } = await signedIn();
    await org.members.deleteMember({ memberId: ann.id });
    expect(await signIn()).toMatchObject({ status: 403, text: expect.stringContaining("member readmit") });
    await setAgain();
    expect((await signIn()).status).toBe(403);
    const people = await keptOut(org);
    expect(people).toMatchObject([{ name: "ann", subject: "ann", cause: KeptOutCause.DELETED }]);

    await org.identity.readmitPerson({ keptOutId: people[0].id });
    expect(await outcome(org.identity.readmitPerson({ keptOutId: people[0].id }))).toBe("not_found");
    expect((await signIn()).status).toBe(200);
  });

  test("so does one whom an org file prunes, until their account is linked", async () => {
    const { org, signIn, ann } = await signedIn();
    await org.members.setMemberUnitRole({ memberId: ann.id, unitId: org.ops, role: UnitRole.MEMBER });
    const proposal = { orgJson: JSON.stringify({ version: 1, members: { admin: { role: "admin" } } }), prune: true };
    const { plan } = await org.orgFile.planOrgFile({ proposal });
    await org.orgFile.applyOrgFile({ proposal, planDigest: plan.digest });
    expect(await stage.memberNamed(org, "ann")).toBeUndefined();
    expect((await signIn()).status).toBe(403);

    await org.identity.setMemberAccount({ memberId: (await org.member("Ann", {})).id, subject: "ann" });
    expect([(await signIn()).status, await keptOut(org)]).toEqual([200, []]);
  });

  test("a provider that is deleted and set anew brings people back as the members that they were", async () => {
    const { org, signIn, setAgain, ann } = await signedIn();
    await org.agents.offboardAgent({ agentId: ann.agentId });
    await setAgain();
    await signIn();
    expect((await org.members.listMembers({})).members).toMatchObject([
      { name: "admin" },
      { id: ann.id, subject: "ann", agentId: ann.agentId },
    ]);
  });

  test("a person who is deleted while there is no provider stays out when it returns", async () => {
    const { org, idp, signIn, ann } = await signedIn();
    await org.identity.deleteIdentityProvider({ confirmReset: true });
    await org.members.deleteMember({ memberId: ann.id });
    await org.identity.setIdentityProvider({ ...idp });
    await org.identity.setGroupMapping({ group: "engineers", role: member(org.eng) });
    expect((await signIn()).status).toBe(403);
  });

  test("an account that was replaced does not come in as a new member without restrictions", async () => {
    const { org, signIn, ann } = await signedIn();
    await org.identity.setMemberAccount({ memberId: ann.id, subject: "ann-2", confirmReset: true });
    expect((await signIn()).status).toBe(403);
    expect(await keptOut(org)).toMatchObject([{ subject: "ann", cause: KeptOutCause.REPLACED }]);
  });
});

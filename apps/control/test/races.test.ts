import { ApprovalStatus, CredentialMode, OrgRole, RouteStatus } from "@teamgate/api";
import { startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bearer, ofAgent, orgKit, outcome, startPlane, team } from "./harness.ts";

let plane;
let replica;
let upstream;
beforeAll(async () => {
  [plane, upstream] = await Promise.all([startPlane(), startUpstream({ era: "dual", tools: ["read"] })]);
  replica = await startPlane({ dataDir: plane.dataDir, databaseUrl: plane.databaseUrl });
});
afterAll(() => Promise.all([plane.close(), replica.close(), upstream.close()]));

/**
 * Runs two writes on two replicas, once in each order. Both are inside their transactions, with their tokens checked,
 * before either may go on.
 */
function race(name, arrange) {
  test.each([0, 1])(`${name}, with write %i first`, async (firstIndex) => {
    const org = await plane.newOrg();
    const { writes, check } = await arrange(org, orgKit(replica, org.id, org.token));
    const blocked = async () =>
      (await plane.sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`)
        .length;
    const outcomes = [];
    await plane.sql.begin(async (sql) => {
      await sql`select from orgs where id = ${org.id} for update`;
      for (const [position, index] of [firstIndex, 1 - firstIndex].entries()) {
        outcomes[index] = outcome(writes[index]());
        await expect.poll(blocked).toBeGreaterThan(position);
      }
    });
    await check(await Promise.all(outcomes));
  });
}

async function boundTeam(org) {
  const unitId = await org.unit("eng");
  const serverId = await org.server("git", upstream.url, bearer);
  const bindingId = await org.bind(serverId, unitId, { credentialMode: CredentialMode.PER_AGENT });
  return { unitId, serverId, bindingId, agent: await org.agent("bot", [unitId]) };
}

const credentials = async (org) => (await org.servers.listMCPServerCredentials({})).credentials;

race("approve against revoke", async (org, twin) => {
  const { unitId, bindingId, agent } = await boundTeam(org);
  return {
    writes: [
      () => org.servers.approveMCPServerBinding({ bindingId, note: "approve" }),
      () => twin.servers.revokeMCPServerBinding({ bindingId, note: "revoke" }),
    ],
    async check(outcomes) {
      expect(outcomes).toEqual(["ok", "ok"]);
      const [last, earlier] = (await org.audit.listAuditEvents({})).events;
      expect(last.changes[0].before).toEqual(earlier.changes[0].after);
      const approved = last.action === "ApproveMCPServerBinding";
      expect((await org.servers.getMCPServerBinding({ bindingId })).binding.approval).toMatchObject(
        approved
          ? { status: ApprovalStatus.APPROVED, note: "approve" }
          : { status: ApprovalStatus.REVOKED, note: "revoke" },
      );
      expect((await org.view(unitId, agent)).status).toBe(approved ? RouteStatus.OPEN : RouteStatus.FORBIDDEN);
    },
  };
});

race("an agent's credential against its offboarding", async (org, twin) => {
  const { serverId, agent } = await boundTeam(org);
  return {
    writes: [
      () => org.setSecret(serverId, ofAgent(agent), "s3cret"),
      () => twin.agents.offboardAgent({ agentId: agent.id }),
    ],
    async check([set, offboard]) {
      expect(["ok", "agent_offboarded"]).toContain(set);
      expect([offboard, await credentials(org)]).toEqual(["ok", []]);
    },
  };
});

race("a new key against offboarding", async (org, twin) => {
  const { id: agentId } = (await boundTeam(org)).agent;
  return {
    writes: [() => org.agents.createAgentKey({ agentId }), () => twin.agents.offboardAgent({ agentId })],
    async check() {
      expect((await org.agents.listAgentKeys({ agentId })).keys.filter(({ revokedAt }) => !revokedAt)).toEqual([]);
    },
  };
});

race("an agent's credential against the deletion of its binding", async (org, twin) => {
  const { serverId, bindingId, agent } = await boundTeam(org);
  return {
    writes: [
      () => org.setSecret(serverId, ofAgent(agent), "s3cret"),
      () => twin.servers.deleteMCPServerBinding({ bindingId }),
    ],
    async check([set, deletion]) {
      expect(["ok", "not_bound"]).toContain(set);
      expect([deletion, await credentials(org)]).toEqual(["ok", []]);
    },
  };
});

race("two first credentials for one team", async (org, twin) => {
  const { serverId, unitId } = await boundTeam(org);
  return {
    writes: [() => org.setSecret(serverId, team(unitId), "one"), () => twin.setSecret(serverId, team(unitId), "two")],
    async check(outcomes) {
      expect(outcomes).toEqual(["ok", "ok"]);
      expect(await credentials(org)).toMatchObject([{ version: 2 }]);
    },
  };
});

race("two moves that would form a cycle", async (org, twin) => {
  const [a, b] = [await org.unit("a"), await org.unit("b")];
  const [belowA, belowB] = [await org.unit("x", a), await org.unit("y", b)];
  const move = (by, unitId, value) => () => by.orgs.moveUnit({ unitId, destination: { case: "parentId", value } });
  return {
    writes: [move(org, a, belowB), move(twin, b, belowA)],
    async check(outcomes) {
      expect([...outcomes].sort()).toEqual(["ok", "unit_cycle"]);
      expect((await org.orgs.listUnits({})).units.map(({ path }) => path)).toEqual(
        outcomes[0] === "ok" ? ["b", "b/y", "b/y/a", "b/y/a/x"] : ["a", "a/x", "a/x/b", "a/x/b/y"],
      );
    },
  };
});

race("two admins who demote each other", async (org) => {
  const second = await org.member("second", { orgRole: OrgRole.ADMIN });
  const first = (await org.members.whoAmI({})).member;
  return {
    writes: [
      () => org.members.updateMember({ memberId: second.id, orgRole: OrgRole.NONE }),
      () => replica.as(second.token).members.updateMember({ memberId: first.id, orgRole: OrgRole.NONE }),
    ],
    async check(outcomes) {
      expect([...outcomes].sort()).toEqual(["ok", "role_required"]);
      expect(await plane.sql`select from members where org_id = ${org.id} and org_role = 'admin'`).toHaveLength(1);
    },
  };
});

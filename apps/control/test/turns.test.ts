import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { OrgRole } from "@teamgate/api";
import { startUpstream } from "@teamgate/testkit";
import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Database } from "../src/platform/database/database.ts";
import { requestCatalogs } from "../src/workflows/discovery/first-use.ts";
import * as sync from "../src/workflows/org-file/sync.ts";
import { bearer, orgKit, outcome, startPlane, team } from "./harness.ts";

let plane;
let replica;
beforeAll(async () => {
  plane = await startPlane();
  replica = await startPlane({ dataDir: plane.dataDir, databaseUrl: plane.databaseUrl });
});
afterAll(() => Promise.all([plane.close(), replica.close()]));

const blocked = async () =>
  (await plane.sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`)
    .length;
const untilBlocked = (count) => expect.poll(blocked, { timeout: 20_000 }).toBeGreaterThanOrEqual(count);
/** Waits for a lock of this type. Background writes take neither a table's lock nor an advisory one. */
function untilLock(type, granted) {
  const locks = () => plane.sql`
    select from pg_locks join pg_stat_activity using (pid)
    where datname = current_database() and wait_event_type = 'Lock' and locktype = ${type} and granted = ${granted}`;
  return expect.poll(locks, { timeout: 20_000 }).toHaveLength(1);
}
const actions = async (org) => (await org.audit.listAuditEvents({})).events.map(({ action }) => action);
const wanted = new AbortController().signal;

/** Runs `during` while another session holds a lock. */
function holding(lock, during) {
  return plane.sql.begin(async (sql) => {
    await lock(sql);
    return { ...(await during()) };
  });
}
const orgLocks =
  (...orgs) =>
  (sql) =>
    sql`select from orgs where id = any(${orgs.map(({ id }) => id)}::uuid[]) for no key update`;
/** A file with a unit gets stuck on this, with its org's lock in hand. */
const unitsLock = (sql) => sql`lock table units in share mode`;

describe.each([
  ["the same control plane", () => plane],
  ["another control plane", () => replica],
])("a revocation on %s", (_, where) => {
  async function stage() {
    const org = await plane.newOrg();
    const agent = await org.agent("bot", [await org.unit("eng")]);
    const proposal = {
      orgJson: JSON.stringify({ version: 1, units: { ops: {} }, agents: { bot: { units: ["eng"] } } }),
    };
    const { plan } = await org.orgFile.planOrgFile({ proposal });
    const apply = () => org.orgFile.applyOrgFile({ proposal, planDigest: plan.digest });
    return { org, agent, proposal, apply, twin: orgKit(where(), org.id, org.token) };
  }

  async function interrupt(long, revoke) {
    const { result } = await holding(unitsLock, async () => {
      const result = outcome(long());
      await untilLock("relation", false);
      await revoke();
      return { result };
    });
    return result;
  }

  test("interrupts an apply, which then runs again", async () => {
    const { org, agent, apply, twin } = await stage();
    expect(await interrupt(apply, () => twin.agents.revokeAgentKey({ keyId: agent.keyId }))).toBe("ok");
    expect((await actions(org)).slice(0, 3)).toEqual(["ApplyOrgFile", "RevokeAgentKey", "RegisterAgent"]);
    expect(plane.logs.join()).not.toContain("an RPC failed");
  });

  test("is not undone by the apply that it interrupted", async () => {
    const { agent, apply, twin } = await stage();
    expect(await interrupt(apply, () => twin.agents.offboardAgent({ agentId: agent.id }))).toBe("stale_plan");
  });

  test("stops the apply of the token that it revokes", async () => {
    const { org, proposal, twin } = await stage();
    const admin = await org.member("second", { orgRole: OrgRole.ADMIN });
    const { plan } = await admin.orgFile.planOrgFile({ proposal });
    const apply = () => admin.orgFile.applyOrgFile({ proposal, planDigest: plan.digest });
    const revoke = () => twin.members.revokeMemberToken({ tokenId: admin.tokenId });
    expect(await interrupt(apply, revoke)).toBe("token_invalid");
  });

  test("interrupts a plan", async () => {
    const { org, agent, proposal, twin } = await stage();
    const suspend = () => twin.suspensions.suspend({ target: { case: "agentId", value: agent.id }, reason: "leak" });
    expect(await interrupt(() => org.orgFile.planOrgFile({ proposal }), suspend)).toBe("ok");
  });

  test("goes ahead of the writes that wait", async () => {
    const { org, agent, twin } = await stage();
    const { writes } = await holding(orgLocks(org), async () => {
      const writes = ["a", "b", "c"].map((name) => org.unit(name));
      await untilBlocked(1);
      writes.push(twin.agents.revokeAgentKey({ keyId: agent.keyId }));
      await untilLock("advisory", true);
      return { writes };
    });
    await Promise.all(writes);
    expect((await actions(org)).slice(0, 4)).toEqual(["CreateUnit", "CreateUnit", "CreateUnit", "RevokeAgentKey"]);
  });
});

test("a token whose revocations are refused time and again goes first no more", async () => {
  const org = await plane.newOrg();
  const member = await org.member("wolf", {});
  const revoke = () => outcome(member.agents.revokeAgentKey({ keyId: randomUUID() }));
  for (let n = 0; n < 10; n++) await revoke();
  const { writes } = await holding(orgLocks(org), async () => {
    const unit = org.unit("a");
    await untilBlocked(1);
    for (let n = 0; n < 3; n++) await org.orgs.getOrg({});
    const writes = [unit, revoke()];
    for (let n = 0; n < 10; n++) await org.orgs.getOrg({});
    return { writes };
  });
  await Promise.all(writes);
  expect((await actions(org)).slice(0, 2)).toEqual(["RevokeAgentKey", "CreateUnit"]);
});

test("writes that wait for their orgs leave room for other orgs, leases and views", async () => {
  const orgs = await Promise.all(Array.from({ length: 6 }, () => plane.newOrg()));
  const [other, first] = [orgs.pop(), orgs[0]];
  const unitId = await first.unit("eng");
  const agent = await first.agent("bot", [unitId]);
  const { writes } = await holding(orgLocks(...orgs), async () => {
    const writes = orgs.flatMap((org) => Array.from({ length: 12 }, (_, n) => org.unit(`u${n}`)));
    await untilBlocked(4);
    await other.unit("free");
    await first.view(unitId, agent);
    const edgeId = randomUUID();
    await plane.resolver.sync({ edgeId });
    await plane.resolver.releaseLease({ edgeId });
    return { writes };
  });
  expect(await Promise.all(writes)).toHaveLength(60);
});

test("a view that asks for its agent's own catalog does not wait for the org's lock", async () => {
  const upstream = await startUpstream({ era: "dual", tools: ["read"] });
  onTestFinished(() => upstream.close());
  const org = await plane.newOrg();
  const unitId = await org.unit("eng");
  const serverId = await org.server("git", upstream.url, bearer);
  await org.bind(serverId, unitId);
  await org.setSecret(serverId, team(unitId), "secret");
  const agent = await org.agent("bot", [unitId]);
  const [{ id: credentialId }] = await plane.sql`select id from credentials where org_id = ${org.id}`;
  const deps = { database: new Database(plane.sql), discoveryQueue: { wake() {} } };
  await holding(orgLocks(org), () => requestCatalogs(deps, [{ orgId: org.id, credentialId, agentId: agent.id }], true));
  await expect.poll(() => plane.sql`select from catalogs where agent_id = ${agent.id}`).toHaveLength(1);
});

function databaseOf(max, patience) {
  const pool = postgres(plane.databaseUrl, { max });
  onTestFinished(() => pool.end());
  return new Database(pool, patience);
}

test("a write that has waited too long is refused, in the line and at the lock", async () => {
  const org = await plane.newOrg();
  const database = databaseOf(10, { maxWaitMs: 100 });
  const write = () => expect(database.write(org.id, async () => {})).rejects.toThrow("the org's other writes");
  await holding(orgLocks(org), () => Promise.all([write(), write()]));
});

test("a flood of revocations lets other writes by", async () => {
  const { id } = await plane.newOrg();
  const database = databaseOf(10);
  const order = [];
  const write = (lane) => database.inLane(lane).write(id, async () => void order.push(lane));
  await Promise.all([...Array.from({ length: 40 }, () => write("revocation")), write("other")]);
  expect(order.indexOf("other")).toBeGreaterThan(10);
  expect(order.at(-1)).toBe("revocation");
});

describe("on one connection", () => {
  /** Starts a write that marks its org, and whose first attempt never ends by itself. */
  async function startLongWork(database, orgId) {
    const begun = Promise.withResolvers();
    let attempts = 0;
    const work = async (sql) => {
      await sql`update orgs set name = name || '!'`;
      begun.resolve();
      if (++attempts === 1) for (;;) await Promise.all([sql`select 1`, sleep(5)]);
      return attempts;
    };
    const done = database.write(orgId, work, wanted).catch(({ message }) => message);
    await begun.promise;
    return { done };
  }
  const marks = async (sql) => (await sql`select name from orgs`)[0].name.split("!").length - 1;

  test.each(["revocation", "view"])("long work gives way to another org's %s, which sees none of it", async (lane) => {
    const [org, other] = await Promise.all([plane.newOrg(), plane.newOrg()]);
    const database = databaseOf(1);
    const { done } = await startLongWork(database, org.id);
    const reads = [other, org].map(({ id }) => database.inLane(lane).read(id, marks));
    expect(await Promise.all(reads)).toEqual([0, 0]);
    expect(await done).toBe(2);
    expect(await database.read(org.id, marks)).toBe(1);
  });

  test("what is to be suspended can be found by its name during a plan, as the CLI does", async () => {
    const embedded = await startPlane({ embedded: true });
    onTestFinished(embedded.close);
    const org = await embedded.newOrg();
    await org.agent("bot", [await org.unit("eng")]);
    const [begun, ended] = [Promise.withResolvers(), Promise.withResolvers()];
    const stuck = vi.spyOn(sync, "syncFile").mockImplementationOnce(() => begun.resolve() ?? ended.promise);
    onTestFinished(() => ended.reject(new Error("The test has ended.")) ?? stuck.mockRestore());
    const plan = outcome(org.orgFile.planOrgFile({ proposal: { orgJson: '{"version":1}' } }));
    await begun.promise;
    const { agents } = await org.agents.listAgents({ name: "bot" }, { timeoutMs: 10_000 });
    await org.suspensions.suspend({ target: { case: "agentId", value: agents[0].id }, reason: "leak" });
    expect(await plan).toBe("ok");
  });

  test("work that would cost the edges their leases is refused", async () => {
    const { id } = await plane.newOrg();
    const database = databaseOf(1, { leaseWaitMs: 100 });
    const { done } = await startLongWork(database, id);
    expect(await database.inLane("lease").read(id, marks)).toBe(0);
    expect(await done).toContain("Take it in parts");
  });

  test("leases go first, then revocations, and orgs share the rest", async () => {
    const database = databaseOf(1);
    const [a, b] = [randomUUID(), randomUUID()];
    const order = [];
    const asks = [
      ["other", a],
      ["other", a],
      ["other", a],
      ["other", b],
      ["revocation", a],
      ["lease", a],
    ];
    await Promise.all(asks.map(([lane, id], n) => database.inLane(lane).read(id, async () => void order.push(n))));
    expect(order).toEqual([0, 5, 4, 1, 3, 2]);
  });
});

import { randomUUID } from "node:crypto";
import { enforcedFeatures } from "@teamgate/api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loggedRevisions } from "../src/kernel/revisions.ts";
import { bearer, fallback, outcome, startPlane } from "./harness.ts";

// So long that a write which returns within a test cannot have waited a lease out.
const leaseMs = 3_600_000;

let plane;
let replica;
beforeAll(async () => {
  plane = await startPlane({ leaseMs });
  replica = await startPlane({ leaseMs, dataDir: plane.dataDir, databaseUrl: plane.databaseUrl });
});
afterAll(() => Promise.all([plane.close(), replica.close()]));

/** An edge that syncs only when it is told to. */
async function handEdge({ resolver }) {
  const edgeId = randomUUID();
  const edge = {
    edgeId,
    async sync(mayHold = false) {
      const reply = await resolver.sync({ edgeId, applied: edge.stamp, mayHold, features: enforcedFeatures });
      edge.stamp = reply.stamp;
      return reply;
    },
    release: () => resolver.releaseLease({ edgeId }),
  };
  await edge.sync();
  await edge.sync();
  return edge;
}

function watched(promise) {
  const watch = { done: false };
  watch.result = promise.finally(() => (watch.done = true));
  return watch;
}

const changeAccess = (org) => org.orgs.updateOrg({});

test("a first sync resets the edge, and gives it its settings", async () => {
  const edgeId = randomUUID();
  const reply = await plane.resolver.sync({ edgeId, url: "http://127.0.0.1:1" });
  expect(reply).toMatchObject({ reset: true, leaseMs, settings: { authorizationServer: plane.url } });
  expect((await plane.operator.members.whoAmI({})).edgeUrl).toBe("http://127.0.0.1:1");
  expect((await plane.operator.instance.listEdges({})).edges).toMatchObject([{ id: edgeId }]);
  await plane.resolver.releaseLease({ edgeId });
  expect((await plane.operator.instance.listEdges({})).edges).toEqual([]);
  expect(await outcome(plane.resolver.sync({ edgeId }))).toBe("lease_released");
});

test("a write returns only when every edge, on any replica, has reported it", async () => {
  const [org, bystander] = [await plane.newOrg(), await plane.newOrg()];
  const [near, far] = [await handEdge(plane), await handEdge(replica)];
  const polls = [near.sync(true), far.sync(true)];
  const write = watched(changeAccess(org));
  for (const reply of await Promise.all(polls)) expect(reply).toMatchObject({ changedOrgIds: [org.id], reset: false });

  await near.sync();
  // A write that edges have no stake in does not wait for them.
  await bystander.unit("eng");
  expect(write.done).toBe(false);
  expect((await far.sync()).changedOrgIds).toEqual([]);
  await write.result;
  await Promise.all([near.release(), far.release()]);
});

test("an edge hears what a narrow write reached, or the whole org once the log has moved past it", async () => {
  const org = await plane.newOrg();
  const agent = await org.agent("bot", [await org.unit("eng")]);
  const since = async (applied) => {
    const edgeId = randomUUID();
    const { changedOrgIds, changes } = await plane.resolver.sync({ edgeId, applied });
    await plane.resolver.releaseLease({ edgeId });
    return [changedOrgIds, changes.map(({ ids }) => ids)];
  };
  const { stamp } = await org.view(randomUUID(), agent);
  await org.agents.revokeAgentKey({ keyId: agent.keyId });
  await plane.sql`update instance set last_revision = last_revision + ${String(loggedRevisions - 2n)}`;
  await org.agents.setAgentTools({ agentId: agent.id });
  expect(await since(stamp)).toEqual([[], [[agent.keyId], [agent.id]]]);
  await org.agents.setAgentTools({ agentId: agent.id });
  expect(await plane.sql`select from access_changes where org_id = ${org.id}`).toHaveLength(2);
  expect(await since(stamp)).toEqual([[org.id], []]);
});

test("an edge that gives its lease up ends the wait", async () => {
  const edge = await handEdge(plane);
  const write = watched(changeAccess(await plane.newOrg()));
  await edge.sync(true);
  expect(write.done).toBe(false);
  await edge.release();
  await write.result;
});

const removals = {
  async not_found(org) {
    const unitId = await org.unit("eng");
    return () => org.orgs.deleteUnit({ unitId });
  },
  async not_in_unit(org) {
    const unitIds = [await org.unit("eng"), await org.unit("sales")];
    const agent = await org.agent("bot", unitIds);
    return () => org.agents.removeAgentFromUnit({ agentId: agent.id, unitId: unitIds[0] });
  },
  async nothing_to_backfill(org) {
    const request = { name: "git", url: "http://127.0.0.1:1/mcp", ...bearer };
    const serverId = (await org.servers.registerMCPServer(request)).server.id;
    await org.bind(serverId, await org.unit("eng"));
    await org.setSecret(serverId, fallback, "shared");
    return () => org.servers.backfillMCPServerCredentials({ serverId });
  },
};

test.each(Object.keys(removals))("a retried removal that gets %s waits for the edges too", async (reason) => {
  const org = await plane.newOrg();
  const remove = await removals[reason](org);
  const edge = await handEdge(plane);
  const first = remove();
  await edge.sync(true);
  const retry = watched(outcome(remove()));
  await expect.poll(async () => (await org.audit.listAuditEvents({})).events[0].reason).toBe(reason);
  await org.unit("ops");
  const returnedEarly = retry.done;
  await edge.sync();
  await Promise.all([first, edge.release()]);
  expect([returnedEarly, await retry.result]).toEqual([false, reason]);
});

test("revisions commit in order, so an edge misses none of many writes at once", async () => {
  const orgs = await Promise.all(Array.from({ length: 12 }, () => plane.newOrg()));
  const edge = await handEdge(replica);
  const writes = watched(Promise.all(orgs.map(changeAccess)));
  const heard = [];
  for (let n = 0; n < 5000 && !writes.done; n++) heard.push(...(await edge.sync()).changedOrgIds);
  expect(heard.sort()).toEqual(orgs.map(({ id }) => id).sort());
  await edge.release();
});

test("the list of edges shows how far behind each is", async () => {
  const org = await plane.newOrg();
  const edge = await handEdge(plane);
  const behind = async () =>
    (await plane.operator.instance.listEdges({})).edges.find(({ id }) => id === edge.edgeId).revisionsBehind;
  expect(await behind()).toBe(0n);
  const writes = Promise.all([changeAccess(org), changeAccess(org)]);
  await expect.poll(behind).toBe(2n);
  await edge.sync();
  await edge.sync();
  await writes;
  expect(await behind()).toBe(0n);
  await edge.release();
});

test("a replica that drains lets a write finish that is waiting for an edge", async () => {
  const leaving = await startPlane({ leaseMs, dataDir: plane.dataDir, databaseUrl: plane.databaseUrl });
  const org = await leaving.newOrg();
  const edge = await handEdge(leaving);
  const before = edge.stamp.revision;
  const write = outcome(changeAccess(org));
  await expect.poll(async () => (await edge.sync()).stamp.revision).toBeGreaterThan(before);
  leaving.drain();
  const closed = leaving.close();
  await edge.sync();
  expect(await write).toBe("ok");
  await closed;
  await plane.resolver.releaseLease({ edgeId: edge.edgeId });
});

test("with short leases", async () => {
  const brief = await startPlane({ leaseMs: 700 });
  const org = await brief.newOrg();
  const leased = async () => (await brief.operator.instance.listEdges({})).edges.length;

  // A silent edge is waited out.
  const edge = await handEdge(brief);
  await changeAccess(org);
  expect(await leased()).toBe(0);

  // So is one whose token is revoked, which can never sync again.
  const { edgeToken, token } = await brief.operator.instance.createEdgeToken({ name: "second" });
  const second = await handEdge(brief.as(token));
  expect(await outcome(brief.resolver.sync({ edgeId: second.edgeId }))).toBe("lease_released");
  await brief.operator.instance.revokeEdgeToken({ edgeTokenId: edgeToken.id });
  expect(await leased()).toBe(0);
  expect(await outcome(second.sync())).toBe("token_invalid");

  // A database that went back starts a new epoch, and writers wait a whole lease for edges it does not know.
  const { stamp } = await edge.sync();
  await brief.sql`update instance set last_revision = 0`;
  const reply = await edge.sync(true);
  expect(reply.reset).toBe(true);
  expect(reply.stamp.epoch).not.toBe(stamp.epoch);
  await edge.release();
  await changeAccess(org);
  expect(await brief.sql`select from instance where epoch_changed_at + '700 ms' < clock_timestamp()`).toHaveLength(1);
  await brief.close();
});

test("after a crash, a control plane with its own edge removes that edge's lease and no other", async () => {
  const crashed = await startPlane({ leaseMs, withEdge: true });
  const stranger = await handEdge(crashed);
  await crashed.resolver.sync({ edgeId: crashed.edgeId });
  await crashed.close();
  const again = await startPlane({
    leaseMs,
    withEdge: true,
    dataDir: crashed.dataDir,
    databaseUrl: crashed.databaseUrl,
  });
  expect((await again.operator.instance.listEdges({})).edges.map(({ id }) => id)).toEqual([stranger.edgeId]);
  await again.close();
});

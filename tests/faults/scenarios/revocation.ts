import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Clients, PolicyAction } from "@teamgate/api";
import { until } from "@teamgate/testkit";
import { clientsFor } from "@teamgate/testkit/system";
import { startBalancer } from "../balancer.ts";
import { edgeIndexes } from "../history.ts";
import type { Stage } from "../stage.ts";
import type { Plays, Scene } from "./play.ts";

/** Three agents, warm on every edge, who are about to lose their key, their tool, and their server's secret. */
async function addVictims(stage: Stage) {
  const { legacy, rotating } = stage.servers;
  const [keyed, ruled, shared] = await Promise.all((["legacy", "modern", "legacy"] as const).map(stage.newClient));
  const [secret, next] = [rotating.secret, randomUUID()];
  const rule = { serverId: legacy.serverId, tool: "work", action: PolicyAction.DENY };
  const victims = [
    { client: keyed, server: "modern", revoke: (by: Clients) => by.agents.revokeAgentKey({ keyId: keyed.keyId }) },
    {
      client: ruled,
      server: "legacy",
      revoke: (by: Clients) => by.policies.setToolPolicy({ ...rule, scope: { case: "agentId", value: ruled.agentId } }),
    },
    { client: shared, server: "rotating", secret, revoke: (by: Clients) => rotating.setSecret(next, by) },
  ];
  rotating.secret = next;
  await Promise.all(victims.map(({ client, server }) => stage.warm(client, { server })));

  type Victim = (typeof victims)[number];
  const probe = ({ client, server }: Victim, edges = edgeIndexes) =>
    Promise.all(edges.map((edge) => client.call({ role: "probe", server, edge })));
  const revoke = (victim: Victim, by: Clients) =>
    stage.write({ revokes: { agent: victim.client.agentId, secret: victim.secret } }, () => victim.revoke(by));
  return {
    victims,
    probe,
    revoke,
    probeAll: () => Promise.all(victims.map((victim) => probe(victim))),
    /** Each victim calls those edges as soon as its own revocation has returned. */
    async revokeAll(edges: number[], by = stage.admin) {
      const steps = victims.map(async (victim) => {
        await until("a revocation is acknowledged", () => revoke(victim, by), 500);
        await probe(victim, edges);
      });
      await Promise.all(steps);
    },
  };
}

async function underLoad({ stage, startLoad }: Scene) {
  const cast = await addVictims(stage);
  const load = startLoad();
  for (const { client, server } of cast.victims) load.add(client, server);
  await load.flow();
  return cast;
}

/** `by` is who takes the writes. */
export async function cutOff(scene: Scene, by?: Clients): Promise<void> {
  const { stage, edge } = scene;
  const { revokeAll } = await underLoad(scene);
  await stage.during(async () => {
    stage.fleet.links[edge].cut();
    await revokeAll(edgeIndexes, by);
    stage.fleet.links[edge].heal();
  });
}

export const revocation: Plays = {
  async "edge frozen"(scene) {
    const { stage, edge, others } = scene;
    const { revokeAll, probeAll } = await underLoad(scene);
    const [member, link] = [stage.fleet.edges[edge], stage.fleet.links[edge]];
    await stage.during(async () => {
      process.kill(member.pid, "SIGSTOP");
      member.inService = false;
      // So that it wakes with its old caches, its timers late, and no news.
      link.cut();
      await revokeAll(others);
      const waiting = probeAll();
      await sleep(100);
      process.kill(member.pid, "SIGCONT");
      await waiting;
      link.heal();
      member.inService = true;
    });
  },

  "edge cut off": cutOff,

  async "edge killed"(scene) {
    const { stage, edge, others } = scene;
    const { fleet, servers } = stage;
    const link = fleet.links[edge];
    const { revokeAll, probeAll } = await underLoad(scene);
    // The first batch is stored but not acknowledged, so it is shipped again. Those after it wait on the disk.
    link.cut(/RecordCalls/, { repliesOnly: true });
    await until("a batch of records is stored", link.swallowed);
    for (const client of stage.regulars) {
      await until("a call hangs", async () => {
        const { id, done } = client.start({ role: "flood", edge, server: "hanging", tool: "wait" });
        let ended = false;
        void done.then(() => (ended = true));
        await until("a call arrives or ends", () => ended || servers.hanging.held.has(id));
        return !ended;
      });
    }
    await stage.during(async () => {
      await fleet.remove("edge", edge).kill();
      link.heal();
      await Promise.all([revokeAll(others), fleet.start("edge", edge)]);
      await probeAll();
    });
  },

  async "control plane dies"(scene) {
    const { stage, edge, others } = scene;
    const { fleet } = stage;
    const { victims, probe, revoke, revokeAll } = await underLoad(scene);
    const [victim] = victims;
    const doomed = await startBalancer(() => [fleet.controls[0]]);
    doomed.cut(/./, { repliesOnly: true });
    await stage.during(async () => {
      fleet.links[edge].cut();
      const unanswered = revoke(victim, clientsFor(doomed.url, stage.adminToken));
      const committed = async () => (await probe(victim, others)).some(({ outcome }) => outcome === "token_invalid");
      await until("the revocation is committed", committed);
      await fleet.remove("control", 0).kill();
      await doomed.close();
      await unanswered;
      // The retry changes nothing, and must still wait for the edge that is cut off. Alone, no other write hides that.
      await until("the retry is acknowledged", () => revoke(victim, stage.admin), 500);
      await probe(victim);
      await revokeAll(edgeIndexes);
      fleet.links[edge].heal();
    });
  },
};

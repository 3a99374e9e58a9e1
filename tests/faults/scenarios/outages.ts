import { until } from "@teamgate/testkit";
import { edgeIndexes } from "../history.ts";
import type { Plays } from "./play.ts";
import { crossEdges } from "./sessions.ts";

export const outages: Plays = {
  async "control planes restart"({ stage, startLoad }) {
    const load = startLoad({ withQuestions: true });
    await load.flow();
    await Promise.all([0, 1].map((index) => stage.fleet.remove("control", index).kill()));
    await stage.during(load.flow);
    await stage.fleet.revive();
    await load.flow();
  },

  async "Postgres restarts"({ stage, startLoad }) {
    const load = startLoad({ withQuestions: true });
    await load.flow();
    // An immediate shutdown, so it starts again from its log as after a crash.
    await stage.fleet.postgres.stop();
    await stage.during(load.flow);
    await stage.fleet.postgres.restart();
    await until("a write is taken", () => stage.createUnit(stage.otherAdmin), 200);
    await load.flow();
  },

  async "Redis lost"({ stage, startLoad, edge, others }) {
    const { redis } = stage.fleet;
    const [seenByOne, newcomer] = await Promise.all((["legacy", "legacy"] as const).map(stage.newClient));
    await seenByOne.call({ role: "probe", edge, server: "legacy" });
    const load = startLoad();
    await redis.stop();
    await stage.during(async () => {
      for (const client of [seenByOne, newcomer]) {
        for (const at of edgeIndexes) await client.call({ role: "probe", edge: at, server: "legacy" });
      }
      await load.flow();
    });
    await redis.restart();
    const connected = async () => {
      const clients = await redis.ask("client", "list");
      return clients.match(/ sub=2 /g)?.length === 3 && clients.match(/ cmd=(eval|evalsha|publish) /g)?.length === 3;
    };
    await until("every edge is back at Redis", async () => {
      // A handshake makes the edge use its connection.
      for (const at of edgeIndexes) {
        newcomer.session = undefined;
        await newcomer.call({ role: "probe", edge: at });
      }
      return connected();
    });
    await load.flow();
    await load.stop();
    // An edge's copy of a lost session lasts some seconds, and its handshake must not fall into the next scenario.
    for (const client of stage.regulars) client.session = undefined;
    await crossEdges(stage, edge, others[0]);
  },

  async "spool full"({ stage, edge }) {
    const link = stage.fleet.links[edge];
    const padding = "x".repeat(16_000);
    await stage.during(async () => {
      link.cut(/RecordCalls/);
      const refused = async () => {
        const calls = await Promise.all(stage.regulars.map((client) => client.call({ role: "flood", edge, padding })));
        return calls.every(({ outcome }) => outcome === "audit_spool_full");
      };
      await until("the spool is full", refused, 0);
      link.heal();
    });
  },
};

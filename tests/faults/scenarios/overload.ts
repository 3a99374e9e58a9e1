import { type Era, eras, until } from "@teamgate/testkit";
import type { CallOptions, Client } from "../client.ts";
import { limits } from "../fleet.ts";
import type { Request } from "../history.ts";
import type { Stage } from "../stage.ts";
import type { Upstream } from "../upstream.ts";
import type { Plays } from "./play.ts";

/** Sends far more than the limit at once, and resolves when all are running, waiting or refused. */
async function flood(clients: Client[], options: Partial<CallOptions>, upstream: Upstream, limit: number) {
  const ended: Request[] = [];
  const calls = clients.flatMap((client) =>
    Array.from({ length: 3 * limit }, () => client.start({ ...options, role: "flood", tool: "wait" })),
  );
  const all = Promise.all(calls.map(async ({ done }) => ended.push(await done)));
  const running = () => calls.filter(({ id }) => upstream.held.has(id)).length;
  await until("the flood is shed", () => running() >= limit && ended.length >= calls.length - 2 * limit);
  return { all };
}

async function addClients(stage: Stage, ...wanted: Era[]): Promise<Client[]> {
  const clients = await Promise.all(wanted.map(stage.newClient));
  await Promise.all(clients.map((client) => stage.warm(client)));
  return clients;
}

export const overload: Plays = {
  async "hung server"({ stage, startLoad, edge }) {
    const { hanging } = stage.servers;
    const clients = await addClients(stage, "legacy", "modern", "modern");
    const options = { edge, server: "hanging" };
    const load = startLoad({ withQuestions: true });
    const { all } = await flood(clients, options, hanging, limits.perServer);
    await stage.during(async () => {
      // Even the agents that are stuck there can use other servers.
      for (const client of clients) for (const server of eras) await client.call({ role: "probe", edge, server });
      await load.flow();
    });
    hanging.become("failing");
    await all;
    const opened = async () => {
      const calls = await Promise.all(clients.map((client) => client.call({ ...options, role: "retry" })));
      return calls.some(({ outcome }) => outcome === "breaker_open");
    };
    await until("the breaker opens", opened);
    hanging.become("answering");
    await stage.warm(clients[0], options);
    hanging.mode = "holding";
  },

  async "noisy agent"({ stage, startLoad, edge }) {
    const { modern } = stage.servers;
    const [noisy, quiet] = await addClients(stage, "modern", "legacy");
    const load = startLoad();
    const { all } = await flood([noisy], { edge }, modern, limits.perAgent);
    await stage.during(async () => {
      for (let turn = 0; turn < 10; turn++) {
        const noise = Array.from({ length: 10 }, () => noisy.call({ role: "flood", edge }));
        await Promise.all([...noise, quiet.call({ role: "probe", edge })]);
      }
      await load.flow();
    });
    modern.become("answering");
    await all;
    modern.mode = "holding";
  },
};

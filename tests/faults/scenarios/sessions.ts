import { eras, until } from "@teamgate/testkit";
import type { Fleet, Kind } from "../fleet.ts";
import { edgeIndexes } from "../history.ts";
import type { Stage } from "../stage.ts";
import type { Plays } from "./play.ts";

/** Each pair of eras, with the call at one edge and the answer or the cancellation at another. */
export async function crossEdges(stage: Stage, from: number, to: number): Promise<void> {
  for (const client of stage.regulars.slice(0, 2)) {
    for (const server of eras) {
      await client.call({ role: "answer", edge: from, server, tool: "ask", onAsked: () => to });
      // A modern client cancels by closing its own request.
      if (client.era === "modern") continue;
      const { held } = stage.servers[server];
      const { id, done } = client.start({ role: "cancel", edge: from, server, tool: "wait" });
      await until("the call arrives", () => held.has(id));
      await client.cancel(id, to);
      await until("the server hears of the cancellation", () => !held.has(id));
      await done;
    }
  }
}

/**
 * Stops a process as an orchestrator does, and resolves once it has exited. With a shutdown delay the balancers learn
 * of it from its readiness. Without one it is taken out of them first, which holds however slow the machine is.
 */
async function retire(fleet: Fleet, kind: Kind, index: number): Promise<void> {
  const member = (kind === "edge" ? fleet.edges : fleet.controls)[index];
  if (fleet.shutdownDelayMs === 0) {
    member.inService = false;
    await until("its requests have ended", () => member.open === 0);
  }
  const exited = member.stop();
  if (member.inService) await until("readiness fails", async () => !(await fetch(`${member.url}/readyz`)).ok);
  fleet.remove(kind, index);
  const status = await exited;
  if (status !== 0) throw new Error(`The ${kind} ${index} exited with status ${status}.`);
}

/** Restarts an edge that has a running call, and a parked one whose answer comes after the edge has closed its port. */
async function restartEdge(stage: Stage, [legacy, modern], edge: number): Promise<void> {
  const running = legacy.start({ role: "probe", edge, server: "legacy", tool: "wait" });
  await until("the call arrives", () => stage.servers.legacy.held.has(running.id));
  // A stopping edge ends its streams as it closes its port.
  const closing = (await legacy.listen(edge)).text();
  const asked = Promise.withResolvers<void>();
  async function onAsked() {
    asked.resolve();
    await closing;
    stage.servers.legacy.release(running.id);
    await running.done;
    return (edge + 1) % edgeIndexes.length;
  }
  const held = modern.call({ role: "answer", edge, server: "legacy", tool: "ask", onAsked });
  await Promise.race([asked.promise, held]);
  await Promise.all([retire(stage.fleet, "edge", edge), held]);
  await stage.fleet.start("edge", edge);
}

export const sessions: Plays = {
  async "across edges"({ stage, startLoad }) {
    startLoad({ withQuestions: true });
    await stage.during(async () => {
      for (const edge of edgeIndexes) await crossEdges(stage, edge, (edge + 1) % edgeIndexes.length);
    });
  },

  async "rolling restart"({ stage, startLoad }) {
    const clients = await Promise.all(eras.map(stage.newClient));
    const load = startLoad({ withQuestions: true });
    async function rollControls() {
      for (const index of [0, 1]) {
        await retire(stage.fleet, "control", index);
        await stage.fleet.start("control", index);
      }
    }
    async function rollEdges() {
      for (const edge of edgeIndexes) await restartEdge(stage, clients, edge);
    }
    await stage.during(async () => {
      // Side by side, as when one release updates both.
      await Promise.all([rollControls(), rollEdges()]);
      await load.flow();
    });
  },
};

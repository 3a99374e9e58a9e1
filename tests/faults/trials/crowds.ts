import { join } from "node:path";
import { startEdgeProcess } from "@teamgate/testkit/system";
import { startGateway } from "../../../bench/src/harness/gateway.ts";
import { startPeer } from "../../../bench/src/harness/peers.ts";
import { callersOf, createDepartment, rush, seedAgents, unrelatedMove } from "../../../bench/src/suites/crowd.ts";
import type { Cap, Trial } from "../trial.ts";

/** Plays with agents of 20 teams that have 20 servers of 50 tools, at an edge that has seen none of them. */
async function withCrowd(cap: Cap, count: number, play) {
  const [gateway, upstream] = await Promise.all([startGateway(), startPeer("upstream")]);
  const edge = await startEdgeProcess({ ...gateway, edgeTokenFile: join(gateway.dataDir, "edge.token") });
  try {
    cap(edge, 1000);
    cap({ pid: gateway.behind.control }, 1000);
    const department = await createDepartment(gateway.admin, upstream.url, "s", { servers: 20, teams: 20 });
    const callers = await callersOf(edge.edgeUrl, department, await seedAgents(gateway, department, count, false));
    const failures: string[] = await play(callers, gateway.admin);
    return {
      judged: count,
      violations: edge.logs().includes("lost the lease") ? ["the edge lost its lease"] : failures,
    };
  } finally {
    await edge.stop();
    await Promise.all([gateway.stop(), upstream.stop()]);
  }
}

export const crowds: Trial[] = [
  {
    promise: 6,
    claim: "None of 2,000 agents fails at a new edge",
    run: (cap) => withCrowd(cap, 2000, async (callers) => (await rush(callers)).failures),
  },
  {
    promise: 6,
    claim: "4,000 agents and the lease ride out a move",
    run: (cap) =>
      withCrowd(cap, 4000, async (callers, admin) => {
        const move = await unrelatedMove(admin);
        const [during] = await Promise.all([rush(callers), move()]);
        await move();
        return [...during.failures, ...(await rush(callers)).failures];
      }),
  },
];

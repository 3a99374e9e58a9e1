import { randomBytes, randomInt } from "node:crypto";
import type { Clients } from "@teamgate/api";
import { newRequestId, spoolEnd, spoolFormat, spoolStart } from "@teamgate/audit";
import { kinds } from "./audit-searches.ts";
import { seededId } from "./seed.ts";

/** About as many records as fit a busy edge's batch. */
export const batchSize = 1000;

export const busyPerSecond = 10_000;

interface Mix {
  readonly name: string;
  readonly agents: number;
  readonly tools: number;
}

export const narrow: Mix = { name: "8 agents, one tool", agents: 8, tools: 1 };
export const mixed: Mix = { name: "1,000 agents and tools, at random", agents: 1000, tools: 1000 };

/** Agents keep to the teams, servers and tools that they have in the loaded log. One call in 20 is refused. */
function spooledCall(orgId: string, { agents, tools }: Mix, atMs: number): string {
  const agent = randomInt(agents);
  const server = tools === 1 ? 0 : ((agent % 100) + randomInt(5)) % 50;
  const unitId = seededId(kinds.team, agent % 100);
  const refused = randomInt(20) === 0;
  const start = spoolStart({
    requestId: newRequestId(Math.floor(atMs)),
    orgId,
    edgeId: orgId,
    agentId: seededId(kinds.agent, agent),
    keyId: seededId(kinds.key, agent),
    route: `/mcp/team/${unitId}`,
    revision: 1,
    unitId,
    bindingId: seededId(kinds.binding, (agent % 100) * 50 + server),
    identityRung: "team",
    serverId: seededId(kinds.server, server),
    serverName: `server${server}`,
    method: "tools/call",
    tool: `tool${server * 20 + (randomInt(tools) % 20)}`,
    verdict: refused ? "deny" : "allow",
    policyId: orgId,
    argumentsDigest: randomBytes(16).toString("hex"),
    arguments: "",
    argumentsCut: false,
  });
  const ending = refused
    ? { outcome: "refused" as const, reason: "denied_by_policy" }
    : { outcome: "ok" as const, reason: "" };
  return start + spoolEnd({ ...ending, durationUs: randomInt(1000, 90_000), count: 1 });
}

/** Makes the function that gives an edge's next batches, of calls at a steady rate from a moment on. */
export function traffic(
  orgId: string,
  mix: Mix,
  perSecond = busyPerSecond,
  fromMs = Date.now(),
): (count: number) => Buffer[] {
  let made = 0;
  const next = (): string => spooledCall(orgId, mix, fromMs + (made++ * 1000) / perSecond);
  return (count) => Array.from({ length: count }, () => Buffer.from(Array.from({ length: batchSize }, next).join("")));
}

export async function ship(resolver: Clients["resolver"], batches: Iterable<Buffer>): Promise<void> {
  for (const records of batches) {
    const { stored } = await resolver.recordCalls({ format: spoolFormat, records });
    if (stored !== batchSize) throw new Error(`Of ${batchSize} records, ${stored} were stored.`);
  }
}

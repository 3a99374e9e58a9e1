import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type Clients, PolicyAction } from "@teamgate/api";
import { upstreamSecret } from "../harness/peers.ts";
import { figure, type Goal, printTable } from "../harness/report.ts";
import { type Contender, type Figures, measure, median, type Pace } from "../harness/rounds.ts";
import { type Cost, costCells, costColumns, costOfEach, medianCosts } from "./control-cost.ts";
import type { LargeOrg, Member } from "./large-org.ts";

type Write = () => Promise<unknown>;

const writesPerTurn = 20;

/** What admins and managers do all day, each time to a team or an agent that is calling. */
function everydayWrites({ gateway, hubId: serverId, nextMember }: LargeOrg, callers: readonly Member[]): Write {
  const { policies, servers, agents } = gateway.admin;
  const writes: ((member: Member) => Promise<unknown>)[] = [
    ({ unitId }) =>
      policies.setToolPolicy({
        serverId,
        scope: { case: "unitId", value: unitId },
        tool: `large${randomInt(1e9)}`,
        action: PolicyAction.DENY,
      }),
    ({ unitId }) =>
      servers.setMCPServerCredential({
        serverId,
        scope: { case: "unitId", value: unitId },
        secret: { case: "bearerToken", value: upstreamSecret },
      }),
    ({ agentId }) => agents.setAgentTools({ agentId, allowlist: { entries: [{ serverId }] } }),
    () => agents.revokeAgentKey({ keyId: nextMember().keyId }),
  ];
  let made = 0;
  return async () => writes[made++ % writes.length]?.(callers[randomInt(callers.length)] as Member);
}

/** Sets one guardrail for all of the org's servers, each time with another action. That changes everyone's verdicts. */
export function orgWideGuardrail({ policies }: Clients, tool: string): Write {
  let made = 0;
  return () =>
    policies.setToolPolicy({
      allServers: true,
      tool,
      action: made++ % 2 ? PolicyAction.REQUIRE_APPROVAL : PolicyAction.DENY,
    });
}

/** The first write comes at once, so that the turn pays for all that its writes set off. */
export async function disturbed(contender: Contender, seconds: number, write: Write | undefined): Promise<Figures> {
  const measuring = measure(contender, { seconds });
  const writes = Array.from({ length: seconds }, (_, second) => sleep(second * 1000).then(write));
  return (await Promise.all([measuring, ...writes]))[0];
}

export async function writesUnderLoad(
  org: LargeOrg,
  callers: readonly Member[],
  contender: Contender,
  pace: Pace,
): Promise<Goal[]> {
  const everydayWrite = everydayWrites(org, callers);
  // No turn inherits outdated views from the one before.
  const refresh = (): Promise<unknown> => measure(contender, { calls: contender.callers.length });
  // The control plane compiles its code and its validators at their first use.
  for (let left = writesPerTurn; left > 0; left--) await everydayWrite();
  await refresh();
  const kinds: [name: string, write?: Write][] = [
    ["Undisturbed"],
    ["A rule, credential, allowlist or key each second", everydayWrite],
    ["A guardrail for the whole org each second", orgWideGuardrail(org.gateway.admin, "progress")],
  ];
  const taken = kinds.map(([name, write]) => ({ name, write, turns: [] as Figures[] }));
  for (let round = 0; round < pace.rounds; round++) {
    console.error(`  writes, round ${round + 1} of ${pace.rounds}`);
    for (const { write, turns } of round % 2 ? taken.toReversed() : taken) {
      turns.push(await disturbed(contender, Math.ceil(pace.seconds), write));
      await refresh();
    }
  }
  const columns = ["perSecond", "p99Ms", "cpuUs", "controlUs", "databaseUs"] as const;
  const medians = taken.map(({ turns }) => columns.map((key) => median(turns.map((turn) => turn[key]))));
  printTable(`Calls by ${callers.length} agents while access changes, ${org.name}`, [
    ["", "Calls/s", "p99 ms", "CPU µs", "Control µs", "Postgres µs"],
    ...taken.map(({ name }, index) => [name, ...(medians[index] ?? []).map(figure)]),
  ]);
  const [calm = 0, everyday = 0, whole = 0] = medians.map(([perSecond]) => perSecond);
  return [
    { measure: "Throughput with one access write a second", value: everyday / calm, unit: "×", atLeast: 0.9 },
    {
      measure: `The same with a guardrail for the whole org, and callers in ${callers.length} teams`,
      value: whole / calm,
      unit: "×",
      atLeast: 0.8,
    },
  ];
}

/** Issuing a key waits for no edge. Revoking one returns once all have heard of it. */
export async function revokingWrites({ gateway, nextMember, name }: LargeOrg, { rounds }: Pace): Promise<Goal> {
  await Promise.all([gateway.startEdge(), gateway.startEdge()]);
  const { agents } = gateway.admin;
  const writes: Record<string, Write> = {
    "Issuing a key": () => agents.createAgentKey({ agentId: nextMember().agentId }),
    "Revoking a key": () => agents.revokeAgentKey({ keyId: nextMember().keyId }),
  };
  const turns = Object.values(writes).map((write) => () => costOfEach(gateway, writesPerTurn, write));
  const costs = await medianCosts(rounds, turns);
  printTable(`Writes with three healthy edges, ${name}`, [
    ["", ...costColumns],
    ...costs.map((cost, index) => [Object.keys(writes)[index] ?? "", ...costCells(cost)]),
  ]);
  const [plain, revoking] = costs as [Cost, Cost];
  const value = revoking.elapsed / plain.elapsed;
  return { measure: "A revoking write with three edges: time against a plain write", value, unit: "×", atMost: 5 };
}

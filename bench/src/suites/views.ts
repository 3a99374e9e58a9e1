// What it costs to get views: for one agent, for a crowd, and again after a write.
import { type Clients, PolicyAction, RouteKind, routePath } from "@teamgate/api";
import { tempDir } from "@teamgate/testkit";
import { type Caller, openCaller } from "../harness/caller.ts";
import { type Gateway, startGateway } from "../harness/gateway.ts";
import { runLoad } from "../harness/load.ts";
import { startPeer } from "../harness/peers.ts";
import { figure, type Goal, printTable, type Suite } from "../harness/report.ts";
import { type Figures, measure, median, type Pace } from "../harness/rounds.ts";
import { startUp } from "../harness/up.ts";
import { cpuMicroseconds, residentBytes } from "../harness/usage.ts";
import {
  type CrowdAgent,
  callersOf,
  createDepartment,
  type Department,
  echo,
  rush,
  seedAgents,
  unrelatedMove,
} from "./crowd.ts";
import { disturbed, orgWideGuardrail } from "./writes.ts";

const callsPerTurn = 30;
/** V8 compiles code by the number of its runs, and that is CPU time too. */
const warmUpCalls = 600;

async function cpuOfEach(pids: readonly number[], times: number, work: () => Promise<unknown>): Promise<number> {
  const used = (): number => pids.reduce((sum, pid) => sum + cpuMicroseconds(pid), 0);
  const before = used();
  await work();
  return (used() - before) / times / 1000;
}

function oneByOne(callers: readonly Caller[]): Promise<unknown> {
  return runLoad({ callers, work: echo, connections: 1 }, { calls: callers.length });
}

/** The CPU milliseconds that a first call takes more than a second one. The first turns only warm the code up. */
async function firstCallMs(pids: readonly number[], callers: Caller[], rounds: number): Promise<number> {
  await oneByOne(callers.splice(0, callers.length - rounds * callsPerTurn));
  const costs: number[] = [];
  while (callers.length > 0) {
    const turn = callers.splice(0, callsPerTurn);
    const cost = (): Promise<number> => cpuOfEach(pids, turn.length, () => oneByOne(turn));
    costs.push((await cost()) - (await cost()));
  }
  return median(costs);
}

async function firstCallsOnPostgres(gateway: Gateway, upstreamUrl: string, { rounds }: Pace): Promise<Goal[]> {
  const edge = await gateway.startEdge();
  const goals: Goal[] = [];
  for (const servers of [20, 200]) {
    const department = await createDepartment(gateway.admin, upstreamUrl, `of${servers}-s`, { servers, teams: 1 });
    for (const withRule of [false, true]) {
      const agents = await seedAgents(gateway, department, warmUpCalls + rounds * callsPerTurn, withRule);
      const callers = await callersOf(edge.url, department, agents);
      const value = await firstCallMs(Object.values(gateway.behind), callers, rounds);
      const measure = `A teammate's first call${withRule ? " with a guardrail of its own" : ""}, ${servers} servers: CPU behind the edge`;
      goals.push({ measure, value, unit: "ms", atMost: servers === 20 ? 2 : 6 });
    }
  }
  await edge.stop();
  return goals;
}

async function register(
  admin: Clients,
  { teamIds, serverId }: Department,
  name: string,
  withRule: boolean,
): Promise<CrowdAgent> {
  const { agent, apiKey } = await admin.agents.registerAgent({ name, unitIds: [...teamIds] });
  const scope = { case: "agentId", value: agent?.id ?? "" } as const;
  if (withRule) await admin.policies.setToolPolicy({ serverId, scope, tool: "tool-7", action: PolicyAction.DENY });
  return { apiKey, unitId: teamIds[0] ?? "" };
}

async function firstCallsEmbedded(upstreamUrl: string, { rounds }: Pace): Promise<Goal[]> {
  const up = await startUp(await tempDir());
  const department = await createDepartment(up.admin, upstreamUrl, "s", { servers: 20, teams: 1 });
  const costs: number[] = [];
  for (const withRule of [false, true]) {
    const agents: CrowdAgent[] = [];
    while (agents.length < (rounds + 1) * callsPerTurn) {
      agents.push(await register(up.admin, department, `agent ${withRule} ${agents.length}`, withRule));
    }
    // Registering an agent takes long here, so the first ones warm the code up on the servers' own routes.
    for (const serverId of department.serverIds) {
      const url = up.url + routePath(RouteKind.SERVER, serverId);
      await oneByOne(
        await Promise.all(agents.slice(0, callsPerTurn).map(({ apiKey }) => openCaller(url, apiKey, "modern"))),
      );
    }
    costs.push(await firstCallMs([up.pid], await callersOf(up.url, department, agents), rounds));
  }
  const reads: number[] = [];
  const read = async (): Promise<void> => {
    for (let left = callsPerTurn; left > 0; left--) await up.admin.orgs.getUnit({ unitId: department.teamIds[0] });
  };
  for (let made = 0; made < 2 * warmUpCalls; made += callsPerTurn) await read();
  for (let round = 0; round < rounds; round++) reads.push(await cpuOfEach([up.pid], callsPerTurn, read));
  await up.stop();
  return costs.map((ms, withRule) => ({
    measure: `A teammate's first call${withRule ? " with a guardrail of its own" : ""}, embedded: CPU of up`,
    value: ms / median(reads),
    unit: "plain reads",
    atMost: 2,
  }));
}

/** An agent's first call on Postgres and on the embedded database. */
export const firstCalls: Suite = async (pace) => {
  const [gateway, upstream] = await Promise.all([startGateway(), startPeer("upstream")]);
  const goals = await firstCallsOnPostgres(gateway, upstream.url, pace);
  await gateway.stop();
  goals.push(...(await firstCallsEmbedded(upstream.url, pace)));
  await upstream.stop();
  return goals;
};

async function rushes(gateway: Gateway, department: Department): Promise<Goal[]> {
  const [agents, move] = [await seedAgents(gateway, department, 4000, false), await unrelatedMove(gateway.admin)];
  const edge = await gateway.startEdge();
  const callers = await callersOf(edge.url, department, agents);
  const cold = await rush(callers.slice(0, 2000));
  await rush(callers);
  const calm = await rush(callers);
  await move();
  const moved = await rush(callers);
  for (const failure of [...cold.failures, ...moved.failures].slice(0, 3)) console.error(`  ${failure}`);
  await edge.stop();
  return [
    {
      measure: "2,000 agents call a new edge at once: failures",
      value: cold.failures.length,
      unit: "calls",
      atMost: 0,
    },
    { measure: "The same: time", value: cold.seconds, unit: "s", atMost: 4.25 },
    {
      measure: "4,000 agents call as an unrelated team is moved: failures",
      value: moved.failures.length,
      unit: "calls",
      atMost: 0,
    },
    { measure: "The same: time against no move", value: moved.seconds / calm.seconds, unit: "×", atMost: 1.5 },
  ];
}

async function busyAgents(gateway: Gateway, department: Department, pace: Pace): Promise<Goal[]> {
  const edge = await gateway.startEdge();
  const callers = await callersOf(edge.url, department, await seedAgents(gateway, department, 1000, true));
  const contender = { name: "Teamgate", subject: edge, callers, work: echo };
  const write = orgWideGuardrail(gateway.admin, "tool-1");
  const refresh = (): Promise<unknown> => measure(contender, { calls: callers.length });
  await disturbed(contender, 3, write);
  const kinds = [undefined, write].map((write) => ({ write, turns: [] as Figures[] }));
  for (let round = 0; round < pace.rounds; round++) {
    for (const { write, turns } of round % 2 ? kinds.toReversed() : kinds) {
      await refresh();
      turns.push(await disturbed(contender, Math.ceil(pace.seconds), write));
    }
  }
  await refresh();
  await edge.stop();
  const columns = ["perSecond", "p99Ms", "cpuUs", "controlUs", "databaseUs"] as const;
  const [calm = [], written = []] = kinds.map(({ turns }) =>
    columns.map((key) => median(turns.map((turn) => turn[key]))),
  );
  printTable(`Calls by 1,000 agents with a guardrail each, in ${department.teamIds.length} teams`, [
    ["", "Calls/s", "p99 ms", "CPU µs", "Control µs", "Postgres µs"],
    ["Undisturbed", ...calm.map(figure)],
    ["A guardrail for the whole org each second", ...written.map(figure)],
  ]);
  const [calmRate = 0, , , controlUs = 0, databaseUs = 0] = calm;
  return [
    {
      measure: "Throughput with a guardrail for the whole org each second",
      value: (written[0] ?? 0) / calmRate,
      unit: "×",
      atLeast: 0.8,
    },
    // A look-up would cost ten times this. What is left is the storing of the call's record.
    {
      measure: "1,000 agents with a guardrail each stay warm: CPU behind the edge",
      value: (controlUs + databaseUs) / 1000,
      unit: "ms",
      atMost: 0.15,
    },
  ];
}

/** Many agents at once: at a new edge, through a move, and while an org-wide guardrail changes each second. */
export const crowds: Suite = async (pace) => {
  const [gateway, upstream] = await Promise.all([startGateway(), startPeer("upstream")]);
  const department = await createDepartment(gateway.admin, upstream.url, "s", { servers: 20, teams: 20 });
  const goals = [...(await rushes(gateway, department)), ...(await busyAgents(gateway, department, pace))];
  await Promise.all([gateway.stop(), upstream.stop()]);
  return goals;
};

/** The edge's memory for each agent that has a guardrail of its own. */
export const manyAgents: Suite = async ({ agents }) => {
  const [gateway, upstream] = await Promise.all([startGateway(), startPeer("upstream")]);
  const department = await createDepartment(gateway.admin, upstream.url, "s", { servers: 20, teams: 20 });
  const edge = await gateway.startEdge();
  const callers = await callersOf(edge.url, department, await seedAgents(gateway, department, agents, true));
  const load = { name: "Teamgate", subject: edge, work: echo, connections: 256 };
  // The heap has its working size before the count begins.
  await measure({ ...load, callers: callers.slice(0, 20) }, { calls: 20_000 });
  const before = residentBytes(edge.pid);
  const cold = await measure({ ...load, callers }, { calls: agents });
  const warm = await measure({ ...load, callers }, { calls: agents });
  const value = (residentBytes(edge.pid) - before) / agents / 1000;
  printTable(`${figure(agents)} agents with a guardrail each`, [
    ["", "Calls/s", "CPU µs", "Control µs", "Postgres µs"],
    ...Object.entries({ "First calls": cold, "Second calls": warm }).map(([name, it]) => [
      name,
      ...[it.perSecond, it.cpuUs, it.controlUs, it.databaseUs].map(figure),
    ]),
  ]);
  await Promise.all([gateway.stop(), upstream.stop()]);
  return [{ measure: `The edge's memory for each of ${figure(agents)} agents`, value, unit: "kB", atMost: 5 }];
};

import { Admission, RouteKind } from "@teamgate/api";
import { resolveWholeView } from "@teamgate/testkit";
import { startPeer } from "../harness/peers.ts";
import { type Goal, printFigures, printTable, type Suite } from "../harness/report.ts";
import { type Contender, type Figures, interleave, measure, type Pace } from "../harness/rounds.ts";
import { callOf } from "../harness/work.ts";
import { type Cost, costCells, costColumns, costOfEach, medianCosts } from "./control-cost.ts";
import { type LargeOrg, type Member, startLargeOrg } from "./large-org.ts";
import { revokingWrites, writesUnderLoad } from "./writes.ts";

const busyAgents = 200;
const requestsPerTurn = 20;

async function resolveView({ gateway }: LargeOrg, { apiKey }: Member, kind: RouteKind, id: string): Promise<void> {
  const { admission, members } = await resolveWholeView(gateway.resolver, { route: { kind, id }, agentToken: apiKey });
  const hub = members.find(({ serverName }) => serverName === "hub");
  if (admission !== Admission.ADMITTED || !hub?.credential || hub.tools.length === 0) {
    throw new Error("A view lacks its team's credential or tools.");
  }
}

const coldRequests: Record<string, (org: LargeOrg, member: Member) => Promise<void>> = {
  "A cold view of a team's route": (org, member) => resolveView(org, member, RouteKind.TEAM, member.unitId),
  "A cold view of a server's route": (org, member) => resolveView(org, member, RouteKind.SERVER, org.hubId),
  async "One page of a team's matrix"({ gateway }, { unitId }) {
    const { entries } = await gateway.admin.entitlements.getTeamEntitlementMatrix({ unitId });
    if (entries.length === 0) throw new Error("A matrix is empty.");
  },
};

async function coldCosts(orgs: readonly LargeOrg[], { rounds }: Pace): Promise<Goal[]> {
  const rows = [["", ...costColumns]];
  const goals: Goal[] = [];
  for (const [name, request] of Object.entries(coldRequests)) {
    const turns = orgs.map(
      (org) => () => costOfEach(org.gateway, requestsPerTurn, () => request(org, org.nextMember())),
    );
    const costs = await medianCosts(rounds, turns);
    rows.push(...costs.map((cost, index) => [`${name}, ${orgs[index]?.name}`, ...costCells(cost)]));
    const [small, large] = costs as [Cost, Cost];
    goals.push({ measure: `${name}: CPU in ten times the org`, value: large.cpu / small.cpu, unit: "×", atMost: 2 });
  }
  printTable("Cold requests in a large org", rows);
  return goals;
}

/** Agents from all over the org, whose views the edge has. */
async function busy(org: LargeOrg): Promise<{ members: Member[]; contender: Contender }> {
  const members = Array.from({ length: busyAgents }, org.nextMember);
  const callers = await Promise.all(members.map(org.callerOf));
  const contender = { name: org.name, subject: org.edge, callers, work: callOf("echo") };
  await measure({ ...contender, connections: 4 }, { calls: busyAgents });
  return { members, contender };
}

/** An org of 10,000 units, 1,000 servers, 100,000 agents and 100,000 rules, against one a tenth the size. */
export const scale: Suite = async (pace) => {
  const upstream = await startPeer("upstream");
  console.error("  loading two orgs");
  const [small, large] = await Promise.all([startLargeOrg(1, upstream.url), startLargeOrg(10, upstream.url)]);
  const [few, many] = [await busy(small), await busy(large)];
  const goals = await coldCosts([small, large], pace);

  const warm = await interleave([few.contender, many.contender], pace);
  printFigures(`Warm calls by ${busyAgents} agents in a large org`, warm);
  const [inSmall, inLarge] = [...warm.values()] as [Figures, Figures];
  const value = inLarge.cpuUs / inSmall.cpuUs;
  goals.push({ measure: "A warm call: CPU in ten times the org", value, unit: "×", atMost: 1.1 });

  goals.push(...(await writesUnderLoad(large, many.members, many.contender, pace)), await revokingWrites(large, pace));
  for (const { gateway } of [small, large]) {
    await gateway.checkRecords();
    await gateway.stop();
  }
  await upstream.stop();
  return goals;
};

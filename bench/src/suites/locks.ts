import { probeBesideWaitingWrites, revokeDuringApply, type Setup } from "@teamgate/testkit/contention";
import { figure, type Goal, printTable } from "../harness/report.ts";
import type { Pace } from "../harness/rounds.ts";

const setups: readonly Setup[] = ["embedded", "Postgres", "two control planes", "two through PgBouncer"];
const waitingWrites = 10;

/** What a long write, and writes that wait, cost everyone else. */
export async function locks({ newAgents: agents }: Pace): Promise<Goal[]> {
  const goals: Goal[] = [];
  const rows = [["", "Plan ms", "Apply ms", "Revocation ms", "First call ms"]];
  const title = `A revocation during an apply of ${figure(agents)} agents`;
  for (const setup of setups) {
    const { plan, apply, revocation, coldCall, statuses } = await revokeDuringApply(setup, { agents, units: 0 });
    const seen = [...statuses, coldCall.result].join();
    if (seen !== "200,401,200") throw new Error(`With ${setup}, the calls got ${seen}.`);
    rows.push([setup, ...[plan, apply, revocation, coldCall].map(({ ms }) => figure(ms))]);
    goals.push({ measure: `${title}: ${setup}`, value: revocation.ms, unit: "ms", atMost: 1000 });
  }
  printTable(title, rows);

  const probes = await probeBesideWaitingWrites(waitingWrites);
  const beside = `${waitingWrites} writes wait for one org's lock`;
  printTable(beside, [
    ["", "Slowest ms", "Failed or waited"],
    ...Array.from(
      Map.groupBy(probes, ({ what }) => what),
      ([what, own]) => [
        what,
        figure(Math.max(...own.map(({ ms }) => ms))),
        figure(own.filter((it) => it.failure).length),
      ],
    ),
  ]);
  const value = probes.filter(({ failure }) => failure).length;
  return [...goals, { measure: `${beside}: others that fail or wait`, value, unit: "requests", atMost: 0 }];
}

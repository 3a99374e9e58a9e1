import type { Gateway } from "../harness/gateway.ts";
import { figure } from "../harness/report.ts";
import { medians } from "../harness/rounds.ts";
import { cpuMicroseconds } from "../harness/usage.ts";

/** Of one piece of work, in microseconds. */
export interface Cost {
  readonly control: number;
  readonly database: number;
  readonly cpu: number;
  readonly elapsed: number;
}

/** What the control plane and Postgres spend on some work, divided by the number of its pieces. */
export async function costOf({ behind }: Gateway, pieces: number, work: () => Promise<unknown>): Promise<Cost> {
  const before = { control: cpuMicroseconds(behind.control), database: cpuMicroseconds(behind.database) };
  const began = performance.now();
  await work();
  const elapsed = ((performance.now() - began) * 1000) / pieces;
  const control = (cpuMicroseconds(behind.control) - before.control) / pieces;
  const database = (cpuMicroseconds(behind.database) - before.database) / pieces;
  return { control, database, cpu: control + database, elapsed };
}

/** The cost of one of several requests, which are made one after another. */
export function costOfEach(gateway: Gateway, times: number, request: () => Promise<unknown>): Promise<Cost> {
  return costOf(gateway, times, async () => {
    for (let left = times; left > 0; left--) await request();
  });
}

/** Gives each a turn in every round, after one that only warms it up. Returns the medians. */
export async function medianCosts(rounds: number, turns: readonly (() => Promise<Cost>)[]): Promise<Cost[]> {
  const taken = turns.map((turn) => ({ turn, costs: [] as Cost[] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { turn, costs } of round % 2 ? taken.toReversed() : taken) costs.push(await turn());
  }
  return taken.map(({ costs }) => medians(costs.slice(1)));
}

/** A cost's cells in a table, under `costColumns`. */
export function costCells({ control, database, elapsed }: Cost): string[] {
  return [control, database, elapsed].map((us) => figure(us / 1000));
}

export const costColumns = ["Control ms", "Postgres ms", "Elapsed ms"];

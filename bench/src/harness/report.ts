import type { Contender, Figures, Pace } from "./rounds.ts";

/** A figure, and the bound that it should keep. */
export interface Goal {
  readonly measure: string;
  readonly value: number;
  readonly unit: string;
  readonly atMost?: number;
  readonly atLeast?: number;
}

/** Prints its tables, and throws if a check fails. */
export type Suite = (pace: Pace) => Promise<Goal[]>;

export const megabyte = 1e6;

/** Three significant digits, or a whole number. Nothing for a figure that was not taken. */
export function figure(value: number): string {
  if (Number.isNaN(value)) return "";
  return value.toLocaleString(
    "en",
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );
}

/** As Markdown, with all but the first column set to the right. */
export function printTable(title: string, [head = [], ...rows]: readonly (readonly string[])[]): void {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...rows].map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width, column) => (column === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`));
  const pad = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0);
  console.log(`\n### ${title}\n`);
  for (const row of [head, rule, ...rows]) console.log(`| ${row.map(pad).join(" | ")} |`);
}

export function printFigures(title: string, results: Iterable<[Contender, Figures]>): void {
  printTable(title, [
    ["", "CPU µs", "Calls/s", "p50 ms", "p99 ms", "Peak MB", "Control µs", "Postgres µs"],
    ...Array.from(results, ([{ name }, it]) => [
      name,
      ...[it.cpuUs, it.perSecond, it.p50Ms, it.p99Ms, it.peakBytes / megabyte, it.controlUs, it.databaseUs].map(figure),
    ]),
  ]);
}

/** A contender through the edge, its like through the pipe, and the most that the first should cost of the second. */
export type Pair = [governed: Contender, floor: Contender, atMost: number];

export function goalsAgainstPipe(pairs: readonly Pair[], results: ReadonlyMap<Contender, Figures>): Goal[] {
  const cpuOf = (contender: Contender): number => (results.get(contender) as Figures).cpuUs;
  return pairs.map(([governed, floor, atMost]) => {
    const measure = `${governed.name}: CPU against the pipe`;
    return { measure, value: cpuOf(governed) / cpuOf(floor), unit: "×", atMost };
  });
}

export function printGoals(goals: readonly Goal[]): void {
  printTable("Goals", [
    ["Measure", "Measured", "Goal", ""],
    ...goals.map(({ measure, value, unit, atMost, atLeast }) => [
      measure,
      `${figure(value)} ${unit}`,
      atLeast === undefined ? `at most ${atMost} ${unit}` : `at least ${atLeast} ${unit}`,
      value <= (atMost ?? value) && value >= (atLeast ?? value) ? "met" : "missed",
    ]),
  ]);
}

import type { AllocationProbe } from "./allocation.ts";
import { type Load, runLoad } from "./load.ts";
import { cpuMicroseconds, forgetPeak, residentBytes } from "./usage.ts";

export interface Pace {
  readonly rounds: number;
  readonly seconds: number;
  /** The size of the audit suite's log. */
  readonly records: number;
  /** How many call in the many-agents suite. */
  readonly agents: number;
  /** How many agents the locks suite applies at once. */
  readonly newAgents: number;
  /** The size of the waits suite's large org, and what it times there. */
  readonly divisions: number;
  readonly only: RegExp;
}

/** A process under load. */
export interface Subject {
  readonly pid: number;
  /** Other processes that work for it. */
  readonly behind?: { readonly control: number; readonly database: number };
  readonly probe?: AllocationProbe;
  /** Resolves once all that these calls set off is done, so that it is counted. */
  settle?(load: Load, calls: number): Promise<void>;
}

export interface Contender extends Load {
  readonly name: string;
  readonly subject: Subject;
}

/** Times are for one call. */
export interface Figures {
  readonly cpuUs: number;
  readonly perSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
  readonly peakBytes: number;
  readonly controlUs: number;
  readonly databaseUs: number;
}

function quantile(sorted: ArrayLike<number>, share: number): number {
  return sorted[Math.min(Math.floor(sorted.length * share), sorted.length - 1)] ?? Number.NaN;
}

export function median(values: readonly number[]): number {
  return quantile(Float64Array.from(values).sort(), 0.5);
}

export async function measure(contender: Contender, bound: { seconds?: number; calls?: number }): Promise<Figures> {
  const { subject } = contender;
  const pids = [subject.pid, subject.behind?.control, subject.behind?.database];
  const used = (): number[] => pids.map((pid) => (pid ? cpuMicroseconds(pid) : Number.NaN));
  forgetPeak(subject.pid);
  const before = used();
  const { calls, seconds, latenciesMs } = await runLoad(contender, bound);
  await subject.settle?.(contender, calls);
  const [cpuUs = 0, controlUs = 0, databaseUs = 0] = used().map((now, index) => (now - (before[index] ?? 0)) / calls);
  return {
    cpuUs,
    controlUs,
    databaseUs,
    perSecond: calls / seconds,
    p50Ms: quantile(latenciesMs, 0.5),
    p99Ms: quantile(latenciesMs, 0.99),
    peakBytes: residentBytes(subject.pid, "peak"),
  };
}

/** The bytes that one call allocates on V8's heap. It takes a turn of its own, since counting costs CPU time. */
export async function allocatedBytes(contender: Contender, calls = 5000): Promise<number> {
  const { pid, probe } = contender.subject;
  return ((await probe?.bytesDuring(pid, () => measure(contender, { calls }))) ?? Number.NaN) / calls;
}

/** Warms each contender up, and then gives it two half turns in every round. Returns the medians. */
export async function interleave(contenders: readonly Contender[], pace: Pace): Promise<Map<Contender, Figures>> {
  const turn = (contender: Contender, bound: { seconds: number; calls?: number }): Promise<Figures> =>
    measure(contender, bound).catch((cause: Error) => {
      throw new Error(`${contender.name}: ${cause.message}`, { cause });
    });
  console.error("  warming up");
  // V8 optimises by the number of calls, so a slow contender needs longer.
  for (const contender of contenders) await turn(contender, { calls: 15_000, seconds: 4 });
  const taken = new Map<Contender, Figures[]>(contenders.map((contender) => [contender, []]));
  for (let round = 1; round <= pace.rounds; round++) {
    console.error(`  round ${round} of ${pace.rounds}`);
    // There and back, so that none always follows the same one.
    for (const contender of [...contenders, ...contenders.toReversed()]) {
      taken.get(contender)?.push(await turn(contender, { seconds: pace.seconds / 2 }));
    }
  }
  return new Map(Array.from(taken, ([contender, all]) => [contender, medians(all)]));
}

/** The median of each figure. */
export function medians<Key extends string>(all: readonly Record<Key, number>[]): Record<Key, number> {
  const keys = Object.keys(all[0] ?? {}) as Key[];
  return Object.fromEntries(keys.map((key) => [key, median(all.map((one) => one[key]))])) as Record<Key, number>;
}

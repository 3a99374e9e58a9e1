import { type Arena, type Observed, openArena } from "@teamgate/testkit/overload";
import { type Goal, megabyte, type Suite } from "../harness/report.ts";
import { forgetPeak, residentBytes } from "../harness/usage.ts";

const experiments: [name: string, run: (arena: Arena) => Promise<Observed | Observed[]>][] = [
  ["24 calls of 16 MB to a slow server", (arena) => arena.slowServer()],
  ["messages of 16 MB in every shape", (arena) => arena.dearShapes(16e6)],
  ["a schema of 30 MB", (arena) => arena.hugeDefinition()],
];

/** What a caller or a server that is far too large costs all others, in `teamgate up` on Postgres. */
export const overload: Suite = async () => {
  const goals: Goal[] = [];
  for (const [experiment, run] of experiments) {
    const arena = await openArena();
    forgetPeak(arena.system.pid);
    for (const { name, stallMs, problems } of [await run(arena)].flat()) {
      if (problems.length > 0) throw new Error(problems.join("\n"));
      goals.push({ measure: `Longest stall: ${name}`, value: stallMs, unit: "ms", atMost: 50 });
    }
    const value = residentBytes(arena.system.pid, "peak") / megabyte;
    goals.push({ measure: `Peak memory: ${experiment}`, value, unit: "MB", atMost: 1000 });
    await arena.stop();
  }
  return goals;
};

import { type Arena, type Observed, openArena } from "@teamgate/testkit/overload";
import type { Trial } from "../trial.ts";

/** The benchmark's goal is 50 ms. This leaves room for a slow machine, and is far below what any of these once took. */
const maxStallMs = 250;

function trial(claim: string, experiment: (arena: Arena) => Promise<Observed | Observed[]>): Trial {
  return {
    promise: 6,
    claim,
    async run(cap) {
      const arena = await openArena();
      cap(arena.system, 1000);
      const all = [await experiment(arena).finally(arena.stop)].flat();
      const stalls = all.filter(({ stallMs }) => stallMs > maxStallMs);
      return {
        judged: all.reduce((sum, { smallCalls }) => sum + smallCalls, 0),
        violations: [
          ...stalls.map(({ name, stallMs }) => `${name}: the event loop was held for ${stallMs} ms`),
          ...all.flatMap(({ problems }) => problems),
        ],
      };
    },
  };
}

export const tooLarge = [
  trial("Too many large calls are shed, and others served", (arena) => arena.slowServer()),
  trial("No shape of a large message stalls others", (arena) => arena.dearShapes(6e6)),
  trial("A too large definition costs only its own tool", (arena) => arena.hugeDefinition()),
];

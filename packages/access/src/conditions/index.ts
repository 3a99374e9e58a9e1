// An entry point of its own, so that the CEL library is loaded only where a rule has a condition.
import type { CelMap } from "@bufbuild/cel";
import type { Json } from "@teamgate/mcp";
import { LRUCache } from "lru-cache";
import type { Judge } from "../call.ts";
import { spendPatience } from "../patience.ts";
import { readArguments } from "./arguments.ts";
import { Meter } from "./meter.ts";
import { Program } from "./program.ts";

export { looseKey } from "./strict.ts";
export { ConditionError } from "./syntax.ts";

const programs = new LRUCache<string, Program>({
  maxSize: 1_000_000,
  sizeCalculation: ({ findings }, text) => findings.regexes.values().reduce((sum, { size }) => sum + size, text.length),
  memoMethod: (text) => new Program(text),
});

/** An argument that a condition reads by name. */
export interface Read {
  readonly name: string;
  /** The condition checks whether the argument is present. */
  readonly guarded: boolean;
}

/** Throws `ConditionError` for a condition that cannot work. */
export function checkCondition(condition: string): Read[] {
  return Array.from(programs.memo(condition).findings.reads, ([name, guarded]) => ({ name, guarded }));
}

/** Makes the judge for one call. Its conditions share one reading of the arguments, and one cost limit. */
export function judgeOf(json: Json | undefined): Judge {
  return judgeWith(new Meter(), json);
}

/**
 * Makes the judges for one call of a dispatcher. Each inner call has its own arguments, and all share one cost limit.
 */
export function judgesOf(): (json: Json | undefined) => Judge {
  return judgeWith.bind(undefined, new Meter());
}

function judgeWith(meter: Meter, json: Json | undefined): Judge {
  let args: CelMap | undefined;
  return (condition) => {
    try {
      args ??= readArguments(json, meter);
      // Compiling is charged even for a cached program, so that the verdict does not depend on the cache.
      meter.spend(20 * condition.length);
      return programs.memo(condition).run(args, meter);
    } catch {
      // Throws again if the patience has run out, which is no fault of the call.
      spendPatience(0);
      return meter.fault ?? { kind: "error", message: "this version of the gateway cannot read the condition" };
    }
  };
}

// A verdict that depends on arguments is worked out on the spot if that is quick. If not, its transaction is given up, so
// that no lock or connection waits for another thread to work it out, and the request is run again.
import { hash } from "node:crypto";
import { withinSteps } from "@teamgate/access";
import { refusal } from "@teamgate/api";
import { type Json, longTextLength } from "@teamgate/mcp";
import { JudgeThread, quickSteps } from "@teamgate/mcp/judge-thread";
import { LRUCache } from "lru-cache";
import { answer, type Job, type Verdicts } from "./verdicts.ts";

const thread = new JudgeThread<Job>(import.meta.resolve("./verdict-worker.ts"), (message) =>
  refusal("invalid_request", message),
);

/** By a digest of all that they rest on, so none can be out of date. */
const settled = new LRUCache<string, ReturnType<typeof answer>>({ max: 1000 });

class Undecided extends Error {
  readonly job: Job;
  readonly key: string;

  constructor(job: Job, key: string) {
    super("The verdict has yet to be worked out.");
    this.job = job;
    this.key = key;
  }
}

function keyOf(job: Job): string {
  const plain = (_key: string, value: unknown): unknown =>
    value instanceof Map || value instanceof Set ? [...value] : value;
  return hash("sha256", JSON.stringify(job, plain));
}

/** For use within `withSlowVerdicts`. */
export function verdictOf<Name extends keyof Verdicts>(
  name: Name,
  given: Job<Name>["given"],
  args: Json,
): ReturnType<Verdicts[Name]> {
  const job = { name, given, argumentsText: args.text };
  let known = args.text.length > longTextLength ? undefined : withinSteps(quickSteps, () => answer(job, args));
  if (!known) {
    const key = keyOf(job);
    known = settled.get(key);
    if (!known) throw new Undecided(job, key);
  }
  return known.value as ReturnType<Verdicts[Name]>;
}

/** Runs a request until it has all its verdicts. Requests take turns at the thread by `asker`. */
export async function withSlowVerdicts<Reply>(
  asker: string,
  signal: AbortSignal,
  run: () => Promise<Reply>,
): Promise<Reply> {
  for (;;) {
    try {
      return await run();
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      const found = await thread.judge(asker, error.job, () => !signal.aborted);
      signal.throwIfAborted();
      settled.set(error.key, found as ReturnType<typeof answer>);
    }
  }
}

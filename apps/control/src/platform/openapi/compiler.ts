// Compiles OpenAPI documents on threads of their own, so that no document can stall or exhaust this process.
import { hash } from "node:crypto";
import { Worker } from "node:worker_threads";
import type { CompileOptions } from "@teamgate/openapi/compile";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { FromThread, Outcome, Task, ToThread } from "./compile-thread.ts";

/** Where a document came from. `load` gets a file that it refers to. */
interface Source {
  readonly url: string;
  load(url: string): Promise<string>;
}

const timeoutMs = 30_000;
/** A document may take too long only because the machine is busy. */
const retryMs = 60_000;
const maxHeapMb = 1024;
/** Documents that wait for other files have a queue of their own, so that a slow origin delays no registration. */
const queues = { stored: pLimit(1), fetched: pLimit(2) };

/** Each credential of a server has a discovery of its own, and most find the same document. */
const outcomes = new LRUCache<string, Outcome>({
  maxSize: 64 * 1024 * 1024,
  sizeCalculation(outcome) {
    const { tools = [], operations = [] } = "compiled" in outcome ? outcome.compiled : {};
    return tools.reduce((sum, { json }) => sum + json.length, 1000 + 500 * operations.length);
  },
});

export async function compileDocument(text: string, options: CompileOptions, source?: Source): Promise<Outcome> {
  const key = hash("sha256", JSON.stringify([options, source?.url])) + hash("sha256", text);
  const work = (): Outcome | Promise<Outcome> =>
    outcomes.get(key) ?? runThread(key, { text, options, url: source?.url }, source);
  return outcomes.get(key) ?? queues[source ? "fetched" : "stored"](work);
}

function runThread(key: string, task: Task, source: Source | undefined): Promise<Outcome> {
  const { promise, resolve, reject } = Promise.withResolvers<Outcome>();
  const worker = new Worker(new URL(import.meta.resolve("./compile-thread.ts")), {
    workerData: task,
    resourceLimits: { maxOldGenerationSizeMb: maxHeapMb },
  });
  let standsAlone = true;
  const end = (outcome: Outcome, ttl?: number): void => {
    // Other files may change while the document does not.
    if (standsAlone) outcomes.set(key, outcome, { ttl });
    resolve(outcome);
  };
  const tooLarge = (limit: string): void =>
    end({ problem: `The document takes more than ${limit} to read. Split it.` }, retryMs);
  const timer = setTimeout(() => tooLarge(`${timeoutMs / 1000} s`), timeoutMs).unref();
  worker.on("message", async (message: FromThread) => {
    if (!("wanted" in message)) return end(message);
    standsAlone = false;
    const file = await source?.load(message.wanted).then(
      (text) => ({ text }),
      (error: Error) => ({ error: error.message }),
    );
    worker.postMessage({ url: message.wanted, ...(file ?? { error: "it has no origin" }) } satisfies ToThread);
  });
  worker.on("error", (error: NodeJS.ErrnoException) =>
    error.code === "ERR_WORKER_OUT_OF_MEMORY" ? tooLarge(`${maxHeapMb} MB`) : reject(error),
  );
  return promise.finally(() => {
    clearTimeout(timer);
    return worker.terminate();
  });
}

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Refusal } from "../core/refusal.ts";
import type { Job } from "./judge-worker.ts";

/** A backstop, well above the limit that conditions keep by their own estimate. */
const maxHeapMb = 512;
const idleMs = 5000;

/** The work that waits for the thread, by org, in the order of the orgs' turns. */
const queues = new Map<string, (() => Promise<void>)[]>();
let worker: Worker | undefined;
let idle: NodeJS.Timeout | undefined;
let working = false;

function stop(): void {
  void worker?.terminate();
  worker = undefined;
}

async function ask(job: Job): Promise<unknown> {
  worker ??= new Worker(new URL(import.meta.resolve("./judge-worker.ts")), {
    resourceLimits: { maxOldGenerationSizeMb: maxHeapMb },
  }).on("error", () => undefined);
  worker.ref();
  try {
    worker.postMessage(job);
    return (await once(worker, "message"))[0];
  } catch (error) {
    stop();
    if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    const message = `A guardrail cannot check these arguments within the limit of ${maxHeapMb} MB of memory.`;
    throw new Refusal("request_too_large", message);
  }
}

async function workThrough(): Promise<void> {
  working = true;
  clearTimeout(idle);
  // An org that has more is set again, and so comes again after the others.
  for (const [orgId, queue] of queues) {
    await queue.shift()?.();
    queues.delete(orgId);
    if (queue.length > 0) queues.set(orgId, queue);
  }
  working = false;
  worker?.unref();
  idle = setTimeout(stop, idleMs).unref();
}

/** Has a verdict worked out on the process's one thread for that. Resolves to nothing if it is no longer wanted. */
export function judgeOnThread(orgId: string, job: Job, isWanted: () => boolean): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const queue = queues.get(orgId) ?? [];
    queue.push(async () => (isWanted() ? ask(job).then(resolve, reject) : resolve(undefined)));
    queues.set(orgId, queue);
    if (!working) void workThrough();
  });
}

// A thread for the verdicts that would hold up other requests, which the edge and the control plane each have.
import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** About ten milliseconds of work. What takes more goes to the thread. */
export const quickSteps = 100_000;

/** A backstop, well above the limit that conditions keep by their own estimate. */
const maxHeapMb = 512;
const idleMs = 5000;

/** Runs only while it has work, on which orgs take turns. Its module answers each message with one. */
export class JudgeThread<Job> {
  readonly #module: string;
  readonly #tooLarge: (message: string) => Error;
  /** The work that waits, by org, in the order of the orgs' turns. */
  readonly #queues = new Map<string, (() => Promise<void>)[]>();
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #working = false;

  constructor(moduleUrl: string, tooLarge: (message: string) => Error) {
    this.#module = moduleUrl;
    this.#tooLarge = tooLarge;
  }

  /** Resolves to nothing if the verdict is no longer wanted when its turn comes. */
  judge(orgId: string, job: Job, isWanted: () => boolean): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const queue = this.#queues.get(orgId) ?? [];
      queue.push(async () => (isWanted() ? this.#ask(job).then(resolve, reject) : resolve(undefined)));
      this.#queues.set(orgId, queue);
      if (!this.#working) void this.#workThrough();
    });
  }

  #stop(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }

  async #ask(job: Job): Promise<unknown> {
    this.#worker ??= new Worker(new URL(this.#module), {
      resourceLimits: { maxOldGenerationSizeMb: maxHeapMb },
    }).on("error", () => undefined);
    this.#worker.ref();
    try {
      this.#worker.postMessage(job);
      return (await once(this.#worker, "message"))[0];
    } catch (error) {
      this.#stop();
      if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      throw this.#tooLarge(`A guardrail cannot check these arguments within the limit of ${maxHeapMb} MB of memory.`);
    }
  }

  async #workThrough(): Promise<void> {
    this.#working = true;
    clearTimeout(this.#idle);
    // An org that has more is set again, and so comes again after the others.
    for (const [orgId, queue] of this.#queues) {
      await queue.shift()?.();
      this.#queues.delete(orgId);
      if (queue.length > 0) this.#queues.set(orgId, queue);
    }
    this.#working = false;
    this.#worker?.unref();
    this.#idle = setTimeout(() => this.#stop(), idleMs).unref();
  }
}

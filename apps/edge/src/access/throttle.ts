import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { Refusal, unavailable } from "../refusal.ts";

const burstSeconds = 10;
const concurrentLookups = 8;
const maxQueuedMs = 10_000;

/** Keeps look-ups of ids and tokens that the edge has never seen from loading the control plane. */
export class Throttle {
  readonly #msPerFailure: number;
  /** When each source's failures will have been paid off. */
  readonly #clearAt = new LRUCache<string, number>({ max: 10_000 });
  readonly #inTurn = pLimit(concurrentLookups);

  constructor(failuresPerSecond: number) {
    this.#msPerFailure = 1000 / failuresPerSecond;
  }

  /** Only failures count, so any number of good new callers may arrive together. */
  async run<Value>(source: string, lookUp: () => Promise<Value>, failed: (value: Value) => boolean): Promise<Value> {
    this.#check(source);
    const giveUpAt = performance.now() + maxQueuedMs;
    return this.#inTurn(async () => {
      if (performance.now() > giveUpAt) throw unavailable("too many look-ups are waiting for the control plane");
      this.#check(source);
      const value = await lookUp();
      if (failed(value)) {
        this.#clearAt.set(source, Math.max(this.#clearAt.get(source) ?? 0, performance.now()) + this.#msPerFailure);
      }
      return value;
    });
  }

  #check(source: string): void {
    if ((this.#clearAt.get(source) ?? 0) - performance.now() < burstSeconds * 1000) return;
    throw new Refusal(
      "too_many_failures",
      "Too many unknown URLs or tokens came from this address. Try again shortly.",
    );
  }
}

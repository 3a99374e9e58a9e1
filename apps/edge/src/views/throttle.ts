import type { MessageInitShape } from "@bufbuild/protobuf";
import { type LookupSchema, Screening } from "@teamgate/api";
import { Sieve } from "@teamgate/listener";
import { tokenKind } from "@teamgate/secret";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { Refusal, unavailable } from "../core/refusal.ts";
import type { Resolver } from "./resolver.ts";
import type { Route } from "./route.ts";

type TokenQuestion = MessageInitShape<typeof LookupSchema>;

const burstSeconds = 10;
/** They are merged into one request, so this is also the size of a batch of strangers. */
const concurrentLookups = 32;
/** With more look-ups queued, strangers with many addresses would keep good callers waiting. */
const maxQueued = 256;
const maxQueuedMs = 10_000;
const idsPerBatch = 1000;
/** A batch of JWTs is smaller, since each costs the check of a signature. */
const jwtsPerBatch = 200;

function tooManyFailures(): Refusal {
  return new Refusal("too_many_failures", "Too many unknown URLs or tokens came from this address. Try again shortly.");
}

/**
 * Keeps look-ups of ids and tokens that the edge has never seen from loading the control plane. Once a source has had
 * too many failures, what it sends is screened in batches, and only what is good is looked up.
 */
export class Throttle {
  readonly #msPerFailure: number;
  /** When each source's failures will have been paid off. */
  readonly #clearAt = new LRUCache<string, number>({ max: 10_000 });
  readonly #inTurn = pLimit(concurrentLookups);
  // Each kind of look-up has its own queue, so that a flood of one does not hold up the others.
  readonly #routes: Sieve<Route, Screening>;
  readonly #keys: Sieve<TokenQuestion, Screening>;
  readonly #jwts: Sieve<TokenQuestion, Screening>;

  constructor(resolver: Resolver, failuresPerSecond: number) {
    this.#msPerFailure = 1000 / failuresPerSecond;
    const screenTokens = async (tokens: TokenQuestion[]): Promise<Screening[]> =>
      (await resolver.screenLookups({ tokens })).tokens;
    this.#routes = new Sieve(idsPerBatch, async (routes) => (await resolver.screenLookups({ routes })).routes);
    this.#keys = new Sieve(idsPerBatch, screenTokens);
    this.#jwts = new Sieve(jwtsPerBatch, screenTokens);
  }

  route<Value>(
    source: string,
    route: Route,
    lookUp: () => Promise<Value>,
    failed: (value: Value) => boolean,
  ): Promise<Value> {
    return this.#run(source, lookUp, failed, async () => {
      if ((await this.#routes.ask(route)) !== Screening.GOOD) throw tooManyFailures();
      return lookUp();
    });
  }

  /** Runs a token's look-up within the source's limit. Resolves to nothing for a bad token. */
  token<Value>(
    source: string,
    question: TokenQuestion,
    lookUp: () => Promise<Value | undefined>,
  ): Promise<Value | undefined> {
    return this.#run(
      source,
      lookUp,
      (value) => !value,
      async () => {
        const screening = await (tokenKind(question.agentToken ?? "") ? this.#keys : this.#jwts).ask(question);
        // A lapsed token gets 401 and not 429, since only that makes its client fetch a new one.
        if (screening === Screening.LAPSED) return undefined;
        if (screening !== Screening.GOOD) throw tooManyFailures();
        return lookUp();
      },
    );
  }

  /** Only failures count, so any number of good new callers may arrive together. */
  async #run<Value>(
    source: string,
    lookUp: () => Promise<Value>,
    failed: (value: Value) => boolean,
    screened: () => Promise<Value>,
  ): Promise<Value> {
    if (this.#isSpent(source) || this.#inTurn.pendingCount >= maxQueued) return screened();
    const giveUpAt = performance.now() + maxQueuedMs;
    const found = await this.#inTurn(async () => {
      if (performance.now() > giveUpAt) throw unavailable("too many look-ups are waiting for the control plane");
      if (this.#isSpent(source)) return undefined;
      const value = await lookUp();
      if (failed(value)) {
        this.#clearAt.set(source, Math.max(this.#clearAt.get(source) ?? 0, performance.now()) + this.#msPerFailure);
      }
      return { value };
    });
    return found ? found.value : screened();
  }

  #isSpent(source: string): boolean {
    return (this.#clearAt.get(source) ?? 0) - performance.now() >= burstSeconds * 1000;
  }
}

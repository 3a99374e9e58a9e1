import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Code, ConnectError } from "@connectrpc/connect";
import { enforcedFeatures, neededOfControlPlane, reasonOf, type Stamp, type Stop } from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import type { Logger } from "pino";
import { type Basis, Changes } from "./changes.ts";
import type { Resolver } from "./resolver.ts";

export interface Settings {
  readonly authorizationServer: string;
  readonly stateKey: Secret<Uint8Array>;
}

const startPatienceMs = 15_000;
const minRetryMs = 50;
const maxRetryMs = 1000;

function isRefusal({ code }: ConnectError): boolean {
  return [Code.Unauthenticated, Code.PermissionDenied, Code.FailedPrecondition].includes(code);
}

const controlOutdated = Symbol("the control plane is older than this edge");

function checkControlPlane(features: readonly string[]): void {
  const lacks = neededOfControlPlane.filter((feature) => !features.includes(feature)).join(", ");
  if (!lacks) return;
  const message = `The control plane does not know ${lacks}. Upgrade it to this edge's version.`;
  throw new ConnectError(message, Code.FailedPrecondition, undefined, undefined, controlOutdated);
}

/** Why an edge cannot start. Nothing while the control plane is worth waiting for. */
function startProblem(error: ConnectError, outOfPatience: boolean): string | undefined {
  const { code, rawMessage } = error;
  if (reasonOf(error) === "encryption_required" || reasonOf(error) === "edge_outdated") return rawMessage;
  if (error.cause === controlOutdated) return rawMessage;
  if (/certificate/i.test(rawMessage)) {
    return `The control plane's certificate was refused. Check --control-url and --control-ca-file. (${rawMessage})`;
  }
  if (isRefusal(error)) return `The control plane refused this edge's token. Check --edge-token-file. ${rawMessage}`;
  if (code !== Code.Unimplemented && !outOfPatience) return undefined;
  return `No control plane answered. Check --control-url. (${rawMessage || code})`;
}

/**
 * The edge's right to serve from its caches. A write that changes access returns only once each edge has applied it,
 * or has lost its lease. So whatever is current under a held lease may be served.
 *
 * Emits `change` with the orgs that may have outdated answers, or with nothing for all of them, also when the lease ends.
 * Emits `stops` with the suspensions of those orgs, before it reports their revision.
 */
export class Lease extends EventEmitter<{ change: [orgIds?: ReadonlySet<string>]; stops: [stops: readonly Stop[]] }> {
  /** Where this edge counts calls against budgets. */
  counters: { readonly storeId: string } | undefined;
  /** The store in which this edge may count. No edge counts in another while this lease is held. */
  countsIn: string | undefined;
  readonly #resolver: Resolver;
  readonly #edgeId: string;
  readonly #logger: Logger;
  readonly #stop = new AbortController();
  readonly #changes = new Changes();
  #url = "";
  #trouble = "";
  /** Ends the poll that the control plane may be holding. */
  #heldPoll: AbortController | undefined;
  #prepared = false;
  /** The store of counts that the last answered poll named. A poll that names a new one asks for an answer at once. */
  #named: string | undefined;
  #settings: Settings | undefined;
  #leaseMs = 30_000;
  #untilMonotonic = 0;
  #untilWall = 0;
  #expiry: NodeJS.Timeout | undefined;

  constructor(resolver: Resolver, edgeId: string, logger: Logger) {
    super();
    this.#resolver = resolver;
    this.#edgeId = edgeId;
    this.#logger = logger;
  }

  /** Whether the lease runs by both clocks: the monotonic one stops in a sleep, and the wall clock can be set back. */
  get held(): boolean {
    return performance.now() < this.#untilMonotonic && Date.now() < this.#untilWall;
  }

  get settings(): Settings {
    if (!this.#settings) throw new Error("The control plane has sent no settings.");
    return this.#settings;
  }

  /** The basis of an answer with this stamp, or nothing if the stamp is from another epoch. */
  basisOf(stamp: Stamp | undefined, orgId: string, ids: readonly string[], agentId?: string): Basis | undefined {
    return this.#changes.basisOf(stamp, orgId, ids, agentId);
  }

  latestOf(orgId: string): number {
    return this.#changes.latestOf(orgId);
  }

  isCurrent(basis: Basis): boolean {
    return basis.changes.spare(basis);
  }

  /**
   * Resolves once the lease is held, and keeps renewing it. Rejects with a message fit to print. `prepare` runs when
   * the settings are known, before anything is served.
   */
  async acquire(url: string, prepare?: () => Promise<void>): Promise<void> {
    this.#url = url;
    if (prepare) {
      await this.#insist(() => this.#settings !== undefined);
      await prepare();
    }
    this.#prepared = true;
    await this.#insist(() => this.held);
    void this.#keep();
  }

  async #insist(isDone: () => boolean): Promise<void> {
    const giveUpAt = performance.now() + startPatienceMs;
    for (let attempt = 0; !isDone(); attempt++) {
      try {
        await this.#sync(false);
      } catch (cause) {
        const error = ConnectError.from(cause);
        const problem = startProblem(error, performance.now() > giveUpAt);
        if (problem) throw new Error(problem);
        if (attempt === 0) this.#logger.warn({ cause: error.message }, "waiting for the control plane");
        await sleep(maxRetryMs / 4);
      }
    }
  }

  /** Tells the control plane at once why this edge refuses every call. An empty reason says that it no longer does. */
  report(trouble: string): void {
    if (trouble === this.#trouble) return;
    this.#trouble = trouble;
    this.#heldPoll?.abort();
  }

  /** Stops serving, and then tells the control plane, so that no write waits for this edge. */
  async release(): Promise<void> {
    this.#stop.abort();
    this.#heldPoll?.abort();
    this.#lose();
    if (!this.#changes.applied) return;
    await this.#resolver.releaseLease({ edgeId: this.#edgeId }, { timeoutMs: 3000 }).catch((error: Error) => {
      this.#logger.warn({ cause: error.message }, "could not release the lease; writes wait until it expires");
    });
  }

  async #keep(): Promise<void> {
    let failures = 0;
    let reported = "";
    while (!this.#stop.signal.aborted) {
      const trouble = this.#trouble;
      // After an outage little of the lease may be left, and a held poll would let it lapse.
      const hasTime = failures === 0 && this.#untilMonotonic - performance.now() > this.#leaseMs / 2;
      const mayHold = hasTime && trouble === reported && !this.#heldPoll?.signal.aborted;
      this.#heldPoll = mayHold ? new AbortController() : undefined;
      try {
        await this.#sync(mayHold, this.#heldPoll?.signal);
        reported = trouble;
        if (failures > 0) this.#logger.info("renewed the lease again");
        failures = 0;
      } catch (cause) {
        if (this.#stop.signal.aborted || this.#heldPoll?.signal.aborted) continue;
        const error = ConnectError.from(cause);
        if (failures === 0) this.#logger.warn({ cause: error.message }, "could not renew the lease");
        if (isRefusal(error) && this.held) this.#lose();
        await sleep(Math.min(minRetryMs * 2 ** failures++, maxRetryMs, this.#leaseMs / 6), undefined, { ref: false });
      }
    }
  }

  async #sync(mayHold: boolean, signal = this.#stop.signal): Promise<void> {
    // Noted before sending: the control plane counts the lease from a later moment, so the edge always stops first.
    const sentMonotonic = performance.now();
    const sentWall = Date.now();
    const store = this.#prepared ? this.counters?.storeId : undefined;
    const counting = store ? { name: store, granted: store === this.countsIn } : undefined;
    const response = await this.#resolver.sync(
      {
        edgeId: this.#edgeId,
        applied: this.#changes.applied,
        mayHold: mayHold && this.held && store === this.#named,
        url: this.#url,
        features: [...enforcedFeatures],
        counting,
        trouble: this.#trouble,
      },
      { signal, timeoutMs: Math.ceil(Math.max(this.#leaseMs / 3, 2000)) },
    );
    if (this.#stop.signal.aborted) return;
    if (response.settings) checkControlPlane(response.features);
    const changed = this.#changes.apply(response);
    const { settings } = response;
    if (settings) {
      this.#settings = { authorizationServer: settings.authorizationServer, stateKey: new Secret(settings.stateKey) };
    }
    if (!this.#prepared) return;
    this.#named = store;
    this.countsIn = response.counts ? store : undefined;
    this.#leaseMs = response.leaseMs;
    this.#untilMonotonic = sentMonotonic + response.leaseMs;
    this.#untilWall = sentWall + response.leaseMs;
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.#lose(), Math.max(this.#untilMonotonic - performance.now(), 0)).unref();
    if (response.stops.length > 0) this.emit("stops", response.stops);
    if (changed?.size !== 0) this.emit("change", changed);
  }

  #lose(): void {
    clearTimeout(this.#expiry);
    this.#untilMonotonic = 0;
    if (!this.#stop.signal.aborted) this.#logger.error("lost the lease; answering 503 until it is renewed");
    this.emit("change", undefined);
  }
}

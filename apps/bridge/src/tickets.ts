import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { type Caller, ownerOf } from "./caller.ts";
import type { EntryState, Pool } from "./pool.ts";
import { Refusal } from "./refusal.ts";

export interface EntryReport extends EntryState {
  readonly name: string;
  readonly secretNames: readonly string[];
  readonly sandboxed: boolean;
}

/** What the bridge needs of the control plane. A revision is opaque, and changes with each change of access. */
export interface ControlPlane {
  /** Reports the entries' state. With the revision last seen, the answer waits a few seconds for another. */
  sync(
    report: { readonly url: string; readonly entries: readonly EntryReport[]; readonly seen?: string },
    signal: AbortSignal,
  ): Promise<{ revision: string; leaseMs: number }>;
  /** Says whose each ticket is, or nothing for one that is not good. Only `withValues` brings secrets. */
  redeem(
    tickets: readonly string[],
    withValues: boolean,
  ): Promise<{ revision: string; callers: (Caller | undefined)[] }>;
}

interface Redeemed {
  readonly caller: Caller;
  /** The revision at which it was last found good. */
  revision: string;
  usedAt: number;
}

const ticketHeader = "teamgate-ticket";
const ticketShape = /^[\w-]{1,1000}\.[\w-]{43}$/;
const retryMs = 1000;
const reportDelayMs = 250;
const keepUnusedMs = 30_000;
const maxPerCheck = 100;

/**
 * Admits edges by their tickets. The control plane writes a ticket for one agent and one server, and gives the bridge
 * that agent's secrets for it. So no secret passes an edge, and a ticket is good only while its access lasts.
 */
export class Tickets {
  readonly #control: ControlPlane;
  readonly #pool: Pool;
  readonly #logger: Logger;
  readonly #known = new Map<string, Redeemed>();
  #sync = new AbortController();
  #leaseTimer: NodeJS.Timeout | undefined;
  #reportTimer: NodeJS.Timeout | undefined;
  #hasNews = false;
  #isWaiting = false;
  #isStopped = false;

  constructor(control: ControlPlane, pool: Pool, logger: Logger) {
    this.#control = control;
    this.#pool = pool;
    this.#logger = logger;
  }

  async admit({ headers }: IncomingMessage, path: string): Promise<Caller> {
    const ticket = String(headers[ticketHeader]);
    const redeemed = this.#known.get(ticket) ?? (ticketShape.test(ticket) ? await this.#redeem(ticket) : undefined);
    if (!redeemed || path !== `/mcp/${redeemed.caller.entry}`) {
      throw new Refusal(401, "This bridge serves only its own gateway, under the servers that it registered there.");
    }
    redeemed.usedAt = performance.now();
    return redeemed.caller;
  }

  /** Reports once, which registers the entries, and then follows the control plane until `stop`. */
  async start(url: string, report: () => EntryReport[]): Promise<void> {
    const { revision, leaseMs } = await this.#control.sync({ url, entries: report() }, this.#sync.signal);
    this.#renew(leaseMs);
    void this.#follow(url, report, revision);
  }

  /** Has the entries' state reported shortly, instead of after the wait for news. */
  reportSoon(): void {
    this.#reportTimer ??= setTimeout(() => {
      this.#reportTimer = undefined;
      this.#hasNews = true;
      // A request that does not wait is left alone, or servers that fail often could keep tickets from being checked.
      if (this.#isWaiting) this.#sync.abort();
    }, reportDelayMs).unref();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#leaseTimer);
    this.#sync.abort();
  }

  async #redeem(ticket: string): Promise<Redeemed | undefined> {
    const { revision, callers } = await this.#control.redeem([ticket], true).catch((err: unknown) => {
      this.#logger.warn({ err }, "cannot have a ticket checked");
      throw new Refusal(503, "The bridge cannot reach the control plane.");
    });
    const [caller] = callers;
    if (caller) this.#known.set(ticket, { caller, revision, usedAt: performance.now() });
    return caller && this.#known.get(ticket);
  }

  async #follow(url: string, report: () => EntryReport[], first: string): Promise<void> {
    let [seen, isFailing] = [first, false];
    while (!this.#isStopped) {
      this.#sync = new AbortController();
      const { signal } = this.#sync;
      [this.#isWaiting, this.#hasNews] = [!this.#hasNews, false];
      try {
        const request = { url, entries: report(), seen: this.#isWaiting ? seen : "" };
        const { revision, leaseMs } = await this.#control.sync(request, signal);
        this.#isWaiting = false;
        await this.#check(revision);
        [seen, isFailing] = [revision, false];
        this.#renew(leaseMs);
      } catch (err) {
        if (signal.aborted) continue;
        if (!isFailing) this.#logger.warn({ err }, "cannot reach the control plane; trying again");
        isFailing = true;
        await sleep(retryMs, undefined, { ref: false });
      }
    }
  }

  /** Drops the tickets that a change has outdated, and with them their sessions and processes. */
  async #check(revision: string): Promise<void> {
    const inUse = this.#pool.owners();
    for (const [ticket, { caller, usedAt }] of this.#known) {
      if (!inUse.has(ownerOf(caller)) && usedAt + keepUnusedMs < performance.now()) this.#known.delete(ticket);
    }
    const due = [...this.#known].filter(([, it]) => it.revision !== revision);
    while (due.length > 0) {
      const batch = due.splice(0, maxPerCheck);
      const checked = await this.#control.redeem(
        batch.map(([ticket]) => ticket),
        false,
      );
      for (const [index, [ticket, redeemed]] of batch.entries()) {
        if (checked.callers[index]) redeemed.revision = checked.revision;
        else this.#known.delete(ticket);
      }
    }
    const owners = new Set(this.#known.values().map(({ caller }) => ownerOf(caller)));
    this.#pool.keepOnly(
      owners,
      "The server's process was ended, because its credential or its caller's access changed.",
    );
  }

  #renew(leaseMs: number): void {
    clearTimeout(this.#leaseTimer);
    this.#leaseTimer = setTimeout(() => this.#lapse(), leaseMs).unref();
  }

  /** A revocation could go unheard, so no process keeps its secrets. It repeats, for tickets redeemed meanwhile. */
  #lapse(): void {
    if (this.#isStopped) return;
    this.#known.clear();
    this.#pool.keepOnly(new Set(), "The server's process was ended, because the bridge lost the control plane.");
    this.#leaseTimer?.refresh();
  }
}

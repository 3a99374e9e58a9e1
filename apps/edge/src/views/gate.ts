import { setTimeout as sleep } from "node:timers/promises";
import { Code, ConnectError } from "@connectrpc/connect";
import { RouteStatus } from "@teamgate/api";
import pLimit from "p-limit";
import { Refusal, unavailable } from "../core/refusal.ts";
import { atMost } from "../core/waiting.ts";
import type { Lease } from "./lease.ts";
import { type Lookups, OtherEpochError } from "./lookups.ts";
import type { Principal } from "./principal.ts";
import type { Route } from "./route.ts";
import type { View } from "./view.ts";

/** An admitted principal with its view of the route. It may be used only while `Gate.isCurrent` says so. */
export interface Access extends Principal {
  readonly view: View;
}

/** The token is good, but its agent may not use the route. The principal is for the audit record. */
export class AgentForbidden extends Refusal {
  readonly principal: Principal;

  constructor(principal: Principal) {
    super("agent_forbidden", "This agent has no access to this endpoint.");
    this.principal = principal;
  }
}

const patienceMs = 10_000;
const concurrentRenewals = 8;

export function routeNotFound(): Refusal {
  return new Refusal("route_not_found", "No MCP endpoint has this URL. `teamgate unit get UNIT` shows the one to use.");
}

function checkStatus(status: RouteStatus): void {
  if (status === RouteStatus.OPEN) return;
  if (status === RouteStatus.NOT_FOUND) throw routeNotFound();
  const reason = status === RouteStatus.CONFLICT ? "route_conflict" : "route_forbidden";
  throw new Refusal(reason, "This endpoint is closed. An operator can see why with `teamgate route`.");
}

function badToken(): Refusal {
  return new Refusal(
    "token_invalid",
    "The token is not valid for this endpoint. Send a current agent key (tga_…) or access token, without quotes. If the set-up names a variable, check that it is set.",
  );
}

/** Admits callers to routes, and says whether an admission still stands. Failures are `Refusal`s. */
export class Gate {
  readonly #lease: Lease;
  readonly #lookups: Lookups;
  readonly #watchers = new Map<string, Set<() => void>>();
  readonly #inTurn = pLimit(concurrentRenewals);

  constructor(lease: Lease, lookups: Lookups) {
    this.#lease = lease;
    this.#lookups = lookups;
    lease.on("change", (orgIds) => {
      for (const orgId of orgIds ?? [...this.#watchers.keys()]) {
        // The set is copied, since a watcher may add another.
        for (const watcher of Array.from(this.#watchers.get(orgId) ?? [])) watcher();
      }
    });
  }

  /** Whether the access may be used. Ask in the same synchronous step in which it is used. */
  isCurrent({ agent, view }: Access): boolean {
    const lease = this.#lease;
    return lease.held && lease.isCurrent(view.basis) && lease.isCurrent(agent.basis) && Date.now() < agent.expiresAt;
  }

  /** The caller's access, if the caches have it. A current view implies an open route. */
  warm(route: Route, token: string): Access | undefined {
    const agent = this.#lookups.knownAgent(route, token);
    const view = agent && this.#lookups.knownView(route, agent);
    const access = agent && view && { route, agent, view };
    return access && this.isCurrent(access) ? access : undefined;
  }

  admit(route: Route, token: string | undefined, address: string): Promise<Access> {
    return this.#settle(async () => {
      const known = token ? this.#lookups.knownAgent(route, token) : undefined;
      // A known agent's failed look-ups count against it, so strangers behind the same address cannot shut it out.
      const source = known?.id ?? address;
      let seen = this.#lookups.knownRoute(route);
      // The answer about a known agent also brings the route's status up to date.
      if (!seen || seen.basis.orgId !== known?.basis.orgId || this.#lease.isCurrent(seen.basis)) {
        seen = await this.#lookups.route(route, source);
        if (!this.#lease.isCurrent(seen.basis)) return undefined;
        checkStatus(seen.status);
      }
      if (!token)
        throw new Refusal("token_missing", "Send an agent key or an access token as `Authorization: Bearer TOKEN`.");
      const answer = await this.#lookups.caller(route, seen.basis, token, source);
      if (!answer) throw badToken();
      if (!this.#lease.isCurrent(answer.basis)) return undefined;
      checkStatus(answer.status);
      const { agent } = answer;
      if (!agent || Date.now() >= agent.expiresAt) throw badToken();
      if (!answer.view) throw new AgentForbidden({ route, agent });
      const access = { route, agent, view: answer.view };
      return this.isCurrent(access) ? access : undefined;
    });
  }

  /** Gets a current access for a principal that was admitted before. */
  async renew({ route, agent }: Principal): Promise<Access> {
    const token = agent.token.reveal();
    return this.warm(route, token) ?? this.admit(route, token, agent.id);
  }

  /** Renews in turn, so that one write does not send every open stream to the control plane at once. */
  renewInTurn(principal: Principal): Promise<Access> {
    return this.#inTurn(() => this.renew(principal));
  }

  /** Checks that a route exists, be it open or closed. */
  async find(route: Route, address: string): Promise<void> {
    const { status } = await this.#settle(async () => {
      const answer = await this.#lookups.route(route, address);
      return this.#lease.isCurrent(answer.basis) ? answer : undefined;
    });
    if (status === RouteStatus.NOT_FOUND) throw routeNotFound();
  }

  /** Calls back whenever an access in this org may have become outdated. Returns the function that stops it. */
  watch(orgId: string, watcher: () => void): () => void {
    const watchers = this.#watchers.get(orgId) ?? new Set();
    this.#watchers.set(orgId, watchers.add(watcher));
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) this.#watchers.delete(orgId);
    };
  }

  /** Waits, once and briefly, for a first discovery that the request depends on. */
  async afterDiscovery(first: Access, stillNeeded: (view: View) => boolean): Promise<Access> {
    let access = first;
    for (;;) {
      if (!this.isCurrent(access)) access = await this.renew(access);
      const leftMs = Math.min(first.view.waitUntil, access.view.waitUntil) - performance.now();
      if (leftMs <= 0 || !stillNeeded(access.view)) return access;
      const { promise, resolve } = Promise.withResolvers<void>();
      const stop = this.watch(access.view.basis.orgId, resolve);
      await atMost(leftMs, promise);
      stop();
    }
  }

  /** Tries until an attempt's answers are all current. An attempt that met an outdated one returns nothing. */
  async #settle<Value>(attempt: () => Promise<Value | undefined>): Promise<Value> {
    const giveUpAt = performance.now() + patienceMs;
    let failures = 0;
    for (let round = 0; performance.now() < giveUpAt; round++) {
      if (!this.#lease.held) throw unavailable("the edge has no lease");
      try {
        const value = await attempt();
        if (value) return value;
      } catch (error) {
        if (!(error instanceof ConnectError || error instanceof OtherEpochError)) throw error;
        // A missing catalog means an outdated view. One more try also gets past a connection that had just closed.
        if (error instanceof ConnectError && error.code !== Code.NotFound && ++failures > 1)
          throw unavailable(error.message);
      }
      if (round > 1) await sleep(Math.min(round * 5, 100));
    }
    throw unavailable("the control plane's answers stayed outdated");
  }
}

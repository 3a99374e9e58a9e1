import { timestampMs } from "@bufbuild/protobuf/wkt";
import { Admission, type LookupAnswer, type ResolvedRoute, RouteStatus } from "@teamgate/api";
import { looksLikeJwt, Secret, tokenKind } from "@teamgate/secret";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { EdgeLimits } from "../core/limits.ts";
import { unavailable } from "../core/refusal.ts";
import { SingleFlight } from "../core/waiting.ts";
import { Batches } from "./batches.ts";
import type { Basis, OrgChanges } from "./changes.ts";
import { HeldParts } from "./held-parts.ts";
import type { Lease } from "./lease.ts";
import type { Agent } from "./principal.ts";
import type { Resolver } from "./resolver.ts";
import type { Route } from "./route.ts";
import { Throttle } from "./throttle.ts";
import type { View } from "./view.ts";
import type { BuiltView, Delivery, ViewBuilder } from "./view-builder.ts";

export interface RouteAnswer {
  /** The basis has an empty org for an id that no org has. */
  readonly basis: Basis;
  readonly status: RouteStatus;
}

export interface CallerAnswer extends RouteAnswer {
  /** Absent for a bad token, and on a route that is not open. */
  readonly agent?: Agent;
  /** Present only if the agent is admitted. */
  readonly view?: View;
}

interface CachedView {
  readonly basis: Basis;
  readonly route: Route;
  /** The one whose token it was last asked for with. */
  readonly agent: Agent;
  readonly built: BuiltView | undefined;
  /** On the wall clock. */
  usedAt: number;
}

interface Question {
  readonly route: Route;
  /** Empty for the route alone. */
  readonly token: string;
  readonly seenRevision: number;
}

/** An answer came from an epoch that the edge is not in. */
export class OtherEpochError extends Error {}

const unknownRouteMs = 10_000;
/**
 * How long a JWT stays refused. It can become good unannounced, when its issuer's new key or its start time arrives.
 */
const refusedJwtMs = 5000;
const sweepDelayMs = 5000;
/** Views of this size fill the cache by their number. Larger ones fill it sooner. */
const bytesPerView = 5000;
const minCachedBytes = 64 * 1024 * 1024;
/** A batch of JWTs may only be waiting for its issuer, so many more of those are let through. */
const concurrentBatches = { plain: 4, jwts: 64 };
/** After a change, the views that were used this lately are asked for together with the first that is missed. */
const busyMs = 2000;
const maxRefreshed = 5000;

/** An API key is the same on every route. Any other token is judged for one route. */
function cacheKey(route: Route, token: string): string {
  return token.startsWith("tga_") ? token : `${route.path} ${token}`;
}

/** Unverified, and so good for nothing but choosing a queue. */
function claimedIssuer(jwt: string): string {
  try {
    return String(JSON.parse(Buffer.from(jwt.split(".")[1] ?? "", "base64url").toString()).iss);
  } catch {
    return "";
  }
}

/**
 * The control plane's answers, cached. An answer may be outdated by the time it is returned: check it with the lease.
 * Outdated routes and agents stay in the cache, as proof that asking about them again is no stranger's guess.
 */
export class Lookups {
  readonly #resolver: Resolver;
  readonly #lease: Lease;
  readonly #builder: ViewBuilder;
  readonly #throttle: Throttle;
  readonly #held: HeldParts;
  // Unknown routes and bad tokens have caches of their own, so that strangers cannot evict good entries.
  readonly #unknownRoutes = new LRUCache<string, RouteAnswer>({ max: 10_000, ttl: unknownRouteMs });
  /** By org and key, since a key is looked for only in the org of the route where it is shown. */
  readonly #badKeys = new LRUCache<string, true>({ max: 10_000 });
  readonly #refusedJwts = new LRUCache<string, Basis>({ max: 1000, ttl: refusedJwtMs });
  readonly #routes = new LRUCache<string, RouteAnswer>({ maxSize: 100_000, sizeCalculation: () => 1 });
  readonly #agents: LRUCache<string, Agent>;
  readonly #views: LRUCache<string, CachedView>;
  readonly #flights = new SingleFlight<CallerAnswer>();
  // A lane is an org's id. JWTs have one for each issuer that they name, since checking one may wait for its keys.
  readonly #batches: Record<"plain" | "jwts", Batches<Question, CallerAnswer>>;
  /** For each org, the latest change after which its busy views were asked for. */
  readonly #refreshed = new WeakMap<OrgChanges, number>();
  #sweep: NodeJS.Timeout | undefined;

  constructor(resolver: Resolver, lease: Lease, builder: ViewBuilder, limits: EdgeLimits) {
    this.#resolver = resolver;
    this.#lease = lease;
    this.#builder = builder;
    this.#throttle = new Throttle(resolver, limits.maxFailedLookupsPerSecond);
    this.#held = new HeldParts(lease);
    this.#agents = new LRUCache({
      maxSize: Math.max(200_000, 2 * limits.maxCachedViews),
      sizeCalculation: (_agent, key) => Math.ceil(key.length / 512),
    });
    const maxSize = Math.max(minCachedBytes, limits.maxCachedViews * bytesPerView);
    const sizeCalculation = ({ built }: CachedView): number => Math.min(built?.size ?? 1, maxSize);
    this.#views = new LRUCache({ max: limits.maxCachedViews, maxSize, sizeCalculation });
    const batches = (concurrency: number): Batches<Question, CallerAnswer> =>
      new Batches(pLimit(concurrency), (lane, questions) => this.#send(lane.split(" ", 1)[0] as string, questions));
    this.#batches = { plain: batches(concurrentBatches.plain), jwts: batches(concurrentBatches.jwts) };
    lease.on("change", (orgIds) => {
      if (!orgIds) this.#badKeys.clear();
      this.#sweep ??= setTimeout(() => this.#dropOutdatedViews(), sweepDelayMs).unref();
    });
  }

  knownRoute(route: Route): RouteAnswer | undefined {
    return this.#routes.get(route.path);
  }

  knownAgent(route: Route, token: string): Agent | undefined {
    return this.#agents.get(cacheKey(route, token));
  }

  knownView(route: Route, agent: Agent): View | undefined {
    const cached = this.#views.get(agent.id + route.path);
    if (!cached) return undefined;
    cached.usedAt = Date.now();
    return cached.built?.view;
  }

  /** Looks a route up. If its id is unknown, that counts as a failure of `source`, an address or an agent. */
  async route(route: Route, source: string): Promise<RouteAnswer> {
    const known = this.#routes.get(route.path);
    const cached = known ?? this.#unknownRoutes.get(route.path);
    if (cached && this.#lease.isCurrent(cached.basis)) return cached;
    const question = { route, token: "", seenRevision: 0 };
    if (known) return this.#ask(known.basis.orgId, question);
    // Whoever was ahead in the queue may have asked the same.
    return this.#throttle.route(
      source,
      route,
      async () => this.#routes.get(route.path) ?? this.#ask("", question),
      ({ basis }) => basis.orgId === "",
    );
  }

  /** Looks up a token's agent and its view, or nothing for a bad token. `seen` is the basis of the route's answer. */
  async caller(route: Route, seen: Basis, token: string, source: string): Promise<CallerAnswer | undefined> {
    const { orgId } = seen;
    const question = { route, token, seenRevision: Math.max(seen.revision, this.#lease.latestOf(orgId)) };
    const agent = this.knownAgent(route, token);
    if (agent) {
      if (agent.basis.orgId !== orgId) return undefined;
      const cached = this.#views.peek(agent.id + route.path);
      const isCurrent = this.#lease.isCurrent(agent.basis);
      if (isCurrent && cached && this.#lease.isCurrent(cached.basis)) {
        return { basis: cached.basis, status: RouteStatus.OPEN, agent, view: cached.built?.view };
      }
      if (isCurrent && Date.now() >= agent.expiresAt) return undefined;
      const asking = this.#ask(orgId, question);
      if (cached) this.#refreshBusyViews(cached.basis);
      return asking;
    }
    if (tokenKind(token) === "agent" ? this.#badKeys.has(orgId + token) : !looksLikeJwt(token)) return undefined;
    const refused = this.#refusedJwts.get(cacheKey(route, token));
    if (refused && this.#lease.isCurrent(refused)) return undefined;
    return this.#throttle.token(source, lookupOf(question), async () => {
      const answer = await this.#ask(orgId, question);
      return answer.agent || answer.status !== RouteStatus.OPEN ? answer : undefined;
    });
  }

  /** Look-ups are shared by token and not by agent, since one token's refusal says nothing of the agent's others. */
  #ask(orgId: string, question: Question): Promise<CallerAnswer> {
    const { route, token } = question;
    const { plain, jwts } = this.#batches;
    return this.#flights.run(route.path + token, () =>
      looksLikeJwt(token) ? jwts.ask(`${orgId} ${claimedIssuer(token)}`, question) : plain.ask(orgId, question),
    );
  }

  #refreshBusyViews({ orgId, changes }: Basis): void {
    if (this.#refreshed.get(changes) === changes.latest) return;
    this.#refreshed.set(changes, changes.latest);
    const seenRevision = this.#lease.latestOf(orgId);
    const busy = this.#views
      .values()
      .take(maxRefreshed)
      .filter(({ basis, usedAt }) => basis.orgId === orgId && usedAt > Date.now() - busyMs)
      .filter(({ basis, agent }) => !this.#lease.isCurrent(basis) && Date.now() < agent.expiresAt);
    // Whoever has waited longest is likely to call next.
    for (const { route, agent } of busy.toArray().reverse()) {
      // A caller that needs it meets the failure itself.
      this.#ask(orgId, { route, token: agent.token.reveal(), seenRevision }).catch(() => {});
    }
  }

  async #send(orgId: string, questions: Question[]): Promise<(() => CallerAnswer)[]> {
    const asking = questions.filter(({ token }) => token !== "");
    const held = this.#held.choose(
      orgId,
      asking.map(({ route, token }) => {
        const agent = this.#agents.peek(cacheKey(route, token));
        return { route, former: agent && this.#views.peek(agent.id + route.path)?.built };
      }),
    );
    const response = await this.#resolver.resolveViews({
      lookups: questions.map(lookupOf),
      knownDigests: held.digests,
    });
    const delivery = await this.#builder.unpack(orgId, response, held.parts);
    return questions.map((question, index) => () => {
      const answer = response.answers[index];
      const resolved = answer && response.routes[answer.route];
      if (!resolved) throw new Error("The control plane left out an answer.");
      // One string for all of the org's answers.
      const org = resolved.orgId === orgId ? orgId : resolved.orgId;
      const ofRoute = this.#takeRoute(question.route, org, resolved);
      if (!question.token || resolved.status !== RouteStatus.OPEN) return ofRoute;
      if (org !== orgId) throw new OtherEpochError();
      return this.#takeCaller(question, ofRoute, resolved, answer, delivery);
    });
  }

  #takeRoute({ path }: Route, orgId: string, { stamp, status, statusRestsOn }: ResolvedRoute): RouteAnswer {
    const answer = { basis: this.#basis(stamp, orgId, statusRestsOn), status };
    const known = this.#routes.peek(path);
    if (known && orgId && this.#lease.isCurrent(known.basis)) return answer;
    this.#routes.delete(path);
    (orgId ? this.#routes : this.#unknownRoutes).set(path, answer);
    return answer;
  }

  #takeCaller(
    { route, token }: Question,
    ofRoute: RouteAnswer,
    { stamp, status, restsOn, sharedViewDigest }: ResolvedRoute,
    answer: LookupAnswer,
    delivery: Delivery,
  ): CallerAnswer {
    if (answer.admission === Admission.UNVERIFIABLE) throw unavailable("the issuer's keys cannot be fetched");
    const { orgId } = ofRoute.basis;
    const key = cacheKey(route, token);
    if (!answer.agent) {
      this.#agents.delete(key);
      if (tokenKind(token) === "agent") this.#badKeys.set(orgId + token, true);
      else this.#refusedJwts.set(key, ofRoute.basis);
      return ofRoute;
    }
    const { agentId: id, keyId } = answer.agent;
    const expiresAt = answer.agent.expiresAt ? timestampMs(answer.agent.expiresAt) : Number.POSITIVE_INFINITY;
    const agent = { basis: this.#basis(stamp, orgId, [id, keyId]), id, keyId, token: new Secret(token), expiresAt };
    this.#agents.set(key, agent);

    const admitted = answer.admission === Admission.ADMITTED;
    const built = admitted
      ? delivery.build(route, this.#basis(stamp, orgId, restsOn), sharedViewDigest, answer)
      : undefined;
    const basis = built?.view.basis ?? this.#basis(stamp, orgId, restsOn, id);
    if (built) this.#held.note(route, built);
    if (this.#lease.isCurrent(basis)) {
      const usedAt = this.#views.peek(id + route.path)?.usedAt ?? Date.now();
      this.#views.set(id + route.path, { basis, route, agent, built, usedAt });
    }
    return { basis, status, agent, view: built?.view };
  }

  /** Views hold secrets, so they do not wait to be evicted. One sweep serves all the changes of a few seconds. */
  #dropOutdatedViews(): void {
    this.#sweep = undefined;
    const outdated = this.#views.entries().filter(([, { basis }]) => !this.#lease.isCurrent(basis));
    for (const [key] of outdated.toArray()) this.#views.delete(key);
  }

  #basis(...answer: Parameters<Lease["basisOf"]>): Basis {
    const basis = this.#lease.basisOf(...answer);
    if (!basis) throw new OtherEpochError();
    return basis;
  }
}

function lookupOf({ route, token, seenRevision }: Question): {
  route: Route;
  agentToken: string;
  seenRevision: bigint;
} {
  return { route, agentToken: token, seenRevision: BigInt(seenRevision) };
}

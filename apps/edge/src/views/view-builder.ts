import { hash } from "node:crypto";
import { readTerms } from "@teamgate/access";
import {
  type LookupAnswer,
  type ResolveViewsResponse,
  RouteKind,
  type SharedView as SharedViewMessage,
  type ViewMember,
  type ViewSurface,
  type ViewTool,
} from "@teamgate/api";
import { argumentsDigester, type Digester } from "@teamgate/audit";
import type { ReplyLimits } from "@teamgate/mcp";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { Dispatcher } from "undici";
import { SingleFlight } from "../core/waiting.ts";
import type { Inspections, OwnDetectors } from "../inspect/content/index.ts";
import { KnownSecrets } from "../inspect/known-secrets.ts";
import { loadPayloadDetectors } from "../inspect/payload.ts";
import { Catalog } from "./catalog.ts";
import type { Basis } from "./changes.ts";
import { loadConditions } from "./conditions.ts";
import { Link, type LinkServices } from "./link.ts";
import { RouteListing } from "./listing.ts";
import { MintedToken } from "./minted-token.ts";
import type { Resolver } from "./resolver.ts";
import type { Route } from "./route.ts";
import type { ServerListing } from "./server-listing.ts";
import type { Server, View } from "./view.ts";

const maxCachedText = 64 * 1024 * 1024;
const concurrentFetches = 4;
/** Roughly what each of these takes in memory. */
const bytesOf = { view: 1000, slot: 8, tool: 400, link: 3000 };

/** The view of an agent that has nothing of its own. A link is missing until some agent here may use it. */
export interface SharedView {
  readonly digest: string;
  readonly memberDigests: readonly string[];
  readonly links: (Link | undefined)[];
  readonly servers: (Server | undefined)[];
  readonly listing: RouteListing;
  readonly auditArguments: boolean;
  readonly digestArguments: Digester;
  /** What it rested on when it was last named. Its agents' views share the list. */
  basis: Basis;
}

/** What the control plane names by digest. It never changes, so it outlives a write that did not touch it. */
export type Part = SharedView | Link | ServerListing;

export interface BuiltView {
  readonly view: View;
  readonly shared: SharedView;
  readonly own: readonly Part[];
  /** Roughly how many bytes building it added to memory. */
  readonly size: number;
}

/** Finds what some view still holds, and keeps nothing alive by itself. */
class WeakCache<Value extends object> {
  readonly #refs = new LRUCache<string, WeakRef<Value>>({ maxSize: 100_000, sizeCalculation: () => 1 });

  of(key: string, make: () => Value): Value {
    const known = this.#refs.get(key)?.deref();
    const value = known ?? make();
    if (!known) this.#refs.set(key, new WeakRef(value));
    return value;
  }
}

interface Stock extends LinkServices {
  readonly parts: WeakCache<Part>;
  readonly listings: WeakCache<RouteListing>;
  readonly lists: LRUCache<string, Buffer>;
}

type InspectionsOf = (member: ViewMember) => Inspections | undefined;

/** Builds views out of parts, which are shared by content. */
export class ViewBuilder {
  readonly #resolver: Resolver;
  readonly #stock: Stock;
  readonly #fetches = new SingleFlight<Catalog>();
  readonly #inTurn = pLimit(concurrentFetches);
  readonly #catalogs = new LRUCache<string, Catalog>({ maxSize: maxCachedText, sizeCalculation: ({ size }) => size });

  #ownDetectors: OwnDetectors | undefined;

  constructor(resolver: Resolver, dispatcher: Dispatcher, limits: ReplyLimits) {
    const tokens = new WeakCache<MintedToken>();
    this.#resolver = resolver;
    this.#stock = {
      dispatcher,
      limits,
      secrets: new KnownSecrets(),
      tokenOf: ({ serverId, upstreamIdentity }) =>
        tokens.of(upstreamIdentity, () => new MintedToken(resolver, { serverId, upstreamIdentity })),
      parts: new WeakCache(),
      listings: new WeakCache(),
      lists: new LRUCache({ maxSize: maxCachedText, sizeCalculation: ({ length }) => length + 200 }),
    };
  }

  /** Fetches what a reply about one org refers to. `held` are the parts that the request said the edge has. */
  async unpack(orgId: string, response: ResolveViewsResponse, held: ReadonlyMap<string, Part>): Promise<Delivery> {
    const digests = new Set(response.surfaces.flatMap(({ catalogDigest }) => catalogDigest || []));
    const fetching = Array.from(digests, async (digest) => {
      // It fails only the views that need it.
      const catalog = await this.#catalog(orgId, digest).catch((error: Error) => error);
      return [digest, catalog] as const;
    });
    const catalogs = new Map(await Promise.all(fetching));
    for (const { tools, termsJson, monitorTermsJson } of response.surfaces) {
      const json = monitorTermsJson || termsJson;
      await loadConditions(tools, json ? readTerms(json) : undefined);
    }
    const redacts = response.members.some(
      (it) => it.recordedArguments.length + it.recordedResults.length + it.inspections.length > 0,
    );
    if (redacts || response.sharedViews.some((it) => it.auditArguments)) await loadPayloadDetectors();
    return new Delivery(this.#stock, orgId, response, new Map(held), catalogs, await this.#inspections(response));
  }

  /** Loads the detectors if a view needs them, so that an edge that meets no inspection never does. */
  async #inspections({ members, detectors }: ResolveViewsResponse): Promise<InspectionsOf> {
    if (members.every(({ inspections }) => inspections.length === 0)) return () => undefined;
    const content = await import("../inspect/content/index.ts");
    this.#ownDetectors ??= new content.OwnDetectors(this.#stock.dispatcher);
    const own = this.#ownDetectors;
    return (member) => (member.inspections.length > 0 ? new content.Inspections(member, detectors, own) : undefined);
  }

  async #catalog(orgId: string, digest: string): Promise<Catalog> {
    const key = `${orgId} ${digest}`;
    return (
      this.#catalogs.get(key) ??
      this.#fetches.run(key, async () => {
        const response = await this.#inTurn(() => this.#resolver.getCatalog({ orgId, digest }));
        if (!response.catalog) throw new Error("The control plane sent no catalog.");
        const catalog = new Catalog(response.catalog);
        this.#catalogs.set(key, catalog);
        return catalog;
      })
    );
  }
}

function positionsOf(items: readonly { exposedName: string }[]): Map<string, number> {
  return new Map(items.map(({ exposedName }, position) => [exposedName, position]));
}

const noParts: readonly Part[] = [];

/** The parts of one reply, from which its views are built. */
export class Delivery {
  readonly #stock: Stock;
  readonly #orgId: string;
  readonly #messages: Map<string, SharedViewMessage | ViewMember | ViewSurface>;
  readonly #parts: Map<string, Part>;
  readonly #catalogs: ReadonlyMap<string, Catalog | Error>;
  readonly #inspectionsOf: InspectionsOf;
  readonly #completed = new Set<SharedView>();
  #size = 0;

  constructor(
    stock: Stock,
    orgId: string,
    { sharedViews, members, surfaces }: ResolveViewsResponse,
    parts: Map<string, Part>,
    catalogs: ReadonlyMap<string, Catalog | Error>,
    inspectionsOf: InspectionsOf,
  ) {
    this.#inspectionsOf = inspectionsOf;
    this.#stock = stock;
    this.#orgId = orgId;
    this.#messages = new Map([...sharedViews, ...members, ...surfaces].map((message) => [message.digest, message]));
    this.#parts = parts;
    this.#catalogs = catalogs;
  }

  /** `basis` is that of the shared view. */
  build(
    route: Route,
    basis: Basis,
    sharedDigest: string,
    { agent, ownServers, compact, quietSeconds, marksOptional, countedAs }: LookupAnswer,
  ): BuiltView {
    const aggregated = route.kind !== RouteKind.SERVER;
    this.#size = bytesOf.view;
    const shared = this.#shared(sharedDigest, aggregated, basis);
    let { links, servers, listing } = shared;
    const own: Part[] = [];
    if (ownServers.length > 0) {
      const listings = [...listing.serverListings];
      [links, servers] = [[...links], [...servers]];
      for (const { position, memberDigest, surfaceDigest } of ownServers) {
        const usual = { link: links[position], listing: listings[position] };
        const link = usual.link?.digest === memberDigest ? usual.link : this.#link(memberDigest);
        const serverListing = this.#serverListing(surfaceDigest, usual.listing);
        if (link !== usual.link) own.push(link);
        if (serverListing !== usual.listing) own.push(serverListing);
        links[position] = link;
        listings[position] = serverListing;
        servers[position] = link.serverFor(serverListing);
      }
      const key = hash("sha256", `${listing.key} ${ownServers.map(({ surfaceDigest }) => surfaceDigest)}`, "base64url");
      listing = new RouteListing(key, aggregated, listings, this.#stock.lists);
      if (servers.every((server, position) => server === shared.servers[position])) servers = shared.servers;
      this.#size += bytesOf.view + 2 * bytesOf.slot * servers.length;
    }
    if (!agent || servers.includes(undefined)) throw new Error("The control plane left out a part of a view.");
    const waitMs = links.reduce((longest, link) => Math.max(longest, link?.discoveryWaitMs ?? 0), 0);
    const view = {
      basis: { ...shared.basis, agentId: agent.agentId },
      aggregated,
      servers: servers as Server[],
      listing,
      compact,
      waitUntil: waitMs > 0 ? performance.now() + waitMs : 0,
      quietSeconds,
      marksOptional,
      countedAs: countedAs || agent.agentId,
      auditArguments: shared.auditArguments,
      digestArguments: shared.digestArguments,
    };
    return { view, shared, own: own.length > 0 ? own.slice() : noParts, size: this.#size };
  }

  #shared(digest: string, aggregated: boolean, basis: Basis): SharedView {
    const shared = this.#part(digest, (message: SharedViewMessage): SharedView => {
      const { memberDigests, surfaceDigests } = message;
      const key = hash("sha256", `${this.#orgId} ${aggregated} ${surfaceDigests}`, "base64url");
      const listings = surfaceDigests.map((surfaceDigest) => this.#serverListing(surfaceDigest));
      this.#size += bytesOf.view + 25 * bytesOf.slot * listings.length;
      return {
        digest,
        memberDigests,
        links: memberDigests.map(() => undefined),
        servers: memberDigests.map(() => undefined),
        listing: this.#stock.listings.of(key, () => new RouteListing(key, aggregated, listings, this.#stock.lists)),
        auditArguments: message.auditArguments,
        digestArguments: argumentsDigester(message.digestKey),
        basis,
      };
    });
    // Routes with different bases may have the same content.
    const { ids } = shared.basis;
    const isSame =
      ids === basis.ids || (ids.length === basis.ids.length && ids.every((id, at) => id === basis.ids[at]));
    shared.basis = isSame ? { ...basis, ids } : basis;
    if (this.#completed.has(shared)) return shared;
    for (const [position, memberDigest] of shared.memberDigests.entries()) {
      if (shared.links[position] || !(this.#parts.has(memberDigest) || this.#messages.has(memberDigest))) continue;
      const link = this.#link(memberDigest);
      shared.links[position] = link;
      shared.servers[position] = link.serverFor(shared.listing.serverListings[position] as ServerListing);
    }
    this.#completed.add(shared);
    return shared;
  }

  #link(digest: string): Link {
    return this.#part(digest, (member: ViewMember) => {
      this.#size += bytesOf.link;
      return new Link(member, this.#stock, this.#inspectionsOf(member));
    });
  }

  /** `shared` is the same server's listing in the shared view, from which this one may be a difference. */
  #serverListing(digest: string, shared?: ServerListing): ServerListing {
    if (shared?.digest === digest) return shared;
    return this.#part(digest, (surface: ViewSurface): ServerListing => {
      const { catalogDigest, prompts, contentReason, termsJson, monitorTermsJson } = surface;
      const catalog = catalogDigest ? this.#catalogs.get(catalogDigest) : undefined;
      if (catalog instanceof Error) throw catalog;
      const terms = termsJson ? readTerms(termsJson) : undefined;
      const monitorTerms = monitorTermsJson ? readTerms(monitorTermsJson) : undefined;
      const messages = Object.keys(surface.messages).length > 0 ? surface.messages : undefined;
      const fields = { digest, catalog, prompts, contentReason, terms, monitorTerms, messages };
      this.#size +=
        bytesOf.tool * (1 + surface.tools.length + prompts.length) + 2 * (termsJson.length + monitorTermsJson.length);
      if (!surface.baseDigest) {
        const { tools } = surface;
        return { ...fields, tools, positions: { tools: positionsOf(tools), prompts: positionsOf(prompts) } };
      }
      if (shared?.digest !== surface.baseDigest) throw new Error("The control plane sent a surface without its base.");
      const tools: ViewTool[] = [...shared.tools];
      for (const tool of surface.tools) tools[shared.positions.tools.get(tool.exposedName) as number] = tool;
      this.#size += bytesOf.slot * tools.length;
      const samePrompts = `${prompts.map((it) => it.exposedName)}` === `${shared.prompts.map((it) => it.exposedName)}`;
      return {
        ...fields,
        tools,
        positions: samePrompts ? shared.positions : { ...shared.positions, prompts: positionsOf(prompts) },
      };
    });
  }

  #part<Message, Made extends Part>(digest: string, make: (message: Message) => Made): Made {
    let part = this.#parts.get(digest);
    if (!part) {
      const message = this.#messages.get(digest);
      if (!message) throw new Error("The control plane left out a part of a view.");
      part = this.#stock.parts.of(`${this.#orgId} ${digest}`, () => make(message as Message));
      this.#parts.set(digest, part);
    }
    return part as Made;
  }
}

import { hash } from "node:crypto";
import { type Era, type Json, jsonArray } from "@teamgate/mcp";
import type { LRUCache } from "lru-cache";
import { knowsApps, RouteApps } from "./apps.ts";
import { presentPrompt, presentTool } from "./present.ts";
import { isListed, type ListingEntry, type ServerListing } from "./server-listing.ts";
import { shapedDefinition } from "./shaped.ts";

export type ListKind = "tools" | "prompts";

/** What of a client bears on the lists that it gets. */
export interface Audience {
  readonly era: Era;
  readonly capabilities: Json;
}

function variantOf(kind: ListKind, { era, capabilities }: Audience): string {
  return `${kind} ${era} ${kind === "tools" && knowsApps(capabilities)}`;
}

type Item<Kind extends ListKind> = ServerListing[Kind][number];

/** Enough for the tools that callers use often. Any other costs one look-up for each server. */
const maxRemembered = 32;

/** Finds a route's tools or prompts by name. It has no table of its own, so an agent's own listing stays small. */
class NameTable<Kind extends ListKind> {
  readonly #kind: Kind;
  readonly #serverListings: readonly ServerListing[];
  #found: Map<string, ListingEntry<Item<Kind>>> | undefined;

  constructor(kind: Kind, serverListings: readonly ServerListing[]) {
    this.#kind = kind;
    this.#serverListings = serverListings;
  }

  get(exposedName: string): ListingEntry<Item<Kind>> | undefined {
    return this.#found?.get(exposedName) ?? this.#search(exposedName);
  }

  *values(): Generator<ListingEntry<Item<Kind>>> {
    for (const [serverIndex, listing] of this.#serverListings.entries()) {
      for (const item of listing[this.#kind]) yield { serverIndex, item };
    }
  }

  #search(exposedName: string): ListingEntry<Item<Kind>> | undefined {
    const kind = this.#kind;
    const serverIndex = this.#serverListings.findLastIndex(({ positions }) => positions[kind].has(exposedName));
    const listing = this.#serverListings[serverIndex];
    const item = listing?.[kind][listing.positions[kind].get(exposedName) as number];
    if (!item) return undefined;
    if (!this.#found || this.#found.size >= maxRemembered) this.#found = new Map();
    const entry = { serverIndex, item };
    // Not under the caller's string, which may be a slice that keeps its whole request alive.
    this.#found.set(item.exposedName, entry);
    return entry;
  }
}

/** The name table and the lists of a whole route. Agents whose server listings are all the same share it. */
export class RouteListing {
  readonly tools: NameTable<"tools">;
  readonly prompts: NameTable<"prompts">;
  readonly serverListings: readonly ServerListing[];
  readonly key: string;
  readonly #aggregated: boolean;
  readonly #lists: LRUCache<string, Buffer>;
  #digests: Map<string, string> | undefined;
  #apps: RouteApps | undefined;

  /** Lists are large, so they are kept in a cache that all listings share, under `key`. */
  constructor(
    key: string,
    aggregated: boolean,
    serverListings: readonly ServerListing[],
    lists: LRUCache<string, Buffer>,
  ) {
    this.key = key;
    this.#aggregated = aggregated;
    this.serverListings = serverListings;
    this.#lists = lists;
    this.tools = new NameTable("tools", serverListings);
    this.prompts = new NameTable("prompts", serverListings);
  }

  /** Worked out on first use, since it reads every definition and no call by a listed name needs it. */
  get apps(): RouteApps {
    this.#apps ??= new RouteApps(this.serverListings, this.#aggregated);
    return this.#apps;
  }

  /** The JSON array that such a client gets, on one line and ready for the wire. */
  list(kind: ListKind, audience: Audience): Buffer {
    const key = `${this.key} ${variantOf(kind, audience)}`;
    let bytes = this.#lists.get(key);
    if (bytes === undefined) {
      const text = jsonArray(kind === "tools" ? this.#presentTools(audience) : this.#presentPrompts());
      bytes = Buffer.from(text.replace(/[\r\n]/g, " "));
      this.#lists.set(key, bytes);
    }
    return bytes;
  }

  /** A digest that changes exactly when the list does. */
  digest(kind: ListKind, audience: Audience): string {
    const variant = variantOf(kind, audience);
    this.#digests ??= new Map();
    const digest = this.#digests.get(variant) ?? hash("sha256", this.list(kind, audience), "base64url");
    this.#digests.set(variant, digest);
    return digest;
  }

  #presentTools({ era, capabilities }: Audience): string[] {
    const toAppsHost = knowsApps(capabilities);
    return this.serverListings.flatMap(({ catalog, tools }, serverIndex) =>
      tools.filter(isListed).flatMap((tool) => {
        const definition = shapedDefinition(catalog, tool);
        if (!catalog || !definition) return [];
        const mode = { client: era, upstream: catalog.era, aggregated: this.#aggregated };
        const offers = this.apps.offersOf(serverIndex, tool, toAppsHost);
        return offers.map(({ name, ui }) => presentTool(definition, name, mode, ui));
      }),
    );
  }

  #presentPrompts(): (string | undefined)[] {
    return this.serverListings.flatMap(({ catalog, prompts }) =>
      prompts.map(({ exposedName, upstreamName }) => {
        const definition = catalog?.prompts.get(upstreamName);
        return definition && presentPrompt(definition, exposedName);
      }),
    );
  }
}

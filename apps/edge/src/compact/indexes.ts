import { emptyObject } from "@teamgate/mcp";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { SingleFlight } from "../core/waiting.ts";
import { isForModel } from "../views/apps.ts";
import type { RouteListing } from "../views/listing.ts";
import { shapedDefinition } from "../views/shaped.ts";
import type { View } from "../views/view.ts";
import type { ToolIndex } from "./tool-index.ts";
import type { IndexedTool } from "./tool-texts.ts";

/** Exactly the tools that `tools/list` would show in full to a client that does not know MCP Apps. */
function listedTools({ serverListings }: RouteListing): IndexedTool[] {
  return serverListings.flatMap((serverListing) =>
    serverListing.tools
      .filter((tool) => isForModel(serverListing, tool))
      .flatMap((tool) => {
        const { exposedName, upstreamName } = tool;
        const definition = shapedDefinition(serverListing.catalog, tool);
        return definition ? { exposedName, upstreamName, isRenamed: tool.usualName !== "", definition } : [];
      }),
  );
}

/** Search indexes, built on first use. An org's agents with the same full list share one. */
export class Indexes {
  readonly #cache: LRUCache<string, ToolIndex>;
  readonly #builds = new SingleFlight<ToolIndex>();
  /** Indexes are built one at a time, so that building takes no more memory than one index. */
  readonly #inTurn = pLimit(1);

  constructor(maxBytes: number) {
    this.#cache = new LRUCache({ maxSize: maxBytes, sizeCalculation: ({ size }) => Math.min(size, maxBytes) });
  }

  of({ basis, listing }: View): ToolIndex | Promise<ToolIndex> {
    const key = `${basis.orgId} ${listing.digest("tools", { era: "modern", capabilities: emptyObject })}`;
    return this.#cache.get(key) ?? this.#builds.run(key, () => this.#inTurn(() => this.#build(key, listing)));
  }

  async #build(key: string, listing: RouteListing): Promise<ToolIndex> {
    // The module is loaded here, so that an edge without compact mode does not carry the library.
    const { ToolIndex } = await import("./tool-index.ts");
    const index = await ToolIndex.build(listedTools(listing), this.#cache.maxSize / 2);
    this.#cache.set(key, index);
    return index;
  }
}

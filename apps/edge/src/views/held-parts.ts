import { LRUCache } from "lru-cache";
import type { Lease } from "./lease.ts";
import type { Route } from "./route.ts";
import type { BuiltView, Part } from "./view-builder.ts";

/** The control plane's limit. */
const maxDigests = 20_000;

export interface Held {
  readonly digests: string[];
  /** Holding these keeps them until the reply comes. */
  readonly parts: ReadonlyMap<string, Part>;
}

/** Tells the control plane which parts of views the edge has, among those that a batch is likely to need. */
export class HeldParts {
  readonly #lease: Lease;
  /** The latest view of each route, and of each org. They are weak, since an outdated view must not keep its secrets. */
  readonly #latest = new LRUCache<string, WeakRef<BuiltView>>({ maxSize: 100_000, sizeCalculation: () => 1 });

  constructor(lease: Lease) {
    this.#lease = lease;
  }

  note({ path }: Route, built: BuiltView): void {
    const ref = new WeakRef(built);
    this.#latest.set(path, ref).set(built.view.basis.orgId, ref);
  }

  /** `former` is the caller's last view of the route. */
  choose(orgId: string, callers: readonly { route: Route; former: BuiltView | undefined }[]): Held {
    const parts = new Map<string, Part>();
    const digests = new Set<string>();
    const hold = (part: Part | undefined): void => {
      if (!part || digests.size >= maxDigests) return;
      parts.set(part.digest, part);
      digests.add(part.digest);
    };
    let expectsNews = false;
    for (const { route, former } of callers) {
      const latest = this.#latest.get(route.path)?.deref();
      expectsNews ||= !latest;
      for (const built of [former, latest]) {
        if (!built) continue;
        const { shared, own } = built;
        // A teammate's own parts tell nothing about this agent's, unless they are the same listings of a delegated server.
        for (const part of own) if (built === former || "tools" in part) hold(part);
        if (parts.has(shared.digest)) continue;
        const isWhole = !shared.links.includes(undefined);
        if (isWhole) hold(shared);
        parts.set(shared.digest, shared);
        if (isWhole && this.#lease.isCurrent(shared.basis)) continue;
        expectsNews = true;
        for (const part of [...shared.links, ...shared.listing.serverListings]) hold(part);
      }
    }
    // Teams often have servers with the same verdicts.
    const neighbour = expectsNews ? this.#latest.get(orgId)?.deref() : undefined;
    for (const part of neighbour?.shared.listing.serverListings ?? []) hold(part);
    return { digests: [...digests], parts };
  }
}

import type { RpcNotification } from "@teamgate/mcp";
import type { Session } from "../sessions/session.ts";
import type { ChangeReporter } from "../views/change-reporter.ts";
import type { Access } from "../views/gate.ts";
import { type FindingsRecorder, inspectUnasked } from "../views/unasked.ts";
import { isUsable, opensResources, sameServer, type UsableServer } from "../views/view.ts";
import type { Watch } from "../views/watch.ts";
import { type Interests, listNames } from "./interests.ts";
import type { ListenFilter, Listens, Subscription } from "./listens.ts";

export interface SourceServices {
  readonly audit: FindingsRecorder;
  readonly listens: Listens;
  readonly reporter: Pick<ChangeReporter, "take">;
}

type OnNotification = (server: UsableServer, notification: RpcNotification) => void;

/** The upstreams' streams that feed one client's. What a legacy server sends arrives through the session instead. */
export class Sources {
  readonly #services: SourceServices;
  readonly #session: Session;
  readonly #interests: Interests;
  readonly #watch: Watch;
  readonly #onNotification: OnNotification;
  readonly #subscriptions = new Map<string, Subscription>();

  constructor(
    services: SourceServices,
    session: Session,
    interests: Interests,
    watch: Watch,
    onNotification: OnNotification,
  ) {
    this.#services = services;
    this.#session = session;
    this.#interests = interests;
    this.#watch = watch;
    this.#onNotification = onNotification;
  }

  /** Opens the upstream streams that the access and the interests call for, and closes the rest. Never rejects. */
  async sync(access: Access): Promise<void> {
    const servers = access.view.servers.filter(isUsable).filter(({ suspended }) => !suspended);
    const wanted = new Set<string>();
    const waits = servers.flatMap((server) =>
      server.catalog.era === "modern" ? this.#listen(server, wanted) : [this.#follow(access, server)],
    );
    // The new streams open before the old ones close, so that nothing falls between them.
    const unwanted = [...this.#subscriptions].filter(([key]) => !wanted.has(key));
    for (const [key] of unwanted) this.#subscriptions.delete(key);
    await Promise.allSettled(waits);
    for (const [, subscription] of unwanted) subscription.close();
  }

  close(): void {
    for (const subscription of this.#subscriptions.values()) subscription.close();
  }

  /** A legacy upstream speaks on its session's stream. Only a client that asked for something opens a session. */
  async #follow(access: Access, server: UsableServer): Promise<void> {
    const { upstreamSessions, fields } = this.#session;
    const { id, seen, uris } = this.#interests;
    const watchesLists = id && listNames.some((name) => name in seen && server.catalog.offers(name, "listChanged"));
    const subscribed = opensResources(server) && uris(server.id).length > 0;
    if (!upstreamSessions.stored(server) && !watchesLists && !subscribed) return;
    if (!upstreamSessions.ready(server, fields.level)) await upstreamSessions.open(access, server, fields.level);
  }

  /** The stream may be older than the inspections that apply by now. */
  #passOn(server: UsableServer, notification: RpcNotification): void {
    this.#watch.when((access) => {
      const present = sameServer(access.view, server.id, server.identity);
      if (present)
        inspectUnasked(
          this.#services.audit,
          access,
          present,
          notification,
          (it) => it && this.#onNotification(server, it),
        );
    });
  }

  #listen(server: UsableServer, wanted: Set<string>): Promise<void>[] {
    const { catalog, id, identity } = server;
    const { taskIds, uris } = this.#interests;
    const [toolsListChanged, promptsListChanged, resourcesListChanged] = listNames.map((name) =>
      catalog.offers(name, "listChanged"),
    );
    const resourceSubscriptions = opensResources(server) ? uris(id) : [];
    const filters: [owner: string, ListenFilter][] = [];
    // Lists are the same for all who share a credential. What an agent subscribes to is its own.
    if (toolsListChanged || promptsListChanged || resourcesListChanged) {
      filters.push([server.catalogId, { toolsListChanged, promptsListChanged, resourcesListChanged }]);
    }
    if (resourceSubscriptions.length > 0 || taskIds)
      filters.push([this.#session.agentId, { resourceSubscriptions, taskIds }]);
    return filters.map(([owner, filter]) => {
      const key = JSON.stringify([owner, id, identity, filter]);
      const subscription =
        this.#subscriptions.get(key) ??
        this.#services.listens.subscribe(key, server, filter, {
          allowed: () => {
            const access = this.#watch.current;
            return (
              access !== undefined &&
              sameServer(access.view, id, identity) !== undefined &&
              server.token?.ready(access) !== false
            );
          },
          onNotification: (notification) => {
            if (this.#services.reporter.take(this.#session.principal, server, notification.method)) return;
            // A server that ignores filters sends everything on both streams.
            const belongs = notification.method.endsWith("/list_changed") === (owner === server.catalogId);
            if (belongs) this.#passOn(server, notification);
          },
        });
      this.#subscriptions.set(key, subscription);
      wanted.add(key);
      return subscription.ready;
    });
  }
}

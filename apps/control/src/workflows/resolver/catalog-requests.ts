import type { Logger } from "pino";
import type { AgentCatalog } from "../../model/agent-catalogs.ts";
import { type FirstUseDeps, requestCatalogs } from "../discovery/first-use.ts";

const perWrite = 1000;
/** What is dropped past this is asked for again by the agent's next view or token. */
const maxWaitingPerOrg = 100_000;

/**
 * Creates and wakes the catalogs that agents have come to need. That takes the org's write lock, so no view or token
 * waits for it, and each org has one such write at a time.
 */
export class CatalogRequests {
  readonly #deps: FirstUseDeps & { readonly logger: Logger };
  readonly #waiting = new Map<string, Map<string, AgentCatalog>>();

  constructor(deps: FirstUseDeps & { readonly logger: Logger }) {
    this.#deps = deps;
  }

  /** All of one org. */
  add(wanted: readonly AgentCatalog[]): void {
    const orgId = wanted[0]?.orgId;
    if (!orgId) return;
    const running = this.#waiting.get(orgId);
    const waiting = running ?? new Map<string, AgentCatalog>();
    for (const it of wanted) if (waiting.size < maxWaitingPerOrg) waiting.set(it.credentialId + it.agentId, it);
    if (!running) void this.#run(orgId, waiting);
  }

  async #run(orgId: string, waiting: Map<string, AgentCatalog>): Promise<void> {
    this.#waiting.set(orgId, waiting);
    while (waiting.size > 0) {
      const batch = waiting.entries().take(perWrite).toArray();
      for (const [key] of batch) waiting.delete(key);
      const wanted = batch.map(([, catalog]) => catalog);
      await requestCatalogs(this.#deps, wanted, true).catch((err: unknown) => {
        this.#deps.logger.warn({ err, orgId }, "could not ask for agents' catalogs");
      });
    }
    this.#waiting.delete(orgId);
  }
}

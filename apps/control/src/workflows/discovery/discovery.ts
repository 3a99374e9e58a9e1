import type { Egress } from "@teamgate/egress";
import { type Additions, type DiscoveredCatalog, discoverCatalog, inTurns } from "@teamgate/mcp";
import { hashToken } from "@teamgate/secret";
import type { Logger } from "pino";
import { TokenFailure } from "../../auth/upstream-tokens/failure.ts";
import type { UpstreamTokens } from "../../auth/upstream-tokens/upstream-tokens.ts";
import type { AuditSigner } from "../../kernel/audit-signer.ts";
import type { ControlSettings } from "../../kernel/settings.ts";
import { asDiscovered } from "../../model/bridge-tickets.ts";
import { bearerHeader, type UpstreamHeader, upstreamAdditions, upstreamHeader } from "../../model/upstream-identity.ts";
import type { Database } from "../../platform/database/database.ts";
import type { Signal, Signals } from "../../platform/database/signals.ts";
import type { Opener, Vault } from "../../platform/vault/vault.ts";
import { type DueCatalog, dueCatalogs } from "../../store/across-orgs/lookups.ts";
import { offerOf } from "../../store/catalogs/offer.ts";
import { getDocument } from "../../store/openapi/documents.ts";
import { usesOAuth } from "../../store/servers/server-settings.ts";
import type { ServerRow } from "../../store/servers/servers.ts";
import { type Attempt, beginAttempt, endAttempt, type Found } from "./attempts.ts";
import { checkDocumentAt, discoverOpenApi } from "./openapi.ts";
import type { DiscoveryQueue } from "./queue.ts";

/** What asking servers for their catalogs needs. */
export interface DiscoveryDeps {
  readonly database: Database;
  readonly vault: Vault;
  readonly signals: Signals;
  readonly auditSigner: AuditSigner;
  readonly settings: ControlSettings;
  readonly egress: Egress;
  readonly upstreamTokens: UpstreamTokens;
  readonly discoveryQueue: DiscoveryQueue;
  readonly logger: Logger;
  readonly stopping: AbortSignal;
}

const timeoutMs = 30_000;
const pollMs = 1000;
const maxRunning = 64;
/** So that a hung server with many credentials cannot take every slot. */
const maxRunningPerServer = 4;

/** Discovers the catalogs that are due. What is due is in the database, so any replica may do it, also after a crash. */
export class Discovery {
  readonly #deps: DiscoveryDeps;
  readonly #due: Signal;
  readonly #running = new Set<DueCatalog & { done: Promise<void> }>();

  constructor(deps: DiscoveryDeps) {
    this.#deps = deps;
    this.#due = deps.discoveryQueue.due;
  }

  /** Resolves once the control plane is stopping and no discovery is left. */
  async run(): Promise<void> {
    const { stopping, logger } = this.#deps;
    while (!stopping.aborted) {
      const seen = this.#due.count;
      await this.#startDue().catch((err: unknown) => logger.warn({ err }, "cannot look for due discoveries"));
      await this.#due.wait(seen, pollMs, stopping);
    }
    await Promise.all([...this.#running].map(({ done }) => done));
  }

  /** Discovers these catalogs of one server now, whether due or not. */
  async refresh(orgId: string, catalogIds: readonly string[], signal: AbortSignal): Promise<void> {
    const queue = catalogIds.values();
    const work = async (): Promise<void> => {
      for (const id of queue) if (!signal.aborted) await this.#discover(orgId, id, true);
    };
    await Promise.all(Array.from({ length: maxRunningPerServer }, work));
  }

  /** Refuses a REST API's document at this URL if it is none. */
  checkDocument(server: ServerRow, url: string, signal: AbortSignal): Promise<void> {
    return checkDocumentAt(this.#deps.egress, server, url, signal);
  }

  async #startDue(): Promise<void> {
    const running = [...this.#running];
    if (running.length >= maxRunning) return;
    const isBusy = (serverId: string): boolean =>
      [...this.#running].filter((it) => it.serverId === serverId).length >= maxRunningPerServer;
    const busyServerIds = running.map(({ serverId }) => serverId).filter(isBusy);
    const due = await this.#deps.database.readInstance((sql) =>
      dueCatalogs(sql, busyServerIds, maxRunning - running.length),
    );
    for (const catalog of due) {
      // Others may be waiting behind this server's catalogs, and the next look leaves those out.
      if (isBusy(catalog.serverId)) this.#due.wake();
      else this.#start(catalog);
    }
  }

  #start(catalog: DueCatalog): void {
    const done = this.#discover(catalog.orgId, catalog.id, false)
      .then(() => this.#due.wake())
      .catch((err: unknown) => this.#deps.logger.warn({ err, catalogId: catalog.id }, "cannot store a discovery"))
      .finally(() => this.#running.delete(entry));
    const entry = { ...catalog, done };
    this.#running.add(entry);
  }

  async #discover(orgId: string, catalogId: string, force: boolean): Promise<void> {
    const { database, vault, signals, auditSigner, settings, logger, stopping } = this.#deps;
    const begun = await database.write(orgId, async (sql) => {
      const attempt = await beginAttempt(sql, catalogId, { force, holdMs: 2 * timeoutMs });
      return attempt && { attempt, open: await vault.opener(sql) };
    });
    if (!begun) return;
    const { attempt, open } = begun;
    const outcome = await this.#present(attempt, open, force).catch((error: Error) =>
      error instanceof TokenFailure ? new Error(error.explanation) : error,
    );
    if (outcome instanceof Error && stopping.aborted) {
      // Not the server's fault: leave it to the next start, or another replica.
      await database.write(
        orgId,
        (sql) => sql`update catalogs set due_at = now() where id = ${catalogId} and due_at is not null`,
      );
      return;
    }
    if (outcome instanceof Error) {
      logger.warn(
        { orgId, server: attempt.identity.server.name, catalogId, error: outcome.message },
        "discovery failed",
      );
    }
    if (await database.write(orgId, (sql) => endAttempt(sql, attempt, outcome, settings.discoveryIntervalMs))) {
      signals.revision.fire();
      auditSigner.notice(orgId);
    }
  }

  async #present({ identity }: Attempt, open: Opener, insist: boolean): Promise<Found> {
    const ticketKey = this.#deps.auditSigner.ticketKey();
    const { server, additions } = asDiscovered(ticketKey, identity, await upstreamAdditions(open, identity));
    if (!usesOAuth(server.authMode)) return this.#ask(server, additions, await upstreamHeader(open, identity));
    const { upstreamTokens } = this.#deps;
    const { value } = await upstreamTokens.obtain(identity, { insist });
    return this.#ask(server, additions, bearerHeader(value)).catch(async (error: Error & { status?: number }) => {
      if (error.status !== 401) throw error;
      const next = await upstreamTokens.obtain(identity, { insist, refused: hashToken(value) });
      return this.#ask(server, additions, bearerHeader(next.value));
    });
  }

  async #ask(server: ServerRow, additions: Additions, credential: UpstreamHeader | undefined): Promise<Found> {
    const { database, settings, stopping, egress } = this.#deps;
    const timeout = AbortSignal.timeout(timeoutMs);
    const signal = AbortSignal.any([timeout, stopping]);
    const contact = { dispatcher: egress.dispatcher, url: server.url, credential, additions, signal };
    const stored = (): Promise<string> => database.read(server.orgId, (sql) => getDocument(sql, server.id));
    const discovering: Promise<DiscoveredCatalog & Pick<Found, "operations">> = server.openapi
      ? discoverOpenApi(contact, server.openapi, stored, settings.maxTools)
      : discoverCatalog({ ...contact, maxTools: settings.maxTools, maxPages: settings.maxPages });
    return discovering.then(
      async (found) => ({ ...(await inTurns(offerOf(found))), operations: found.operations }),
      (error: unknown) => {
        throw timeout.aborted ? new Error(`The server did not finish answering within ${timeoutMs / 1000} s.`) : error;
      },
    );
  }
}

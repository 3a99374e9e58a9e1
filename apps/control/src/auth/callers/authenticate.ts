import { refusal } from "@teamgate/api";
import { Sieve } from "@teamgate/listener";
import { bearerToken, hashToken, Secret, tokenKind } from "@teamgate/secret";
import { LRUCache } from "lru-cache";
import { invalidToken } from "../../kernel/failures.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Database } from "../../platform/database/database.ts";
import type { Lane } from "../../platform/database/lanes.ts";
import { Throttle } from "../../platform/http/throttle.ts";
import { existingIds, liveTokens, orgOfToken } from "../../store/across-orgs/lookups.ts";
import { findBridgeName, findEdgeToken } from "../../store/edges/edge-tokens.ts";

export type Principal =
  | { readonly audience: "member"; readonly orgId: string; readonly tokenHash: string }
  | { readonly audience: "edge"; readonly edgeTokenId: string }
  | { readonly audience: "bridge"; readonly bridge: string };

const failuresPerWindow = 200;
const windowMs = 10_000;
const batchSize = 1000;
const mostRefusalsInARow = 10;
const suspicionMs = 60_000;

/** A token's hash. A browser's session also names its org. */
interface Shown extends Columns<"edge_tokens" | "browser_sessions", "hash"> {
  readonly orgId?: string;
}

const wanted = {
  member: "a member's token (tgm_…), such as the one in admin.token",
  edge: "an edge token (tge_…), such as the one in edge.token",
  bridge: 'a bridge token (tgb_…), from "teamgate edge-token create NAME --bridge"',
} as const;

/** Checks tokens before a request's body is read, and keeps bad ones from loading the database. */
export class Authenticator {
  readonly #database: Database;
  // A token that is unknown, revoked or expired stays so, short of a restore.
  readonly #bad = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });
  // Tokens that were good before. They are still checked on every request, but never throttled, so that a flood through
  // one load balancer cannot lock them out.
  readonly #good = new LRUCache<string, true>({ max: 10_000 });
  readonly #failures = new Throttle(failuresPerWindow, windowMs);
  // For an address past its limit of failures, this finds the good tokens that have not been seen yet.
  readonly #sieve = new Sieve(batchSize, (batch: Shown[]) => this.#screen(batch));
  // Long work gives way in the urgent lanes, so those are closed to a token whose revocations are refused time and
  // again, and each to all unknown tokens once one of them has proved bad in it.
  readonly #refusals = new LRUCache<string, number>({ max: 10_000, ttl: suspicionMs });
  readonly #strangersWaitUntil = new Map<Lane, number>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** The lane that a token gets, for an RPC that declares `lane`. */
  laneOf(hash: string, lane: Lane): Lane {
    const isSuspect = this.#good.has(hash)
      ? (this.#refusals.get(hash) ?? 0) >= mostRefusalsInARow
      : performance.now() < (this.#strangersWaitUntil.get(lane) ?? 0);
    return isSuspect ? "other" : lane;
  }

  noteRevocation(hash: string, outcome: "done" | "refused"): void {
    if (outcome === "done") this.#refusals.delete(hash);
    else this.#refusals.set(hash, (this.#refusals.get(hash) ?? 0) + 1);
  }

  async authenticate(
    audience: Principal["audience"],
    header: string | null,
    address: string,
    lane: Lane = "other",
  ): Promise<Principal> {
    const token = bearerToken(header);
    if (!token) throw refusal("token_missing", `Send the header "Authorization: Bearer" with ${wanted[audience]}.`);
    if (tokenKind(token) !== audience) throw refusal("token_invalid", `This RPC takes ${wanted[audience]}.`);
    const hash = hashToken(new Secret(token));
    return this.#admit({ hash }, address, lane, (database) => this.#lookUp(database, audience, hash));
  }

  authenticateBrowser(
    { orgId, hash }: { orgId: string; hash: string },
    address: string,
    lane: Lane = "other",
  ): Promise<Principal> {
    return this.#admit({ hash, orgId }, address, lane, async (database) => {
      const [live] = await database.read(
        orgId,
        (sql) => sql`select from browser_sessions where hash = ${hash} and expires_at > now()`,
      );
      return live && { audience: "member", orgId, tokenHash: hash };
    });
  }

  async #admit(
    shown: Shown,
    address: string,
    lane: Lane,
    lookUp: (database: Database) => Promise<Principal | undefined>,
  ): Promise<Principal> {
    const { hash } = shown;
    if (this.#bad.has(hash)) throw invalidToken();

    // Charged before the look-up, so that failures sent all at once count too.
    const known = this.#good.get(hash);
    const charged = !known && this.#failures.admit(address);
    if (!known && !charged && !(await this.#sieve.ask(shown))) {
      throw refusal("too_many_failures", `Too many bad tokens from this address. Wait ${windowMs / 1000} seconds.`);
    }
    const principal = await lookUp(this.#database.inLane(this.laneOf(hash, lane)));
    if (!principal) {
      if (!known && lane !== "other") this.#strangersWaitUntil.set(lane, performance.now() + suspicionMs);
      this.#good.delete(hash);
      this.#bad.set(hash, true);
      throw invalidToken();
    }
    this.#good.set(hash, true);
    if (charged) this.#failures.refund(address);
    return principal;
  }

  /**
   * For each token or session, whether it is live. It takes one transaction, and one more for each real org that a
   * session names.
   */
  async #screen(batch: Shown[]): Promise<boolean[]> {
    const hashes = batch.map(({ hash }) => hash);
    const [live, edges, orgIds] = await this.#database.readInstance((sql) =>
      Promise.all([
        liveTokens(sql, "member_tokens", hashes),
        sql<Shown[]>`select hash from edge_tokens where hash = any(${hashes}::text[]) and revoked_at is null`,
        existingIds(
          sql,
          "orgs",
          batch.flatMap(({ orgId }) => orgId ?? []),
        ),
      ]),
    );
    for (const { hash } of edges) live.add(hash);
    for (const orgId of orgIds) {
      const sessions = await this.#database.read(
        orgId,
        (sql) =>
          sql<Shown[]>`select hash from browser_sessions where hash = any(${hashes}::text[]) and expires_at > now()`,
      );
      for (const { hash } of sessions) live.add(hash);
    }
    return hashes.map((hash) => live.has(hash));
  }

  #lookUp(database: Database, audience: Principal["audience"], hash: string): Promise<Principal | undefined> {
    return database.readInstance(async (sql) => {
      if (audience === "bridge") {
        const bridge = await findBridgeName(sql, hash);
        return bridge === undefined ? undefined : { audience, bridge };
      }
      if (audience === "edge") {
        const edgeTokenId = await findEdgeToken(sql, hash);
        return edgeTokenId === undefined ? undefined : { audience, edgeTokenId };
      }
      const orgId = await orgOfToken(sql, "member_tokens", hash);
      return orgId === undefined ? undefined : { audience, orgId, tokenHash: hash };
    });
  }
}

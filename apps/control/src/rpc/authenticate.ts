import { refusal } from "@teamgate/api";
import { bearerToken, hashToken, Secret, tokenKind } from "@teamgate/secret";
import { LRUCache } from "lru-cache";
import type { Database } from "../database/database.ts";
import { orgOfToken } from "../database/lookups.ts";
import { Throttle } from "../http/throttle.ts";
import { findEdgeToken } from "../instance/edge-tokens.ts";
import { invalidToken } from "./failures.ts";

export type Principal =
  | { readonly audience: "member"; readonly orgId: string; readonly tokenHash: string }
  | { readonly audience: "edge"; readonly edgeTokenId: string };

const failuresPerWindow = 200;
const windowMs = 10_000;

const wanted = {
  member: "a member's token (tgm_…), such as the one in admin.token",
  edge: "an edge token (tge_…), such as the one in edge.token",
} as const;

/** Checks tokens before a request's body is read, and keeps bad ones from loading the database. */
export class Authenticator {
  readonly #database: Database;
  // A token that is unknown, revoked or expired stays so, short of a restore.
  readonly #bad = new LRUCache<string, true>({ max: 10_000, ttl: 60_000 });
  // Still checked on every request, but never throttled: a flood through one load balancer must not lock them out.
  readonly #good = new LRUCache<string, true>({ max: 10_000 });
  readonly #failures = new Throttle(failuresPerWindow, windowMs);

  constructor(database: Database) {
    this.#database = database;
  }

  async authenticate(audience: Principal["audience"], header: string | null, address: string): Promise<Principal> {
    const token = bearerToken(header);
    if (!token) throw refusal("token_missing", `Send the header "Authorization: Bearer" with ${wanted[audience]}.`);
    if (tokenKind(token) !== audience) throw refusal("token_invalid", `This RPC takes ${wanted[audience]}.`);
    const hash = hashToken(new Secret(token));
    return this.#admit(hash, address, () => this.#lookUp(audience, hash));
  }

  authenticateBrowser({ orgId, hash }: { orgId: string; hash: string }, address: string): Promise<Principal> {
    return this.#admit(hash, address, async () => {
      const [live] = await this.#database.read(
        orgId,
        (sql) => sql`select from browser_sessions where hash = ${hash} and expires_at > now()`,
      );
      return live && { audience: "member", orgId, tokenHash: hash };
    });
  }

  async #admit(hash: string, address: string, lookUp: () => Promise<Principal | undefined>): Promise<Principal> {
    if (this.#bad.has(hash)) throw invalidToken();

    // Charged before the look-up, so that failures sent all at once count too.
    const charged = !this.#good.get(hash);
    if (charged && !this.#failures.admit(address)) {
      throw refusal("too_many_failures", `Too many bad tokens from this address. Wait ${windowMs / 1000} seconds.`);
    }
    const principal = await lookUp();
    if (!principal) {
      this.#good.delete(hash);
      this.#bad.set(hash, true);
      throw invalidToken();
    }
    this.#good.set(hash, true);
    if (charged) this.#failures.refund(address);
    return principal;
  }

  #lookUp(audience: Principal["audience"], hash: string): Promise<Principal | undefined> {
    return this.#database.readInstance(async (sql) => {
      if (audience === "edge") {
        const edgeTokenId = await findEdgeToken(sql, hash);
        return edgeTokenId === undefined ? undefined : { audience, edgeTokenId };
      }
      const orgId = await orgOfToken(sql, "member_tokens", hash);
      return orgId === undefined ? undefined : { audience, orgId, tokenHash: hash };
    });
  }
}

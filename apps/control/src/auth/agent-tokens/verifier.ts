// Says whose token an edge was shown: an API key, an access token of the control plane, or a trusted issuer's token.

import { type Route, refusal, routePath } from "@teamgate/api";
import type { Egress } from "@teamgate/egress";
import { printable } from "@teamgate/mcp";
import { hashToken, looksLikeJwt, Secret } from "@teamgate/secret";
import { createLocalJWKSet, decodeJwt, type JWTVerifyGetKey, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import { readStamp, type Stamp } from "../../kernel/revisions.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Database, Fragment, Sql } from "../../platform/database/database.ts";
import { describeFailure } from "../../platform/http/describe-failure.ts";
import type { Site } from "../../platform/http/site.ts";
import { Throttle } from "../../platform/http/throttle.ts";
import { orgOfRoute, tokenIsLive } from "../../store/across-orgs/lookups.ts";
import { edgeUrls } from "../../store/edges/edge-urls.ts";
import type { IssuerRow } from "../../store/issuers/issuers.ts";
import { listSigningKeys, signingAlgorithm } from "../../store/signing-keys/signing-keys.ts";
import { routeOfResource } from "../authorization-server/resource.ts";
import { acceptedAlgorithms } from "../signing/public-keys.ts";
import { accessTokenType, type Signer } from "../signing/signer.ts";
import { IssuerKeys, KeysUnavailableError } from "./issuer-keys.ts";

/** What checking tokens needs. */
export interface VerifierDeps extends Site {
  readonly database: Database;
  readonly signer: Signer;
  readonly egress: Egress;
  readonly logger: Logger;
}

const clockToleranceS = 30;
/** Not a logout token, an ID-JAG or another JWT that says it is for something else. */
const outsideTypes = /^(application\/)?(jwt|at\+jwt|jose)$/i;

/** What is on a token of the control plane besides the standard claims. */
type AccessClaims = { readonly route: string } & (
  | { readonly grant_id: string; readonly login_id?: string }
  | { readonly grant_id?: undefined; readonly client_id: string }
);

export interface Bearer {
  readonly agentId: string;
  readonly keyId: string;
  readonly expiresAt: Date | null;
}

/** A token that is genuine. Whether it still counts is for a snapshot of its org to say. */
export interface Proof {
  readonly orgId: string;
  find(sql: Sql): Promise<Bearer | undefined>;
}

/** All that it takes to check a JWT on one route without the database. */
interface Trust {
  readonly stamp: Stamp;
  readonly orgId: string | undefined;
  readonly ownKeys: JWTVerifyGetKey;
  readonly issuers: readonly IssuerRow[];
  readonly edgeUrls: readonly string[];
}

export class Verifier {
  readonly #deps: VerifierDeps;
  readonly #issuerKeys: IssuerKeys;
  readonly #logged = new Throttle(10, 60_000);
  readonly #trust = new LRUCache<string, Trust, Route>({
    max: 10_000,
    ttl: 10_000,
    ignoreFetchAbort: true,
    fetchMethod: (_path, _stale, { context }) => this.#loadTrust(context),
  });

  constructor(deps: VerifierDeps) {
    this.#deps = deps;
    this.#issuerKeys = new IssuerKeys(deps.egress);
  }

  /**
   * Checks that a JWT is genuine. Cached keys and issuers are used only if they are as new as `seenRevision`. Call it
   * outside any transaction.
   */
  async prove(token: string, route: Route, seenRevision?: bigint): Promise<Proof | undefined> {
    const path = routePath(route.kind, route.id);
    const cached = seenRevision === undefined ? undefined : await this.#trust.forceFetch(path, { context: route });
    const trust = cached && cached.stamp.revision >= (seenRevision ?? 0n) ? cached : await this.#loadTrust(route);
    if (trust !== cached) this.#trust.set(path, trust);
    const { orgId } = trust;
    if (!orgId) return undefined;
    try {
      return { orgId, find: await this.#verify(token, path, trust) };
    } catch (error) {
      this.#explain(path, describeFailure(error));
      if (error instanceof KeysUnavailableError) throw refusal("unavailable", "The issuer's keys cannot be fetched.");
      return undefined;
    }
  }

  /** Returns a function that finds a token's agent inside a transaction on the route's org. */
  async finder(token: string, route: Route): Promise<Proof["find"]> {
    if (!looksLikeJwt(token)) return keyFinder(hashToken(new Secret(token)));
    return (await this.prove(token, route))?.find ?? (async () => undefined);
  }

  async #verify(token: string, path: string, trust: Trust): Promise<Proof["find"]> {
    const { iss } = decodeJwt(token);
    if (iss === this.#deps.publicUrl()) return verifyOwn(token, path, trust.ownKeys);
    const issuer = trust.issuers.find((row) => row.issuer === iss);
    if (!issuer) throw new Error(`the route's org does not trust the issuer ${iss}`);

    const { payload, protectedHeader } = await jwtVerify(token, this.#issuerKeys.of(issuer), {
      algorithms: acceptedAlgorithms,
      requiredClaims: ["exp", "sub", "aud"],
      clockTolerance: clockToleranceS,
    });
    const { sub, aud, exp = 0, cnf } = payload;
    const fits = (audience: unknown): boolean =>
      issuer.audience ? audience === issuer.audience : routeOfResource(String(audience), trust.edgeUrls)?.path === path;
    if (![aud].flat().some(fits))
      throw new Error(`the audience is ${aud}, not ${issuer.audience || "the route's URL"}`);
    if (!outsideTypes.test(protectedHeader.typ ?? "jwt") || cnf) throw new Error("it is not a bearer token");
    if (typeof sub !== "string" || sub.includes("\0")) throw new Error("its subject is not text");
    // The tolerance is for a token from a clock that is ahead. Edges go by the expiry itself.
    const expiresAt = new Date(Math.min(exp * 1000, Date.UTC(9999)));
    if (expiresAt.getTime() <= Date.now()) throw new Error("it has expired");
    return async (sql) => {
      const bearer = await ofActiveAgent(
        sql,
        sql`
          select m.id, agent_id from issuer_mappings m join trusted_issuers i on i.id = issuer_id
          where i.id = ${issuer.id} and version = ${issuer.version} and subject = ${sub}`,
        expiresAt,
      );
      if (!bearer) this.#explain(path, printable(`no agent is mapped to ${sub} of ${iss}`, 600));
      return bearer;
    };
  }

  /** Logs why a JWT was refused. The caller is not told, so only the log shows it. */
  #explain(route: string, cause: string): void {
    if (this.#logged.admit(route)) this.#deps.logger.info({ route, cause }, "refused a JWT");
  }

  async #loadTrust(route: Route): Promise<Trust> {
    const { database, signer } = this.#deps;
    // This makes the first key if there is none, which would otherwise be missed until the cache expires.
    await signer.publicKeys();
    const shared = await database.readInstance(async (sql) => ({
      stamp: await readStamp(sql),
      orgId: await orgOfRoute(sql, route.kind, route.id),
      ownKeys: createLocalJWKSet({ keys: (await listSigningKeys(sql)).map(({ publicJwk }) => publicJwk) }),
      edgeUrls: await edgeUrls(sql),
    }));
    const { orgId } = shared;
    const issuers = orgId ? await database.read(orgId, (sql) => sql<IssuerRow[]>`select * from trusted_issuers`) : [];
    return { ...shared, issuers };
  }
}

export function selectLiveKey(sql: Sql, hash: Fragment): Fragment {
  return sql`select id, agent_id, expires_at from agent_keys where hash = ${hash} and ${tokenIsLive(sql)}`;
}

function keyFinder(hash: string): Proof["find"] {
  return (sql) => ofActiveAgent(sql, selectLiveKey(sql, sql`${hash}`));
}

async function verifyOwn(token: string, path: string, keys: JWTVerifyGetKey): Promise<Proof["find"]> {
  const options = { typ: accessTokenType, algorithms: [signingAlgorithm], requiredClaims: ["exp"] };
  const { payload, protectedHeader } = await jwtVerify<AccessClaims>(token, keys, options);
  if (payload.route !== path) throw new Error(`it is for ${payload.aud}`);
  return (sql) => {
    const source =
      payload.grant_id === undefined
        ? sql`select id, agent_id from agent_clients where id = ${payload.client_id} and revoked_at is null`
        : payload.login_id
          ? sql`
          select t.id, a.id as agent_id from member_tokens t join agents a using (member_id)
          where t.id = ${payload.login_id} and t.personal and t.revoked_at is null`
          : sql`
          select g.id, a.id as agent_id
          from oauth_grants g join consents c on c.id = consent_id join agents a using (member_id)
          where g.id = ${payload.grant_id}`;
    const published = sql`exists (select from signing_keys where id = ${protectedHeader.kid ?? null})`;
    return ofActiveAgent(sql, sql`${source} and ${published}`, new Date((payload.exp ?? 0) * 1000));
  };
}

async function ofActiveAgent(sql: Sql, source: Fragment, expiresAt?: Date): Promise<Bearer | undefined> {
  const [row] = await sql<
    (Columns<"agent_keys" | "agent_clients" | "issuer_mappings", "id" | "agentId"> &
      Partial<Columns<"agent_keys", "expiresAt">>)[]
  >`
    select * from (${source}) source where agent_id in (select id from agents where offboarded_at is null)`;
  return row && { agentId: row.agentId, keyId: row.id, expiresAt: expiresAt ?? row.expiresAt ?? null };
}

// Finds the agents behind many tokens. Signatures are checked before the transaction, and the rest within it.

import { type Lookup, reasonOf, routePath } from "@teamgate/api";
import { hashToken, looksLikeJwt, Secret } from "@teamgate/secret";
import { type Bearer, type Proof, selectLiveKey, type Verifier } from "../../auth/agent-tokens/verifier.ts";
import { required } from "../../kernel/request.ts";
import { type Owner, type OwnerRow, selectOwner, withQuietTimes } from "../../model/own-facts.ts";
import { forEachId, type Sql } from "../../platform/database/database.ts";

/** A key's hash, a genuine JWT, or why a token is neither. */
export type Claim = { readonly hash: string } | Proof | "none" | "unverifiable";

export interface Caller extends Omit<Bearer, "agentId"> {
  readonly agent: Owner;
}

export function claimsOf(verifier: Verifier, lookups: readonly Lookup[]): Promise<Claim[]> {
  const firsts = new Map<string, Promise<unknown>>();
  const claims = lookups.map(async ({ agentToken, route, seenRevision }): Promise<Claim> => {
    if (!agentToken) return "none";
    if (!looksLikeJwt(agentToken)) return { hash: hashToken(new Secret(agentToken)) };
    const named = required(route);
    const path = routePath(named.kind, named.id);
    const prove = (): Promise<Claim> =>
      verifier.prove(agentToken, named, seenRevision).then(
        (proof) => proof ?? "none",
        (error: unknown) => (reasonOf(error) === "unavailable" ? "unverifiable" : Promise.reject(error)),
      );
    // A route's first token loads its keys for the others.
    const proving = firsts.get(path)?.then(prove) ?? prove();
    if (!firsts.has(path)) firsts.set(path, proving);
    return proving;
  });
  return Promise.all(claims);
}

/** In a snapshot of the route's org, where another org's key does not exist. */
export async function findCallers(sql: Sql, claims: readonly Claim[]): Promise<(Caller | undefined)[]> {
  const hashes = claims.flatMap((claim) => (typeof claim === "object" && "hash" in claim ? claim.hash : []));
  const proofs = claims.filter((claim) => typeof claim === "object" && "find" in claim);
  const [byHash, byProof] = await Promise.all([ofKeys(sql, hashes), ofProofs(sql, proofs)]);
  return claims.map((claim) => {
    if (typeof claim === "string") return undefined;
    return "hash" in claim ? byHash.get(claim.hash) : byProof.get(claim);
  });
}

async function ofKeys(sql: Sql, hashes: string[]): Promise<Map<string, Caller>> {
  if (hashes.length === 0) return new Map();
  const rows = await sql<(OwnerRow & Omit<Bearer, "agentId"> & { hash: string })[]>`
    select shown.hash, key.id as key_id, key.expires_at, owner.*
    from unnest(${hashes}::text[]) shown (hash),
      lateral (${selectLiveKey(sql, sql`shown.hash`)} offset 0) key,
      lateral (${selectOwner(sql, sql`key.agent_id`)} offset 0) owner`;
  const active = await withQuietTimes(
    sql,
    rows.filter(({ offboardedAt }) => !offboardedAt),
  );
  return new Map(active.map((agent) => [agent.hash, { agent, keyId: agent.keyId, expiresAt: agent.expiresAt }]));
}

async function ofProofs(sql: Sql, proofs: readonly Proof[]): Promise<Map<Proof, Caller>> {
  const bearers = await Promise.all(proofs.map(({ find }) => find(sql)));
  const ids = bearers.flatMap((bearer) => bearer?.agentId ?? []);
  const rows = ids.length > 0 ? await sql<OwnerRow[]>`${forEachId(sql, ids, selectOwner(sql, sql`each.id`))}` : [];
  const agents = new Map((await withQuietTimes(sql, rows)).map((agent) => [agent.id, agent]));
  const callers = new Map<Proof, Caller>();
  for (const [index, bearer] of bearers.entries()) {
    const agent = bearer && agents.get(bearer.agentId);
    if (agent) callers.set(proofs[index] as Proof, { ...bearer, agent });
  }
  return callers;
}

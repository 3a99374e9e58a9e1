// Says which of many ids and tokens are worth a look-up. It grants nothing: the edge then asks about each as usual.

import { setTimeout as sleep } from "node:timers/promises";
import { type Lookup, Screening, type ScreenLookupsRequest } from "@teamgate/api";
import { hashToken, looksLikeJwt, Secret } from "@teamgate/secret";
import { decodeJwt } from "jose";
import type { Proof, Verifier } from "../../auth/agent-tokens/verifier.ts";
import { required } from "../../kernel/request.ts";
import type { Database } from "../../platform/database/database.ts";
import { existingRoutes, liveTokens } from "../../store/across-orgs/lookups.ts";

/** What screening look-ups needs. */
export interface ScreenDeps {
  readonly database: Database;
  readonly verifier: Verifier;
}

/** How long a batch waits for an issuer's keys. The fetch goes on, so a later try finds them. */
const patienceMs = 2000;

export async function screenLookups(
  deps: ScreenDeps,
  { routes, tokens }: ScreenLookupsRequest,
): Promise<{ routes: Screening[]; tokens: Screening[] }> {
  const hashOf = ({ agentToken }: Lookup): string => hashToken(new Secret(agentToken));
  const { jwts = [], keys = [] } = Object.groupBy(tokens, (it) => (looksLikeJwt(it.agentToken) ? "jwts" : "keys"));
  const [exists, live] =
    routes.length + keys.length === 0
      ? []
      : await deps.database.readInstance((sql) =>
          Promise.all([existingRoutes(sql, routes), liveTokens(sql, "agent_keys", keys.map(hashOf))]),
        );
  const ofJwts = await screenJwts(deps, jwts);
  const goodIf = (good: boolean | undefined): Screening => (good ? Screening.GOOD : Screening.UNKNOWN);
  return {
    routes: routes.map((_, index) => goodIf(exists?.[index])),
    tokens: tokens.map((token) => ofJwts.get(token) ?? goodIf(live?.has(hashOf(token)))),
  };
}

function hasExpired(jwt: string): boolean {
  try {
    return Number(decodeJwt(jwt).exp) * 1000 <= Date.now();
  } catch {
    return false;
  }
}

/** Only a token with a good signature costs a query. */
async function screenJwts(deps: ScreenDeps, jwts: Lookup[]): Promise<Map<Lookup, Screening>> {
  const screenings = new Map<Lookup, Screening>();
  const proven: { jwt: Lookup; proof: Proof }[] = [];
  const proving = jwts.map(async (jwt) => {
    if (hasExpired(jwt.agentToken)) return void screenings.set(jwt, Screening.LAPSED);
    const proof = await deps.verifier.prove(jwt.agentToken, required(jwt.route), jwt.seenRevision);
    if (proof) proven.push({ jwt, proof });
  });
  await Promise.race([Promise.allSettled(proving), sleep(patienceMs, undefined, { ref: false })]);
  for (const [orgId, ofOrg] of Map.groupBy(proven, ({ proof }) => proof.orgId)) {
    const bearers = await deps.database.read(orgId, (sql) => Promise.all(ofOrg.map(({ proof }) => proof.find(sql))));
    for (const [index, { jwt }] of ofOrg.entries())
      screenings.set(jwt, bearers[index] ? Screening.GOOD : Screening.LAPSED);
  }
  return screenings;
}

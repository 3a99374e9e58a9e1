import type { MessageInitShape } from "@bufbuild/protobuf";
import { admitAgent } from "@teamgate/access";
import { type MintUpstreamTokenRequest, type MintUpstreamTokenResponseSchema, reasonOf } from "@teamgate/api";
import type { Verifier } from "../../auth/agent-tokens/verifier.ts";
import { TokenFailure } from "../../auth/upstream-tokens/failure.ts";
import type { UpstreamTokens } from "../../auth/upstream-tokens/upstream-tokens.ts";
import { required } from "../../kernel/request.ts";
import { readStamp } from "../../kernel/revisions.ts";
import { type AgentCatalog, wantedCatalogs } from "../../model/agent-catalogs.ts";
import { type LoadedRoute, loadRoute } from "../../model/load-route.ts";
import { identityKeyOf, type UpstreamIdentity, upstreamIdentityOf } from "../../model/upstream-identity.ts";
import type { Database } from "../../platform/database/database.ts";
import { type AgentRow, getAgent } from "../../store/agents/agents.ts";
import { usesOAuth } from "../../store/servers/server-settings.ts";
import type { CatalogRequests } from "./catalog-requests.ts";
import { findOrgs } from "./route-orgs.ts";
import { usesAnything } from "./surface.ts";

/** What minting for an edge needs. */
export interface MintDeps {
  readonly database: Database;
  readonly catalogRequests: CatalogRequests;
  readonly verifier: Verifier;
  readonly upstreamTokens: UpstreamTokens;
}

/**
 * The longest that an edge keeps a token before asking again, which also shows that a busy agent's catalog is in use.
 */
const longestMs = 1_800_000;
/** The shortest time before an edge asks again, even for a short-lived token or one whose renewal fails. */
const shortestMs = 1000;

interface Mint {
  readonly identity: UpstreamIdentity;
  readonly wanted: readonly AgentCatalog[];
}

/** What to mint, if the agent's current view of the route still has that server under that identity. */
function decideMint(
  { model, route, gate }: LoadedRoute,
  agent: AgentRow,
  { serverId, upstreamIdentity }: MintUpstreamTokenRequest,
): Mint | undefined {
  const access = admitAgent(model, route, gate, agent).find(({ server }) => server.id === serverId);
  if (!access || !usesOAuth(access.server.authMode) || !usesAnything(access)) return undefined;
  const identity = upstreamIdentityOf(model, access, agent);
  return identityKeyOf(identity) === upstreamIdentity
    ? { identity, wanted: wantedCatalogs(model, access, true) }
    : undefined;
}

/** A token, or why there is none, as an edge is told. Times are relative, since its clock is not ours. */
async function mintForEdge(
  deps: MintDeps,
  { identity, wanted }: Mint,
  refused: string,
): Promise<MessageInitShape<typeof MintUpstreamTokenResponseSchema>> {
  deps.catalogRequests.add(wanted);
  try {
    const token = await deps.upstreamTokens.obtain(identity, { refused });
    const until = (time: number, most: number): number =>
      Math.min(Math.max(Math.floor(time - Date.now()), shortestMs), most);
    const times = { renewMs: until(token.renewAt, longestMs), expiresMs: until(token.expiresAt, 2 * longestMs) };
    return { outcome: { case: "token", value: { value: token.value.reveal(), ...times } } };
  } catch (error) {
    if (!(error instanceof TokenFailure)) throw error;
    return { outcome: { case: "failure", value: { message: error.message, detail: error.detail, retryMs: 500 } } };
  }
}

export async function mintUpstreamToken(
  deps: MintDeps,
  request: MintUpstreamTokenRequest,
): Promise<MessageInitShape<typeof MintUpstreamTokenResponseSchema>> {
  const named = required(request.route);
  const findKey = await deps.verifier.finder(request.agentToken, named);
  const [orgId] = (await findOrgs(deps.database, [named])).orgIds;
  if (!orgId) return {};
  const mint = await deps.database
    .read(orgId, async (sql) => {
      // Reading the stamp refuses if a newer control plane has started.
      const [key] = await Promise.all([findKey(sql), readStamp(sql)]);
      const agent = key && (await getAgent(sql, key.agentId));
      return agent && decideMint(await loadRoute(sql, named, agent), agent, request);
    })
    .catch((error: unknown) => (reasonOf(error) === "not_found" ? undefined : Promise.reject(error)));
  return mint ? mintForEdge(deps, mint, request.refusedDigest) : {};
}

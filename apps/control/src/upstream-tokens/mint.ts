import type { MessageInitShape } from "@bufbuild/protobuf";
import { admitAgent } from "@teamgate/access";
import type { MintUpstreamTokenRequest, MintUpstreamTokenResponseSchema } from "@teamgate/api";
import type { AgentRow } from "../agents/agents.ts";
import { type AgentCatalog, requestCatalogs, wantedCatalogs } from "../catalog/first-use.ts";
import type { LoadedRoute } from "../entitlements/load-route.ts";
import type { Plane } from "../plane.ts";
import { usesOAuth } from "../registry/server-settings.ts";
import { usesAnything } from "../resolver/view.ts";
import { TokenFailure } from "./failure.ts";
import { keyOf, type UpstreamIdentity, upstreamIdentityOf } from "./identity.ts";

/** So that a token without an end is not kept for ever, and a busy agent's catalog is known to be in use. */
const longestMs = 1_800_000;
/** So that a token of a very short life, or one whose renewal is failing, does not have the edge ask without pause. */
const shortestMs = 1000;

export interface Mint {
  readonly identity: UpstreamIdentity;
  readonly wanted: readonly AgentCatalog[];
}

/** What to mint, if this agent's view of the route, as it is now, has that member under that identity. */
export function decideMint(
  { model, route, gate }: LoadedRoute,
  agent: AgentRow,
  { serverId, upstreamIdentity }: MintUpstreamTokenRequest,
): Mint | undefined {
  const standing = admitAgent(model, route, gate, agent).find(({ server }) => server.id === serverId);
  if (!standing || !usesOAuth(standing.server.authMode) || !usesAnything(standing)) return undefined;
  const identity = upstreamIdentityOf(model, standing, agent);
  return keyOf(identity) === upstreamIdentity ? { identity, wanted: wantedCatalogs(model, standing, true) } : undefined;
}

/** A token, or why there is none, as an edge is told. Times are relative, since its clock is not ours. */
export async function mintForEdge(
  plane: Plane,
  { identity, wanted }: Mint,
  refused: string,
): Promise<MessageInitShape<typeof MintUpstreamTokenResponseSchema>> {
  await requestCatalogs(plane, wanted, true);
  try {
    const token = await plane.upstreamTokens.obtain(identity, { refused });
    const until = (time: number, most: number): number =>
      Math.min(Math.max(Math.floor(time - Date.now()), shortestMs), most);
    const times = { renewMs: until(token.renewAt, longestMs), expiresMs: until(token.expiresAt, 2 * longestMs) };
    return { outcome: { case: "token", value: { value: token.value.reveal(), ...times } } };
  } catch (error) {
    if (!(error instanceof TokenFailure)) throw error;
    return { outcome: { case: "failure", value: { message: error.message, detail: error.detail, retryMs: 500 } } };
  }
}

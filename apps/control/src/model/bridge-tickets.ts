// A ticket lets its bearer use one bridged server as one caller. It is good only for one run of that server's bridge,
// which gets the caller's secrets for it. Edges carry tickets, and cannot make them.
import { createHmac, timingSafeEqual } from "node:crypto";
import { readBridgeUrl } from "@teamgate/api";
import type { Additions } from "@teamgate/mcp";
import type { ServerRow } from "../store/servers/servers.ts";
import { identityKeyOf, type UpstreamIdentity } from "./upstream-identity.ts";

export interface Ticket {
  readonly serverId: string;
  readonly identity: string;
  readonly credentialId?: string;
  /** Both are absent for a discovery. */
  readonly agentId?: string;
  readonly unitId?: string;
}

/** Where a server's requests go. Empty for a bridged one that no bridge has served. */
export function endpointOf({ url, bridgeLink }: ServerRow): string {
  const place = readBridgeUrl(url);
  if (!place) return url;
  return bridgeLink ? `${bridgeLink.url}/mcp/${place.entry}` : "";
}

function signature(key: Uint8Array, { url, bridgeLink }: ServerRow, payload: string): string {
  return createHmac("sha256", key)
    .update(JSON.stringify([url, bridgeLink?.url, bridgeLink?.runId, payload]))
    .digest("base64url");
}

/** The header with a caller's ticket, or none unless a bridge serves the server. */
export function ticketHeaders(
  key: Uint8Array,
  presented: UpstreamIdentity,
  caller: Pick<Ticket, "agentId" | "unitId"> = {},
): { name: string; value: string }[] {
  const { server, credential } = presented;
  if (!server.bridgeLink || !readBridgeUrl(server.url)) return [];
  const ticket: Ticket = {
    serverId: server.id,
    identity: identityKeyOf(presented),
    credentialId: credential?.id,
    ...caller,
  };
  const payload = Buffer.from(JSON.stringify(ticket)).toString("base64url");
  return [{ name: "teamgate-ticket", value: `${payload}.${signature(key, server, payload)}` }];
}

/** The server and the additions with which a discovery asks it. Throws for a bridged one that has no bridge. */
export function asDiscovered(
  key: Uint8Array,
  identity: UpstreamIdentity,
  additions: Additions,
): { server: ServerRow; additions: Additions } {
  const url = endpointOf(identity.server);
  if (!url) throw new Error("No bridge serves it yet. Bridges serve only the first org.");
  const plainHeaders = [...additions.plainHeaders, ...ticketHeaders(key, identity)];
  return { server: { ...identity.server, url }, additions: { ...additions, plainHeaders } };
}

/** A genuine ticket, with its server, which must be one of these. That does not say that its access still holds. */
export function readTicket(
  key: Uint8Array,
  text: string,
  servers: readonly ServerRow[],
): { ticket: Ticket; server: ServerRow } | undefined {
  const [, payload = "", signed = ""] = /^([\w-]+)\.([\w-]{43})$/.exec(text) ?? [];
  const json = Buffer.from(payload, "base64url").toString();
  const server = servers.find(({ id }) => json.startsWith(`{"serverId":"${id}"`));
  if (!server?.bridgeLink || !timingSafeEqual(Buffer.from(signed), Buffer.from(signature(key, server, payload)))) {
    return undefined;
  }
  return { ticket: JSON.parse(json), server };
}

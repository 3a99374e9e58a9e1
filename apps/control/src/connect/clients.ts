// Which OAuth client Teamgate is to a server's authorization server.
import { create } from "@bufbuild/protobuf";
import { type MCPServerOAuthClient, MCPServerOAuthClientSchema } from "@teamgate/api";
import { isLoopbackHost } from "@teamgate/egress";
import * as oauth from "oauth4webapi";
import type { Sql } from "../database/database.ts";
import type { Plane } from "../plane.ts";
import type { ServerRow } from "../registry/servers.ts";
import type { WriteCall } from "../rpc/session.ts";
import { failureOf, TokenFailure } from "../upstream-tokens/failure.ts";
import type { Grantor } from "../upstream-tokens/grants.ts";
import type { Outbound } from "../upstream-tokens/outbound.ts";
import { bothMethods, type OAuthClient } from "../upstream-tokens/token-endpoint.ts";
import type { Place } from "../vault/envelope.ts";
import type { Opener } from "../vault/vault.ts";
import { clientDocumentUrl, redirectUri } from "./paths.ts";

export interface ClientRow {
  readonly orgId: string;
  readonly serverId: string;
  readonly clientId: string;
  readonly issuer: string;
  readonly ciphertext: Buffer;
}

/** A client that was registered by hand, and the only issuer to which it is shown. */
export interface OwnClient {
  readonly issuer: string;
  readonly client: OAuthClient;
}

export function placeOfClient({ orgId, serverId, clientId, issuer }: Omit<ClientRow, "ciphertext">): Place {
  return ["upstream client", orgId, serverId, issuer, clientId];
}

export async function findClient(sql: Sql, serverId: string): Promise<ClientRow | undefined> {
  const [row] = await sql<ClientRow[]>`select * from upstream_clients where server_id = ${serverId}`;
  return row;
}

export async function openClient(sql: Sql, open: Opener, server: ServerRow): Promise<OwnClient | undefined> {
  const row = await findClient(sql, server.id);
  if (!row) return undefined;
  const clientSecret = (await open(placeOfClient(row), row.ciphertext)).reveal();
  return { issuer: new URL(row.issuer).href, client: { clientId: row.clientId, clientSecret } };
}

export function clientMessage({ serverId, clientId, issuer }: Omit<ClientRow, "ciphertext">): MCPServerOAuthClient {
  return create(MCPServerOAuthClientSchema, { serverId, clientId, issuer });
}

/** Deletes and records a server's client, and returns how many secrets that was. */
export async function deleteClient({ sql, record }: WriteCall, serverId: string): Promise<number> {
  const rows = await sql<ClientRow[]>`delete from upstream_clients where server_id = ${serverId} returning *`;
  for (const row of rows) record(clientMessage(row), undefined);
  return rows.length;
}

/** What Teamgate says of itself, in a registration or a Client ID Metadata Document. */
export function clientMetadata(plane: Plane, serverId: string): Partial<oauth.Client> {
  const callback = redirectUri(plane, serverId);
  return {
    client_name: "Teamgate",
    redirect_uris: [callback],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    application_type: isLoopbackHost(new URL(callback).hostname) ? "native" : "web",
    token_endpoint_auth_method: "none",
  };
}

export interface ClientWish {
  readonly plane: Plane;
  readonly server: ServerRow;
  readonly linkId: string;
  readonly own: OwnClient | undefined;
  readonly outbound: Outbound;
}

/**
 * Registration comes before a metadata document, against the order of the MCP specification, since the authorization
 * server must fetch that document and a control plane is seldom on the internet.
 */
export function clientSource(
  { plane, server, own }: ClientWish,
  as: oauth.AuthorizationServer,
): "own" | "registration" | "document" {
  if (own) return "own";
  if (as.registration_endpoint) return "registration";
  if (as.client_id_metadata_document_supported === true) return "document";
  throw new TokenFailure(
    `The authorization server registers no clients by itself. An admin must register one there, with the callback ${redirectUri(plane, server.id)}, and store it with "teamgate credential set-client ${server.name} --issuer ${as.issuer}"`,
  );
}

export async function chooseClient(
  wish: ClientWish,
  as: oauth.AuthorizationServer,
): Promise<Pick<Grantor, "client" | "methods">> {
  const { plane, server, linkId, own, outbound } = wish;
  const supported = [as.token_endpoint_auth_methods_supported ?? []].flat();
  const offered = bothMethods.filter((method) => supported.includes(`client_secret_${method}`));
  const methods = server.oauth?.clientAuth ? [server.oauth.clientAuth] : offered.length > 0 ? offered : bothMethods;
  if (own) return { client: own.client, methods };
  if (clientSource(wish, as) === "document") {
    return { client: { clientId: clientDocumentUrl(plane, server.id, linkId) }, methods };
  }
  // A public client where that is offered: registered secrets often expire, and would end the grant with them. Where
  // nothing is listed, the default is client_secret_basic (RFC 8414, section 2).
  const asked = supported.includes("none")
    ? "none"
    : `client_secret_${server.oauth?.clientAuth ?? offered[0] ?? "basic"}`;
  try {
    const metadata = { ...clientMetadata(plane, server.id), token_endpoint_auth_method: asked };
    const response = await oauth.dynamicClientRegistrationRequest(as, metadata, outbound);
    const registered = await oauth.processDynamicClientRegistrationResponse(await withExpiry(response));
    const given = registered.token_endpoint_auth_method ?? asked;
    const clientSecret = given === "none" ? undefined : (registered.client_secret as string | undefined);
    const method = bothMethods.filter((it) => given === `client_secret_${it}`);
    return { client: { clientId: registered.client_id, clientSecret }, methods: method.length > 0 ? method : methods };
  } catch (error) {
    throw failureOf("The registration endpoint", error);
  }
}

/** Many servers answer 200, or leave out when the secret expires, and oauth4webapi takes neither. */
async function withExpiry(response: Response): Promise<Response> {
  if (!response.ok) return response;
  const body = (await response.json().catch(() => ({}))) as object;
  return Response.json({ ...body, client_secret_expires_at: 0 }, { status: 201 });
}

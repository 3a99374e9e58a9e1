import { hash } from "node:crypto";
import { credentialAt, type ServerAccess } from "@teamgate/access";
import type { Additions } from "@teamgate/mcp";
import { Secret } from "@teamgate/secret";
import type { Opener } from "../platform/vault/vault.ts";
import type { AgentRow } from "../store/agents/agents.ts";
import { contextOfCredential, type SealedCredential } from "../store/credentials/secrets.ts";
import { headerLines } from "../store/servers/headers.ts";
import type { ServerRow } from "../store/servers/servers.ts";
import type { ModelServer, StoredModel } from "./load-model.ts";

/** What an authorization server is told of the agent in whose name a token is asked for. */
export interface Delegation {
  readonly agentId: string;
  readonly agentName: string;
  readonly unitId: string;
  readonly unitPath: string;
}

/** All that decides who a server takes a request to be from. */
export interface UpstreamIdentity {
  readonly server: ServerRow;
  readonly credential: SealedCredential | undefined;
  readonly delegation?: Delegation;
}

export function upstreamIdentityOf(
  model: StoredModel,
  { server, identity, unitId, binding }: ServerAccess<ModelServer>,
  agent: Pick<AgentRow, "id" | "name">,
): UpstreamIdentity {
  const credential =
    binding && identity && identity.rung !== "none"
      ? credentialAt(model, server, binding, agent.id, identity.rung)
      : undefined;
  const delegation = { agentId: agent.id, agentName: agent.name, unitId, unitPath: model.unit(unitId).path };
  return { server, credential, delegation: server.delegated ? delegation : undefined };
}

/** Equal only where one token or upstream session may serve both. */
export function identityKeyOf({ server, credential, delegation }: UpstreamIdentity): string {
  const { id, url, bearerHeader, oauth } = server;
  const parts = [id, url, bearerHeader, oauth, credential?.id, credential?.version, delegation, ...headerLines(server)];
  return hash("sha256", JSON.stringify(parts), "base64url");
}

export interface UpstreamHeader {
  readonly name: string;
  readonly value: Secret;
}

/** The header that presents a lone token. Nothing in the other auth modes: an OAuth client's secret is never one. */
export async function upstreamHeader(
  open: Opener,
  { server, credential }: UpstreamIdentity,
): Promise<UpstreamHeader | undefined> {
  if (server.authMode !== "bearer" || server.namedSecrets.length > 0 || !credential) return undefined;
  const token = await open(contextOfCredential(server, credential), credential.ciphertext);
  if (server.bearerHeader) return { name: server.bearerHeader.toLowerCase(), value: token };
  return bearerHeader(token);
}

/** The server's plain headers, and the credential's value for each of its named secrets. */
export async function upstreamAdditions(open: Opener, { server, credential }: UpstreamIdentity): Promise<Additions> {
  const secretHeaders: UpstreamHeader[] = [];
  const secretParameters: UpstreamHeader[] = [];
  // A bridged server's secrets go to its bridge alone.
  if (credential && server.namedSecrets.some(({ place }) => place !== "variable")) {
    const sealed = await open(contextOfCredential(server, credential), credential.ciphertext);
    // It is sealed to these very names, so it has each.
    const values: Record<string, string> = JSON.parse(sealed.reveal());
    for (const { name, place, key } of server.namedSecrets) {
      const value = new Secret(values[name] as string);
      if (place === "query") secretParameters.push({ name: key, value });
      else secretHeaders.push(place === "bearer" ? bearerHeader(value) : { name: key.toLowerCase(), value });
    }
  }
  const plainHeaders = server.plainHeaders.map(({ name, value }) => ({ name: name.toLowerCase(), value }));
  return { plainHeaders, secretHeaders, secretParameters };
}

export function bearerHeader(token: Secret): UpstreamHeader {
  return { name: "authorization", value: new Secret(`Bearer ${token.reveal()}`) };
}

import { hash } from "node:crypto";
import type { Standing } from "@teamgate/access";
import type { AgentRow } from "../agents/agents.ts";
import type { SealedCredential } from "../credentials/secrets.ts";
import type { ModelServer, StoredModel } from "../entitlements/load-model.ts";
import type { ServerRow } from "../registry/servers.ts";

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
  { server, identity, unitId }: Standing<ModelServer>,
  agent: AgentRow,
): UpstreamIdentity {
  const credential = model.facts.credentials.find(({ id }) => id === identity?.credentialId);
  const delegation = { agentId: agent.id, agentName: agent.name, unitId, unitPath: model.unit(unitId).path };
  return { server, credential, delegation: server.delegated ? delegation : undefined };
}

/** Equal only where one token or upstream session may serve both. */
export function keyOf({ server, credential, delegation }: UpstreamIdentity): string {
  const { id, url, bearerHeader, oauth } = server;
  const parts = [id, url, bearerHeader, oauth, credential?.id, credential?.version, delegation];
  return hash("sha256", JSON.stringify(parts), "base64url");
}

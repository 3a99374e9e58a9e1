import { serverObstacle } from "@teamgate/access";
import { refusal } from "@teamgate/api";
import { type Owned, settableScope } from "../credentials/scopes.ts";
import { describeServerObstacle } from "../entitlements/wording.ts";
import type { ServerRow } from "../registry/servers.ts";
import type { Call } from "../rpc/session.ts";
import type { Place } from "../vault/envelope.ts";

/** For opening the link, and again from the consent on. */
export const linkLifetimeMs = 900_000;

export interface LinkRow {
  readonly orgId: string;
  readonly id: string;
  readonly serverId: string;
  readonly memberId: string;
  readonly unitId: string | null;
  readonly agentId: string | null;
  readonly expiresAt: Date;
  readonly ciphertext: Buffer | null;
}

export function placeOfLink({ orgId, id, serverId, memberId, unitId, agentId }: LinkRow): Place {
  return ["connect link", orgId, id, serverId, memberId, unitId ?? "", agentId ?? ""];
}

export function requireGrants(server: ServerRow): void {
  if (server.oauth?.grantType === "authorization_code") return;
  throw refusal(
    "wrong_grant_type",
    `${server.name} does not use the grant type authorization_code. Set its credential instead.`,
  );
}

/** The scope, if the caller may set its credential and the server may be contacted. Every step of a link asks anew. */
export async function connectableScope(call: Call, request: Parameters<typeof settableScope>[1]): Promise<Owned> {
  const owned = await settableScope(call, request);
  requireGrants(owned.server);
  const obstacle = serverObstacle(owned.server);
  if (obstacle) throw refusal(obstacle, describeServerObstacle(owned.server, obstacle));
  return owned;
}

import { serverObstacle } from "@teamgate/access";
import { refusal } from "@teamgate/api";
import { type Owned, settableScope } from "../credentials/scopes.ts";
import type { Sql } from "../database/database.ts";
import { describeServerObstacle } from "../entitlements/wording.ts";
import type { ServerRow } from "../registry/servers.ts";
import type { Call } from "../rpc/session.ts";
import type { Place } from "../vault/envelope.ts";
import type { Vault } from "../vault/vault.ts";
import { type ClientRow, placeOfClient } from "./clients.ts";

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

/** Seals an org's clients and links under the active root key, and returns how many. They are few, or short-lived. */
export async function resealConnectSecrets(sql: Sql, vault: Vault, version: number): Promise<number> {
  await sql`delete from connect_links where expires_at < now()`;
  const open = await vault.opener(sql);
  let resealed = 0;
  const reseal = async <Row>(table: string, placeOf: (row: Row) => Place): Promise<void> => {
    type Stored = Row & { id: string; ciphertext: Buffer };
    for (const row of await sql<Stored[]>`select * from ${sql(table)} where key_version < ${version}`) {
      // A row that does not open was altered, and never will open.
      const secret = await open(placeOf(row), row.ciphertext).catch(() => undefined);
      if (!secret) continue;
      const sealed = await vault.seal(sql, placeOf(row), secret);
      await sql`update ${sql(table)} set ${sql({ ...sealed })} where id = ${row.id}`;
      resealed++;
    }
  };
  await reseal<ClientRow>("upstream_clients", placeOfClient);
  await reseal<LinkRow>("connect_links", placeOfLink);
  return resealed;
}

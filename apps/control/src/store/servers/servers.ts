import { create } from "@bufbuild/protobuf";
import type * as access from "@teamgate/access";
import * as api from "@teamgate/api";
import { enumCodec, timestamp } from "../../kernel/convert.ts";
import { found, notFound } from "../../kernel/failures.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { ClientAuth, OAuthSettings } from "../../platform/database/json-columns.ts";
import { admins } from "../roles/roles.ts";
import { type Approvable, approvalFields } from "./approval.ts";
import { dispatcherSettingMessage } from "./dispatcher-settings.ts";
import { namedSecretFields } from "./headers.ts";
import type { ServerSettings } from "./server-settings.ts";

export interface ServerRow
  extends Columns<"servers">,
    Omit<access.Server, "tools" | "limitUnitIds" | "toolLabels">,
    ServerSettings,
    Approvable {}

export const authModes = enumCodec<access.AuthMode, api.AuthMode>(api.AuthModeSchema);
export const transports = enumCodec<access.Transport, api.Transport>(api.TransportSchema);
const grantTypes = enumCodec<OAuthSettings["grantType"], api.GrantType>(api.GrantTypeSchema);
const clientAuths = enumCodec<ClientAuth, api.ClientAuth>(api.ClientAuthSchema);

export async function getServer(sql: Sql, id: string): Promise<ServerRow> {
  return found(await sql<ServerRow[]>`select * from servers where id = ${id}`, "server");
}

/** The ids must be distinct. */
export async function getServers(sql: Sql, ids: readonly string[]): Promise<ServerRow[]> {
  const servers = await sql<ServerRow[]>`select * from servers where id = any(${[...ids]}::uuid[])`;
  if (servers.length < ids.length) throw notFound("server");
  return servers;
}

export async function administeredServer(tx: Transaction, { serverId }: { serverId: string }): Promise<ServerRow> {
  const server = await getServer(tx.sql, serverId);
  admins(tx);
  return server;
}

export function oauthSettings({
  tokenUrl,
  grantType,
  scopes,
  issuer,
  audience,
  clientAuth,
  authorizationParams,
}: api.OAuthSettings): OAuthSettings {
  return {
    tokenUrl,
    scopes,
    issuer,
    audience,
    authorizationParams,
    grantType: grantTypes.name(grantType) ?? "token_exchange",
    clientAuth: clientAuths.name(clientAuth) ?? null,
  };
}

export function oauthMessage({ grantType, clientAuth, ...rest }: OAuthSettings): api.OAuthSettings {
  return create(api.OAuthSettingsSchema, {
    ...rest,
    grantType: grantTypes.value(grantType),
    clientAuth: clientAuth ? clientAuths.value(clientAuth) : undefined,
  });
}

export function serverMessage(row: ServerRow): api.MCPServer {
  return create(api.MCPServerSchema, {
    id: row.id,
    name: row.name,
    url: row.url,
    authMode: authModes.value(row.authMode),
    transport: transports.value(row.transport),
    oauth: row.oauth ? oauthMessage(row.oauth) : undefined,
    bearerHeader: row.bearerHeader,
    plainHeaders: [...row.plainHeaders],
    namedSecrets: row.namedSecrets.map(namedSecretFields),
    openapi: row.openapi ? { ...row.openapi, pick: structuredClone(row.openapi.pick) as api.OperationPick } : undefined,
    description: row.description,
    autoAccept: row.autoAccept,
    dispatchers: row.dispatcherSettings.map(dispatcherSettingMessage),
    approval: approvalFields(row),
    limit: row.limitUnitIds ? { unitIds: [...row.limitUnitIds] } : undefined,
    registeredBy: row.registeredBy,
    createdAt: timestamp(row.createdAt),
  });
}

import { AuthMode, type Clients, Transport } from "@teamgate/api";

export interface ServerToBind {
  name: string;
  url: string;
  unitId: string;
  /** The unit's bearer token for the server. Without one, the server needs none. */
  secret?: string;
  /** For a REST API: its OpenAPI document. */
  document?: string;
}

export interface BoundServer {
  serverId: string;
  bindingId: string;
  setSecret(value: string, by?: Clients): Promise<unknown>;
}

/** Registers a server for a unit as an admin would, with both approvals, and has its tools discovered. */
export async function bindServer(admin: Clients, toBind: ServerToBind): Promise<BoundServer> {
  const { name, url, unitId, secret, document } = toBind;
  const rest = document ? { transport: Transport.OPENAPI, openapi: { document } } : {};
  const authMode = secret ? AuthMode.BEARER : AuthMode.NONE;
  const { server, bindings } = await admin.servers.registerMCPServer({
    name,
    url,
    authMode,
    unitIds: [unitId],
    ...rest,
  });
  const [serverId, bindingId] = [server?.id ?? "", bindings[0]?.id ?? ""];
  const scope = { case: "unitId", value: unitId } as const;
  const setSecret = (value: string, by = admin): Promise<unknown> =>
    by.servers.setMCPServerCredential({ serverId, scope, secret: { case: "bearerToken", value } });
  if (secret) await setSecret(secret);
  await admin.servers.approveMCPServer({ serverId });
  await admin.servers.approveMCPServerBinding({ bindingId });
  const { failures } = await admin.servers.refreshMCPServerTools({ serverId });
  if (failures[0]) throw new Error(`The discovery of ${name} failed: ${failures[0].error}`);
  return { serverId, bindingId, setSecret };
}

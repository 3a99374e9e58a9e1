import type { MessageInitShape } from "@bufbuild/protobuf";
import { admitAgent, serverObstacle, stoppedBy } from "@teamgate/access";
import {
  type RedeemTicketsRequest,
  type RedeemTicketsResponseSchema,
  RouteKind,
  readBridgeUrl,
  reasonOf,
} from "@teamgate/api";
import type { AuditSigner } from "../../kernel/audit-signer.ts";
import type { BridgeContext } from "../../kernel/declare.ts";
import { readTicket, type Ticket } from "../../model/bridge-tickets.ts";
import { loadRoute } from "../../model/load-route.ts";
import { identityKeyOf, upstreamIdentityOf } from "../../model/upstream-identity.ts";
import type { Database, Sql } from "../../platform/database/database.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { getAgent } from "../../store/agents/agents.ts";
import { contextOfCredential, type SealedCredential } from "../../store/credentials/secrets.ts";
import { homeOrgId } from "../../store/orgs/orgs.ts";
import type { ServerRow } from "../../store/servers/servers.ts";
import { stopsContact } from "../../store/suspensions/suspensions.ts";
import { revisionText, serversOfBridge } from "./servers.ts";

export interface RedeemDeps {
  readonly database: Database;
  readonly vault: Vault;
  readonly auditSigner: AuditSigner;
}

export async function redeemTickets(
  { database, vault, auditSigner }: RedeemDeps,
  { bridge }: BridgeContext,
  { tickets, withValues }: RedeemTicketsRequest,
): Promise<MessageInitShape<typeof RedeemTicketsResponseSchema>> {
  return database.read(await database.readInstance(homeOrgId), async (sql) => {
    const servers = await serversOfBridge(sql, bridge);

    async function holderOf(text: string) {
      const { ticket, server } = readTicket(auditSigner.ticketKey(), text, servers) ?? {};
      if (!ticket || !server) return {};
      const { credentialId = null, agentId, identity } = ticket;
      const [credential] = await sql<SealedCredential[]>`select * from credentials where id = ${credentialId}`;
      if (identityKeyOf({ server, credential }) !== identity || !(await stillHolds(sql, ticket, server))) return {};
      const holder = { entry: readBridgeUrl(server.url)?.entry, agentId, identity };
      if (!credential || !withValues) return holder;
      const open = await vault.opener(sql);
      const sealed = await open(contextOfCredential(server, credential), credential.ciphertext);
      return { ...holder, values: JSON.parse(sealed.reveal()) as Record<string, string> };
    }

    const holders = [];
    for (const text of tickets) holders.push(await holderOf(text));
    return { revision: await revisionText(sql), holders };
  });
}

/** Whether the ticket's caller would be given it again. */
async function stillHolds(sql: Sql, { agentId, unitId, identity }: Ticket, server: ServerRow): Promise<boolean> {
  if (!agentId || !unitId) return !serverObstacle(server) && !(await stopsContact(sql, server.id));
  try {
    const agent = await getAgent(sql, agentId);
    if (agent.offboardedAt) return false;
    const { model, route, gate } = await loadRoute(sql, { kind: RouteKind.TEAM, id: unitId }, agent);
    const access = admitAgent(model, route, gate, agent).find((it) => it.server.id === server.id);
    if (!access || stoppedBy(access.suspensions)) return false;
    return identityKeyOf(upstreamIdentityOf(model, access, agent)) === identity;
  } catch (error) {
    if (reasonOf(error) === "not_found") return false;
    throw error;
  }
}

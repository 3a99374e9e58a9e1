import type { AgentService } from "@teamgate/api";
import { hashToken, mintToken, tokenHint } from "@teamgate/secret";
import { oauthPaths } from "../../auth/authorization-server/paths.ts";
import { checkPublicKeys } from "../../auth/signing/public-keys.ts";
import { actorOf } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { only } from "../../platform/database/database.ts";
import { managedAgent, managedServiceAgent } from "../../store/agents/agents.ts";
import { type AgentClientRow, agentClientMessage, getClient, revokeClients } from "../../store/agents/clients.ts";

export const clientWrites: SomeRpcs<typeof AgentService, "createAgentOAuthClient" | "revokeAgentOAuthClient"> = {
  createAgentOAuthClient: write({
    changesAccess: false,
    allow: managedServiceAgent,
    async run({ sql, deps, caller, record }, { agentId, name, jwksJson }) {
      const secret = jwksJson ? undefined : mintToken("client");
      const columns = {
        agentId,
        name,
        issuedBy: actorOf(caller),
        hint: secret ? tokenHint(secret) : "private_key_jwt",
        secretHash: secret ? hashToken(secret) : null,
        jwksJson: secret ? null : checkPublicKeys(jwksJson),
      };
      const client = agentClientMessage(
        only(await sql<AgentClientRow[]>`insert into agent_clients ${sql(columns)} returning *`),
      );
      record(undefined, client);
      const tokenUrl = deps.publicUrl() + oauthPaths.token;
      return { clientId: client.id, clientSecret: secret?.reveal(), client, tokenUrl };
    },
  }),

  revokeAgentOAuthClient: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: async (tx, { agentClientId }) => managedAgent(tx, await getClient(tx.sql, agentClientId)),
    async run(tx, { agentClientId }) {
      await revokeClients(tx, tx.sql`id = ${agentClientId}`);
      return { client: agentClientMessage(await getClient(tx.sql, agentClientId)) };
    },
  }),
};

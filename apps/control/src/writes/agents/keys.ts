import type { AgentService } from "@teamgate/api";
import { dateOf } from "../../kernel/convert.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { found } from "../../kernel/failures.ts";
import { managedAgent, managedServiceAgent } from "../../store/agents/agents.ts";
import { issueKey, type KeyRow, keyMessage } from "../../store/agents/keys.ts";
import { revokeToken } from "../../store/tokens/tokens.ts";

export const keyWrites: SomeRpcs<typeof AgentService, "createAgentKey" | "revokeAgentKey"> = {
  createAgentKey: write({
    changesAccess: false,
    allow: managedServiceAgent,
    run: (tx, { name, expiresAt }, agent) =>
      issueKey(tx, { agentId: agent.id, name, expiresAt: expiresAt ? dateOf("expires_at", expiresAt) : null }),
  }),

  revokeAgentKey: write({
    revokes: true,
    changesAccess: "as recorded",
    async allow(tx, { keyId }) {
      const key = found(await tx.sql<KeyRow[]>`select * from agent_keys where id = ${keyId}`, "key");
      await managedAgent(tx, key);
      return key;
    },
    async run({ sql, record }, _request, before) {
      const key = keyMessage(await revokeToken(sql, "agent", before.id));
      record(keyMessage(before), key);
      return { key };
    },
  }),
};

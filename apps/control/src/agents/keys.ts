import { create } from "@bufbuild/protobuf";
import { type AgentKey, AgentKeySchema } from "@teamgate/api";
import { issueToken, type TokenRow, tokenFields } from "../members/tokens.ts";
import type { WriteCall } from "../rpc/session.ts";

export interface KeyRow extends TokenRow {
  readonly agentId: string;
}

export function keyMessage(row: KeyRow): AgentKey {
  return create(AgentKeySchema, { ...tokenFields(row), agentId: row.agentId });
}

export async function issueKey(
  call: WriteCall,
  columns: { agentId: string; name: string; expiresAt: Date | null },
): Promise<{ key: AgentKey; apiKey: string }> {
  const { row, token } = await issueToken<KeyRow>(call.sql, "agent", columns);
  const key = keyMessage(row);
  call.record(undefined, key);
  return { key, apiKey: token.reveal() };
}

export async function revokeAllKeys({ sql, record }: WriteCall, agentId: string): Promise<void> {
  const rows = await sql<KeyRow[]>`
    update agent_keys set revoked_at = now() where agent_id = ${agentId} and revoked_at is null returning *`;
  for (const row of rows) record(keyMessage({ ...row, revokedAt: null }), keyMessage(row));
}

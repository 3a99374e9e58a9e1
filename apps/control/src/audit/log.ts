import { createRegistry, type JsonValue, type Message, toJson } from "@bufbuild/protobuf";
import * as api from "@teamgate/api";
import type { Sql } from "../database/database.ts";

// A record holds only these messages, and none of them has a field for a secret.
const kinds = new Map<string, string>(
  Object.entries({
    org: api.OrgSchema,
    unit: api.UnitSchema,
    member: api.MemberSchema,
    member_token: api.MemberTokenSchema,
    agent: api.AgentSchema,
    agent_key: api.AgentKeySchema,
    agent_client: api.AgentOAuthClientSchema,
    identity_provider: api.IdentityProviderSchema,
    group_mapping: api.GroupMappingSchema,
    consent: api.ConsentSchema,
    trusted_issuer: api.TrustedIssuerSchema,
    issuer_mapping: api.IssuerMappingSchema,
    signing_key: api.SigningKeySchema,
    server: api.MCPServerSchema,
    binding: api.MCPServerBindingSchema,
    credential: api.MCPServerCredentialSchema,
    policy: api.ToolPolicySchema,
    group: api.MCPProxyGroupSchema,
    edge_token: api.EdgeTokenSchema,
    root_key: api.RootKeySchema,
  }).map(([kind, schema]) => [schema.typeName, kind]),
);
const schemas = createRegistry(...Object.values(api.services).map(({ file }) => file));

export type Changed = Message & { readonly id?: string };

export type Change = {
  readonly kind: string;
  readonly id: string;
  readonly before: JsonValue;
  readonly after: JsonValue;
};

export interface AuditEntry {
  readonly action: string;
  /** Without ids for someone who acts from the host, with no token. */
  readonly actor: { readonly name: string; readonly id?: string; readonly tokenId?: string };
  readonly subjectIds?: readonly string[];
  readonly changes?: readonly Change[];
  readonly refusal?: { readonly reason: string; readonly message: string };
}

export function changeOf(before: Changed | undefined, after: Changed | undefined): Change {
  const thing = after ?? before;
  const kind = kinds.get(thing?.$typeName ?? "");
  const schema = schemas.getMessage(thing?.$typeName ?? "");
  if (!kind || !schema) throw new Error(`${thing?.$typeName} does not belong in the audit log`);
  const json = (message: Changed | undefined): JsonValue => (message ? toJson(schema, message) : null);
  return { kind, id: thing?.id ?? "", before: json(before), after: json(after) };
}

/** Appends to the org's log, in the transaction of the write that it describes. */
export async function appendAudit(sql: Sql, entry: AuditEntry): Promise<void> {
  const { actor, changes = [], refusal } = entry;
  const subjectIds = new Set([...(entry.subjectIds ?? []), ...changes.map(({ id }) => id).filter(Boolean)]);
  await sql`
    with counted as (update orgs set audit_sequence = audit_sequence + 1 returning audit_sequence)
    insert into audit_events
      (sequence, member_id, member_name, token_id, action, outcome, reason, message, subject_ids, changes)
    values (
      (select audit_sequence from counted), ${actor.id ?? null}, ${actor.name}, ${actor.tokenId ?? null},
      ${entry.action}, ${refusal ? "refused" : "done"}, ${refusal?.reason ?? ""}, ${refusal?.message ?? ""},
      ${[...subjectIds]}::uuid[], ${JSON.stringify(changes)}::text::jsonb
    )`;
}

// What members' tokens, agents' keys and edge tokens have in common.
import type { Timestamp } from "@bufbuild/protobuf/wkt";
import { hashToken, mintToken, type Secret, tokenHint } from "@teamgate/secret";
import { timestamp } from "../../kernel/convert.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only, type Sql } from "../../platform/database/database.ts";
import type { Actor } from "../../platform/database/json-columns.ts";

const tables = { member: "member_tokens", agent: "agent_keys", edge: "edge_tokens", bridge: "edge_tokens" } as const;

export interface TokenRow extends Columns<"edge_tokens", "id" | "name" | "hint" | "createdAt" | "revokedAt"> {
  readonly expiresAt?: Columns<"agent_keys">["expiresAt"];
}

/** Stores a new token's hash. The token itself is returned here, and never again. */
export async function issueToken<Row extends TokenRow>(
  sql: Sql,
  kind: keyof typeof tables,
  columns: Record<string, string | boolean | Date | Actor | null>,
): Promise<{ row: Row; token: Secret }> {
  const token = mintToken(kind);
  const values = { ...columns, hash: hashToken(token), hint: tokenHint(token) };
  return { row: only(await sql<Row[]>`insert into ${sql(tables[kind])} ${sql(values)} returning *`), token };
}

export async function revokeToken<Row extends TokenRow>(sql: Sql, kind: keyof typeof tables, id: string): Promise<Row> {
  return only(
    await sql<Row[]>`
      update ${sql(tables[kind])} set revoked_at = coalesce(revoked_at, now()) where id = ${id} returning *`,
  );
}

export function tokenFields(
  row: TokenRow,
): Pick<TokenRow, "id" | "name" | "hint"> & Record<"createdAt" | "expiresAt" | "revokedAt", Timestamp | undefined> {
  return {
    id: row.id,
    name: row.name,
    hint: row.hint,
    createdAt: timestamp(row.createdAt),
    expiresAt: timestamp(row.expiresAt ?? null),
    revokedAt: timestamp(row.revokedAt),
  };
}

import { create } from "@bufbuild/protobuf";
import { type EdgeToken, EdgeTokenSchema } from "@teamgate/api";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import { type TokenRow, tokenFields } from "../tokens/tokens.ts";

/** The id of the unrevoked edge token with this hash. */
export async function findEdgeToken(sql: Sql, hash: string): Promise<string | undefined> {
  const [row] = await sql<
    Columns<"edge_tokens", "id">[]
  >`select id from edge_tokens where hash = ${hash} and revoked_at is null`;
  return row?.id;
}

/** The bridge whose unrevoked token has this hash. Bridges' tokens are kept with edges', and differ by their prefix. */
export async function findBridgeName(sql: Sql, hash: string): Promise<string | undefined> {
  const [row] = await sql<
    Columns<"edge_tokens", "name">[]
  >`select name from edge_tokens where hash = ${hash} and revoked_at is null`;
  return row?.name;
}

export function edgeTokenMessage(row: TokenRow): EdgeToken {
  return create(EdgeTokenSchema, tokenFields(row));
}

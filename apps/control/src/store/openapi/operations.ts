import { isPicked } from "@teamgate/access/operation-pick";
import type { Operation } from "@teamgate/openapi/compile";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";

type Server = Columns<"servers", "id" | "openapi">;

/** All operations of a server's document, as it was last compiled, and whether each is picked now. */
export async function operationsOf(sql: Sql, { id, openapi }: Server): Promise<(Operation & { picked: boolean })[]> {
  if (!openapi) return [];
  const [row] = await sql<Columns<"openapi_documents", "operations">[]>`
    select operations from openapi_documents where server_id = ${id}`;
  return (row?.operations ?? []).map((operation) => ({ ...operation, picked: isPicked(openapi.pick, operation) }));
}

export async function unpickedTools(sql: Sql, server: Server): Promise<Set<string>> {
  return new Set((await operationsOf(sql, server)).flatMap(({ name, picked }) => (picked ? [] : name)));
}

export async function storeOperations(sql: Sql, serverId: string, operations: readonly Operation[]): Promise<void> {
  await sql`
    update openapi_documents set operations = found.operations
    from (select ${sql.json(operations as never)}::jsonb as operations) found
    where server_id = ${serverId} and openapi_documents.operations <> found.operations`;
}

import { bridgeUrl } from "@teamgate/api";
import { orgRevision, readStamp } from "../../kernel/revisions.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { ServerRow } from "../../store/servers/servers.ts";

export function serversOfBridge(sql: Sql, bridge: string): Promise<ServerRow[]> {
  return sql<ServerRow[]>`select * from servers where starts_with(url, ${bridgeUrl(bridge, "")})`;
}

/** Changes whenever access in the transaction's org may have. */
export async function revisionText(sql: Sql): Promise<string> {
  const [{ epoch }, revision] = await Promise.all([readStamp(sql), orgRevision(sql)]);
  return `${epoch} ${revision}`;
}

// Which fixed arguments a tool's pinned definitions lack. A server ignores such an argument, so the call would run unbound.
import { type Override, readFixes, undeclaredFixes } from "@teamgate/access";
import { Json } from "@teamgate/mcp";
import { LRUCache } from "lru-cache";
import type { Sql } from "../../platform/database/database.ts";
import { type ContentRow, getDefinitions } from "../catalogs/catalogs.ts";

type Checked = Pick<Override, "serverId" | "tool" | "fixedArguments">;

/** By a content's digest, a tool and its fixed keys. A content never changes, and reading one is slow. */
const known = new LRUCache<string, string[]>({
  maxSize: 16 * 1024 * 1024,
  sizeCalculation: (_, key) => 200 + key.length,
});

/** The overrides, each with its `undeclared`. `contents` are the present ones of their servers. */
export async function withUndeclared<Row extends Checked>(
  sql: Sql,
  overrides: readonly Row[],
  contents: readonly ContentRow[],
): Promise<(Row & Required<Pick<Override, "undeclared">>)[]> {
  const rows = overrides.map((row) => ({ ...row, undeclared: {} as Record<string, string[]> }));
  const byServer = Map.groupBy(
    rows.filter(({ fixedArguments }) => fixedArguments),
    ({ serverId }) => serverId,
  );
  for (const { serverId, digest, tools } of contents) {
    let definitions: Map<string, string> | undefined;
    for (const row of byServer.get(serverId)?.filter(({ tool }) => tools.includes(tool)) ?? []) {
      const fixes = readFixes(row.fixedArguments);
      const key = JSON.stringify([digest, row.tool, fixes.map((fix) => fix.key)]);
      let keys = known.get(key);
      if (!keys) {
        definitions ??= new Map((await getDefinitions(sql, digest)).tools.map(({ name, json }) => [name, json]));
        keys = undeclaredFixes(Json.parse(definitions.get(row.tool) ?? "{}").get("inputSchema")?.text ?? "{}", fixes);
        known.set(key, keys);
      }
      row.undeclared[digest] = keys;
    }
  }
  return rows;
}

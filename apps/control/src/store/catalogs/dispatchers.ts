// Which of a server's tools run others: those whose pinned definitions show it, as far as no admin has said otherwise.
import { type DispatchShape, distinctShapes, recognizeDispatcher } from "@teamgate/access";
import { inTurns, type Steps } from "@teamgate/mcp";
import { LRUCache } from "lru-cache";
import type { Sql } from "../../platform/database/database.ts";
import type { DispatcherSetting } from "../../platform/database/json-columns.ts";

type Found = readonly (readonly [tool: string, shapes: readonly DispatchShape[]])[];

/**
 * Caches recognized dispatchers by content digest. They are derived and never stored, so this works for catalogs that
 * any version wrote.
 */
const recognized = new LRUCache<string, Found>({ max: 100_000 });
const contentsPerQuery = 10;

function* recognizeAll(definitions: readonly string[]): Steps<Found> {
  const found: Found[number][] = [];
  for (const json of definitions) {
    const tool = JSON.parse(json);
    const shapes = recognizeDispatcher(tool);
    if (shapes.length > 0) found.push([tool.name, shapes]);
    yield;
  }
  return found;
}

/** By digest, the dispatchers that the definitions of some contents show. Each is read once by a process. */
export async function recognizeIn(
  sql: Sql,
  contents: readonly { serverId: string; digest: string }[],
): Promise<Map<string, Found>> {
  const found = new Map<string, Found>();
  const unread = contents.filter(({ digest }) => {
    const known = recognized.get(digest);
    if (known) found.set(digest, known);
    return !known;
  });
  for (let start = 0; start < unread.length; start += contentsPerQuery) {
    const some = unread.slice(start, start + contentsPerQuery);
    // A row for each tool, so that no catalog is parsed in one go.
    const rows = await sql<{ digest: string; json: string | null }[]>`
      select digest, tool ->> 'json' as json from (
        select distinct on (digest) digest, content from catalog_contents
        where server_id = any(${some.map(({ serverId }) => serverId)}::uuid[])
          and digest = any(${some.map(({ digest }) => digest)}::text[])
      ) contents left join json_array_elements(content::json -> 'tools') tool on true`;
    for (const [digest, tools] of Map.groupBy(rows, (row) => row.digest)) {
      const dispatchers = await inTurns(recognizeAll(tools.flatMap(({ json }) => json ?? [])));
      recognized.set(digest, dispatchers);
      found.set(digest, dispatchers);
    }
  }
  return found;
}

/** A server's dispatchers, by tool. Where its catalogs differ, a tool has the shapes of all of them. */
export function dispatchersOf(
  settings: readonly DispatcherSetting[],
  contents: readonly { digest: string }[],
  found: ReadonlyMap<string, Found>,
): Map<string, readonly DispatchShape[]> {
  const dispatchers = new Map<string, readonly DispatchShape[]>();
  for (const [tool, shapes] of contents.flatMap(({ digest }) => found.get(digest) ?? [])) {
    dispatchers.set(tool, distinctShapes([...(dispatchers.get(tool) ?? []), ...shapes]));
  }
  for (const { tool, shape } of settings) {
    if (shape) dispatchers.set(tool, [shape]);
    else dispatchers.delete(tool);
  }
  return dispatchers;
}

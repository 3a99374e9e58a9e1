import { type Route, routePath } from "@teamgate/api";
import { LRUCache } from "lru-cache";
import { readStamp, type Stamp } from "../../kernel/revisions.ts";
import type { Database } from "../../platform/database/database.ts";
import { orgsOfRoutes } from "../../store/across-orgs/lookups.ts";

/**
 * Caches each route's org, by path. A route never moves to another org, and the org's snapshot shows whether it still
 * exists.
 */
const orgIds = new LRUCache<string, string>({ max: 100_000 });

/** Each route's org. Where one has none, `stamp` is that of the snapshot that showed it. */
export async function findOrgs(
  database: Database,
  routes: readonly Route[],
): Promise<{ stamp?: Stamp; orgIds: (string | undefined)[] }> {
  const paths = routes.map(({ kind, id }) => routePath(kind, id));
  const known = paths.map((path) => orgIds.get(path));
  const unknown = routes.filter((_, index) => !known[index]);
  if (unknown.length === 0) return { orgIds: known };
  const [stamp, found] = await database.readInstance((sql) =>
    Promise.all([readStamp(sql), orgsOfRoutes(sql, unknown)]),
  );
  for (const [path, orgId] of found) orgIds.set(path, orgId);
  return { stamp, orgIds: paths.map((path, index) => known[index] ?? found.get(path)) };
}

// Every query that reads tenant tables across orgs. They run as `teamgate_instance`, which is granted the columns
// used here and no others.
import { type Route, RouteKind, routePath } from "@teamgate/api";
import type { Columns } from "../../platform/database/columns.ts";
import { type Fragment, fromNow, msUntil, type Sql } from "../../platform/database/database.ts";

/** Holds for a row of `member_tokens` or `agent_keys` that is neither revoked nor expired. */
export function tokenIsLive(sql: Sql): Fragment {
  return sql`(revoked_at is null and (expires_at is null or expires_at > clock_timestamp()))`;
}

export async function orgOfToken(
  sql: Sql,
  table: "member_tokens" | "agent_keys",
  hash: string,
): Promise<string | undefined> {
  const [row] = await sql<Columns<"agent_keys" | "member_tokens", "orgId">[]>`
    select org_id from ${sql(table)} where hash = ${hash} and ${tokenIsLive(sql)}`;
  return row?.orgId;
}

/** Those of the hashes that belong to a live token. */
export async function liveTokens(
  sql: Sql,
  table: "member_tokens" | "agent_keys",
  hashes: string[],
): Promise<Set<string>> {
  if (hashes.length === 0) return new Set();
  const rows = await sql<Columns<"agent_keys" | "member_tokens", "hash">[]>`
    select hash from ${sql(table)} where hash = any(${hashes}::text[]) and ${tokenIsLive(sql)}`;
  return new Set(rows.map(({ hash }) => hash));
}

/** Those of the ids that the table has. */
export async function existingIds(
  sql: Sql,
  table: RouteTable | "orgs" | "agent_clients",
  ids: string[],
): Promise<string[]> {
  if (ids.length === 0) return [];
  const rows = await sql<
    Columns<"agent_keys" | "member_tokens", "id">[]
  >`select id from ${sql(table)} where id = any(${ids}::uuid[])`;
  return rows.map(({ id }) => id);
}

type RouteTable = "units" | "groups" | "servers";

function tableOf(kind: RouteKind): RouteTable {
  return kind === RouteKind.TEAM ? "units" : kind === RouteKind.GROUP ? "groups" : "servers";
}

export async function orgOfRoute(sql: Sql, kind: RouteKind, id: string): Promise<string | undefined> {
  const [row] = await sql<
    Columns<"agent_keys" | "member_tokens", "orgId">[]
  >`select org_id from ${sql(tableOf(kind))} where id = ${id}`;
  return row?.orgId;
}

/** By path, the orgs of those routes that exist. */
export async function orgsOfRoutes(sql: Sql, routes: readonly Route[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const [kind, named] of Map.groupBy(routes, ({ kind }) => kind)) {
    const rows = await sql<Columns<RouteTable, "id" | "orgId">[]>`
      select id, org_id from ${sql(tableOf(kind))} where id = any(${named.map(({ id }) => id)}::uuid[])`;
    for (const { id, orgId } of rows) found.set(routePath(kind, id), orgId);
  }
  return found;
}

/** For each route, whether it exists. */
export async function existingRoutes(sql: Sql, routes: readonly Route[]): Promise<boolean[]> {
  const found = await orgsOfRoutes(sql, routes);
  return routes.map(({ kind, id }) => found.has(routePath(kind, id.toLowerCase())));
}

export async function orgOfClient(sql: Sql, id: string): Promise<string | undefined> {
  const [row] = await sql<Columns<"agent_clients", "orgId">[]>`select org_id from agent_clients where id = ${id}`;
  return row?.orgId;
}

/** The orgs that changed after a revision. `whole` is true if one of the changes reached all of the org. */
export function orgsChangedSince(
  sql: Sql,
  revision: bigint,
  limit: number,
): Promise<{ orgId: string; whole: boolean }[]> {
  return sql<(Columns<"org_revisions", "orgId"> & { whole: boolean })[]>`
    select org_id, whole_revision > ${revision.toString()} as whole from org_revisions
    where revision > ${revision.toString()} limit ${limit}`;
}

export type NarrowChange = Columns<"access_changes">;

/** The changes that reached less than their org, oldest first. */
export function changesSince(sql: Sql, revision: bigint, limit: number): Promise<NarrowChange[]> {
  return sql<NarrowChange[]>`
    select org_id, change.revision, ids from org_revisions org join access_changes change using (org_id)
    where org.revision > ${revision.toString()} and change.revision > ${revision.toString()}
    order by change.revision limit ${limit}`;
}

export async function orgsWithSuspensions(sql: Sql, changedSince: bigint): Promise<string[]> {
  const rows = await sql<Columns<"suspensions", "orgId">[]>`
    select distinct org_id from suspensions join org_revisions using (org_id) where revision > ${changedSince.toString()}`;
  return rows.map((row) => row.orgId);
}

/** A query for every org of the instance, for operators. */
export function everyOrg(sql: Sql): Fragment {
  return sql`select id, name, forbid_self_approval, max_tool_name_length, created_at from orgs`;
}

export async function listOrgIds(sql: Sql): Promise<string[]> {
  return (await sql<Columns<"orgs", "id">[]>`select id from orgs`).map(({ id }) => id);
}

export type DueCatalog = Columns<"catalogs", "orgId" | "id" | "serverId">;

/** The catalogs that are due. First discoveries come first, since someone is waiting for them. */
export function dueCatalogs(sql: Sql, exceptServerIds: string[], limit: number): Promise<DueCatalog[]> {
  return sql<DueCatalog[]>`
    select org_id, id, server_id from catalogs
    where due_at <= now() and server_id <> all(${exceptServerIds}::uuid[])
    order by awaited_until is null, due_at limit ${limit}`;
}

export async function orgsWithOldHeldCalls(sql: Sql, ageMs: number): Promise<string[]> {
  const rows = await sql<Columns<"held_calls", "orgId">[]>`
    select distinct org_id from held_calls where expires_at < (select ${fromNow(sql, -ageMs)})`;
  return rows.map((row) => row.orgId);
}

export async function orgsWithDueRevocations(sql: Sql): Promise<string[]> {
  const rows = await sql<
    Columns<"revocations", "orgId">[]
  >`select distinct org_id from revocations where due_at <= now()`;
  return rows.map((row) => row.orgId);
}

/** The orgs with queued webhook events, the soonest due first. */
export function orgsWithEvents(
  sql: Sql,
  exceptIds: string[],
  limit: number,
): Promise<{ orgId: string; dueInMs: number }[]> {
  return sql`
    select org_id, ${msUntil(sql, sql`min(due_at)`)} as due_in_ms from webhook_events
    where org_id <> all(${exceptIds}::uuid[]) group by org_id order by min(due_at) limit ${limit}`;
}

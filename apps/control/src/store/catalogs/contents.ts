// The only writer of catalog_contents, and so of every definition that an edge can get. It reads pinned ones alone.

import { toJsonString } from "@bufbuild/protobuf";
import { CatalogSchema } from "@teamgate/api";
import { presentIds, type Reach } from "../../kernel/reach.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { type Fragment, only, type Sql } from "../../platform/database/database.ts";
import type { Frame } from "../../platform/database/json-columns.ts";
import { unpickedTools } from "../openapi/operations.ts";
import type { ServerRow } from "../servers/servers.ts";
import { DefinitionSet, type Entry, type Viewer } from "./definition-set.ts";
import { catalogHead, type Definition } from "./offer.ts";

/** Catalogs with the same offer and the same pinned content, which are rebuilt together. */
interface Alike extends Columns<"catalogs", "digest">, Columns<"catalog_offers", "frame">, Viewer {
  readonly ids: string[];
}

/** The agent whose own identity the catalog `k` discovers with, or null. */
export function ownerOfCatalog(sql: Sql): Fragment {
  return sql`coalesce(k.agent_id, (select agent_id from credentials where id = k.credential_id))`;
}

/** Rebuilds the contents of a server's catalogs, or of one, from offers and pins. Returns the ids of those that changed. */
export async function rebuildContents(sql: Sql, server: ServerRow, catalogId?: string): Promise<string[]> {
  const entries = await sql<Entry[]>`
    select digest, kind, name, basis, owner_id from definitions where server_id = ${server.id} order by pinned_at, digest`;
  // An operation that an admin has left out goes at once, even if its document cannot be fetched just now.
  const unpicked = await unpickedTools(sql, server);
  const definitionSet = new DefinitionSet(entries.filter(({ kind, name }) => kind !== "tool" || !unpicked.has(name)));
  // Only the owners of pins affect what is shown. Grouping by any other owner would split equal catalogs.
  const ownerIds = [...new Set(entries.flatMap(({ basis, ownerId }) => (basis && ownerId) ?? []))];
  const groups = await sql<Alike[]>`
    select alike.*, offer.frame, offer.definitions as offered, coalesce(content.definitions, '{}') as shown
    from (
      select offer_digest, digest, case when owner_id = any(${ownerIds}::uuid[]) then owner_id end as owner_id,
        array_agg(id) as ids
      from (select k.*, ${ownerOfCatalog(sql)} as owner_id from catalogs k) k
      where server_id = ${server.id} ${catalogId ? sql`and id = ${catalogId}` : sql``} group by 1, 2, 3
    ) alike
    join catalog_offers offer on offer.server_id = ${server.id} and offer.digest = alike.offer_digest
    left join catalog_contents content on content.server_id = ${server.id} and content.digest = alike.digest`;

  const changed: string[] = [];
  const standIns = new Map<string, string>();
  const pins = new Map<string, Definition>();
  for (const group of groups) {
    const shown = definitionSet.show(group);
    for (const [offered, pin] of shown) if (offered !== pin) standIns.set(offered, pin);
    const digests = [...shown.values()];
    const isNewOffer = catalogId !== undefined;
    if (!isNewOffer && String(digests) === String(group.shown)) continue;
    const missing = await sql<Definition[]>`
      select digest, kind, name, case when kind in ('tool', 'prompt') then '' else json end as json, hints from definitions
      where server_id = ${server.id} and basis is not null and digest = any(${digests.filter((it) => !pins.has(it))}::text[])`;
    for (const pin of missing) pins.set(pin.digest, pin);
    const parts = digests.flatMap((it) => pins.get(it) ?? []);
    const digest = await storeContent(sql, server.id, group.frame, parts);
    if (digest === group.digest) continue;
    await sql`update catalogs set digest = ${digest} where id = any(${group.ids}::uuid[])`;
    changed.push(...group.ids);
  }
  await sql`
    update definitions set replaces = ${sql.json(Object.fromEntries(standIns))}::jsonb ->> digest
    where server_id = ${server.id} and digest = any(${[...standIns.keys()]}::text[])`;
  await forgetObsolete(sql, server, definitionSet);
  return changed;
}

/**
 * The database joins the tools and prompts, which may take 32 MB, into the text that `toJsonString` would make of the
 * whole catalog. Stored digests are of that text.
 */
async function storeContent(sql: Sql, serverId: string, frame: Frame, pins: readonly Definition[]): Promise<string> {
  const start = toJsonString(CatalogSchema, catalogHead(frame, pins)).slice(0, -1);
  const definitions = pins.map((pin) => pin.digest);
  const { tool: tools = [], prompt: prompts = [] } = Object.groupBy(pins, ({ kind }) => kind);
  const list = (key: string, listed: readonly Definition[]): Fragment => sql`
    select coalesce(${`,"${key}":[`}::text || string_agg(
      '{"name":' || to_json(name)::text || ',"json":' || to_json(json)::text || '}', ',' order by place
    ) || ']', '')
    from unnest(${listed.map((pin) => pin.digest)}::text[]) with ordinality listed (digest, place)
    join definitions using (digest) where server_id = ${serverId} and basis is not null`;
  const stored = await sql<Columns<"catalog_contents", "digest">[]>`
    with whole as materialized (
      select ${start}::text || (${list("tools", tools)}) || (${list("prompts", prompts)}) || '}' as content
    )
    insert into catalog_contents (server_id, digest, protocol_version, tools, prompts, content, definitions, hints)
    select ${serverId}, encode(sha256(convert_to(content, 'UTF8')), 'hex'), ${frame.protocolVersion},
      ${tools.map(({ name }) => name)}::text[], ${prompts.map(({ name }) => name)}::text[], content,
      ${definitions}::text[], ${tools.map(({ hints }) => hints.toString(16)).join("")}
    from whole
    on conflict (org_id, server_id, digest) do update set definitions = excluded.definitions
    returning digest`;
  return only(stored).digest;
}

/** Keeps what is stored of a server to its pins and its present offers, however often it changes. */
async function forgetObsolete(sql: Sql, { id, autoAccept }: ServerRow, definitionSet: DefinitionSet): Promise<void> {
  await sql`
    delete from catalog_offers offer where server_id = ${id}
      and not exists (select from catalogs where server_id = offer.server_id and offer_digest = offer.digest)`;
  const digestsOf = async (query: Fragment): Promise<Set<string>> =>
    new Set((await sql<{ digest: string }[]>`${query}`).map(({ digest }) => digest));
  const obsolete = definitionSet.obsolete(
    await digestsOf(sql`select distinct unnest(waiting) as digest from catalog_offers where server_id = ${id}`),
    await digestsOf(sql`
      select distinct unnest(definitions) as digest from catalog_contents content where server_id = ${id}
        and exists (select from catalogs where server_id = content.server_id and digest = content.digest)`),
    autoAccept,
  );
  await sql`delete from definitions where server_id = ${id} and digest = any(${obsolete}::text[])`;
}

/** The views that can have this catalog as their own. */
export async function reachOfCatalog(sql: Sql, catalogId: string): Promise<Reach> {
  const rows = await sql<(Columns<"catalogs", "serverId"> & { ownerId: string | null })[]>`
    select coalesce(k.agent_id, c.agent_id, b.unit_id) as owner_id, k.server_id
    from catalogs k left join credentials c on c.id = k.credential_id left join bindings b on b.id = c.binding_id
    where k.id = ${catalogId}`;
  return rows.map(({ ownerId, serverId }) => presentIds(ownerId, serverId));
}

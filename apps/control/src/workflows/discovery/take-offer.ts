// Stores what a discovery found, and decides whether any of it is pinned without review.

import { appendAudit } from "../../kernel/audit-log.ts";
import { changeOf } from "../../kernel/kinds.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only, type Sql } from "../../platform/database/database.ts";
import { ownerOfCatalog, rebuildContents } from "../../store/catalogs/contents.ts";
import type { Basis } from "../../store/catalogs/definition-set.ts";
import { pinKind } from "../../store/catalogs/kind.ts";
import type { Definition, Offer } from "../../store/catalogs/offer.ts";
import { pin } from "../../store/catalogs/pins.ts";
import { getServer, type ServerRow } from "../../store/servers/servers.ts";

/** Returns the ids of the catalogs whose contents changed. */
export async function takeOffer(sql: Sql, serverId: string, catalogId: string, offer: Offer): Promise<string[]> {
  const server = await getServer(sql, serverId);
  const basis = await basisWithoutReview(sql, server, catalogId);
  const { waiting, lendsMore } = await storeDefinitions(sql, serverId, catalogId, offer);
  await sql`
    insert into catalog_offers (server_id, digest, frame, definitions, waiting)
    values (
      ${serverId}, ${offer.digest}, ${sql.json(offer.frame)}, ${offer.definitions.map(({ digest }) => digest)}::text[],
      ${waiting}::text[]
    )
    on conflict (org_id, server_id, digest) do update set waiting = excluded.waiting`;
  await sql`update catalogs set offer_digest = ${offer.digest} where id = ${catalogId}`;

  const changed = await rebuildContents(sql, server, catalogId);
  const pinned = basis && waiting.length > 0 ? await pin(sql, serverId, waiting, basis) : [];
  if (pinned.length > 0 || lendsMore) changed.push(...(await rebuildContents(sql, server)));
  if (pinned.length > 0) {
    await appendAudit(sql, {
      action: basis === "auto_accept" ? "AutoAcceptDefinitions" : "PinFirstDiscovery",
      actor: { name: "Teamgate" },
      subjectIds: [serverId],
      changes: pinned.map((states) => changeOf(pinKind, ...states)),
    });
  }
  return changed;
}

/**
 * The first discovery is the first that succeeds, however little it finds. Credentials that were there before it share
 * in it with their own first attempt, if that ends soon after: which of them answers first is chance.
 */
async function basisWithoutReview(sql: Sql, server: ServerRow, catalogId: string): Promise<Basis | undefined> {
  const { first } = only(
    await sql<{ first: boolean | null }[]>`
      select pins.total = 0
        or (k.attempted_at is null and k.digest is null and k.created_at < began and now() < began + interval '1 minute') as first
      from catalogs k, (
        select count(basis) as total, min(pinned_at) filter (where basis = 'first_discovery') as began
        from definitions where server_id = ${server.id}
      ) pins
      where k.id = ${catalogId}`,
  );
  if (first) return "first_discovery";
  return server.autoAccept ? "auto_accept" : undefined;
}

/**
 * Stores an offer's new definitions. `lendsMore` is true if a pin that only one agent had been offered may now be shown
 * to other catalogs.
 */
async function storeDefinitions(
  sql: Sql,
  serverId: string,
  catalogId: string,
  { definitions }: Offer,
): Promise<{ waiting: string[]; lendsMore: boolean }> {
  const digests = definitions.map(({ digest }) => digest);
  const offered = sql`server_id = ${serverId} and digest = any(${digests}::text[])`;
  const owner = sql`(select ${ownerOfCatalog(sql)} from catalogs k where k.id = ${catalogId})`;
  const shared = await sql<Columns<"definitions", "basis">[]>`
    update definitions set owner_id = null
    where ${offered} and owner_id is not null and owner_id is distinct from ${owner} returning basis`;
  const rows = await sql<Columns<"definitions", "digest" | "basis">[]>`
    select digest, basis from definitions where ${offered}`;
  const known = new Map(rows.map(({ digest, basis }) => [digest, basis]));
  for (const fresh of inBatches(definitions.filter(({ digest }) => !known.has(digest)))) {
    await sql`
    insert into definitions (server_id, owner_id, digest, kind, name, json, hints)
    select ${serverId}, ${owner}, * from unnest(
      ${fresh.map((it) => it.digest)}::text[], ${fresh.map((it) => it.kind)}::text[], ${fresh.map((it) => it.name)}::text[],
      ${fresh.map((it) => it.json)}::text[], ${fresh.map((it) => it.hints)}::smallint[]
    )`;
  }
  return { waiting: digests.filter((digest) => !known.get(digest)), lendsMore: shared.some(({ basis }) => basis) };
}

/** Encoding a statement's parameters holds the event loop, and takes several times their size. */
const maxBatchLength = 1_000_000;

function inBatches(definitions: readonly Definition[]): Iterable<Definition[]> {
  let length = 0;
  return Map.groupBy(definitions, ({ json }) => {
    length += json.length;
    return Math.floor(length / maxBatchLength);
  }).values();
}

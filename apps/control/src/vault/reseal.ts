import { placeOfClient } from "../connect/clients.ts";
import { placeOfLink } from "../connect/links.ts";
import { type Destination, placeOf, type SealedCredential } from "../credentials/secrets.ts";
import type { Fragment, Sql } from "../database/database.ts";
import { placeOfArguments } from "../held-calls/held-calls.ts";
import { placeOfAccount } from "../identity/accounts.ts";
import { placeOfProvider } from "../identity/providers.ts";
import type { Plane } from "../plane.ts";
import { placeOfWebhook } from "../webhooks/webhooks.ts";
import type { Place } from "./envelope.ts";

const batchSize = 50;

interface SealedTable<Row> {
  readonly table: string;
  /** The column that tells its rows apart, if that is not `id`. */
  readonly key?: string;
  /** Its rows, if their places take more than their own columns. */
  select?(sql: Sql): Fragment;
  placeOf(row: Row): Place;
}

/** Every table of an org that has a `ciphertext`. */
const sealedTables: readonly SealedTable<never>[] = [
  { table: "identity_providers", placeOf: placeOfProvider },
  { table: "member_accounts", key: "member_id", placeOf: placeOfAccount },
  {
    table: "credentials",
    select: (sql) => sql`select c.*, s.url, s.oauth from credentials c join servers s on s.id = c.server_id`,
    placeOf: (row: SealedCredential & Destination) => placeOf({ ...row, id: row.serverId }, row),
  },
  { table: "upstream_clients", placeOf: placeOfClient },
  { table: "connect_links", placeOf: placeOfLink },
  { table: "held_calls", placeOf: placeOfArguments },
  { table: "webhooks", placeOf: placeOfWebhook },
];

/** Seals an org's older secrets under the active root key, in short transactions. Returns how many. */
export async function resealOrg(plane: Plane, orgId: string, version: number): Promise<number> {
  let resealed = 0;
  for (const table of sealedTables) resealed += await resealTable(plane, orgId, version, table);
  return resealed;
}

async function resealTable<Row>(
  { database, vault }: Plane,
  orgId: string,
  version: number,
  { table, key = "id", select, placeOf }: SealedTable<Row>,
): Promise<number> {
  let resealed = 0;
  for (let after: string | undefined = "00000000-0000-0000-0000-000000000000"; after; ) {
    const from: string = after;
    after = await database.write(orgId, async (sql) => {
      const open = await vault.opener(sql);
      const rows = await sql<(Row & { key: string; ciphertext: Buffer })[]>`
        select *, ${sql(key)} as key from (${select?.(sql) ?? sql`select * from ${sql(table)}`}) sealed
        where key_version < ${version} and ${sql(key)} > ${from} order by key limit ${batchSize}`;
      for (const row of rows) {
        // Every replica has every unretired key, so a row that does not open was altered, and never will open.
        const secret = await open(placeOf(row), row.ciphertext).catch(() => undefined);
        if (!secret) continue;
        const sealed = await vault.seal(sql, placeOf(row), secret);
        await sql`update ${sql(table)} set ${sql({ ...sealed })} where ${sql(key)} = ${row.key}`;
        resealed++;
      }
      return rows.at(batchSize - 1)?.key;
    });
  }
  return resealed;
}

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

export interface Resealing {
  resealedSecrets: number;
  unreadableSecrets: number;
}

/** Seals the orgs' older secrets under the active root key, in short transactions. */
export async function resealOrgs(plane: Plane, orgIds: readonly string[], version: number): Promise<Resealing> {
  const tally = { resealedSecrets: 0, unreadableSecrets: 0 };
  for (const orgId of orgIds) for (const table of sealedTables) await resealTable(plane, orgId, version, table, tally);
  return tally;
}

async function resealTable<Row>(
  { database, vault, logger }: Plane,
  orgId: string,
  version: number,
  { table, key = "id", select, placeOf }: SealedTable<Row>,
  tally: Resealing,
): Promise<void> {
  for (let after: string | undefined = "00000000-0000-0000-0000-000000000000"; after; ) {
    const from: string = after;
    after = await database.write(orgId, async (sql) => {
      const open = await vault.opener(sql);
      const rows = await sql<(Row & { key: string; ciphertext: Buffer })[]>`
        select *, ${sql(key)} as key from (${select?.(sql) ?? sql`select * from ${sql(table)}`}) sealed
        where key_version < ${version} and ${sql(key)} > ${from} order by key limit ${batchSize}`;
      for (const row of rows) {
        // Every replica has every unretired key, so a row that does not open was altered.
        const secret = await open(placeOf(row), row.ciphertext).catch(() => undefined);
        if (!secret) {
          logger.error({ orgId, table, id: row.key }, "cannot open a secret, so it stays under its old root key");
          tally.unreadableSecrets++;
          continue;
        }
        const sealed = await vault.seal(sql, placeOf(row), secret);
        await sql`update ${sql(table)} set ${sql({ ...sealed })} where ${sql(key)} = ${row.key}`;
        tally.resealedSecrets++;
      }
      return rows.at(batchSize - 1)?.key;
    });
  }
}

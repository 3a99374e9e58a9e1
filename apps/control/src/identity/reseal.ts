import type { Sql } from "../database/database.ts";
import type { Plane } from "../plane.ts";
import type { Place } from "../vault/envelope.ts";
import { type AccountRow, accountPlace } from "./accounts.ts";
import { type ProviderRow, providerPlace } from "./providers.ts";

const batchSize = 50;

/** Seals an org's provider secret and its people's tokens under the active root key. Returns how many. */
export async function resealIdentity(plane: Plane, orgId: string, version: number): Promise<number> {
  async function reseal<Row>(table: string, key: string, placeOf: (row: Row) => Place): Promise<number> {
    let resealed = 0;
    const batch = async (sql: Sql, after: string): Promise<string | undefined> => {
      const rows = await sql<(Row & { key: string; ciphertext: Buffer })[]>`
        select *, ${sql(key)}::text as key from ${sql(table)}
        where key_version < ${version} and ${sql(key)}::text > ${after} order by key limit ${batchSize}`;
      const open = await plane.vault.opener(sql);
      for (const row of rows) {
        // A row that does not open was altered, and never will.
        const secret = await open(placeOf(row), row.ciphertext).catch(() => undefined);
        if (!secret) continue;
        const sealed = await plane.vault.seal(sql, placeOf(row), secret);
        await sql`update ${sql(table)} set ${sql({ ...sealed })} where ${sql(key)} = ${row.key}`;
        resealed++;
      }
      return rows[batchSize - 1]?.key;
    };
    for (let after: string | undefined = ""; after !== undefined; ) {
      const from: string = after;
      after = await plane.database.write(orgId, (sql) => batch(sql, from));
    }
    return resealed;
  }

  const providers = await reseal<ProviderRow>("identity_providers", "id", providerPlace);
  return providers + (await reseal<AccountRow>("member_accounts", "member_id", accountPlace));
}

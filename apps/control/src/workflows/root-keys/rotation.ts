import { withChain } from "../../kernel/audit-chain.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { openInstanceSecret, storeInstanceSecret } from "../../platform/vault/instance-secrets.ts";
import { type ResealDeps, type Resealing, resealOrgs } from "../../platform/vault/reseal.ts";
import { listOrgIds } from "../../store/across-orgs/lookups.ts";
import { kinds } from "../../store/kinds/kinds.ts";

/** Seals every older secret anew, in short transactions, and then retires the older keys. */
export async function finishRotation(deps: ResealDeps, version: number): Promise<Resealing> {
  const { database, vault, logger } = deps;
  const orgIds = await database.readInstance(listOrgIds);
  // Payloads are sealed under the chain's lock, and not the org's. A batch that read the older key ends first.
  for (const orgId of orgIds) await withChain(database, orgId, async () => undefined);
  const resealing = await resealOrgs(deps, kinds.sealedTables, orgIds, version);
  await database.writeInstance(async (sql) => {
    const older = await sql<Columns<"instance_secrets", "name">[]>`
      select name from instance_secrets where key_version < ${version} for update`;
    for (const { name } of older) {
      // If the query failed, so does the next, and nothing is retired.
      const secret = await openInstanceSecret(sql, vault, name).catch(() => undefined);
      if (secret) {
        await storeInstanceSecret(sql, vault, name, secret);
        continue;
      }
      logger.error({ table: "instance_secrets", id: name }, "cannot open a secret, so it stays under its old root key");
      resealing.unreadableSecrets++;
    }
    await sql`update root_keys set state = 'retired' where version < ${version}`;
  });
  return resealing;
}

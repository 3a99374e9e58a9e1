import { fromNow } from "../database/database.ts";
import { orgsWithOldHeldCalls } from "../database/lookups.ts";
import type { Plane } from "../plane.ts";
import { periodically, writeInBatches } from "../upkeep.ts";

const intervalMs = 60_000;
const batchSize = 200;

/** Deletes held calls, arguments and all, once they are past their retention. Any number of replicas may run it. */
export function keepHeldCallsTidy(plane: Plane): Promise<void> {
  const everyMs = Math.min(intervalMs, Math.max(plane.settings.heldCallRetentionMs, 100));
  return periodically(plane, everyMs, "cannot delete old held calls", () => deleteOld(plane));
}

async function deleteOld(plane: Plane): Promise<void> {
  const ageMs = plane.settings.heldCallRetentionMs;
  for (const orgId of await plane.database.readInstance((sql) => orgsWithOldHeldCalls(sql, ageMs))) {
    await writeInBatches(plane, orgId, async (sql) => {
      const { count } = await sql`
        delete from held_calls where id in (
          select id from held_calls where expires_at < ${fromNow(sql, -ageMs)} limit ${batchSize}
        )`;
      return count === batchSize;
    });
  }
}

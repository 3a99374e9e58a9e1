import { setTimeout as sleep } from "node:timers/promises";
import { fromNow } from "../database/database.ts";
import { orgsWithOldHeldCalls } from "../database/lookups.ts";
import type { Plane } from "../plane.ts";

const intervalMs = 60_000;
const batchSize = 200;

/** Deletes held calls, arguments and all, once they are past their retention. Any number of replicas may run it. */
export async function keepHeldCallsTidy(plane: Plane): Promise<void> {
  const { logger, stopping, settings } = plane;
  const pauseMs = Math.min(intervalMs, Math.max(settings.heldCallRetentionMs, 100));
  while (await sleep(pauseMs, true, { signal: stopping }).catch(() => false)) {
    await deleteOld(plane).catch((err: unknown) => logger.warn({ err }, "cannot delete old held calls"));
  }
}

async function deleteOld({ database, settings, stopping }: Plane): Promise<void> {
  const ageMs = settings.heldCallRetentionMs;
  for (const orgId of await database.readInstance((sql) => orgsWithOldHeldCalls(sql, ageMs))) {
    for (let count = batchSize; count === batchSize && !stopping.aborted; ) {
      ({ count } = await database.write(
        orgId,
        (sql) => sql`
          delete from held_calls where id in (
            select id from held_calls where expires_at < ${fromNow(sql, -ageMs)} limit ${batchSize}
          )`,
      ));
    }
  }
}

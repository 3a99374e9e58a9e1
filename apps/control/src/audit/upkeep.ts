import { LRUCache } from "lru-cache";
import { listOrgIds } from "../database/lookups.ts";
import type { Plane } from "../plane.ts";
import { pause, writeInBatches } from "../upkeep.ts";
import { applyRetention, checkpoint } from "./checkpoints.ts";
import { ageRollups, countCalls } from "./rollups.ts";

const tickMs = 1000;
const checkpointIntervalMs = 10_000;
const sweepIntervalMs = 3_600_000;

async function signChains(plane: Plane): Promise<void> {
  const { unsigned } = plane.notary;
  const justSigned = new LRUCache<string, true>({ max: 10_000, ttl: checkpointIntervalMs });
  for (let running = true; running; ) {
    running = await pause(tickMs, plane.stopping);
    for (const orgId of [...unsigned].filter((id) => !running || !justSigned.has(id))) {
      unsigned.delete(orgId);
      justSigned.set(orgId, true);
      try {
        await checkpoint(plane, orgId);
        await writeInBatches(plane, orgId, countCalls);
      } catch (err) {
        unsigned.add(orgId);
        plane.logger.warn({ err, orgId }, "cannot sign or count the newest audit records");
        break;
      }
    }
  }
}

async function tidy(plane: Plane, orgId: string): Promise<void> {
  // For what a replica that crashed, or a command on the host, left unsigned.
  await checkpoint(plane, orgId);
  await writeInBatches(plane, orgId, countCalls);
  await writeInBatches(plane, orgId, ageRollups);
  await applyRetention(plane, orgId);
}

async function sweep(plane: Plane): Promise<void> {
  const { database, logger, stopping } = plane;
  for (let waitMs = tickMs; await pause(waitMs, stopping); ) {
    const orgIds = await database.readInstance(listOrgIds).catch(() => undefined);
    waitMs = orgIds ? sweepIntervalMs : checkpointIntervalMs;
    for (const orgId of orgIds ?? []) {
      if (stopping.aborted) return;
      await tidy(plane, orgId).catch((err: unknown) => logger.warn({ err, orgId }, "cannot tidy an audit log"));
    }
  }
}

/** Signs checkpoints, applies retention and ages the roll-ups, until the control plane stops. Any replica may. */
export async function keepAuditTrail(plane: Plane): Promise<void> {
  await Promise.all([signChains(plane), sweep(plane)]);
}

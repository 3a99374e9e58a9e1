import { LRUCache } from "lru-cache";
import { type Head, withChain } from "../../kernel/audit-chain.ts";
import { pause } from "../../platform/background.ts";
import type { Sql } from "../../platform/database/database.ts";
import { listOrgIds } from "../../store/across-orgs/lookups.ts";
import { ageRollups, countCalls, recordsPerCount } from "../../store/call-records/rollups.ts";
import { deleteExpiredPayloads } from "../../store/recordings/payloads.ts";
import { type AuditUpkeepDeps, checkpoint } from "./checkpoints.ts";
import { applyRetention } from "./retention.ts";

const tickMs = 1000;
const checkpointIntervalMs = 10_000;
const sweepIntervalMs = 3_600_000;

/** Repeats a short step for as long as it says that there is more, so that ingestion gets its turns. */
async function inSteps(
  { database, stopping }: AuditUpkeepDeps,
  orgId: string,
  step: (sql: Sql, head: Head) => Promise<boolean>,
): Promise<void> {
  while (!stopping.aborted && (await withChain(database, orgId, step)));
}

function countAll(deps: AuditUpkeepDeps, orgId: string): Promise<void> {
  return inSteps(deps, orgId, (sql, head) => countCalls(sql, head, recordsPerCount(deps.database)));
}

async function signChains(deps: AuditUpkeepDeps): Promise<void> {
  const { unsigned } = deps.auditSigner;
  const justSigned = new LRUCache<string, true>({ max: 10_000, ttl: checkpointIntervalMs });
  for (let running = true; running; ) {
    running = await pause(tickMs, deps.stopping);
    for (const orgId of [...unsigned].filter((id) => !running || !justSigned.has(id))) {
      unsigned.delete(orgId);
      justSigned.set(orgId, true);
      try {
        await checkpoint(deps, orgId);
        await countAll(deps, orgId);
      } catch (err) {
        unsigned.add(orgId);
        deps.logger.warn({ err, orgId }, "cannot sign or count the newest audit records");
        break;
      }
    }
  }
}

async function tidy(deps: AuditUpkeepDeps, orgId: string): Promise<void> {
  // This signs what a crashed replica, or a command on the host, left unsigned.
  await checkpoint(deps, orgId);
  await countAll(deps, orgId);
  await inSteps(deps, orgId, ageRollups);
  await inSteps(deps, orgId, deleteExpiredPayloads);
  await applyRetention(deps, orgId);
}

async function sweep(deps: AuditUpkeepDeps): Promise<void> {
  const { database, logger, stopping } = deps;
  for (let waitMs = tickMs; await pause(waitMs, stopping); ) {
    const orgIds = await database.readInstance(listOrgIds).catch(() => undefined);
    waitMs = orgIds ? sweepIntervalMs : checkpointIntervalMs;
    for (const orgId of orgIds ?? []) {
      if (stopping.aborted) return;
      await tidy(deps, orgId).catch((err: unknown) => logger.warn({ err, orgId }, "cannot tidy an audit log"));
    }
  }
}

/** Signs checkpoints, applies retention and ages the roll-ups, until the control plane stops. Any replica may. */
export async function keepAuditTrail(deps: AuditUpkeepDeps): Promise<void> {
  await Promise.all([signChains(deps), sweep(deps)]);
}

import { setTimeout as sleep } from "node:timers/promises";
import { clearArtifacts } from "../oauth/artifacts.ts";
import type { Plane } from "../plane.ts";
import { renewSigningKeys } from "./signing-keys.ts";

const intervalMs = 60_000;

/** Does what identity needs on a timer, until the control plane stops. Any number of replicas may run it. */
export async function keepIdentityTidy(plane: Plane): Promise<void> {
  const { database, vault, logger, stopping } = plane;
  while (await sleep(intervalMs, true, { signal: stopping }).catch(() => false)) {
    await database
      .writeInstance(async (sql) => {
        await clearArtifacts(sql);
        await renewSigningKeys(sql, vault);
      })
      .catch((err: unknown) => logger.warn({ err }, "cannot clear expired OAuth state and renew the signing keys"));
  }
}

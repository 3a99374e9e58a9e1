import { clearArtifacts } from "../oauth/artifacts.ts";
import type { Plane } from "../plane.ts";
import { periodically } from "../upkeep.ts";
import { renewSigningKeys } from "./signing-keys.ts";

const intervalMs = 60_000;

/** Does what identity needs on a timer, until the control plane stops. Any number of replicas may run it. */
export function keepIdentityTidy(plane: Plane): Promise<void> {
  return periodically(plane, intervalMs, "cannot clear expired OAuth state and renew the signing keys", () =>
    plane.database.writeInstance(async (sql) => {
      await clearArtifacts(sql);
      await renewSigningKeys(sql, plane.vault);
    }),
  );
}

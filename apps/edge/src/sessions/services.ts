import type { Logger } from "pino";
import type { EdgeLimits } from "../core/limits.ts";
import type { Sealer } from "../core/sealer.ts";
import type { ChangeReporter } from "../views/change-reporter.ts";
import type { Gate } from "../views/gate.ts";
import type { FindingsRecorder } from "../views/unasked.ts";
import type { Peers } from "./peers.ts";
import type { SessionStore } from "./store.ts";

/** What sessions are handed when the edge starts. */
export interface SessionServices {
  readonly gate: Gate;
  readonly audit: FindingsRecorder;
  readonly store: SessionStore;
  readonly peers: Peers;
  readonly sealer: Sealer;
  readonly reporter: ChangeReporter;
  readonly limits: EdgeLimits;
  readonly logger: Logger;
}

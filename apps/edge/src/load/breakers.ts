import type { UpstreamError } from "@teamgate/mcp";
import { LRUCache } from "lru-cache";
import type { Logger } from "pino";
import type { EdgeLimits } from "../core/limits.ts";

/** What a failure could be particular to, short of the whole server. */
export interface CallTraits {
  readonly agentId: string;
  /** The digest of the server's URL and credential. */
  readonly identity: string;
  /** The tool, or else the method. */
  readonly subject: string;
}

/** The failures of one server since its last answer. */
interface Streak {
  count: number;
  /** The traits that all of them had. */
  readonly common: Map<keyof CallTraits, string>;
  /** When the next probe may go, on the monotonic clock. */
  probeAt: number;
  lastProber?: string;
}

const gatewayStatuses = [502, 503, 504];
const maxStreaks = 100_000;

/** Whether the server failed to answer. Any answer, a 401 or an error too, shows that it is there. */
export function isOutage({ reason, status = 0 }: UpstreamError): boolean {
  if (reason === "upstream_http_error") return gatewayStatuses.includes(status);
  return reason === "upstream_unreachable" || reason === "upstream_timeout" || reason === "upstream_disconnected";
}

/**
 * A breaker for each server, and so for each org. An open one stops only the calls that have all that its failures had
 * in common, so one agent, credential or tool cannot close a server to the others.
 */
export class Breakers {
  readonly #limits: Pick<EdgeLimits, "breakerFailures" | "breakerPauseMs">;
  readonly #logger: Logger;
  readonly #streaks = new LRUCache<string, Streak>({ maxSize: maxStreaks, sizeCalculation: () => 1 });

  constructor(limits: Pick<EdgeLimits, "breakerFailures" | "breakerPauseMs">, logger: Logger) {
    this.#limits = limits;
    this.#logger = logger;
  }

  /** Zero if the call may go, perhaps as the probe of an open breaker. Otherwise the time until the next probe. */
  waitMs(serverId: string, traits: CallTraits, at?: number): number {
    const streak = this.#streaks.get(serverId);
    const { breakerFailures, breakerPauseMs } = this.#limits;
    if (!streak || streak.count < breakerFailures) return 0;
    for (const [trait, value] of streak.common) if (traits[trait] !== value) return 0;
    const now = at ?? performance.now();
    // An agent whose own calls always fail must not take every probe.
    const yields = streak.lastProber === traits.agentId && !streak.common.has("agentId");
    const waitMs = streak.probeAt + (yields ? breakerPauseMs : 0) - now;
    if (waitMs > 0) return waitMs;
    // The next probe is due by time and not by this one's outcome, since a probe may hang or be cancelled.
    streak.probeAt = now + breakerPauseMs;
    streak.lastProber = traits.agentId;
    return 0;
  }

  answered(serverId: string): void {
    const streak = this.#streaks.get(serverId);
    if (!streak) return;
    this.#streaks.delete(serverId);
    if (streak.count >= this.#limits.breakerFailures) this.#logger.info({ serverId }, "a server's breaker closed");
  }

  failed(serverId: string, traits: CallTraits, error: UpstreamError, now: number = performance.now()): void {
    const streak = this.#streaks.get(serverId) ?? {
      count: 0,
      common: new Map(Object.entries(traits) as [keyof CallTraits, string][]),
      probeAt: 0,
    };
    this.#streaks.set(serverId, streak);
    for (const [trait, value] of streak.common) {
      // A connection fails before the server knows whose call it is.
      if (traits[trait] !== value || error.reason === "upstream_unreachable") streak.common.delete(trait);
    }
    if (++streak.count !== this.#limits.breakerFailures) return;
    streak.probeAt = now + this.#limits.breakerPauseMs;
    const about = { serverId, reason: error.reason, sameFor: [...streak.common.keys()] };
    this.#logger.warn(about, "a server's breaker opened");
  }
}

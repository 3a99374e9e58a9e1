import type { Direction } from "./inspections.ts";
import { isCatchAll, matchesPattern } from "./pattern.ts";

/** That some calls have their arguments or their results recorded. Without a unit, it is the org's. */
export interface Recording {
  readonly id: string;
  readonly unitId: string | null;
  /** Null for every server. */
  readonly serverId: string | null;
  readonly pattern: string;
  readonly direction: Direction;
}

/** Those over the calls to a server that act in a unit with this lineage. They add up, and none lifts another. */
export function recordingsOver<R extends Recording>(
  all: readonly R[],
  lineage: readonly string[],
  serverId: string,
): R[] {
  return all.filter(
    (it) => (it.serverId ?? serverId) === serverId && (it.unitId === null || lineage.includes(it.unitId)),
  );
}

/** `tools` are the one that is called and those that it is asked to run. A prompt or a resource has none. */
export function isRecorded(patterns: readonly string[], tools: readonly string[]): boolean {
  return patterns.some((pattern) => isCatchAll(pattern) || tools.some((tool) => matchesPattern(pattern, tool)));
}

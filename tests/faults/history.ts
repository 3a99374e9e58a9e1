import type { Era } from "@teamgate/testkit";

/** All that a run saw. One process records it, so all times are on one monotonic clock. */
export interface History {
  limits: { perAgent: number; perServer: number };
  faults: Fault[];
  requests: Request[];
  arrivals: Arrival[];
  writes: Write[];
  /** The audit trail, and the names of the units that exist, as read after the last fault. */
  records: AuditRecord[];
  units: string[];
}

export interface Span {
  start: number;
  /** Absent if it never ended. */
  end?: number;
}

export const edgeIndexes = [0, 1, 2];

export const scenarioNames = [
  "edge frozen",
  "edge cut off",
  "edge killed",
  "control plane dies",
  "across edges",
  "rolling restart",
  "control planes restart",
  "Postgres restarts",
  "Redis lost",
  "hung server",
  "noisy agent",
  "spool full",
] as const;
export type Scenario = (typeof scenarioNames)[number];

interface Fault extends Span {
  scenario: Scenario;
}

/**
 * `load` goes through the balancer all along, and a `probe` to one edge. A `retry` is repeated until it is served, so
 * it may fail. A `flood` is past the limits. A `cancel` or an `answer` is sent to another edge than its call.
 */
export type Role = "load" | "probe" | "retry" | "flood" | "cancel" | "answer";

/** One tool call, as its client saw it. Its id is in its arguments. */
export interface Request extends Span {
  id: string;
  scenario: Scenario;
  role: Role;
  agent: string;
  era: Era;
  server: string;
  /** Absent if the balancer chose. */
  edge?: number;
  /** "ok", a refusal's reason, or what else went wrong. */
  outcome?: string;
  status?: number;
  retryAfter?: string;
  requestId?: string;
}

/** A call as its upstream saw it. A modern server that asks for input gets a second round. */
export interface Arrival extends Span {
  id: string;
  round: number;
  secret: string;
  cancelled?: boolean;
}

export interface Write extends Span {
  scenario: Scenario;
  acknowledged?: boolean;
  /** The name of the unit that it creates. */
  creates?: string;
  /** Whose calls must no longer arrive: at all, or with this secret. */
  revokes?: { agent: string; secret?: string };
}

interface AuditRecord {
  requestId: string;
  /** Of the call, from the recorded arguments. */
  id?: string;
  allowed: boolean;
  /** It has no outcome, so it came from the journal of a dead edge. */
  unfinished?: boolean;
  reason?: string;
}

export function emptyHistory(limits: History["limits"]): History {
  return { limits, faults: [], requests: [], arrivals: [], writes: [], records: [], units: [] };
}

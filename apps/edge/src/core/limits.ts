export interface EdgeLimits {
  maxRequestBytes: number;
  maxJsonDepth: number;
  /** The size of a reply, or of one event of it, that the edge has to read whole. */
  maxBufferedReplyBytes: number;
  maxBatchSize: number;
  /** How long a call may go without progress. */
  callTimeoutMs: number;
  /** How long a client has to answer an elicitation, sampling or roots request. */
  inputTimeoutMs: number;
  /** How long a team's or group's list of resources waits for one server. */
  listTimeoutMs: number;
  sessionIdleMs: number;
  /** Past this many sessions, the agent's least recently used one ends. */
  maxSessionsPerAgent: number;
  /** Calls to legacy servers that one edge keeps open while it waits for a modern client's input. */
  maxParkedCallsPerAgent: number;
  /** How long a held call stays open for its approval. */
  holdWaitMs: number;
  /** Requests that one edge keeps open for an approval. */
  maxHeldRequestsPerAgent: number;
  /** Resource subscriptions of one session or stream. */
  maxSubscriptions: number;
  /** An agent's open HTTP requests and streams. */
  maxRequestsPerAgent: number;
  /** The bodies and buffered replies of all open requests together. */
  maxOpenBytes: number;
  /** The same for one agent. */
  maxOpenBytesPerAgent: number;
  /** Calls that run at one server for one agent. As many more may wait. */
  maxCallsPerAgent: number;
  /** Calls that run at one server. As many more may wait. */
  maxCallsPerServer: number;
  /** How long a call waits for its turn. */
  queueTimeoutMs: number;
  /** Calls in a row that a server leaves unanswered before its breaker opens. */
  breakerFailures: number;
  /** The time between an open breaker's probes. */
  breakerPauseMs: number;
  maxCachedViews: number;
  /** The rough size of all of compact mode's indexes together. One index takes at most half. */
  maxSearchIndexBytes: number;
  /** Unknown ids and tokens from one address, with a burst of ten seconds' worth. */
  maxFailedLookupsPerSecond: number;
  /** The size of the audit records that wait to be shipped. Past it, calls are refused. */
  maxSpoolBytes: number;
  /** How often a silent reply gets a comment, so that proxies keep it open. */
  keepAliveMs: number;
  /** How long a shutdown waits for running calls. */
  drainMs: number;
}

const mebibyte = 1024 * 1024;
const minute = 60_000;

export const defaultEdgeLimits: EdgeLimits = {
  maxRequestBytes: 16 * mebibyte,
  maxJsonDepth: 128,
  maxBufferedReplyBytes: 64 * mebibyte,
  maxBatchSize: 100,
  callTimeoutMs: 5 * minute,
  inputTimeoutMs: 10 * minute,
  listTimeoutMs: 5000,
  sessionIdleMs: 24 * 60 * minute,
  maxSessionsPerAgent: 1000,
  maxParkedCallsPerAgent: 256,
  holdWaitMs: 20_000,
  maxHeldRequestsPerAgent: 64,
  maxSubscriptions: 1000,
  maxRequestsPerAgent: 4096,
  maxOpenBytes: 256 * mebibyte,
  maxOpenBytesPerAgent: 128 * mebibyte,
  maxCallsPerAgent: 512,
  maxCallsPerServer: 2048,
  queueTimeoutMs: 10_000,
  breakerFailures: 20,
  breakerPauseMs: 2000,
  maxCachedViews: 100_000,
  maxSearchIndexBytes: 128 * mebibyte,
  maxFailedLookupsPerSecond: 20,
  maxSpoolBytes: 1024 * mebibyte,
  keepAliveMs: 15_000,
  drainMs: 10_000,
};

/** The longest delay that Node.js takes. A timer that is set for longer fires at once. */
export const maxTimerMs = 2 ** 31 - 1;

export function completeLimits(given: Partial<EdgeLimits> = {}): EdgeLimits {
  const limits = { ...defaultEdgeLimits };
  for (const name of Object.keys(limits) as (keyof EdgeLimits)[]) {
    const value = given[name] ?? limits[name];
    if (!Number.isInteger(value) || value < 1 || value > maxTimerMs) {
      throw new Error(`The limit ${name} must be a whole number from 1 to ${maxTimerMs}, not ${value}.`);
    }
    limits[name] = value;
  }
  return limits;
}

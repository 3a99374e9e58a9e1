export interface BridgeLimits {
  maxRequestBytes: number;
  /** The size limit of one message from the server. A longer message ends its session. */
  maxMessageBytes: number;
  /** How many processes, or connections to HTTP+SSE servers, there may be at once. */
  maxSessions: number;
  /** How long a session or a process may go unused. */
  sessionIdleMs: number;
  /** How long the server may take to start and answer `initialize`. `npx` may have to download it first. */
  startTimeoutMs: number;
}

export const defaultBridgeLimits: BridgeLimits = {
  maxRequestBytes: 16 * 2 ** 20,
  maxMessageBytes: 64 * 2 ** 20,
  maxSessions: 64,
  sessionIdleMs: 30 * 60_000,
  startTimeoutMs: 120_000,
};

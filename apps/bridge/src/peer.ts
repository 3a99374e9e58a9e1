export type BridgeTarget = { command: string; args: string[] } | { sseUrl: string };

/** One session's own line to the bridged server. It carries JSON text and never looks inside. */
export interface Peer {
  /** What the server says. It ends by throwing why the line is gone, in words that can follow "the server". */
  messages: AsyncIterable<string>;
  /** Resolves once the server has taken the message, and rejects in words that can follow "the server". */
  send(text: string): Promise<void>;
  /** Resolves once nothing of it is left. It can be called more than once. */
  close(): Promise<void>;
}

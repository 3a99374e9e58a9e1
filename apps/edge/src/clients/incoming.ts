import type { IncomingHttpHeaders } from "node:http";
import type { RpcRequest, Sink } from "@teamgate/mcp";
import type { Holding } from "../load/byte-budget.ts";
import type { Session } from "../sessions/session.ts";
import type { ClientProfile } from "../sessions/sessions.ts";
import type { Access } from "../views/gate.ts";

/** Who makes a request, and in which revision of MCP. */
export interface Caller extends ClientProfile {
  /** The newest access known for this caller. It is replaced whenever it is renewed. */
  access: Access;
  /** The session that a legacy client named. */
  readonly session?: Session;
  /** The log level that a modern request asked for. */
  readonly logLevel?: string;
  readonly headers: IncomingHttpHeaders;
}

export interface Pipe extends Sink {
  /** Says that the whole answer has been written. */
  end(): void;
}

/** The way back to the client of one request. Texts are JSON-RPC messages. Once it is closed, they are dropped. */
export interface Reply {
  /** Whether messages can be sent ahead of the answer. */
  readonly streams: boolean;
  /** Whether the client has fallen behind in reading. `onDrain` says when it has caught up. */
  readonly congested: boolean;
  /** Whether the client left before the answer. */
  readonly closed: boolean;
  /** Counts the bytes that the request holds against the edge's budget. */
  readonly holding?: Holding;
  onDrain?: () => void;
  onClose?: () => void;
  send(text: string): void;
  /** Sends the answer. Without a text, the request stays unanswered, as a cancelled one does. */
  finish(text: string | undefined, status?: number): void;
  /**
   * Takes the answer in pieces, and nothing else meanwhile. A `finish` before the pipe's end breaks it off or, if the
   * pipe is `retractable`, takes its place.
   */
  pipe?(retractable?: boolean): Pipe | undefined;
  setHeader?(name: string, value: string): void;
}

/** One request being served. */
export interface Incoming {
  readonly caller: Caller;
  readonly request: RpcRequest;
  readonly reply: Reply;
  /** The request came inside compact mode's `call_tool`, so the client never saw the tool's definition. */
  readonly unwrapped?: true;
}

export function logLevelOf({ session, logLevel }: Caller): string | undefined {
  return session ? session.fields.level : logLevel;
}

import { parseExactly } from "./exact-json.ts";

/** A JSON-RPC message as its own text, with what routing needs. Ids and tokens are JSON text, so 1 is not "1". */
export interface Message {
  /** The message on one line, as both stdio and SSE need it. */
  text: string;
  /** Absent in a response. */
  method?: string;
  id?: string;
  /** The token that a request asks progress for, or that a progress notification reports on. */
  progressToken?: string;
  /** The id that a cancellation names. */
  cancels?: string;
  /** In an error response, what went wrong. */
  error?: string;
}

export type Request = Message & { method: string; id: string };

interface Envelope {
  jsonrpc?: unknown;
  id?: unknown;
  method?: unknown;
  params?: { requestId?: unknown; progressToken?: unknown; _meta?: { progressToken?: unknown } };
  result?: unknown;
  error?: { message?: unknown };
}

export const errorCodes = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  internal: -32603,
  transport: -32000,
} as const;

export function isRequest(message: Message): message is Request {
  return message.method !== undefined && message.id !== undefined;
}

export function errorResponse(id: string, code: number, message: string): string {
  return `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify({ code, message })}}`;
}

/**
 * Reads one message, or each of a batch.
 * @throws SyntaxError when the text is not JSON, and another Error when it is not JSON-RPC.
 */
export function parseMessages(text: string): Message[] {
  const value: Envelope | null = JSON.parse(text);
  if (Array.isArray(value)) {
    if (value.length === 0) throw new Error("the batch is empty");
    return (parseExactly(text) as Envelope[]).map((element) => describe(element, JSON.stringify(element)));
  }
  const keys = [value?.id, value?.params?.requestId, value?.params?.progressToken, value?.params?._meta?.progressToken];
  const isRounded = keys.some((key) => typeof key === "number" && !Number.isSafeInteger(key));
  // In valid JSON a line break can only be white space.
  return [describe(isRounded ? (parseExactly(text) as Envelope) : value, text.replace(/[\r\n]/g, " "))];
}

function describe(envelope: Envelope | null, text: string): Message {
  if (envelope?.jsonrpc !== "2.0") throw new Error('a message needs "jsonrpc": "2.0"');
  const { method, params, result, error } = envelope;
  const id = keyOf(envelope.id);
  if (method === undefined && (result !== undefined || error)) {
    return { text, id, error: error ? String(error.message) : undefined };
  }
  if (typeof method !== "string") throw new Error("a message needs a method, a result or an error");
  if (envelope.id !== undefined && id === undefined) throw new Error("a request's id must be a string or a number");
  return {
    text,
    method,
    id,
    progressToken: keyOf(method === "notifications/progress" ? params?.progressToken : params?._meta?.progressToken),
    cancels: method === "notifications/cancelled" ? keyOf(params?.requestId) : undefined,
  };
}

function keyOf(value: unknown): string | undefined {
  const isKey = typeof value === "string" || typeof value === "number" || JSON.isRawJSON(value);
  return isKey ? JSON.stringify(value) : undefined;
}

/** The bridge's own `initialize`, by which it learns that a server has started. */
export const trialHandshake: Request = {
  method: "initialize",
  id: "0",
  text: JSON.stringify({
    jsonrpc: "2.0",
    id: 0,
    method: "initialize",
    params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "teamgate-bridge", version: "1" } },
  }),
};

import { type Era, revisions } from "@teamgate/testkit";
import { createParser } from "eventsource-parser";
import { request } from "undici";

interface Result {
  readonly content?: readonly { readonly text?: string }[];
  readonly tools?: readonly unknown[];
  readonly isError?: boolean;
}

/** A kind of request, and how to know its real result. */
export interface Work {
  readonly method: string;
  /** The upstream's name for it. */
  readonly tool?: string;
  isResult(result: Result, id: number): boolean;
}

/** Someone at an MCP endpoint, with a session if the era has them. */
export interface Caller {
  readonly url: URL;
  readonly era: Era;
  /** What the endpoint puts before a tool's name. */
  readonly prefix: string;
  readonly headers: Readonly<Record<string, string>>;
}

const clientInfo = { name: "bench", version: "1" };
const modernMeta = {
  "io.modelcontextprotocol/protocolVersion": revisions.modern,
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": clientInfo,
};

/** The text that a call sends, and that its result must start with. It makes a legacy request about 200 bytes. */
export function textOf(id: number): string {
  return String(id).padStart(88, "-");
}

export async function openCaller(url: string, token: string, era: Era, prefix = ""): Promise<Caller> {
  const headers: Record<string, string> = {
    authorization: `Bearer ${token}`,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  async function post(message: object): Promise<string | string[] | undefined> {
    const reply = await request(url, { method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", ...message }) });
    const text = await reply.body.text();
    if (reply.statusCode >= 300) throw new Error(`${url} answered HTTP ${reply.statusCode}: ${text}`);
    return reply.headers["mcp-session-id"];
  }
  const params = { protocolVersion: revisions.legacy, capabilities: {}, clientInfo };
  const session = era === "legacy" && (await post({ id: 0, method: "initialize", params }));
  if (typeof session === "string") headers["mcp-session-id"] = session;
  headers["mcp-protocol-version"] = revisions[era];
  if (era === "legacy") await post({ method: "notifications/initialized" });
  return { url: new URL(url), era, prefix, headers };
}

export function requestFor(
  { era, prefix, headers }: Caller,
  { method, tool }: Work,
  id: number,
): { headers: Record<string, string>; body: string } {
  const name = tool && prefix + tool;
  const call = name && { name, arguments: { text: textOf(id) } };
  const progress = tool === "progress" ? { progressToken: id } : undefined;
  const _meta = era === "modern" ? { ...modernMeta, ...progress } : progress;
  return {
    headers: era === "modern" ? { ...headers, "mcp-method": method, ...(name && { "mcp-name": name }) } : headers,
    body: JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...call, _meta } }),
  };
}

/** Throws unless the reply ends with the real result of this very request. */
export function checkReply(work: Work, id: number, status: number, contentType: string, body: string): void {
  const messages: string[] = [];
  if (contentType.startsWith("text/event-stream")) {
    createParser({ onEvent: ({ data }) => void (data && messages.push(data)) }).feed(body);
  } else {
    messages.push(body);
  }
  const answer = (status === 200 ? JSON.parse(messages.at(-1) ?? "{}") : {}) as { id?: unknown; result?: Result };
  const lacksProgress = work.tool === "progress" && !messages[0]?.includes('"notifications/progress"');
  if (
    answer.id !== id ||
    !answer.result ||
    answer.result.isError ||
    lacksProgress ||
    !work.isResult(answer.result, id)
  ) {
    throw new Error(`Request ${id} got no real result, but HTTP ${status}: ${body.slice(0, 400)}`);
  }
}

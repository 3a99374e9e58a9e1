// The parts of a request to an MCP server that are the same in both eras.
import {
  type CookieJar,
  idKey,
  isClientsNumber,
  type Json,
  type JsonEdits,
  longTextLength,
  type NextId,
  type Outgoing,
  type RpcRequest,
  requestText,
  uniqueId,
} from "@teamgate/mcp";
import type { TraceContext } from "@teamgate/telemetry";

/** What the edge adds to a request in a later round, or sends in its place. All are JSON text. */
export interface FollowUp {
  readonly requestState?: string;
  readonly inputResponses?: string;
  /** The task whose result is fetched in place of the request. */
  readonly taskId?: string;
}

/** A request as it goes to a server. */
export interface Sent extends Outgoing {
  readonly id: string;
  /** Whether the id and the progress token are the client's own. */
  readonly keepsId: boolean;
}

/** What sets one request of a call apart from the call's others. */
export interface Round {
  readonly followUp: FollowUp;
  /** Whether no other request at the server can have the client's id. */
  readonly mayKeepId: boolean;
  readonly trace: TraceContext | undefined;
}

/** What an era adds to a request. */
interface EraParts {
  readonly headers: string[];
  readonly edits: JsonEdits;
  readonly resumable: boolean;
  readonly cookies?: CookieJar;
}

/**
 * The id that the server gets in place of the client's id and progress token, or nothing if it gets those. Some servers
 * refuse a string, or cut a large number short.
 */
export function substituteId(
  { id, params }: RpcRequest,
  mayKeepId: boolean,
  nextId: NextId = uniqueId,
): string | undefined {
  const token = params.get("_meta")?.get("progressToken");
  const keeps = mayKeepId && isClientsNumber(id) && (token?.number === undefined || isClientsNumber(token));
  return keeps ? undefined : nextId();
}

/** The changes to a request's `_meta` that every server gets, or nothing if there are none. */
export function metaEdits(
  meta: Json | undefined,
  id: string | undefined,
  trace: TraceContext | undefined,
): JsonEdits | undefined {
  let edits: JsonEdits | undefined;
  if (id !== undefined && meta?.get("progressToken")) edits = { progressToken: id };
  // Instrumentation fills baggage with whatever a company knows of its users, which is not for other people's servers.
  if (meta?.get("baggage")) edits = { ...edits, baggage: undefined };
  if (!trace) return edits;
  return { ...edits, traceparent: JSON.stringify(trace.traceparent), tracestate: JSON.stringify(trace.tracestate) };
}

/** Long arguments stay a part of their own, since joining the parts would copy them. */
function bodyOf(id: string, { method, params }: RpcRequest, edits: JsonEdits): Sent["body"] {
  const long = params.text.length > longTextLength && !("arguments" in edits) && params.get("arguments")?.text;
  if (!long) return requestText(id, method, params.with(edits));
  // No JSON text holds a NUL.
  return requestText(id, method, params.with({ ...edits, arguments: "\0" }))
    .split("\0")
    .toSpliced(1, 0, long);
}

/** Puts a request together. `substitute` is what `substituteId` gave. */
export function assembleRequest(
  request: RpcRequest,
  substitute: string | undefined,
  { followUp, trace }: Round,
  { headers, edits, resumable, cookies }: EraParts,
): Sent {
  const id = substitute ?? request.id.text;
  if (trace) headers.push(...Object.entries(trace).flat());
  return {
    method: "POST",
    headers,
    body: followUp.taskId
      ? requestText(id, "tasks/result", `{"taskId":${followUp.taskId}}`)
      : bodyOf(id, request, edits),
    id: substitute ?? idKey(request.id),
    resumable,
    cookies,
    keepsId: substitute === undefined,
  };
}

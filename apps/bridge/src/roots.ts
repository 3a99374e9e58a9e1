// A client's roots are paths on its own machine. A bridged server would take them for paths on this one, and
// server-filesystem even puts them in place of the directories that the operator gave it.
import { parseExactly } from "./exact-json.ts";
import { errorCodes, errorResponse, type Message, type Request } from "./message.ts";

/** Removes the roots capability from a client's `initialize` request. */
export function withoutRoots(handshake: Request): Request {
  const envelope = parseExactly(handshake.text) as { params?: { capabilities?: { roots?: unknown } } };
  if (envelope.params?.capabilities?.roots === undefined) return handshake;
  delete envelope.params.capabilities.roots;
  return { ...handshake, text: JSON.stringify(envelope) };
}

export function isAboutRoots({ method }: Message): boolean {
  return method === "roots/list" || method === "notifications/roots/list_changed";
}

/** The error for a server that asks for roots although the handshake offered none. */
export function refuseRoots({ id }: Request): string {
  return errorResponse(id, errorCodes.methodNotFound, "The bridge does not relay roots to this server.");
}

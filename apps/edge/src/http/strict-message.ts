import { findAmbiguousKey, type Json, type RpcMessage, readMessage, TooManyKeys } from "@teamgate/mcp";
import { quoted, Refusal } from "../core/refusal.ts";

/** The most text in the parts of a message that the edge itself acts on. */
const maxOwnLength = 1024 * 1024;

/** The length of a message without what is only passed on: arguments, and answers to a server's questions. */
function ownLength(json: Json): number {
  const params = json.get("params");
  const passed = [params?.get("arguments"), params?.get("inputResponses"), json.get("result"), json.get("error")];
  return passed.reduce((rest, part) => rest - (part?.text.length ?? 0), json.text.length);
}

export function checkSize(json: Json): void {
  if (json.members.length > TooManyKeys.limit || (json.get("params")?.members.length ?? 0) > TooManyKeys.limit) {
    throw new TooManyKeys();
  }
  if (json.text.length > maxOwnLength && ownLength(json) > maxOwnLength) {
    const message = `Apart from its arguments, the request is longer than the limit of ${maxOwnLength} characters.`;
    throw new Refusal("request_too_large", message);
  }
}

/** The message, if the edge and any upstream must read it alike. */
export function strictMessage(json: Json): RpcMessage {
  const key = findAmbiguousKey(json);
  if (key !== undefined) {
    throw new Refusal(
      "ambiguous_key",
      `The key ${quoted(key)} is repeated, or differs from another only in letter case.`,
    );
  }
  const message = readMessage(json);
  if (!message) throw new Refusal("invalid_message", "This is not a JSON-RPC 2.0 request, notification or response.");
  return message;
}

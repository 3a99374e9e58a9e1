import { Json } from "@teamgate/mcp";

/**
 * A server's answer to `initialize`, as a discovery gets it: without the promise to announce changed lists. For that
 * promise an edge would keep a process running for every client that listens. A running server's notices still pass.
 */
export function withoutListChanged(reply: string): string {
  const envelope = Json.parse(reply);
  const result = envelope.get("result");
  const capabilities = result?.get("capabilities");
  if (!result || !capabilities?.isObject) return reply;
  const lists = capabilities.members.filter(({ value }) => value.get("listChanged"));
  const edits = Object.fromEntries(lists.map(({ key, value }) => [key, value.with({ listChanged: undefined })]));
  return envelope.with({ result: result.with({ capabilities: capabilities.with(edits) }) });
}

import { type RpcRequest, readMessage } from "@teamgate/mcp";
import type { Incoming } from "../clients/incoming.ts";
import { badArguments, readArguments } from "../compact/arguments.ts";
import { callTool, searchTool } from "../compact/tools.ts";

export function isCallOf(tool: string, { method, params }: RpcRequest): boolean {
  return method === "tools/call" && params.get("name")?.string === tool;
}

/**
 * Turns a call of `call_tool` into the request that the client would have sent to the tool itself, before anything is
 * decided or recorded. The arguments keep their bytes. It unwraps once: an inner `call_tool` is a server's own tool.
 */
export function unwrap(incoming: Incoming): Incoming {
  const { json, params } = incoming.request;
  const { name, arguments: inner } = readArguments(callTool, params, ["name", "arguments"]);
  if (name?.string === undefined) throw badArguments(callTool, `needs "name": a tool's name from ${searchTool}.`);
  if (inner && !inner.isObject) {
    throw badArguments(callTool, 'needs "arguments" as a JSON object, and not as a string or a list.');
  }
  const direct = json.withValues({ params: params.withValues({ name, arguments: inner }) });
  return { ...incoming, request: readMessage(direct) as RpcRequest, unwrapped: true };
}

import type { Shell } from "../cli/shell.ts";

/** Gives a new team one server and one agent. */
export async function equipTeam(shell: Shell, upstreamUrl: string, secret?: string) {
  await shell.ok("unit create ops");
  await shell.grant("wiki", upstreamUrl, "ops", secret);
  const { agent, apiKey } = await shell.json("agent register bot --unit ops");
  return { path: `/mcp/team/${agent.unitIds[0]}`, apiKey };
}

/** One stateless request of the newest revision, as `fetch` takes it. */
export function toolCall(apiKey: string, name: string, params: Record<string, object> = {}, headers = {}) {
  const version = "2026-07-28";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
    ...params._meta,
  };
  return {
    method: "POST",
    headers: {
      authorization: `Bearer ${apiKey}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": version,
      "mcp-method": "tools/call",
      "mcp-name": name,
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, ...params, _meta } }),
  };
}

export async function probe(url: string): Promise<string> {
  const response = await fetch(url);
  return `${response.status} ${(await response.text()).trim()}`;
}

import { once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { completable, inputRequired, McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import { createSdkEndpoint, type Era, serveOnLoopback } from "@teamgate/testkit";
import { afterAll, onTestFinished } from "vitest";
import { z } from "zod";
import { say } from "./scripted-server.ts";

const questions = {
  name: {
    method: "elicitation/create",
    params: { message: "Who?", requestedSchema: { type: "object", properties: { name: { type: "string" } } } },
  },
  poem: {
    method: "sampling/createMessage",
    params: { messages: [{ role: "user", content: { type: "text", text: "Rhyme" } }], maxTokens: 9 },
  },
  roots: { method: "roots/list", params: {} },
};

/** Every name starts with the era, so that two of these can be in one group. */
function createServer(era: Era, events: string[]): McpServer {
  const capabilities = { logging: {}, resources: { subscribe: true } };
  const server = new McpServer({ name: `${era}-sdk`, version: "1.0.0" }, { capabilities });
  const tool = (name: string, run, more = {}) => server.registerTool(`${era}_${name}`, more, run);
  tool("ask", ({ mcpReq: { inputResponses: answers } }) =>
    answers?.roots
      ? say(`${answers.name.content.name} ${answers.poem.content.text} ${answers.roots.roots[0].uri}`)
      : inputRequired({ inputRequests: questions }),
  );
  tool("work", async ({ mcpReq }) => {
    await mcpReq.log("debug", "quiet");
    await mcpReq.log("error", "loud");
    await mcpReq.notify({
      method: "notifications/progress",
      params: { progressToken: mcpReq._meta.progressToken, progress: 1 },
    });
    await once(mcpReq.signal, "abort");
    events.push("cancelled");
    return say("stopped");
  });
  tool("link", () => ({ content: [{ type: "resource_link", name: "note", uri: "notes://by-id/7" }] }));
  tool("primes", () => ({ content: [], structuredContent: [2, 3] }), { outputSchema: z.array(z.number()) });
  tool("where", ({ region }) => say(region), {
    inputSchema: z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) }),
  });
  const contents = (uri: URL) => ({ contents: [{ uri: uri.href, text: `${era} ${uri.href}` }] });
  server.registerResource("readme", "file:///readme.md", {}, contents);
  server.registerResource(
    "note",
    new ResourceTemplate("notes://by-id/{id}", { list: undefined, complete: { id: () => ["7"] } }),
    {},
    contents,
  );
  const argsSchema = z.object({ who: completable(z.string(), () => ["Ada"]) });
  server.registerPrompt(`${era}_greet`, { argsSchema }, ({ who }) => ({
    messages: [{ role: "user", content: { type: "resource", resource: { uri: "file:///readme.md", text: who } } }],
  }));
  return server;
}

/** A server on the official SDK that speaks one era, and lasts for the test file. */
export async function sdkServer(era: Era) {
  const events: string[] = [];
  const endpoint = createSdkEndpoint(era, () => createServer(era, events));
  const { url, close } = await serveOnLoopback(toNodeHandler(endpoint));
  afterAll(close);
  return { url: `${url}/mcp`, events };
}

export const sdkClients = ["1.x", "2.x 2025-03-26", "2.x 2025-06-18", "2.x 2025-11-25", "2.x 2026-07-28"];

const answers = [
  ["elicitation/create", ElicitRequestSchema, { action: "accept", content: { name: "Ada" } }],
  [
    "sampling/createMessage",
    CreateMessageRequestSchema,
    { role: "assistant", model: "m", content: { type: "text", text: "Roses" } },
  ],
  ["roots/list", ListRootsRequestSchema, { roots: [{ uri: "file:///home" }] }],
] as const;

/** A connected official client that answers every question, and collects the notifications it has no use for. */
export async function sdkClient(kind: string, url: string, token: string) {
  const [major, version] = kind.split(" ");
  const modern = version === "2026-07-28";
  const info = { name: "sdk", version: "1.0.0" };
  const capabilities = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
  const revision = modern
    ? { versionNegotiation: { mode: { pin: version } } }
    : { supportedProtocolVersions: [version] };
  const client =
    major === "1.x" ? new ClientV1(info, { capabilities }) : new Client(info, { capabilities, ...revision });
  for (const [method, schema, answer] of answers)
    client.setRequestHandler(major === "1.x" ? schema : method, () => answer);
  const notices = [];
  client.fallbackNotificationHandler = async (notice) => void notices.push(notice);
  const Transport = major === "1.x" ? TransportV1 : StreamableHTTPClientTransport;
  await client.connect(new Transport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }));
  onTestFinished(() => client.close());
  const call = (params, options?) =>
    major === "1.x"
      ? client.callTool({ arguments: {}, ...params }, undefined, options)
      : client.callTool({ arguments: {}, ...params }, options);
  return { client, call, notices, modern };
}

import { randomUUID } from "node:crypto";
import {
  createMcpHandler,
  isLegacyRequest,
  type McpServer,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import type { Era } from "./eras.ts";

export interface SdkEndpoint {
  fetch(request: Request): Promise<Response>;
  /** Tells modern clients of changes. */
  notify: ReturnType<typeof createMcpHandler>["notify"];
  close(): Promise<void>;
}

/** Streamable HTTP on the official SDK, with a server for each legacy session and each modern request. */
export function createSdkEndpoint(
  era: Era | "dual",
  createServer: () => McpServer | Server,
  responseMode?: "json" | "sse",
): SdkEndpoint {
  const sessions = new Map<string, WebStandardStreamableHTTPServerTransport>();
  const modern = createMcpHandler(createServer, {
    legacy: "reject",
    responseMode,
    logger: { ...console, warn: () => {} },
  });

  async function serveLegacy(request: Request): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id !== null) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: responseMode === "json",
      onsessioninitialized: (opened): void => void sessions.set(opened, transport),
      onsessionclosed: (closed) => void sessions.delete(closed),
    });
    await createServer().connect(transport);
    return transport.handleRequest(request);
  }

  return {
    async fetch(request) {
      const legacy = era === "dual" ? await isLegacyRequest(request) : era === "legacy";
      return legacy ? serveLegacy(request) : modern.fetch(request);
    },
    notify: modern.notify,
    async close() {
      await Promise.all([modern.close(), ...[...sessions.values()].map((session) => session.close())]);
    },
  };
}

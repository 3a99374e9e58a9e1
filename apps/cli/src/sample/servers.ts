import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { localhostHostValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { type CallToolResult, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { bearerToken, type Secret } from "@teamgate/secret";
import { z } from "zod";
import { serveStatus } from "./status-api.ts";

export interface SampleServers {
  readonly port: number;
  readonly handbookUrl: string;
  readonly ticketsUrl: string;
  readonly statusUrl: string;
  close(): Promise<void>;
}

const handbookPages = [
  "Deploys: ship on weekdays before 16:00, with a second pair of eyes.",
  "On-call: the rota changes on Mondays, and a page is answered within 15 minutes.",
  "Secrets: keep them in the gateway, never in an agent's configuration.",
  `Staging: someone pasted its key here, ghp_${randomBytes(18).toString("hex")}`,
];

function answer(lines: readonly string[]): CallToolResult {
  return { content: [{ type: "text", text: lines.join("\n") || "Nothing found." }] };
}

function createHandbook(): McpServer {
  const server = new McpServer({ name: "sample-handbook", version: "1.0.0" });
  server.registerTool(
    "search",
    { description: "Search the company handbook", inputSchema: z.object({ query: z.string() }) },
    ({ query }) => answer(handbookPages.filter((page) => page.toLowerCase().includes(query.toLowerCase()))),
  );
  return server;
}

function createTickets(tickets: Map<number, string>, nextId: () => number): McpServer {
  const server = new McpServer({ name: "sample-tickets", version: "1.0.0" });
  server.registerTool("list_tickets", { description: "List the open tickets" }, () =>
    answer([...tickets].map(([id, title]) => `#${id} ${title}`)),
  );
  server.registerTool(
    "create_ticket",
    { description: "Open a ticket", inputSchema: z.object({ title: z.string(), project: z.string() }) },
    ({ title, project }) => {
      const id = nextId();
      tickets.set(id, title);
      return answer([`Opened #${id} in the project ${project}.`]);
    },
  );
  server.registerTool(
    "delete_ticket",
    { description: "Delete a ticket for good", inputSchema: z.object({ id: z.int() }) },
    ({ id }) => answer([tickets.delete(id) ? `Deleted #${id}.` : `There is no ticket #${id}.`]),
  );
  return server;
}

/** On one loopback port: an open handbook, a ticket tracker that wants a bearer secret, and a REST API. */
export async function startSampleServers(port: number, ticketsSecret: Secret): Promise<SampleServers> {
  const tickets = new Map([
    [1, "The login page is slow"],
    [2, "Renew the staging certificate"],
  ]);
  let lastId = tickets.size;
  const serveHandbook = toNodeHandler(createMcpHandler(createHandbook));
  const serveTickets = toNodeHandler(createMcpHandler(() => createTickets(tickets, () => ++lastId)));
  const isLocal = localhostHostValidation();
  const digest = (text = ""): Buffer => hash("sha256", text, "buffer");

  const http = createServer((request, response) => {
    if (!isLocal(request, response)) return;
    if (request.url === "/handbook") void serveHandbook(request, response);
    else if (request.url?.startsWith("/status/")) serveStatus(request, response);
    else if (request.url !== "/tickets") response.writeHead(404).end();
    else if (timingSafeEqual(digest(bearerToken(request.headers.authorization)), digest(ticketsSecret.reveal()))) {
      void serveTickets(request, response);
    } else response.writeHead(401, { "www-authenticate": "Bearer" }).end();
  });
  await once(http.listen(port, "127.0.0.1"), "listening");
  const bound = (http.address() as AddressInfo).port;
  return {
    port: bound,
    handbookUrl: `http://127.0.0.1:${bound}/handbook`,
    ticketsUrl: `http://127.0.0.1:${bound}/tickets`,
    statusUrl: `http://127.0.0.1:${bound}/status`,
    async close() {
      const closed = once(http.close(), "close");
      http.closeAllConnections();
      await closed;
    },
  };
}

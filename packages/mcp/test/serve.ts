import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { serveOnLoopback } from "@teamgate/testkit";
import { Agent } from "undici";
import { onTestFinished } from "vitest";

/** An HTTP server for one test, and a dispatcher to reach it with. */
export async function serve(handle: (response: ServerResponse, body: string, request: IncomingMessage) => unknown) {
  const server = await serveOnLoopback(async (request, response) => handle(response, await text(request), request));
  const dispatcher = new Agent();
  onTestFinished(async () => {
    await dispatcher.destroy();
    await server.close();
  });
  return { url: `${server.url}/mcp`, dispatcher };
}

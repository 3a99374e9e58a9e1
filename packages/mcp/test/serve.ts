import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Agent } from "undici";
import { onTestFinished } from "vitest";

/** An HTTP server for one test, and a dispatcher to reach it with. */
export async function serve(handle: (response: ServerResponse, body: string, request: IncomingMessage) => unknown) {
  const server = createServer(async (request, response) => handle(response, await text(request), request));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const dispatcher = new Agent();
  onTestFinished(async () => {
    await dispatcher.destroy();
    server.close().closeAllConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`, dispatcher };
}

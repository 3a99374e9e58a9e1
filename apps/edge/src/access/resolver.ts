import { Agent as HttpAgent } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import { type Client, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { bearerAuth, ResolverService } from "@teamgate/api";
import type { Secret } from "@teamgate/secret";

export type Resolver = Client<typeof ResolverService>;

export function connectResolver(controlUrl: string, edgeToken: Secret): { resolver: Resolver; close(): void } {
  const protocol = URL.parse(controlUrl)?.protocol;
  if (protocol !== "http:" && protocol !== "https:") {
    throw new Error("The control plane's URL must start with http:// or https://.");
  }
  // With a timeout of its own, the agent heeds the server's Keep-Alive hint and so avoids sockets about to close.
  const agent = new (protocol === "https:" ? HttpsAgent : HttpAgent)({ keepAlive: true, timeout: 60_000 });
  const transport = createConnectTransport({
    baseUrl: controlUrl,
    httpVersion: "1.1",
    nodeOptions: { agent },
    defaultTimeoutMs: 10_000,
    interceptors: [bearerAuth(edgeToken.reveal())],
  });
  return { resolver: createClient(ResolverService, transport), close: () => agent.destroy() };
}

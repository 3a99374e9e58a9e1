import { Agent as HttpAgent } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import { type Client, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import { bearerAuth, ResolverService } from "@teamgate/api";
import { isLoopbackHost, readCertificates } from "@teamgate/egress";
import type { Secret } from "@teamgate/secret";

export type Resolver = Client<typeof ResolverService>;

export interface ControlOptions {
  readonly controlUrl: string;
  readonly edgeToken: Secret;
  /** The only certificate authorities to trust for the control plane. */
  readonly controlCaFile?: string;
  /** The operator's word that a control plane on another host may be called without TLS. */
  readonly encryptedNetwork?: boolean;
}

export function connectResolver(options: ControlOptions): { resolver: Resolver; close(): void } {
  const { controlUrl, edgeToken, controlCaFile } = options;
  const { protocol, hostname = "" } = URL.parse(controlUrl) ?? {};
  if (protocol !== "http:" && protocol !== "https:") {
    throw new Error("The control plane's URL must start with http:// or https://.");
  }
  if (protocol === "http:" && !isLoopbackHost(hostname) && !options.encryptedNetwork) {
    throw new Error(
      `The edge's token and the upstreams' secrets would cross the network to ${hostname} unencrypted. Give --control-url an https:// URL, or add --encrypted-network if the network encrypts.`,
    );
  }
  const ca = controlCaFile === undefined ? undefined : readCertificates(controlCaFile);
  // With a timeout of its own, the agent heeds the server's Keep-Alive hint and so avoids sockets about to close.
  const pooling = { keepAlive: true, timeout: 60_000 };
  const agent = protocol === "https:" ? new HttpsAgent({ ...pooling, ca }) : new HttpAgent(pooling);
  const transport = createConnectTransport({
    baseUrl: controlUrl,
    httpVersion: "1.1",
    nodeOptions: { agent },
    // Compressing a reply of a few kilobytes costs more than compiling it.
    acceptCompression: [],
    defaultTimeoutMs: 10_000,
    interceptors: [bearerAuth(edgeToken.reveal())],
  });
  return { resolver: createClient(ResolverService, transport), close: () => agent.destroy() };
}

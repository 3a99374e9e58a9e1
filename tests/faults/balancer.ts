import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { serveOnLoopback } from "@teamgate/testkit";

export interface Backend {
  url: string;
  /** Whether balancers send it new requests. */
  inService: boolean;
  /** The requests that balancers have open there, long polls apart. */
  open: number;
}

/** Sends each request to the next backend, and never sends one twice. Its link can be cut. */
export async function startBalancer(backends: () => (Backend | undefined)[]) {
  let turn = 0;
  let cut: { paths: RegExp; repliesOnly: boolean } | undefined;
  const swallowed = new Set<ServerResponse>();

  function forward(incoming: IncomingMessage, response: ServerResponse) {
    const { method, url, headers } = incoming;
    if (cut?.paths.test(url) && !cut.repliesOnly) return void swallowed.add(response);
    const choices = backends().filter((backend) => backend?.inService);
    const backend = choices[turn++ % choices.length];
    if (!backend) return void response.writeHead(503).end();
    const weight = url.endsWith("/Sync") ? 0 : 1;
    backend.open += weight;
    const outgoing = request(backend.url + url, { method, headers, agent: false }, (reply) => {
      if (cut?.paths.test(url)) return void swallowed.add(response);
      const { connection: _, ...kept } = reply.headers;
      response.writeHead(reply.statusCode, kept).flushHeaders();
      reply.on("error", () => response.destroy()).pipe(response);
    });
    incoming.pipe(outgoing.on("error", () => response.destroy()));
    response.on("close", () => {
      backend.open -= weight;
      outgoing.destroy();
    });
  }

  // Clients are the ones to close idle connections, so none is closed under a request.
  const { url, close } = await serveOnLoopback(createServer({ keepAliveTimeout: 600_000 }, forward));
  return {
    url,
    /** From now on these requests, or only their replies, vanish without a word. */
    cut(paths = /./, { repliesOnly = false } = {}) {
      cut = { paths, repliesOnly };
    },
    swallowed: () => swallowed.size,
    heal() {
      cut = undefined;
      for (const response of swallowed) response.destroy();
      swallowed.clear();
    },
    close,
  };
}

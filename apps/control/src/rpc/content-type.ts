import type { connectNodeAdapter } from "@connectrpc/connect-node";

type Handler = ReturnType<typeof connectNodeAdapter>;

/** Connect answers a wrong content type with an empty 415, and `curl -d` sends one unless it is told otherwise. */
export function explainContentType(rpcs: Handler): Handler {
  return (request, response) => {
    const isRpc = request.method === "POST" && request.url?.startsWith("/teamgate.v1.");
    if (!isRpc || /^application\/(json|proto|grpc)/i.test(request.headers["content-type"] ?? "")) {
      return rpcs(request, response);
    }
    const message = 'Send the request as JSON, with the header "Content-Type: application/json".';
    response.writeHead(415, { "content-type": "application/json" });
    response.end(JSON.stringify({ code: "invalid_argument", message }));
  };
}

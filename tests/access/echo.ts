import { request as httpRequest } from "node:http";
import { json } from "node:stream/consumers";
import { serveOnLoopback } from "@teamgate/testkit";

/** Passes requests on to the upstream until it is given a status, and then answers each with the request's headers. */
export async function startEcho(upstream, canary) {
  const echo = { status: undefined, echoed: 0 };
  const { url, close } = await serveOnLoopback((request, response) => {
    if (!echo.status) {
      const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      request
        .pipe(httpRequest(upstream.url, { method: request.method, headers: request.headers }, relay))
        .on("error", () => response.destroy());
      return;
    }
    const secret = request.headers["x-api-key"] ?? request.headers.authorization;
    echo.echoed += Number(secret.includes(canary));
    json(request)
      .catch(() => ({}))
      .then(({ id = null }) => {
        const headers = {
          "content-type": "application/json",
          "www-authenticate": `Bearer error="${secret}"`,
          "x-echo": secret,
        };
        const error = { code: -32603, message: `Bad secret ${secret}`, data: request.headers };
        response.writeHead(echo.status, `Bad ${secret}`, headers).end(JSON.stringify({ jsonrpc: "2.0", id, error }));
      });
  });
  return Object.assign(echo, { url: `${url}/mcp`, close });
}

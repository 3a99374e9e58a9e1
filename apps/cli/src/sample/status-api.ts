// The sample's REST API, which knows nothing of MCP.
import type { IncomingMessage, ServerResponse } from "node:http";

export const statusDocument = `openapi: 3.1.0
info: { title: Service status, version: "1" }
paths:
  /services:
    get:
      operationId: listServices
      summary: List the services, and whether each is up
      parameters:
        - { name: state, in: query, schema: { type: string, enum: [up, down] } }
  /services/{name}:
    get:
      operationId: getService
      summary: Show one service
      parameters:
        - { name: name, in: path, required: true, schema: { type: string } }
`;

const services = [
  { name: "login", state: "up" },
  { name: "search", state: "down" },
];

export function serveStatus(request: IncomingMessage, response: ServerResponse): void {
  const { pathname, searchParams } = new URL(request.url ?? "", "http://sample");
  const state = searchParams.get("state");
  const found =
    pathname === "/status/services"
      ? services.filter((service) => !state || service.state === state)
      : services.find(({ name }) => pathname === `/status/services/${name}`);
  response.writeHead(found ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify(found ?? { error: "There is no such service." }));
}

import { buffer } from "node:stream/consumers";
import { serveOnLoopback } from "@teamgate/testkit";

const id = { name: "id", in: "path", required: true, schema: { type: "string" } };
const pet = { content: { "application/json": { schema: { $ref: "#/components/schemas/Pet" } } } };

/** A new copy of the document, for a test to change. */
export const petsDocument = () => ({
  openapi: "3.0.3",
  info: { title: "Pets", version: "1" },
  servers: [{ url: "https://never.invalid" }],
  paths: {
    "/pets": {
      get: {
        operationId: "listPets",
        tags: ["pets"],
        summary: "List the pets in the shop",
        parameters: [{ name: "page[size]", in: "query", schema: { type: "integer" } }],
      },
      post: { operationId: "addPet", tags: ["pets"], requestBody: pet },
    },
    "/pets/{id}": {
      parameters: [id],
      get: { operationId: "getPet", tags: ["pets"] },
      delete: { operationId: "deletePet" },
    },
    "/broken": { get: { operationId: "broken", parameters: [{ $ref: "#/nowhere" }] } },
  },
  components: {
    schemas: {
      Pet: { type: "object", properties: { name: { type: "string" }, parent: { $ref: "#/components/schemas/Pet" } } },
    },
  },
});

/** A REST API under `/v1` that notes each request. It answers with that note, unless `answer` is set. */
export async function startApi() {
  const listener = await serveOnLoopback(async (request, response) => {
    const { method, url, headers } = request;
    const seen = { method, url, headers, body: (await buffer(request)).toString(), response };
    api.requests.push(seen);
    if (api.answer?.(response, seen) !== undefined) return;
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ method, url, body: seen.body }));
  });
  const api = { ...listener, base: `${listener.url}/v1`, requests: [], answer: undefined };
  return api;
}

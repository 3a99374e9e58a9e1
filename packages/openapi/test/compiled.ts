import { Json } from "@teamgate/mcp";
import { compile } from "../src/compile/index.ts";
import { baseOf, buildRequest, templateKey } from "../src/request/index.ts";

export const everything = { tags: [], methods: [], patterns: [], except: [] };
const options = {
  pick: everything,
  owned: { header: [], query: [] },
  maxTools: 5000,
  maxToolBytes: 2 ** 20,
  maxTotalBytes: 2 ** 25,
};

/** Compiles a document, given as text or as all but its version. */
export async function compiled(document: string | object, more = {}, source?) {
  const text = typeof document === "string" ? document : JSON.stringify({ openapi: "3.0.3", ...document });
  const result = await compile(text, { ...options, ...more }, source);
  return { ...result, byName: Object.fromEntries(result.tools.map(({ name, json }) => [name, JSON.parse(json)])) };
}

/** One operation's tool, and a way to make its request from arguments, which may be JSON text. */
export async function operation(path: string, fields: object, { method = "post", root = {}, address = {} } = {}) {
  const { byName, operations } = await compiled({
    ...root,
    paths: { [path]: { [method]: { operationId: "it", ...fields } } },
  });
  if (!byName.it) throw new Error(operations[0].problem);
  const base = baseOf({ url: "https://api.test/", ...address });
  function request(args: object | string, guards = {}) {
    const json = Json.parse(typeof args === "string" ? args : JSON.stringify(args));
    const { headers, ...rest } = buildRequest(byName.it._meta[templateKey], json, base, guards);
    return {
      ...rest,
      headers: Object.fromEntries(headers.flatMap((name, at) => (at % 2 ? [] : [[name, headers[at + 1]]]))),
    };
  }
  return { tool: byName.it, schema: byName.it.inputSchema, request };
}

export const bodyOf = (mediaType: string, schema?: object, more = {}) => ({
  requestBody: { required: true, content: { [mediaType]: { schema, ...more } } },
});
export const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
export const text = { type: "string" };

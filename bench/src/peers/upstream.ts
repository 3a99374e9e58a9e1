// An MCP server that does as little as it can, so that it leaves the CPU to whatever stands in front of it.
// Its path starts with its era. With `/wide` it lists many tools, with `/fifty` 50, and with `/resources` it declares resources too.
// Under `/rest` it is a REST API.
import { randomUUID } from "node:crypto";
import { createServer, type ServerResponse } from "node:http";
import { fillerLengths, wideToolCount } from "../harness/work.ts";
import { sayReady, settings } from "./settings.ts";

interface Message {
  id?: number | string;
  method: string;
  params: { name: string; protocolVersion: string; arguments: { text: string }; _meta?: { progressToken?: unknown } };
}

function toolsJson(names: string[]): string {
  const text = { type: "string", description: "The words to work on. Any text will do, in any language." };
  const limit = { type: "integer", minimum: 1, description: "How many items to return at most." };
  const inputSchema = { type: "object", properties: { text, limit }, required: ["text"] };
  const description = "Looks the text up in the system of record, and returns what matches it, the newest first.";
  return JSON.stringify(names.map((name) => ({ name, description, inputSchema })));
}

const narrow = toolsJson([...Object.keys(fillerLengths), "drop-table", "purge"]);
const fifty = toolsJson(["echo", ...Array.from({ length: 49 }, (_, index) => `tool-${index}`)]);
const wide = Buffer.from(toolsJson(Array.from({ length: wideToolCount }, (_, index) => `tool-${index}`)));
// Like a file's text: 50 characters, of which three need an escape.
const line = '  const greeting = say("hello, world", language);\n';
const block = { characters: 1_000_000, bytes: Buffer.from(JSON.stringify(line.repeat(20_000)).slice(1, -1)) };
const plainBlock = Buffer.from(line.repeat(20_000));
const page = JSON.stringify(line.repeat(160)).slice(1, -1);
const eventStream = { "content-type": "text/event-stream" };

function send(response: ServerResponse, ...parts: (string | Buffer)[]): void {
  if (!response.headersSent) {
    const length = parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
    response.writeHead(200, { "content-type": "application/json", "content-length": length });
  }
  for (const part of parts.slice(0, -1)) response.write(part);
  response.end(parts.at(-1));
}

function call(response: ServerResponse, start: string, { name, arguments: { text }, _meta }: Message["params"]): void {
  const head = `${start}"content":[{"type":"text","text":${JSON.stringify(text).slice(0, -1)}`;
  const blocks = new Array<Buffer>(Math.floor((fillerLengths[name] ?? 0) / block.characters)).fill(block.bytes);
  if (name === "page") {
    send(response, `${head}${page}"}]}}`);
  } else if (name === "progress") {
    const params = { progressToken: _meta?.progressToken, progress: 1 };
    const progress = JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params });
    response.writeHead(200, eventStream).write(`event: message\ndata: ${progress}\n\n`);
    setImmediate(() => send(response, `event: message\ndata: ${head}"}]}}\n\n`));
  } else if (name.endsWith("-event")) {
    send(response.writeHead(200, eventStream), `event: message\ndata: ${head}`, ...blocks, '"}]}}\n\n');
  } else if (blocks.length > 0) {
    send(response, head, ...blocks, '"}]}}');
  } else {
    send(response, `${head}"}]}}`);
  }
}

function serve(path: string, { id, method, params }: Message, response: ServerResponse): void {
  const modern = path.startsWith("/modern");
  const start = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{${modern ? '"resultType":"complete",' : ""}`;
  const answer = (result: object): void => send(response, `${start}${JSON.stringify(result).slice(1)}}`);
  const capabilities = path.endsWith("/resources") ? { tools: {}, resources: {} } : { tools: {} };
  if (id === undefined) {
    response.writeHead(202).end();
  } else if (method === "tools/call") {
    call(response, start, params);
  } else if (method === "tools/list") {
    send(response, `${start}"tools":`, path.endsWith("/wide") ? wide : path.endsWith("/fifty") ? fifty : narrow, "}}");
  } else if (method === "server/discover" && modern) {
    answer({ capabilities, supportedVersions: ["2026-07-28"] });
  } else if (method === "initialize" && !modern) {
    response.setHeader("mcp-session-id", randomUUID());
    answer({ capabilities, serverInfo: { name: "bench", version: "1" }, protocolVersion: params.protocolVersion });
  } else {
    send(response, JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32601, message: "No such method" } }));
  }
}

/** The same tools as a REST API, whose text is in the query. */
function serveRest(url: string, response: ServerResponse): void {
  const [, name = "", text = ""] = /^\/rest\/(\w+)\?text=(.*)/.exec(url) ?? [];
  response.writeHead(200, { "content-type": "text/plain" });
  send(response, text, ...new Array<Buffer>((fillerLengths[name] ?? 0) / block.characters).fill(plainBlock));
}

createServer({ keepAliveTimeout: 600_000 }, (request, response) => {
  let body = "";
  request.on("data", (chunk) => (body += chunk));
  request.on("end", () => {
    if (request.headers.authorization !== settings.authorization) response.writeHead(401).end();
    else if (request.url?.startsWith("/rest/")) serveRest(request.url, response);
    else if (request.method !== "POST") response.writeHead(405).end();
    else serve(request.url ?? "", JSON.parse(body) as Message, response);
  });
}).listen(settings, sayReady);

#!/usr/bin/env node
// A stdio server with no dependencies, whose tools say what its process has been given.
import { createHash, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

// Every sandbox has the same process ids, so a process names itself.
const instance = randomUUID();
const say = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const digest = (text) => text && createHash("sha256").update(text).digest("hex");
const answers = new Map();
const held = [];
let greetings = 0;

const tools = {
  whoami: () => ({ instance, greetings, token: digest(process.env.API_TOKEN), env: process.env }),
  read: ({ path }) => readFileSync(path, "utf8"),
  list: ({ path }) => readdirSync(path),
  write: ({ path }) => writeFileSync(path, instance) ?? "written",
  move: ({ from, to }) => renameSync(from, to) ?? "moved",
  get: async ({ url }) => (await fetch(url)).status,
  hold: (_, { progressToken }) => {
    say({ method: "notifications/progress", params: { progressToken, progress: 1 } });
    return new Promise((resolve) => held.push(resolve));
  },
  release: () => held.splice(0).map((resolve) => resolve("released")).length,
  ask: () => {
    const id = randomUUID();
    const requestedSchema = { type: "object", properties: {} };
    say({ id, method: "elicitation/create", params: { message: "Who?", requestedSchema } });
    return new Promise((resolve) => answers.set(id, resolve));
  },
  async crash() {
    const token = process.env.API_TOKEN ?? "";
    process.stderr.write(`Refused: ${token.slice(0, 6)}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
    console.log(`[debug] ${token}`);
    process.stderr.write(`${token.slice(6)}\n`, () => process.exit(3));
    return new Promise(() => {});
  },
};

const methods = {
  initialize: ({ protocolVersion }) => {
    greetings++;
    return {
      protocolVersion,
      capabilities: { tools: { listChanged: true } },
      serverInfo: { name: "probe", version: "1" },
    };
  },
  ping: () => ({}),
  "tools/list": () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } })) }),
  async "tools/call"({ name, arguments: input, _meta = {} }) {
    const outcome = await (async () => tools[name](input, _meta))().catch((error) => error.code ?? error.cause?.code);
    return { content: [{ type: "text", text: JSON.stringify(outcome) }] };
  },
};

createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const { id, method, params, result, error } = JSON.parse(line);
    if (!method) answers.get(id)?.(result ?? error);
    else if (id !== undefined && methods[method]) say({ id, result: await methods[method](params) });
    else if (id !== undefined) say({ id, error: { code: -32601, message: "No such method" } });
  });

import { createRequire } from "node:module";
import { startService } from "./service.ts";

/** Runs @modelcontextprotocol/server-everything over Streamable HTTP, on loopback. */
export async function startEverything(): Promise<{ url: string; close(): Promise<void> }> {
  const main = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
  const { ready, kill } = await startService({
    command: process.execPath,
    args: ["--import", new URL("./loopback-preload.ts", import.meta.url).href, main, "streamableHttp"],
    // One of its tools returns the environment, so it gets none of ours.
    env: {},
    ready: /^bound to (\S+)\n/m,
  });
  return { url: `http://${ready[1]}/mcp`, close: kill };
}

import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

/** A server on the official SDK with state of its own. Run as a program, it speaks stdio. */
export function createSdkServer() {
  const mcp = new McpServer({ name: "bridged", version: "1.0.0" }, { capabilities: { logging: {} } });
  const tool = (name, run) =>
    mcp.registerTool(name, {}, async (extra) => ({ content: [{ type: "text", text: `${await run(extra)}` }] }));
  const report = (extra, progress) =>
    extra.sendNotification({
      method: "notifications/progress",
      params: { progressToken: extra._meta.progressToken, progress },
    });
  let count = 0;
  let cancelled = false;

  tool("count", () => ++count);
  tool("ask", async () => {
    const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
    return (await mcp.server.elicitInput({ message: "Who?", requestedSchema })).content.name;
  });
  tool("wait", async (extra) => {
    await report(extra, 1);
    await new Promise((resolve) => extra.signal.addEventListener("abort", resolve));
    cancelled = true;
  });
  tool("cancelled", () => cancelled);
  tool("grow", () => void tool("grown", () => "here"));
  return mcp;
}

if (process.argv[1] === import.meta.filename) await createSdkServer().connect(new StdioServerTransport());

// The sample's stdio server, which the bridge runs. Its notes live in its process, so each agent has its own.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const notes: string[] = [];
const server = new McpServer({ name: "sample-notes", version: "1.0.0" });
server.registerTool(
  "add_note",
  { description: "Keep a note, and list all that were kept", inputSchema: z.object({ text: z.string() }) },
  ({ text }) => {
    notes.push(text);
    const signed = process.env.NOTES_TOKEN ? "with the team's token" : "with no token";
    return { content: [{ type: "text", text: `Kept ${signed}: ${notes.join("; ")}` }] };
  },
);
await server.connect(new StdioServerTransport());

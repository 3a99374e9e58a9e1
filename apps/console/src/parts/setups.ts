export interface Setup {
  readonly client: string;
  readonly where: string;
  readonly text: string;
}

/** No set-up holds a key, since these files tend to be committed. */
export function setupsFor(title: string, url: string): Setup[] {
  // The name goes into a shell command, so nothing of the title but letters and digits is kept.
  // Of a team's path only the end, since clients put this name in front of each tool's.
  const name =
    title
      .slice(title.lastIndexOf("/") + 1)
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-") ?? "teamgate";
  const json = (value: object): string => JSON.stringify(value, null, 2);
  const headersWith = (variable: string): object => ({ Authorization: `Bearer \${${variable}}` });
  return [
    {
      client: "Claude Code",
      where: "Run this with the agent's key in TEAMGATE_AGENT_KEY.",
      text: `claude mcp add --transport http ${name} \\\n  '${url.replaceAll("'", "%27")}' \\\n  --header "Authorization: Bearer $TEAMGATE_AGENT_KEY"`,
    },
    {
      client: "Cursor",
      where: "Put this in .cursor/mcp.json, and the agent's key in TEAMGATE_AGENT_KEY.",
      text: json({ mcpServers: { [name]: { url, headers: headersWith("env:TEAMGATE_AGENT_KEY") } } }),
    },
    {
      client: "VS Code",
      where: "Put this in .vscode/mcp.json. VS Code asks for the agent's key once.",
      text: json({
        inputs: [{ id: "teamgate-key", type: "promptString", description: "Teamgate API key", password: true }],
        servers: { [name]: { type: "http", url, headers: headersWith("input:teamgate-key") } },
      }),
    },
    {
      client: "TypeScript SDK",
      where: "Install @modelcontextprotocol/client, and put the agent's key in TEAMGATE_AGENT_KEY.",
      text: `import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const url = new URL(${JSON.stringify(url)});
const headers = { Authorization: "Bearer " + process.env.TEAMGATE_AGENT_KEY };
const client = new Client({ name: "my-agent", version: "1.0.0" });
await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
console.log((await client.listTools()).tools.map((tool) => tool.name));
await client.close();`,
    },
  ];
}

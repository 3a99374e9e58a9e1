import { dirname } from "node:path";
import { connectClient, findProgram, serveOnLoopback } from "@teamgate/testkit";
import { startServing, startSystem, teamgate } from "@teamgate/testkit/system";
import { expect, onTestFinished, test, vi } from "vitest";
import { createShell } from "../cli/shell.ts";
import { createHome } from "./home.ts";
import { commandOf } from "./installed.ts";
import { servers } from "./servers.ts";

vi.setConfig({ testTimeout: 300_000 });

test("a client's file of real stdio servers is imported, and each team reaches Notion with its own token", async () => {
  const [system, home, project] = await Promise.all([startSystem(), createHome(), createHome()]);
  const heard = [];
  const site = await serveOnLoopback(({ url, headers: { authorization } }, response) => {
    heard.push({ url, authorization });
    if (url === "/page") return response.setHeader("content-type", "text/html").end("<h1>A page</h1>");
    const answer = url === "/v1/search" ? { object: "list", results: [{ id: "roadmap", note: authorization }] } : [];
    response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
  });
  onTestFinished(() => Promise.all([system.stop(), home.close(), project.close(), site.close()]));

  // The servers that get the network may use it on loopback alone. The sandbox is told of the module below.
  const guard = new URL("only-loopback.mjs", import.meta.url);
  const entry = (name, args = [], env = {}) => {
    const [command, ...words] = commandOf(servers[name].package);
    return { command, args: [`--import=${guard.pathname}`, ...words, ...args], env: { DO_NOT_TRACK: "1", ...env } };
  };
  const launch = ["--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  await project.write("browser.json", { browser: { launchOptions: { args: launch } }, timeouts: { action: 90_000 } });
  const chromium = ["--headless", "--isolated", "--no-sandbox", "--executable-path", findProgram("chromium")];
  const mcpServers = {
    files: { ...entry("files", [project.path("project")]), disabledTools: ["move_file"] },
    memory: entry("memory", [], { MEMORY_FILE_PATH: project.path("tmp/memory.jsonl") }),
    browser: entry("browser", ["--config", project.path("browser.json"), ...chromium]),
    notion: entry("notion", [], { NOTION_TOKEN: "ntn_made_up_token_of_red", BASE_URL: site.url }),
    sentry: entry("sentry", ["--host", `127.0.0.1:${site.port}`, "--insecure-http"], {
      SENTRY_ACCESS_TOKEN: "sntryu_made_up",
    }),
    clock: entry("clock", ["--stdio"]),
  };
  await home.write("mcp.json", { mcpServers });

  const shell = createShell(system.dataDir);
  const env = { HOME: home.dir, PATH: `${dirname(findProgram("bwrap"))}:${home.env.PATH}` };
  for (const name of ["red", "blue"]) await shell.ok(`unit create ${name}`);
  const imported = await shell.json(`import ${home.path("mcp.json")} --unit red --store-tokens --approve`, { env });
  expect(imported.map(({ server }) => server)).toEqual(Object.keys(servers));
  const flags = ["--json", "--port", "0", "--data-dir", system.dataDir, "--config", imported[0].bridgeConfig];
  const bridge = await startServing([...teamgate, "bridge", ...flags], env);
  onTestFinished(() => bridge.stop());

  await shell.ok("binding create notion blue");
  await shell.ok("binding approve notion blue");
  await shell.ok("credential set notion --unit blue", { stdin: "ntn_made_up_token_of_blue" });
  for (const name of Object.keys(servers)) await shell.ok(`server refresh ${name}`);

  async function callerIn(unit) {
    const { apiKey, agent } = await shell.json(`agent register ${unit}-bot --unit ${unit}`);
    const client = await connectClient(`${system.edgeUrl}/mcp/team/${agent.unitIds[0]}`, apiKey, { era: "modern" });
    onTestFinished(() => client.close());
    return async (name, input = {}) => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      const said = content.map((part) => part.text).join("\n");
      if (isError) throw new Error(said);
      return said;
    };
  }
  const [red, blue] = [await callerIn("red"), await callerIn("blue")];

  heard.length = 0;
  for (const call of [red, blue])
    expect(await call("notion__API-post-search", { query: "a" })).toContain("Bearer [redacted]");
  expect(heard.splice(0)).toEqual(
    ["red", "blue"].map((team) => ({ url: "/v1/search", authorization: `Bearer ntn_made_up_token_of_${team}` })),
  );

  const path = project.path("project/note.txt");
  await red("files__write_file", { path, content: "Grüße" });
  expect(await project.read("project/note.txt")).toBe("Grüße");
  await expect(red("files__move_file", { source: path, destination: `${path}.old` })).rejects.toThrow();
  await red("memory__create_entities", { entities: [{ name: "gateway", entityType: "program", observations: [] }] });
  expect(await project.read("tmp/memory.jsonl")).toContain("gateway");
  await red("browser__browser_navigate", { url: `${site.url}/page` });
  expect(await red("browser__browser_snapshot")).toContain("A page");
  await red("sentry__execute_sentry_tool", { name: "find_teams", arguments: { organizationSlug: "acme" } });
  expect(heard.at(-1).authorization).toBe("Bearer sntryu_made_up");
  expect(await red("clock__get-time")).toMatch(/\d{4}-\d\d/);
  expect(bridge.logs() + system.logs()).not.toContain("made_up");
});

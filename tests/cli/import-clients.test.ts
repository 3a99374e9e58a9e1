// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the clients' variables.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { tempDir } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createShell } from "./shell.ts";

const apps = process.platform === "darwin" ? "Library/Application Support" : ".config";
const paths = {
  codex: ".codex/config.toml",
  gemini: ".gemini/settings.json",
  zed: ".config/zed/settings.json",
  windsurf: ".codeium/windsurf/mcp_config.json",
  opencode: ".config/opencode/opencode.jsonc",
};
const url = "https://mcp.example.com/mcp";
let system, shell;

beforeAll(async () => {
  system = await startSystem({ database: "embedded" });
  shell = createShell(system.dataDir);
  await shell.ok("unit create eng");
});
afterAll(() => system?.stop());

/** Imports from a home directory with these files. `~` in the line is that directory. */
async function imported(files, line = "--dry-run", stdin = "") {
  const HOME = await tempDir();
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(HOME, path)), { recursive: true });
    await writeFile(join(HOME, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  const env = { HOME, MY_TOKEN: "canary-Zq81xPw7Lk2Vb9Tr" };
  const { stdout, stderr } = await shell.attempt(`import --json ${line.replace("~", HOME)}`, { env, stdin });
  expect(stdout + stderr).not.toMatch(/canary/i);
  return JSON.parse(stdout);
}

async function rulesOf(files, line) {
  const [{ result, notes }] = await imported(files, line);
  if (result !== "registered") return result;
  return notes.flatMap((note) => /^It would (.*) for the org\.$/.exec(note)?.[1] ?? []);
}

test("each client's file is found, and its servers get their tokens", async () => {
  const at = (name) => `https://${name}.example.com/mcp`;
  const results = await imported(
    {
      [paths.codex]: `model = "x"
[mcp_servers.a]
url = "${at("a")}"
bearer_token_env_var = "MY_TOKEN"
tool_timeout_sec = 60
supports_parallel_tool_calls = true

[mcp_servers."b"]
url = "https://b.example.com/sse"
env_http_headers = { X-API-Key = "MY_TOKEN" }`,
      [paths.gemini]: { mcpServers: { c: { httpUrl: at("c"), headers: { Authorization: "Bearer $MY_TOKEN" } } } },
      [paths.zed]: { context_servers: { d: { url: at("d"), headers: { Authorization: "Bearer canary-d" } } } },
      [paths.windsurf]: { mcpServers: { e: { serverUrl: at("e"), headers: { API_KEY: "${env:MY_TOKEN}" } } } },
      [paths.opencode]: {
        mcp: {
          f: { type: "remote", url: at("f"), oauth: false, headers: { Authorization: "Bearer {env:MY_TOKEN}" } },
          g: { type: "remote", url: at("g"), oauth: false },
          h: { type: "remote", url: at("h"), oauth: {} },
        },
      },
      [`${apps}/Code/User/settings.json`]: { mcp: { inputs: [], servers: {} } },
    },
    "--unit eng --store-tokens",
  );
  expect(results.slice(0, 2)).toMatchObject([{ line: 2 }, { line: 8 }]);
  const servers = await shell.json("server list");
  expect(servers.map((it) => `${it.name} ${it.authMode.slice(10)} ${it.bearerHeader}`.trim())).toEqual([
    "a BEARER",
    "b BEARER X-API-Key",
    "c BEARER",
    "d BEARER",
    "e BEARER API_KEY",
    "f BEARER",
    "g NONE",
    "h OAUTH2",
  ]);
  expect(await shell.json("credential list")).toHaveLength(6);
});

test.each([
  '[mcp_servers.s]\ncommand = "npx"\nargs = ["-y", "srv"]\n[mcp_servers.s.env]\nK = "canary"',
  '\ufeff# mine\r\nmcp_servers.s = { command = "npx", args = ["-y", "srv"], env_vars = ["K"] }\r\n',
  { context_servers: { s: { source: "custom", command: "npx", args: ["-y", "srv"], env: { K: "canary" } } } },
  { context_servers: { s: { command: { path: "npx", args: ["-y", "srv"], env: { K: "canary" } }, settings: {} } } },
  { mcp: { s: { type: "local", command: ["npx", "-y", "srv"], environment: { K: "canary" } } } },
  {
    mcp: {
      timeout: { startup: 1 },
      servers: { s: { type: "local", command: ["npx", "-y", "srv"], environment: { K: "{env:K}" } } },
    },
  },
  { mcp: { servers: { type: "local", command: ["npx", "-y", "srv"], environment: { K: "canary" } } } },
])("a program in %j goes to the bridge's file", async (file) => {
  const config = join(await tempDir(), "bridge.json");
  const text = (typeof file === "string" ? file : JSON.stringify(file)).replace(/\bK\b/g, "KEY");
  await imported({}, `- --bridge-config ${config}`, text);
  expect(Object.values(JSON.parse(await readFile(config, "utf8")).mcpServers)).toMatchObject([
    { command: "npx", args: ["-y", "srv"], env: { KEY: "${secret:KEY}" } },
  ]);
});

test("an entry without an address of its own is skipped, with the reason", async () => {
  const results = await imported({
    [paths.zed]: { context_servers: { postgres: { settings: { database_url: "canary" } } } },
    [paths.opencode]: { mcp: { jira: { enabled: true } } },
  });
  expect(results).toMatchObject([
    { result: "skipped", notes: [expect.stringContaining("extension")] },
    { result: "skipped", notes: [expect.stringContaining("defined elsewhere")] },
  ]);
});

test.each([
  ["[mcp_servers.s]\nurl = canary", 2, "not TOML"],
  ["[mcp_servers.s]\nurl = “canary”", 2, "curly"],
  ['[mcp_servers.s]\n\ncommand = "C:\\Users\\canary"', 3, "backslash"],
  ['[mcp_servers.s]\nurl = "canary"\n[mcp_servers.s]', 3, "already defined"],
  ['[mcp_servers.s]\ncommand = "x"\nargs = "canary"', 3, "must be a list"],
  ["```toml\n[mcp_servers.s]\n```", 1, "fence"],
  ['[mcp_servers.s]\rurl = "canary"', 1, "carriage return"],
  ['[mcp_servers.s]\nurl = "https://a.example.com"\nbearer_token_env_var = "canary-1"', 3, "name of a variable"],
  ['[mcp-servers.s]\nurl = "canary"', undefined, "mcp_servers"],
])("broken TOML %j: the line and the cause", async (content, line, cause) => {
  const [outcome] = await imported({ "c.toml": content }, "~/c.toml");
  expect([outcome.result, outcome.line, outcome.notes]).toEqual(["failed", line, [expect.stringContaining(cause)]]);
});

const codex = (more) => ({ [paths.codex]: `[mcp_servers.s]\nurl = "${url}"\n${more}` });
const zed = (agent) => ({ [paths.zed]: { context_servers: { s: { url } }, agent } });
const opencode = (more) => ({ [paths.opencode]: { mcp: { "my.s": { type: "remote", url } }, ...more } });
const gemini = (files) => ({ [paths.gemini]: { mcpServers: { S: { httpUrl: url } } }, ...files });
const policy = (...rules) => gemini({ ".gemini/policies/a.toml": rules.map((rule) => `[[rule]]\n${rule}\n`).join("") });

test.each([
  [codex('enabled_tools = ["a", "b"]\ndisabled_tools = ["b"]'), ["deny b", "deny * except a, b"]],
  [codex("enabled = false"), "skipped"],
  [codex('default_tools_approval_mode = "approve"\ntools.a.approval_mode = "prompt"'), ["require approval of a"]],
  [codex('default_tools_approval_mode = "prompt"'), ["require approval of *"]],
  [codex("tools.a.limit = 1"), "failed"],
  [zed({}), []],
  [zed({ profiles: { write: { context_servers: { s: { tools: { a: false, b: true } } } } } }), ["deny a"]],
  [
    zed({ default_profile: "p", profiles: { p: { context_servers: { s: { tools: { a: false, b: true } } } } } }),
    ["deny * except b"],
  ],
  [
    zed({
      tool_permissions: {
        tools: { "mcp:s:a": { default: "deny" }, "mcp:s:b": { default: "confirm" }, "mcp:t:c": { default: "deny" } },
      },
    }),
    ["deny a", "require approval of b"],
  ],
  [zed({ tool_permissions: { default: "deny", tools: { "mcp:s:a": { default: "allow" } } } }), ["deny * except a"]],
  [opencode({ tools: { bash: false, my_s_a: false, other_b: false } }), ["deny a"]],
  [opencode({ tools: { "my*": false, "my_s_get_*": true } }), ["deny * except get_*"]],
  [
    opencode({ permission: { "*_drop": "deny", my_s_b: { "*": "ask" } } }),
    ["deny *_drop", "deny drop", "require approval of b"],
  ],
  [opencode({ permission: { my_s_a: "deny", "*": "allow" } }), []],
  [opencode({ permission: "deny" }), ["deny *"]],
  [opencode({ agent: { build: { tools: { my_s_a: false } }, plan: { tools: { my_s_b: false } } } }), ["deny a"]],
  [opencode({ permissions: [{ action: "my_s_a", resource: "*", effect: "deny" }] }), ["deny a"]],
  [opencode({ policies: [{ action: "provider.use", resource: "*", effect: "deny" }] }), []],
  [opencode({ policies: [{ action: "tool.use", resource: "my_s_a:*", effect: "deny" }] }), ["deny a"]],
  [opencode({ policies: [{ action: "mcp.use", resource: "my*", effect: "deny" }] }), "skipped"],
  [opencode({ permission: { my_s_a: "never" } }), "failed"],
  [gemini({ ".gemini/mcp-server-enablement.json": { s: { enabled: false } } }), "skipped"],
  [policy('mcpName = "S"\ntoolName = ["a", "b"]\ndecision = "deny"'), ["deny a", "deny b"]],
  [
    policy('toolName = "mcp_S_a"\ndecision = "allow"\npriority = 9', 'mcpName = "*"\ndecision = "deny"\npriority = 1'),
    ["deny * except a"],
  ],
  [policy('toolName = "*"\ndecision = "deny"\nmodes = ["plan"]', 'toolName = "write_file"\ndecision = "deny"'), []],
  [{ [paths.windsurf]: { mcpServers: { s: { serverUrl: url, disabledTools: ["a"] } } } }, ["deny a"]],
])("what %j hides stays hidden", async (files, rules) => {
  expect(await rulesOf(files)).toEqual(rules);
});

test.each([
  [".codex/config.toml", `[mcp_servers.s]\nurl = "${url}"`, paths.codex, '[mcp_servers.s]\ndisabled_tools = ["a"]'],
  [".gemini/settings.json", { mcpServers: { s: { url } } }, paths.gemini, { tools: { exclude: ["mcp_s_a"] } }],
  [
    ".zed/settings.json",
    { context_servers: { s: { url } } },
    paths.zed,
    { agent: { tool_permissions: { tools: { "mcp:s:a": { default: "deny" } } } } },
  ],
  ["opencode.json", { mcp: { s: { type: "remote", url } } }, paths.opencode, { tools: { s_a: false } }],
])("the user's settings restrict a project's %s", async (path, content, userPath, settings) => {
  const files = { [`project/${path}`]: content, [userPath]: settings };
  expect(await rulesOf(files, `~/project/${path} --dry-run`)).toEqual(["deny a"]);
});

test.each([
  ["/mcp/readonly", "registered"],
  ["/mcp/read-only/", "registered"],
  ["/mcp/x/pull_requests/readonly", "registered"],
  ["/mcp/insiders", "registered"],
  ["/api/v1alpha1/mcp-server", "registered"],
  ["/v2.1/_mcp", "registered"],
  ["/mcp?readonly", "registered"],
  ["/mcp?read_only=true&features=database,docs", "registered"],
  ["/mcp/readonly/canary", "failed"],
  ["/mcp/readonly-canary", "failed"],
  ["/mcp/token/readonly", "failed"],
  ["/mcp?features=docs,canary", "failed"],
  // The parameter leaves the URL, and becomes a named secret.
  ["/mcp?password=readonly", "registered"],
  ["/mcp/v1234567890123", "failed"],
])("the path %s is %s", async (path, result) => {
  const stdin = JSON.stringify({ mcpServers: { s: { url: `https://mcp.example.com${path}` } } });
  expect(await imported({}, "- --dry-run", stdin)).toMatchObject([{ result }]);
});

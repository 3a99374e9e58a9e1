// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the clients' variables.
import { mkdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { startUpstream, tempDir } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readBridgeFile } from "../../apps/cli/src/import/bridge-file.ts";
import { createShell } from "./shell.ts";

// On the embedded database, where a first import and its previews usually run.

const token = "canary-Zq81xPw7Lk2Vb9Tr";
let system, upstream, shell, home, apiKey;

beforeAll(async () => {
  [system, upstream, home] = await Promise.all([
    startSystem({ database: "embedded" }),
    startUpstream({ era: "dual", tools: ["get_issue", "delete_repo"], accepts: (given) => given === token }),
    tempDir(),
  ]);
  shell = createShell(system.dataDir);
  await shell.ok("unit create eng");
  ({ apiKey } = await shell.json("agent register bot --unit eng"));
});
afterAll(() => Promise.all([system?.stop(), upstream?.close()]));

async function save(path, content) {
  const file = join(home, path);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  return file;
}

/** Every run is checked for the secrets that the files hold. */
async function run(line, options = {}) {
  const result = await shell.attempt(`import ${line}`, { ...options, env: { HOME: home, ...options.env } });
  expect(result.stdout + result.stderr).not.toMatch(/canary|hunter2/i);
  return result;
}

async function outcomes(mcpServers, line = "--dry-run", env = {}) {
  return JSON.parse((await run(`- --json ${line}`, { stdin: JSON.stringify({ mcpServers }), env })).stdout);
}

const names = async () => (await shell.json("server list")).map(({ name }) => name);

describe("the usual places", () => {
  const env = () => ({ GITHUB_PAT: token, XDG_CONFIG_HOME: join(home, "apps") });

  beforeAll(async () => {
    const apps = process.platform === "darwin" ? "Library/Application Support" : "apps";
    await save(".claude.json", {
      mcpServers: { GitHub: { type: "http", url: upstream.url, headers: { Authorization: "Bearer ${GITHUB_PAT}" } } },
      projects: { "/srv/a": { mcpServers: { docs: { type: "http", url: "${BASE:-https://docs.example.com}/mcp" } } } },
    });
    await save(".cursor/mcp.json", {
      mcpServers: { gh: { url: upstream.url }, off: { url: "https://off.example.com", disabled: true } },
    });
    await save(`${apps}/Claude/claude_desktop_config.json`, {
      mcpServers: {
        "Bücher API": {
          command: "npx",
          args: ["-y", "mcp-remote@latest", "https://books.example.com/mcp", "--header", "X-API-Key:${KEY}"],
          env: { KEY: "canary-books" },
        },
      },
    });
    await save(`${apps}/Code/User/settings.json`, "// No servers here\n{}");
    await save(
      `${apps}/Code/User/mcp.json`,
      `\ufeff{\r\n  // mine\r\n  "servers": {\r\n    "io.github.acme/docs": { "type": "http", "url": "https://acme.example.com/mcp",
        "headers": { "Authorization": "Bearer \${input:acme-key}", "X-MCP-Readonly": true, }, }, /* end */ },\r\n}`,
    );
  });

  test("a dry run writes nothing, and no token is stored unasked", async () => {
    expect((await run("--dry-run --unit eng", { env: env() })).stdout).toContain("would be registered as github");
    expect(await names()).toEqual([]);
    expect((await run("--unit eng", { env: env() })).code).toBe(0);
    const pending = { approval: { status: "APPROVAL_STATUS_PENDING" } };
    expect(await shell.json("server list")).toMatchObject([
      { ...pending, name: "bucher-api", authMode: "AUTH_MODE_BEARER", bearerHeader: "X-API-Key" },
      { ...pending, name: "docs", url: "https://docs.example.com/mcp", authMode: "AUTH_MODE_NONE" },
      { ...pending, name: "docs-2", plainHeaders: [{ name: "X-MCP-Readonly", value: "true" }] },
      { ...pending, name: "github", authMode: "AUTH_MODE_BEARER", bearerHeader: "" },
    ]);
    expect(await shell.json("binding list")).toMatchObject(Array(4).fill(pending));
    expect(await shell.json("credential list")).toEqual([]);
    expect(upstream.requests).toEqual([]);
  });

  test("a token is offered on a terminal, and a further run changes nothing", async () => {
    const asked = await run("--unit eng --only GitHub", { env: env(), typed: "y\n" });
    expect(asked.stderr).toContain("the token in the variable GITHUB_PAT as the credential of eng for 127.0.0.1");
    await run("--unit eng --store-tokens", { env: env() });
    const log = await shell.json("audit changes");
    await run("--unit eng --store-tokens", { env: { ...env(), GITHUB_PAT: "canary-other" } });
    expect(await shell.json("audit changes")).toEqual(log);
    expect(await shell.json("credential list")).toMatchObject([{ version: 1 }, { version: 1 }]);
  });

  test("after both approvals, which --dry-run previews, calls go out with that token", async () => {
    await shell.ok("server approve github");
    await shell.ok("server refresh github");
    expect(await shell.out("binding approve github eng --dry-run")).toMatch(
      /^This widens access.*github in eng, for bot.*\+ 2 tools: denied → allowed\n +delete_repo, get_issue/s,
    );
    expect(await shell.json("binding list --status approved")).toEqual([]);
    await shell.ok("binding approve github eng");
    await shell.ok("call github__get_issue --unit eng", { stdin: apiKey });
    expect(upstream.calls).toMatchObject([{ tool: "get_issue", secret: token }]);

    const moving = () => shell.out("server update github --url https://new.example.com/mcp --dry-run");
    await expect.poll(moving).toMatch(/1 +bot +eng +github +get_issue +denied \(not_bound\)/);
    expect((await shell.json("server delete github --dry-run")).impact.totals.agentsLosing).toBe(1);
    expect((await shell.json("server get github")).server.url).toBe(upstream.url);
  });
});

test("what was imported can be exported, edited and applied", async () => {
  const stdin = (await shell.out("export")).replace("  eng: {}", "  eng: {}\n  eng/web: {}");
  expect(await shell.out("apply - --yes --prune", { stdin })).toContain("1 to create, 0 to change, 0 to delete");
  expect(await shell.out("plan - --prune", { stdin })).toBe("No changes.\n");
});

test("a URL that may hold a secret is neither registered nor printed", async () => {
  const urls = [
    "https://a.example.com/mcp?api_key=canary#canary",
    "https://a.example.com/mcp?t=hunter2",
    "https://user:canary@a.example.com/mcp",
    "https://a.example.com/s/canaryNjQ4ZDk3YjItZjE/mcp",
    "https://a.example.com/api-key/canary/mcp",
    "https://a.example.com/mcp;token=canary",
    "https://a.example.com/${OTHER}/mcp",
    "https://${MY_TOKEN}.example.com/mcp",
    "canary",
  ];
  const entries = Object.fromEntries(urls.map((url, n) => [`s${n}`, { url }]));
  const results = await outcomes(entries, "--any-path", { OTHER: "canary", MY_TOKEN: "canary" });
  expect(results.map(({ result }) => result)).toEqual(urls.map(() => "failed"));
  expect(await names()).toHaveLength(4);
});

test("a URL with a word of its own is registered only when asked for", async () => {
  const urls = { a: "/canary/mcp", b: "/mcp?t=canary", c: "/mcp?canary", "Jira Cloud": "/jira/v1/mcp?readonly=true" };
  const entries = Object.entries(urls).map(([name, path]) => [name, { url: `https://a.example.com${path}` }]);
  const results = async (line) => (await outcomes(Object.fromEntries(entries), line)).map(({ result }) => result);
  expect(await results("--dry-run")).toEqual(["failed", "failed", "failed", "registered"]);
  expect(await results("--dry-run --any-path")).toEqual(Array(4).fill("registered"));
});

test("an import for a unit that is not the caller's registers nothing", async () => {
  await shell.ok("member create outsider");
  const env = {
    TEAMGATE_CONTROL_URL: system.controlUrl,
    TEAMGATE_TOKEN: (await shell.out("token create outsider")).trim(),
  };
  const [result] = await outcomes({ stray: { url: "https://stray.example.com/mcp" } }, "--unit eng", env);
  expect(result.notes).toEqual([expect.stringContaining("a manager of the unit eng")]);
  expect(await names()).not.toContain("stray");
});

test("a placeholder, or one of two tokens, is not stored", async () => {
  const entry = (url, value) => ({ url, headers: { Authorization: `Bearer ${value}` } });
  const [a, b] = ["https://a.example.com/mcp", "https://b.example.com/mcp"];
  const entries = { a: entry(a, "YOUR_API_KEY"), b: entry(b, "canary-one"), c: entry(b, "canary-two") };
  const [first, second] = await outcomes(entries, "--unit eng --store-tokens");
  expect([first.notes.at(-1), second.notes.at(-1)]).toMatchObject(
    [/only a placeholder/, /different ones/].map((it) => expect.stringMatching(it)),
  );
  expect(await shell.json("credential list")).toHaveLength(2);
});

describe("stdio and SSE servers", () => {
  const env = { PATH: "/usr/bin:/bin", REGION: "eu", MY_TOKEN: token };
  const file = () => join(home, "own/bridge.json");
  const add = (entries, line = "") => outcomes(entries, `--bridge-config ${file()} ${line}`, env);
  const written = async () => JSON.parse((await readFile(file(), "utf8")).replace(/^\/\/.*/, "")).mcpServers;

  test("go to the bridge's file and the registry, and their secrets to the vault", async () => {
    await save("own/bridge.json", '// Ours\n{"mcpServers": {"mine": {"command": "true"}}}');
    const docs = dirname(await save("docs/page.md", ""));
    const entries = {
      "My Files": {
        command: "sh",
        args: ["@acme/server-filesystem", "${userHome}/docs", home],
        disabledTools: ["drop"],
      },
      wiki: { command: "sh", env: { API_KEY: "${MY_TOKEN}", DB: "pg://app:canary@db/a", REGION: "${REGION}" } },
      old: { url: "https://old.example.com/sse?key=canary" },
    };
    const before = await readFile(file(), "utf8");
    await add(entries, "--unit eng --store-tokens --dry-run");
    expect(await readFile(file(), "utf8")).toBe(before);

    const [files, wiki] = await add(entries, "--unit eng --store-tokens");
    expect(files.notes).toContain("Wrote a rule to deny drop for eng.");
    expect(files.notes[0]).toContain(`no network, and ${docs} to write, and ${home} to read`);
    expect(wiki.notes.at(-1)).toContain("Stored the token in its env (API_KEY, DB)");
    expect(await written()).toEqual({
      mine: { command: "true" },
      "my-files": {
        command: "sh",
        args: ["@acme/server-filesystem", docs, home],
        // The home holds the file, so a server that could write there could choose commands.
        sandbox: { network: false, read: [home], write: [docs] },
      },
      wiki: {
        command: "sh",
        args: [],
        env: { API_KEY: "${secret:API_KEY}", DB: "${secret:DB}", REGION: "eu" },
        sandbox: { network: true, read: [], write: [] },
      },
      old: { type: "sse", url: entries.old.url },
    });
    expect([(await stat(file())).mode & 0o777, (await readFile(file(), "utf8")).slice(0, 7)]).toEqual([
      0o600,
      "// Ours",
    ]);
    expect((await shell.json("server get wiki")).server.url).toBe("bridge://local/wiki");

    const log = await shell.json("audit changes");
    expect((await add(entries, "--unit eng --store-tokens")).map(({ result }) => result)).toEqual(
      Array(3).fill("exists"),
    );
    expect(await shell.json("audit changes")).toEqual(log);
  });

  test("a project's servers get neither its tokens nor each other's code", async () => {
    const script = await save("app/tools/server.js", "");
    const [project, data] = [join(home, "app"), dirname(await save("app/data/page.md", ""))];
    const mcpServers = {
      tree: { command: "sh", args: ["server-filesystem", ".", data] },
      own: { command: "sh", args: ["tools/server.js"], env: { API_KEY: token } },
    };
    const source = await save("app/.mcp.json", { mcpServers });
    const [tree, own] = JSON.parse((await run(`${source} --json --bridge-config ${file()}`, { env })).stdout);
    expect((await written()).tree.sandbox).toEqual({ network: false, read: [project], write: [data] });
    expect(tree.notes).toContain(`It can only read ${project}, which holds the program ${script}.`);
    expect(own.notes[0]).toContain(
      `the network (also this host's loopback and private addresses), and ${project} to read`,
    );
    expect((await readBridgeFile({ env: {} }, file())).hide).toEqual([source]);
  });

  test("the project that uv runs is only read", async () => {
    const project = dirname(await save("weather/weather.py", ""));
    await add({ weather: { command: "uv", args: ["--directory", project, "run", "weather.py"] } });
    expect((await written()).weather.sandbox).toMatchObject({ read: [project], write: [] });
  });

  test("server-memory gets a place to write", async () => {
    const [{ notes }] = await add({ graph: { command: "sh", args: ["@modelcontextprotocol/server-memory"] } });
    expect((await written()).graph.env).toEqual({ MEMORY_FILE_PATH: "/home/sandbox/memory.jsonl" });
    expect(notes.join(" ")).toContain("To keep its memory");
  });

  test("another command under a known name is another server", async () => {
    const project = (database) => ({ mcpServers: { db: { command: "sh", args: [database] } } });
    const stdin = JSON.stringify({ projects: { "/a": project("one"), "/b": project("two"), "/c": project("one") } });
    const results = JSON.parse((await run(`- --json --bridge-config ${file()}`, { stdin })).stdout);
    expect(results.map(({ server }) => server)).toEqual(["db", "db-2", undefined]);
    await rm(file());
    expect(await add({ wiki: { command: "true", env: { API_KEY: "x", DB: "${DB}" } } })).toMatchObject([
      { server: "wiki-2" },
    ]);
  });

  test.each([
    [{ args: ["--api-key", "canary"] }, "Argument 2 may be a secret"],
    [{ args: ["--token=canary"] }, "Argument 1 may be a secret"],
    [{ args: ["postgresql://app:canary@db/main"] }, "Argument 1 may be a secret"],
    [{ args: ["${input:key}"] }, "Argument 1 has no value"],
    [{ env: { API_KEY: "<your key>" } }, "only a placeholder"],
    [{ env: { API_KEY: "${input:key}" } }, "only the client has it"],
    [{ env: { A: "${TEAMGATE_DATA_DIR}" } }, "Teamgate's own variables"],
    [{ command: "docker" }, "turned off: a container engine"],
    [{ command: "no-such-program" }, "turned off: its command is not on this machine"],
  ])("%j is told what it lacks or risks", async (entry, note) => {
    const [{ notes }] = await add({ server: { command: "sh", ...entry } }, "--dry-run --unit eng");
    expect(notes.join(" ")).toContain(note);
  });

  test("a damaged file stops the import before anything is registered", async () => {
    await save("own/bridge.json", '{"mcpServers": {\n"a" {}}}');
    const stdin = JSON.stringify({ mcpServers: { unborn: { command: "sh" } } });
    expect((await run(`- --bridge-config ${file()}`, { stdin })).stderr).toContain(`${file()}:2: A colon is missing`);
    expect(await names()).not.toContain("unborn");
    await rm(file());
  });
});

test.each([
  ['{"mcpServers": {\n"a": {"url": "canary"}\n"b": {}}}', ":3: A comma is missing"],
  ['{"mcpServers": {\r\n"a": {"command": "C:\\Users\\canary"}}}', ":2: A backslash must be doubled"],
  ['{"mcpServers": {\n“a”: {}}}', ":2: A quote is curly"],
  ['{"mcpServers": {\n\u00a0"a": {}}}', ":2: There is a no-break space"],
  ['{"mcpServers": {\n"a": {"env": {"K": canary}}}}', ":2: This is not JSON"],
  ['{"mcpServers": {"a": {},\n"a": {}}}', ":2: This name is already used on line 1"],
  ['{"mcpServers": {"a": {"command": "x",\n"args": "canary"}}}', ":2: a: args must be a list"],
  ['{"mcpServers": {\n"a": {"type": "ws", "url": "wss://canary"}}}', ":2: a: Its type is none of"],
  ['{"mcpservers": {}}', ": It has no list of servers"],
  [Buffer.from('\ufeff{"mcpServers": {}}', "utf16le"), ": Cannot read the file: it is not UTF-8"],
  ["[".repeat(100_000), ": It nests too deeply"],
])("broken file %#: the line and the cause", async (content, message) => {
  const file = await save("broken.json", content);
  const { code, stderr } = await run(file);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`error: ${file}${message}`)]);
});

describe("a secret that looks like a host name is not printed", () => {
  test("a host's own labels are held back, and random ones are registered only when asked for", async () => {
    const headers = { Authorization: "Bearer canary-token" };
    const entries = {
      a: { url: "https://canary.example.com/mcp", headers },
      b: { url: "https://${TENANT}.example.co.uk/mcp" },
      c: { url: "https://canary7x9k2m4q8z1.example.com/mcp" },
      billing: { url: "https://mcp.billing.example.com/mcp" },
    };
    expect(await outcomes(entries, "--dry-run --unit eng", { TENANT: "canary" })).toMatchObject([
      { result: "registered", origin: "https://*.example.com" },
      { result: "registered", origin: "https://*.example.co.uk" },
      { result: "failed", notes: [expect.stringContaining("--any-path")] },
      { result: "registered", origin: "https://mcp.billing.example.com" },
    ]);
  });
});

describe("what a client hides stays hidden", () => {
  let made = 0;
  const fresh = () => `https://r${made++}.example.com/mcp`;
  const rulesOf = async (server) =>
    (await shell.json(`policy list --server ${server}`))
      .map(({ action, tool, except = [], ownerName }) =>
        [action.replace("POLICY_ACTION_", "").toLowerCase(), tool, ...except, ownerName || "org"].join(" "),
      )
      .sort();

  test("a disabled tool does not run after both approvals, and a second run changes nothing", async () => {
    const own = await startUpstream({ era: "dual", tools: ["get_issue", "delete_repo"] });
    onTestFinished(() => own.close());
    const entries = { repo: { url: own.url, disabledTools: ["delete_repo"] } };
    expect((await outcomes(entries, "--unit eng --dry-run"))[0].notes).toContain("It would deny delete_repo for eng.");
    await outcomes(entries, "--unit eng");
    const log = await shell.json("audit changes");
    await outcomes(entries, "--unit eng");
    expect(await shell.json("audit changes")).toEqual(log);
    for (const line of ["server approve repo", "binding approve repo eng", "server refresh repo"]) await shell.ok(line);
    await shell.ok("call repo__get_issue --unit eng", { stdin: apiKey });
    await shell.fails("call repo__delete_repo --unit eng", 1, { stdin: apiKey });
    expect(own.calls.map(({ tool }) => tool)).toEqual(["get_issue"]);

    // Without a unit, it would take a tool from everyone who uses the server.
    const [later] = await outcomes({ repo: { url: own.url, disabledTools: ["get_issue"] } }, "");
    expect(later.notes).toContain("teamgate policy set repo get_issue --action deny");
    expect(await rulesOf("repo")).toEqual(["deny delete_repo eng"]);
  });

  test.each([
    [{ disabled_tools: ["a", " b "] }, {}, ["deny a org", "deny b org"]],
    [{ excludeTools: ["a"], includeTools: ["a", "b(x)"] }, {}, ["deny * a b org", "deny a org"]],
    [{ enabledTools: [] }, {}, ["deny * org"]],
    [{ tools: ["get_*"] }, {}, ["deny * get_* org"]],
    [{ tools: ["*"], disabledTools: [], alwaysAllow: ["a"] }, {}, []],
    [{}, { tools: { exclude: ["run_shell_command(rm)", "NAME__a", "other__b"] } }, ["deny a org"]],
    [{}, { tools: ["fs_read", "@NAME/a"] }, ["deny * a org"]],
    [{}, { permissions: { deny: ["Bash", "mcp__NAME__a", "mcp__other"] } }, ["deny a org"]],
    [
      {},
      { permissions: { deny: ["mcp__*__delete*"], ask: ["mcp__NAME"] } },
      ["deny delete* org", "require_approval * org"],
    ],
    [{ tools: ["a"] }, { permissions: { ask: ["mcp__*"] } }, ["deny * a org", "require_approval a org"]],
  ])("%j in %j", async (entry, settings, rules) => {
    const name = `form${made}`;
    const file = { ...settings, mcpServers: { NAME: { httpUrl: fresh(), ...entry } } };
    await run("-", { stdin: JSON.stringify(file).replaceAll("NAME", name) });
    expect(await rulesOf(name)).toEqual(rules);
  });

  test("a hidden tool is denied beside the approval that it needs", async () => {
    const url = fresh();
    await outcomes({ approving: { url } }, "");
    await shell.ok("policy set approving drop --action require_approval");
    await outcomes({ approving: { url, disabledTools: ["drop"] } }, "");
    expect(await rulesOf("approving")).toEqual(["deny drop org", "require_approval drop org"]);
  });

  test("entries for one URL add up", async () => {
    const url = fresh();
    const both = { url, includeTools: ["get_*", "a"] };
    await outcomes({ both, twin: { serverUrl: url, tools: ["get_x", "b"], disabledTools: ["c"] } }, "");
    expect(await rulesOf("both")).toEqual(["deny * get_x org", "deny c org"]);
  });

  test("Claude Code's settings are read beside its servers", async () => {
    const entry = () => ({ type: "http", url: fresh() });
    const mcpServers = { "my.db": entry(), off: entry(), rejected: entry(), banned: entry() };
    const file = await save("project/.mcp.json", { mcpServers });
    await save("own/.claude.json", { projects: { [dirname(file)]: { disabledMcpServers: ["off"] } } });
    await save("own/.claude/settings.json", {
      permissions: { deny: ["mcp__my_db__drop"] },
      deniedMcpServers: [{ serverUrl: mcpServers.banned.url.replace("/mcp", "/*") }],
    });
    const local = "project/.claude/settings.local.json";
    const results = async () => JSON.parse((await run(`${file} --json`, { env: { HOME: join(home, "own") } })).stdout);
    await save(local, '{"permissions": {"deny": ["canary" "b"]}}');
    expect((await results())[0]).toMatchObject({ result: "failed", notes: [expect.stringContaining(local)] });
    await save(local, { permissions: { deny: ["mcp__my_db__wipe"] }, disabledMcpjsonServers: ["rejected"] });
    expect((await results()).map(({ result }) => result)).toEqual(["registered", "skipped", "skipped", "skipped"]);
    expect(await rulesOf("my-db")).toEqual(["deny drop org", "deny wipe org"]);
  });

  test("a server that Gemini CLI does not connect to is skipped", async () => {
    const mcpServers = { a: { url: fresh() }, b: { url: fresh() }, c: { url: fresh() } };
    const stdin = JSON.stringify({ mcp: { allowed: ["a", "b"], excluded: ["b"] }, mcpServers });
    const results = JSON.parse((await run("- --json --dry-run", { stdin })).stdout);
    expect(results.map(({ result }) => result)).toEqual(["registered", "skipped", "skipped"]);
  });

  test("what cannot become a rule is said", async () => {
    const [unknown, broken] = await outcomes({
      odd: { url: fresh(), toolFilter: { hide: "x" } },
      broken: { url: fresh(), disabledTools: "a" },
    });
    expect(unknown).toMatchObject({ result: "failed", notes: [expect.stringContaining("toolFilter")] });
    expect(broken).toMatchObject({ result: "failed", notes: [expect.stringContaining("must be a list")] });
  });

  test("someone who may write no rule registers no server that needs one", async () => {
    await shell.ok("member create plain");
    const token = (await shell.out("token create plain")).trim();
    const env = { TEAMGATE_CONTROL_URL: system.controlUrl, TEAMGATE_TOKEN: token };
    const [result] = await outcomes({ needy: { url: fresh(), disabledTools: ["a"] } }, "", env);
    expect(result).toMatchObject({ result: "failed", notes: [expect.stringContaining("an admin")] });
    expect(await names()).not.toContain("needy");
  });
});

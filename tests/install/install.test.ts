import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { chown, cp, mkdtemp, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { connectClient, startRedis, startUpstream, tempDir } from "@teamgate/testkit";
import { runToEnd, startServing } from "@teamgate/testkit/system";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { createShell } from "../cli/shell.ts";

// Run by `./dev installs`, apart from the other tests, because npm and pnpm need their registry.

const root = join(import.meta.dirname, "../..");
const nobody = 65534;
const isRoot = process.getuid() === 0;
const asOrdinaryUser = isRoot ? ["setpriv", `--reuid=${nobody}`, `--regid=${nobody}`, "--clear-groups"] : [];
const usualPlace = process.platform === "darwin" ? "Library/Application Support/teamgate" : ".local/share/teamgate";
const npmInstall = ["install", "--no-audit", "--no-fund", "--prefer-offline"];
const stops = [];

async function run(cwd, program, ...args) {
  return (await promisify(execFile)(program, args, { cwd })).stdout.trim();
}

/** A directory of the ordinary user's, beside those of `tempDir`, which only the test's own user can reach. */
async function usersDir() {
  const dir = await mkdtemp(join(process.env.TESTKIT_RUN_DIR, "user"));
  if (isRoot) await chown(dir, nobody, nobody);
  return dir;
}

async function serving(commandLine, env) {
  const served = await startServing(commandLine, env);
  stops.push(served.kill);
  return served;
}

/** A PATH with a Node.js that the user can run. One that ./dev put into root's checkout may be out of their reach. */
async function usersPath() {
  const tried = await runToEnd([...asOrdinaryUser, "/usr/bin/env", process.execPath, "--version"]);
  if (tried.code === 0) return process.env.PATH;
  const copy = await usersDir();
  await run(copy, "cp", "-a", join(process.execPath, "../.."), "node");
  return `${copy}/node/bin:${process.env.PATH}`;
}

const pack = async (...args) => (await run(root, "./dev", "pack", ...args)).split("\n").at(-1);

/** A repository of the checkout as it is now, committed or not. */
async function gitUrl() {
  const repository = await tempDir();
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  await run(repository, ...git, "init");
  await run(root, ...git, `--git-dir=${repository}/.git`, "add", "--all");
  await run(repository, ...git, "commit", "--no-verify", "--message=test");
  return `git+file://${repository}`;
}

/** Installs the command, and runs `teamgate up` from it with nothing but a home. */
async function installAndStart(source) {
  const [prefix, home, name] = await Promise.all([usersDir(), usersDir(), source]);
  await run(prefix, "npm", ...npmInstall, "--global", "--prefix", prefix, name);
  const teamgate = [...asOrdinaryUser, join(prefix, "bin/teamgate")];
  const env = {
    HOME: home,
    PATH: await usersPath(),
    XDG_DATA_HOME: undefined,
    TEAMGATE_SAMPLE_DIR: undefined,
    NODE_COMPILE_CACHE: undefined,
  };
  const { ready } = await serving([...teamgate, "up", "--json", "--edge-port=0", "--control-port=0"], env);
  const cli = (...args) => runToEnd([...teamgate, ...args], { env });
  return {
    ...ready,
    teamgate,
    env,
    cli,
    dataDir: join(home, usualPlace),
    folder: join(prefix, "lib/node_modules/teamgate"),
  };
}

/** The example, as it lies in the checkout but outside the workspace. */
async function installExample() {
  const [outside, tarball] = await Promise.all([tempDir(), pack("api")]);
  const example = join(outside, "examples/team-directory");
  await cp(tarball, join(outside, "dist", basename(tarball)));
  const filter = (path) => !/(node_modules|package-lock\.json)$/.test(path);
  await cp(join(root, "examples/team-directory"), example, { recursive: true, filter });
  await run(example, "npm", ...npmInstall, "--include=dev");
  return example;
}

const installed = {};
let example;

beforeAll(async () => {
  [installed.tarball, installed.git, example] = await Promise.all([
    installAndStart(pack()),
    installAndStart(gitUrl()),
    installExample(),
  ]);
}, 600_000);
afterAll(() => Promise.all(stops.map((stop) => stop())));

test.each(["tarball", "git"])("installed from %s, up runs as an ordinary user", async (source) => {
  const { cli, dataDir, controlUrl } = installed[source];
  expect(await cli("--version")).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: "" });
  expect(await cli("unit", "create", "eng")).toMatchObject({ code: 0 });
  const { uid, mode } = await stat(dataDir);
  expect([uid, mode & 0o777]).toEqual([isRoot ? nobody : process.getuid(), 0o700]);

  const link = new URL((await cli("sign-in-link")).stdout.trim());
  const form = { method: "POST", body: link.searchParams, headers: { origin: link.origin }, redirect: "manual" };
  const cookie = (await fetch(link, form)).headers.getSetCookie().map((it) => it.split(";")[0]);
  const page = await (await fetch(`${controlUrl}/teams`, { headers: { cookie: cookie.join("; ") } })).text();
  const script = await fetch(`${controlUrl}/${/assets\/[\w-]+\.js/.exec(page)}`);
  expect([script.status, script.headers.get("content-type")]).toEqual([200, expect.stringContaining("javascript")]);
});

describe("with a team and a server", () => {
  let unit, key;

  beforeAll(async () => {
    const upstream = await startUpstream({ era: "modern", tools: ["ping"] });
    stops.push(upstream.close);
    const shell = createShell(installed.tarball.dataDir);
    ({ unit } = await shell.json("unit create ops"));
    await shell.grant("svc", upstream.url, "ops");
    key = (await shell.out("agent register bot --unit ops")).trim();
  });

  test("an installed edge tunes itself, forks workers, and loads no database driver, vault or OpenAPI parser", async () => {
    const { teamgate, env } = installed.tarball;
    const redis = await startRedis();
    stops.push(redis.stop);
    const hook = `import { registerHooks } from "node:module";
      registerHooks({ load(url, context, next) {
        const loaded = next(url, context);
        if (/PostgresError|pglite\\.wasm|function addRootKey|YAMLException/.test(loaded.source)) throw new Error("refused " + url);
        return loaded;
      } });`;
    const guarded = { ...env, NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hook)}` };
    expect((await runToEnd([...teamgate, "control", "--port=0"], { env: guarded })).stderr).toContain("refused file:");

    const flags = ["--json", "--port=0", "--workers=2", `--redis-url=${redis.url}`, "--allow-network=127.0.0.0/8"];
    const { ready, pid } = await serving([...teamgate, "edge", ...flags], guarded);
    expect(await run(root, "ps", "-ww", "-o", "args=", "-p", String(pid))).toContain("--max-semi-space-size");
    const client = await connectClient(`${ready.edgeUrl}/mcp/team/${unit.id}`, key);
    expect((await client.callTool({ name: "svc__ping", arguments: {} })).isError).toBeFalsy();
    await client.close();
  });

  test("the example type-checks against the clients' package, and serves", async () => {
    const { controlUrl, adminTokenFile } = installed.tarball;
    await run(example, "npm", "run", "check");
    expect(await run(example, "npm", "ls", "--depth=0")).toContain(`@teamgate/api@${manifest.version}`);
    const env = { TEAMGATE_CONTROL_URL: controlUrl, PORT: "0" };
    const { url } = (await serving([process.execPath, join(example, "server.ts")], env)).ready;
    const get = (token) => fetch(url, { headers: { authorization: `Bearer ${token}` } });
    const teams = await get((await readFile(adminTokenFile, "utf8")).trim());
    expect(await teams.json()).toContainEqual({ path: "ops", url: expect.stringContaining(unit.id), servers: ["svc"] });
    const refused = await get("wrong");
    expect([refused.status, (await refused.json()).reason]).toEqual([401, "token_invalid"]);
  });
});

test("the package depends on nothing, and has a licence for each library in it", async () => {
  const { folder } = installed.tarball;
  expect(existsSync(join(folder, "node_modules"))).toBe(false);
  expect(JSON.parse(await readFile(join(folder, "package.json"), "utf8")).scripts).not.toHaveProperty("prepare");
  const notices = await readFile(join(folder, "third_party/NOTICES.md"), "utf8");
  for (const app of ["cli", "console"]) {
    const list = await readFile(join(folder, "apps", app, "dist/licenses.md"), "utf8");
    expect(list).toContain("Permission is hereby granted");
    const withoutText = [...list.matchAll(/^## (\S+) - .*\s*(?=^## \S+ - |$(?![\s\S]))/gm)].map(([, name]) => name);
    expect(withoutText).toContain("@connectrpc/connect");
    expect(withoutText.filter((name) => !notices.includes(`\`${name}\``))).toEqual([]);
  }
});

test("on too old a Node.js, the command says which it needs", async () => {
  const old = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"22.9.0"})';
  const { code, stderr } = await runToEnd([process.execPath, "--import", old, installed.tarball.teamgate.at(-1), "up"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("needs Node.js 22.19 or later")]);
});

// biome-ignore-all lint/suspicious/noTemplateCurlyInString: a secret that looks like a variable.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { chmod, copyFile, mkdir, readFile, rename, symlink, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { findProgram, serveOnLoopback } from "@teamgate/testkit";
import { expect, onTestFinished, test } from "vitest";
import { createMachine, probeServer, startProbe } from "./file-bridge.ts";

const closed = { network: false, read: [], write: [] };

async function serve(handler) {
  const site = await serveOnLoopback(handler);
  onTestFinished(site.close);
  return site;
}

async function probe(machine, sandbox, rest = {}, token = undefined) {
  const { ticketFor, connect, ...bridge } = await startProbe(machine, { sandbox: { ...closed, ...sandbox }, ...rest });
  return { ...bridge, ...(await connect(ticketFor("a", token))), another: () => connect(ticketFor("b")) };
}

test("a server gets its entry's variables and paths, and nothing else", async () => {
  const machine = await createMachine();
  const { path } = machine;
  for (const file of ["home/notes", "home/data/root.key", "docs/page", "program/other"])
    await writeFile(path(file), "text");
  const site = await serve((_, response) => response.end());
  const token = "--setenv OTHER ${HOME} $(id) A=b";
  const { call } = await probe(machine, { read: [path("docs")], write: [path("out")] }, {}, token);

  const own = await call("whoami");
  expect(own.token).toBe(hash("sha256", token));
  expect(Object.keys(own.env).sort()).toEqual(["API_TOKEN", "HOME", "LANG", "PATH", "PWD"]);
  for (const file of ["home/notes", "home/data/root.key", "program/other"]) {
    expect(await call("read", { path: path(file) }), file).toBe("ENOENT");
  }
  expect(await call("read", { path: path("docs/page") })).toBe("text");
  expect(await call("write", { path: path("docs/page") })).toBe("EROFS");
  await call("write", { path: path("out/file") });
  expect(await readFile(path("out/file"), "utf8")).toBe(own.instance);
  expect((await call("list", { path: "/proc" })).filter((name) => /^\d+$/.test(name))).toEqual(["1", "2"]);
  expect(await call("get", { url: site.url })).toBe("ECONNREFUSED");

  const [child] = execFileSync("pgrep", ["-x", "-P", `${process.pid}`, "bwrap"], { encoding: "utf8" })
    .trim()
    .split(/\s+/);
  expect(await readFile(`/proc/${child}/cmdline`, "utf8")).toMatch(
    /bwrap\0--args\0003\0--\0[^\0]+\0[^\0]+probe.mjs\0$/,
  );
  expect(await readFile(`/proc/${child}/environ`, "utf8")).toBe("");
});

test("with the network and the whole home, it still has neither the bridge nor the data", async () => {
  const machine = await createMachine();
  const { path } = machine;
  for (const file of ["home/notes", "home/data/root.key", "home/bridge.json"]) await writeFile(path(file), "text");
  machine.hidden.push(path("home/bridge.json"));
  const { call, url } = await probe(machine, { network: true, read: [path("home")] });
  expect(await call("get", { url: `${url}/mcp/probe` })).toBe(401);
  expect(await call("read", { path: path("home/notes") })).toBe("text");
  expect(await call("list", { path: path("home/data") })).toEqual([]);
  expect(await call("read", { path: path("home/bridge.json") })).not.toBe("text");
});

test("an entry that cannot be confined stops the start", async () => {
  const machine = await createMachine();
  const { path } = machine;
  await symlink(path("home/data"), path("link"));
  const start = (sandbox, changes = {}) =>
    startProbe({ ...machine, ...changes }, { sandbox: { ...closed, ...sandbox } });
  await expect(start({ read: [path("link")] })).rejects.toThrow("is Teamgate's own");
  await expect(start({ write: [path("home")] })).rejects.toThrow("can only be read");
  await expect(start({ read: ["/"] })).rejects.toThrow("the whole machine");
  await expect(start({}, { env: { PATH: path("docs") } })).rejects.toThrow(/bwrap on the PATH.*"sandbox": false/);
});

test("a folder above the home is given without it", async () => {
  const machine = await createMachine();
  const { path } = machine;
  await mkdir(path("home/shared"));
  for (const file of ["home/notes", "home/shared/page", "docs/page"]) await writeFile(path(file), "text");
  const root = dirname(path("home"));
  const stated = await probe(machine, { read: [root, path("home/shared")] });
  const named = await probe(machine, {}, { args: [path("program/probe.mjs"), root, path("home/shared")] });
  for (const { call } of [stated, named]) {
    expect(await call("read", { path: path("home/notes") })).toBe("ENOENT");
    for (const file of ["home/shared/page", "docs/page"]) expect(await call("read", { path: path(file) })).toBe("text");
  }
  await expect(probe({ ...machine, hidden: [] }, { write: [root] })).rejects.toThrow("can only be read");
});

test("a script in the home runs by its relative path, with what it imports and no more", async () => {
  const machine = await createMachine();
  const { path } = machine;
  await mkdir(path("home/lib"));
  await copyFile(probeServer, path("home/lib/probe.mjs"));
  await writeFile(path("home/main.mjs"), 'import "./middle.cjs";');
  await writeFile(path("home/middle.cjs"), 'require("./lib/last");');
  await writeFile(path("home/lib/last.js"), "import('./probe.mjs');");
  for (const file of ["home/other.mjs", "home/settings.yaml"]) await writeFile(path(file), "text");
  const { call } = await probe(machine, {}, { args: ["main.mjs", "--config=./settings.yaml"], cwd: path("home") });
  expect(await call("read", { path: "settings.yaml" })).toBe("text");
  expect(await call("read", { path: "other.mjs" })).toBe("ENOENT");
});

test("a Python script has the modules beside it that it imports", async () => {
  const machine = await createMachine();
  const { path } = machine;
  await mkdir(path("docs/tools"));
  await writeFile(path("docs/server.py"), "import os, helper as h\nfrom tools.search import run\n");
  for (const file of ["helper.py", "tools/search.py", "other.py"]) await writeFile(path(`docs/${file}`), "pass");
  const { call } = await probe(machine, {}, { args: [path("program/probe.mjs"), path("docs/server.py")] });
  expect(await call("list", { path: path("docs") })).toEqual(["helper.py", "server.py", "tools"]);
});

test("no server can write where a program is, and a script among Teamgate's files stops the start", async () => {
  const machine = await createMachine();
  const { path } = machine;
  for (const folder of [path("program"), import.meta.dirname.replace(/test$/, "src")]) {
    await expect(probe(machine, { write: [folder] })).rejects.toThrow(/holds the program .*can only be read/);
  }
  await copyFile(probeServer, path("home/data/probe.mjs"));
  await expect(probe(machine, {}, { args: [path("home/data/probe.mjs")] })).rejects.toThrow("is Teamgate's own");
});

test("a file that the operator hides stays hidden in a folder that can be written", async () => {
  const machine = await createMachine();
  const { path } = machine;
  await mkdir(path("out/.cursor"));
  await writeFile(path("out/.cursor/mcp.json"), "text");
  const { call } = await probe({ ...machine, withheld: [path("out/.cursor/mcp.json")] }, { write: [path("out")] });
  expect(await call("read", { path: path("out/.cursor/mcp.json") })).not.toBe("text");
  expect(await call("write", { path: path("out/.cursor/rules") })).toBe("written");
  expect(await call("move", { from: path("out/.cursor"), to: path("out/moved") })).toBe("EBUSY");
});

test("a path that has become a link is not followed", async () => {
  const machine = await createMachine();
  const { path } = machine;
  const { another } = await probe(machine, { read: [path("docs")] });
  await rename(path("docs"), path("moved"));
  await symlink(path("home"), path("docs"));
  await expect(another()).rejects.toThrow("leads elsewhere");
});

test.each(["an overlay", "a copy"])("npx downloads once with no secret, and each process gets %s", async (kind) => {
  const machine = await createMachine();
  const { path } = machine;
  if (kind === "a copy") {
    const older = `#!/bin/sh\ncase "$*" in *overlay*) exit 1 ;; esac\nexec ${findProgram("bwrap")} "$@"\n`;
    await writeFile(path("out/bwrap"), older, { mode: 0o700 });
    machine.env.PATH = `${path("out")}:${machine.env.PATH}`;
  }
  const manifest = {
    name: "probe",
    version: "1.0.0",
    bin: { probe: "probe.mjs" },
    scripts: { postinstall: 'echo "token:$API_TOKEN" >"$HOME/installed"' },
  };
  await mkdir(path("package"));
  await writeFile(path("package/package.json"), JSON.stringify(manifest));
  await copyFile(probeServer, path("package/probe.mjs"));
  await chmod(path("package/probe.mjs"), 0o755);
  const tarball = execFileSync("tar", ["-cz", "-C", path(""), "package"]);
  const asked = [];
  const registry = await serve(({ url }, response) => {
    asked.push(url);
    const dist = { tarball: `${registry.url}/probe.tgz`, shasum: hash("sha1", tarball) };
    const versions = { "1.0.0": { ...manifest, hasInstallScript: true, dist } };
    const packument = JSON.stringify({ name: "probe", "dist-tags": { latest: "1.0.0" }, versions });
    response.end(url.endsWith(".tgz") ? tarball : packument);
  });
  const env = new Map([
    ["API_TOKEN", [{ secret: "TOKEN" }]],
    ["npm_config_registry", [registry.url]],
    ["npm_config_audit", ["false"]],
  ]);
  const { call, another } = await probe(machine, {}, { command: "npx", args: ["-y", "probe@latest"], env });
  expect(await call("read", { path: "/home/sandbox/installed" })).toBe("token:\n");
  expect(await call("write", { path: "/home/sandbox/installed" })).toBe("written");
  expect(await call("get", { url: registry.url })).toBe("ECONNREFUSED");
  expect(await (await another()).call("read", { path: "/home/sandbox/installed" })).toBe("token:\n");
  expect(asked.filter((url) => url.endsWith(".tgz"))).toHaveLength(1);
});

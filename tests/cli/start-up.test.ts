import { statSync } from "node:fs";
import { runToEnd, startSystem, teamgate } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { createShell } from "./shell.ts";

const listFiles = `import { registerHooks } from "node:module";
  registerHooks({ load(url, context, next) {
    if (url.startsWith("file:")) process.stderr.write(url + "\\n");
    return next(url, context);
  } });`;

test("a command loads none of the servers, and asks only for the names that it prints", async () => {
  const system = await startSystem();
  onTestFinished(() => system.stop());
  const hooked = teamgate.toSpliced(1, 0, `--import=data:text/javascript,${encodeURIComponent(listFiles)}`);
  const { code, stderr } = await runToEnd([...hooked, "whoami", "--data-dir", system.dataDir]);
  expect(code).toBe(0);
  const loaded = stderr.split("\n").filter((line) => line.startsWith("file:"));
  const unused = /\/(apps\/(control|edge)|packages\/(openapi|detect)|node_modules\/(undici|postgres|zod|yaml|pino))\//;
  expect(loaded.filter((url) => unused.test(url))).toEqual([]);
  // The bundler's files have no telling names, and it may tie a server's code to a library that both use.
  if (process.env.TESTKIT_COMPILED) {
    expect(loaded.reduce((sum, url) => sum + statSync(new URL(url)).size, 0)).toBeLessThan(2e6);
  }

  const { unit } = await system.admin.orgs.createUnit({ name: "eng" });
  await system.admin.agents.registerAgent({ name: "bot", unitIds: [unit.id] });
  const shell = createShell(system.dataDir);
  expect(await shell.out("agent get bot")).toMatch(/units +eng\n/);
  expect([...shell.rpcs].join()).not.toContain("ListUnits");

  const names = Array.from({ length: 12 }, (_, n) => `team${n}`);
  const units = await Promise.all(names.map((name) => system.admin.orgs.createUnit({ name })));
  await system.admin.agents.registerAgent({ name: "busy", unitIds: units.map(({ unit }) => unit.id) });
  expect(await shell.out("agent get busy")).toContain(names.join(", "));
});

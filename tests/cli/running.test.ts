import { execFile } from "node:child_process";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { tempDir } from "@teamgate/testkit";
import { expect, test } from "vitest";
import { findRunning, recordRunning } from "../../apps/cli/src/session/data-dir.ts";

const controlUrl = "http://127.0.0.1:1";

function inAnotherProcess(dataDir, work) {
  const script = `import * as it from ${JSON.stringify(new URL("../../apps/cli/src/session/data-dir.ts", import.meta.url))}; ${work}`;
  return promisify(execFile)(process.execPath, ["--input-type=module", "--eval", script, dataDir]);
}

test("a crashed gateway's record does not count, though another program has its process id", async () => {
  const dataDir = await tempDir();
  await inAnotherProcess(dataDir, `await it.recordRunning(process.argv[1], { controlUrl: "${controlUrl}" })`);
  const file = join(dataDir, "running.json");
  await writeFile(file, JSON.stringify({ ...JSON.parse(await readFile(file, "utf8")), pid: process.pid }));
  expect(await findRunning(dataDir)).toBeUndefined();

  const takeBack = await recordRunning(dataDir, { controlUrl });
  const found = await inAnotherProcess(dataDir, "console.log((await it.findRunning(process.argv[1])).controlUrl)");
  expect(found).toEqual({ stdout: `${controlUrl}\n`, stderr: "" });
  await takeBack();
  expect(await readdir(dataDir)).toEqual([]);
});

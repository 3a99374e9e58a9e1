import { mkdir, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tempDir } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { connectDatabase } from "../../apps/control/src/platform/database/open.ts";
import { createShell } from "../cli/shell.ts";
import { petsDocument } from "./pets.ts";
import { useApi } from "./stage.ts";

const system = await startSystem({ database: "embedded" });
afterAll(system.stop);
const shell = createShell(system.dataDir);

test("an org file names a document beside it, and its export and a backup bring the API back", async () => {
  const [api, root] = await Promise.all([useApi(), tempDir()]);
  const folder = join(root, "org");
  await mkdir(folder);
  const file = join(folder, "org.yaml");
  const name = (openapi: string) =>
    writeFile(
      file,
      `version: 1\nservers:\n  pets:\n    url: ${api.base}\n    auth: none\n    status: approved\n    transport: openapi\n    openapi: ${openapi}\n`,
    );
  const document = JSON.stringify(petsDocument(), undefined, 1);
  await writeFile(join(root, "outside.json"), document);
  await symlink(join(root, "outside.json"), join(folder, "link.json"));
  for (const path of ["../outside.json", "link.json"]) {
    await name(`{file: ${path}}`);
    expect(await shell.fails(`plan ${file}`)).toMatch(/org.yaml:8.*at or below/);
  }

  await name("{file: pets.json, methods: [get]}");
  await writeFile(join(folder, "pets.json"), document.replace('"paths":', '"paths"'));
  expect(await shell.fails(`apply ${file} --yes`)).toMatch(/org.yaml:8.*line 12, column 10: A colon is missing/);
  expect(await shell.json("server list")).toEqual([]);
  await writeFile(join(folder, "pets.json"), document);
  expect(await shell.out(`apply ${file} --yes`)).toMatch(/sha256.*Applied 1 change/s);
  expect(await shell.out("server refresh pets")).toContain("2 tools");
  expect((await shell.json(`plan ${file}`)).plan.changes).toEqual([]);

  const stdin = await shell.out("export");
  expect((await shell.json("plan -", { stdin })).plan.changes).toEqual([]);
  const env = { TEAMGATE_TOKEN: await shell.out("org create other") };
  await shell.ok("apply - --yes", { stdin, env });
  expect(await shell.out("server document pets", { env })).toBe(document);
  await name("{sha256: abc}");
  expect(await shell.fails(`plan ${file}`)).toContain("no document with this digest");

  const [backup, dataDir] = [join(root, "backup.gz"), join(root, "restored")];
  await shell.ok(`backup ${backup}`);
  await shell.ok(`restore ${backup} --data-dir ${dataDir} --root-key-file ${system.dataDir}/root.key`);
  const { pool, close } = await connectDatabase(dataDir, undefined);
  onTestFinished(close);
  expect(await pool`select document from openapi_documents`).toEqual([{ document }, { document }]);
});

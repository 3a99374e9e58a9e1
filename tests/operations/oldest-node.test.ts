import { glob, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "../..");
/** The compiler knows these and the tests' runtime has them, so nothing else would notice. */
const added =
  /\b(?:Promise\.try|RegExp\.escape|Error\.isError|Math\.f16round|Atomics\.pause|Intl\.DurationFormat)\b|new (?:(?:Async)?DisposableStack|Float16Array|URLPattern|SuppressedError|CloseEvent)\b/;

test("what is shipped uses nothing that Node.js 22 lacks", async () => {
  const exclude = ["**/*.test.ts", "apps/console/**", "packages/testkit/**"];
  const files = await Array.fromAsync(glob("{apps,packages}/*/src/**/*.ts", { cwd: root, exclude }));
  expect(files).toContain("apps/edge/src/index.ts");
  const uses = [];
  for (const file of files) {
    const code = (await readFile(join(root, file), "utf8")).replace(/^\s*(?:\/\/|\/?\*).*/gm, "");
    const [name] = added.exec(code) ?? [];
    if (name) uses.push(`${file}: ${name}`);
  }
  expect(uses).toEqual([]);
});

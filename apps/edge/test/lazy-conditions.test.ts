import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

// In a process of its own, where nothing else has loaded the library.
const script = `
  let loaded = false;
  process.getBuiltinModule("node:module").registerHooks({
    resolve(specifier, context, next) {
      loaded ||= specifier === "@bufbuild/cel";
      return next(specifier, context);
    },
  });
  await import("../src/index.ts");
  const { loadConditions } = await import("../src/views/conditions.ts");
  for (const conditions of [[], [{ expression: "true" }]]) {
    await loadConditions([{ conditions }]);
    console.log(String(loaded));
  }`;

test("an edge loads the CEL library only for a tool with a condition", async () => {
  const args = ["--input-type=module", "--eval", script];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname });
  expect(stdout).toBe("false\ntrue\n");
});

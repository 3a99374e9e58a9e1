import { expect, test } from "vitest";
import { announce } from "./commands.ts";

function announced(adminTokenFile: string) {
  const lines = [];
  announce({ line: (text) => lines.push(text) }, { adminTokenFile });
  return lines.at(-1);
}

test("a start names the admin's token file only if it is there", () => {
  expect(announced(import.meta.filename)).toBe(`  Admin token    ${import.meta.filename}`);
  expect(announced(`${import.meta.dirname}/admin.token`)).toMatch(/Admin token +none here.*recover-admin/);
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { exposedName } from "./exposed-name.ts";

// Clients keep these names in their own settings, so a change here breaks them.
test.each([
  ["get_issue", 64, "github__get_issue"],
  ["a__b", 64, "github__a__b"],
  ["a".repeat(56), 64, `github__${"a".repeat(56)}`],
  ["repos.list", 64, "github__repos_list_-g03g3gnw2k"],
  ["a".repeat(70), 64, `github__${"a".repeat(44)}_-a5rczn1qtu`],
  ["a".repeat(70), 40, `github__${"a".repeat(20)}_-a5rczn1qtu`],
  ["検索", 64, "github____-djvrre5dv2"],
])("%s under a limit of %i is always %s", (name, limit, exposed) => {
  expect(exposedName("github", name, limit)).toBe(exposed);
});

test("names that clean or shorten to the same text stay apart", () => {
  const long = "x".repeat(80);
  const names = ["a_b", "a.b", "a/b", "a b", "a..b", "é", "e\u0301", "検索", "取得", `${long}1`, `${long}2`];
  for (const limit of [40, 64]) {
    expect(new Set(names.map((name) => exposedName("s", name, limit))).size).toBe(names.length);
  }
});

test("a name made to equal another's hashed form cannot take its place", () => {
  const victim = exposedName("github", "repos.delete", 64);
  const first = exposedName("github", victim.slice("github__".length), 64);
  const second = exposedName("github", first.slice("github__".length), 64);
  expect(new Set([victim, first, second]).size).toBe(3);
});

test("every name fits the limit, keeps its server's name whole, and belongs to one tool of one server", async () => {
  const server = fc.oneof(fc.constantFrom("a", "a-", "s".repeat(24)), fc.stringMatching(/^[a-z][a-z0-9-]{0,23}$/));
  const name = fc.oneof(
    fc.string({ unit: "binary", minLength: 1, maxLength: 90, size: "max" }),
    fc.string({ unit: fc.constantFrom("a", "_", "-", "."), minLength: 1, maxLength: 70, size: "max" }),
  );
  const tools = fc.uniqueArray(fc.tuple(server, name), { minLength: 20, selector: JSON.stringify });
  const holds = (pairs, limit) => {
    const exposed = pairs.map(([serverName, tool]) => exposedName(serverName, tool, limit));
    expect(new Set(exposed).size).toBe(pairs.length);
    for (const [n, text] of exposed.entries()) {
      expect(text).toMatch(new RegExp(`^(?=${pairs[n][0]}__)[A-Za-z0-9_-]{1,${limit}}$`));
    }
  };
  await fc.assert(fc.property(tools, fc.integer({ min: 40, max: 64 }), holds), { seed: 3 });
});

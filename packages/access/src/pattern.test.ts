import * as fc from "fast-check";
import { expect, test } from "vitest";
import { matches } from "../test/naive.ts";
import { isCatchAll, matchesPattern } from "./pattern.ts";

test.each([
  ["delete_*", "delete_", true],
  ["delete_*", "undelete_x", false],
  ["delete", "Delete", false],
  ["a.b", "axb", false],
  ["a?", "ab", false],
  ["[a]*", "[a]", true],
  ["ab*ba", "aba", false],
  ["a*b", "a\nb", true],
  ["*a".repeat(200).concat("*b"), "a".repeat(1024), false],
])("case %#: only the star is special, and the whole name must fit", (pattern, name, fits) => {
  expect(matchesPattern(pattern, name)).toBe(fits);
});

test("matching agrees with a regular expression", async () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  let hits = 0;
  const agrees = (pattern, name) => {
    hits += Number(matches(pattern, name));
    return matchesPattern(pattern, name) === matches(pattern, name);
  };
  const property = fc.property(text("a", "a", ".", "*", "*", "😀"), text("a", "a", "a", ".", "*", "😀"), agrees);
  await fc.assert(property, { seed: 3, numRuns: 10_000 });
  expect(hits).toBeGreaterThan(1000);
});

test("only stars make a catch-all", () => {
  expect(["*", "**", "", "a*", "*a*"].filter(isCatchAll)).toEqual(["*", "**"]);
});

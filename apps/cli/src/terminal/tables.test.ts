import { expect, test } from "vitest";
import { alignedTable, csvTable } from "./tables.ts";

test("a table aligns its columns, marks empty cells and keeps each row on one line", () => {
  expect(
    alignedTable([
      ["NAME", "NOTE"],
      ["a\nb", ""],
      ["c", "d"],
    ]),
  ).toBe("NAME      NOTE\na\\u000ab  -\nc         d\n");
});

test("one huge cell does not widen the other rows", () => {
  expect(
    alignedTable([
      ["x".repeat(5000), "a"],
      ["y", "b"],
    ]).split("\n")[1],
  ).toHaveLength(67);
});

test.each([
  ["=1+1", "'=1+1"],
  ["+1", "'+1"],
  ["-1", "'-1"],
  ["@a", "'@a"],
  ["＝1", "'＝1"],
  ["  =1", "'  =1"],
  ["\t=1", "\\u0009=1"],
  ["a\r=1", "a\\u000d=1"],
  ["a;=1", "a;'=1"],
  ['a,="b"', '"a,=""b"""'],
  ["a-b", "a-b"],
])("the CSV cell %j is written as %j", (cell, written) => {
  expect(csvTable([[cell]])).toBe(`${written}\n`);
});

import { expect, test } from "vitest";
import { commandLines } from "./command-lines.ts";
import { commandNames } from "./commands.ts";
import { pageIds, pagePaths } from "./pages.ts";

test("the benchmark has a line for every command, or a reason for leaving it out", () => {
  expect(Object.keys(commandLines).toSorted()).toEqual(commandNames.toSorted());
});

test("the benchmark has an id for every page that needs one", () => {
  expect(Object.keys(pageIds).toSorted()).toEqual(pagePaths.filter((path) => path.includes(":")).toSorted());
});

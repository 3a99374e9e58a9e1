import { timestampDate } from "@bufbuild/protobuf/wkt";
import { expect, onTestFinished, test, vi } from "vitest";
import { baseUrl, integer, moment, yesOrNo } from "./values.ts";

test.each([
  ["ahead", "90d", "2030-04-01T00:00:00.000Z"],
  ["ago", "30m", "2029-12-31T23:30:00.000Z"],
  ["ahead", "2030-02-28", "2030-02-28T00:00:00.000Z"],
  ["ago", "2030-02-28T09:00+02:00", "2030-02-28T07:00:00.000Z"],
])("the moment %s %s", (direction, text, expected) => {
  vi.setSystemTime("2030-01-01T00:00Z");
  onTestFinished(() => void vi.useRealTimers());
  expect(timestampDate(moment(direction).parse(text)).toISOString()).toBe(expected);
});

test.each(["90", "01/02/2030", "2030-02-30", "2030-13-01", "2030-01-31T09:00", ""])("%j is not a moment", (text) => {
  expect(() => moment("ahead").parse(text)).toThrow("must be a span");
});

test.each(["", "0", "1.5", "1e3", "16MB", "-1", "2147483648"])("%j is not a limit", (text) => {
  expect(() => integer(1).parse(text)).toThrow("whole number");
});

test("a base URL is normalised, and has no place for a secret", () => {
  expect(baseUrl.parse("HTTPS://Gate.example:443/a/")).toBe("https://gate.example/a");
  for (const text of ["gate.example:7421", "http://me:pw@gate.example", "http://gate.example/?token=1"]) {
    expect(() => baseUrl.parse(text)).toThrow("must be an http");
  }
});

test("a choice is one of its own words", () => {
  expect([yesOrNo.parse("TRUE"), yesOrNo.parse("0")]).toEqual([true, false]);
  expect(() => yesOrNo.parse("constructor")).toThrow("must be one of");
});

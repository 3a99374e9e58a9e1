import { expect, test } from "vitest";
import { Unwritten } from "./unwritten.ts";

test("lines stay whole when they outgrow the buffer, in any script", () => {
  const unwritten = new Unwritten();
  for (const line of ["€".repeat(16_384), "a😀é\n".repeat(50_000), "short\n"]) {
    for (let times = 0; times < 5; times++) unwritten.add(line);
    expect(unwritten.bytes.toString() === line.repeat(5)).toBe(true);
    unwritten.clear();
  }
});

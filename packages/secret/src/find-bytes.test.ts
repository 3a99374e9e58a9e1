import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findBytes } from "./find-bytes.ts";

test("a text is found exactly where indexOf finds it, among rare and common bytes", async () => {
  const word = fc.string({ unit: fc.constantFrom("a", "b", "0", '"'), maxLength: 5 });
  const run = fc.tuple(word, fc.constantFrom(1, 1, 2, 40, 400)).map(([text, times]) => text.repeat(times));
  await fc.assert(
    fc.property(fc.array(run), word, fc.nat(60), (runs, text, from) => {
      const bytes = Buffer.from(runs.join(""));
      expect(findBytes(bytes, text, from)).toBe(bytes.indexOf(text, from));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ChunkScanner } from "./json-scanner.ts";

test("a scanner that leaps has the depth of one that reads every byte, after each chunk", async () => {
  const words = fc.string({ unit: fc.constantFrom(...'""\\\\{]aaa\n'), maxLength: 12 });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, words, fc.array(tie("value")), fc.dictionary(words, tie("value"))),
  }));
  await fc.assert(
    fc.property(value, fc.integer({ min: 1, max: 30 }), (json, size) => {
      const bytes = Buffer.from(JSON.stringify([json]));
      const [leaping, reading] = [new ChunkScanner(), new ChunkScanner()];
      for (let start = 0; start < bytes.length; start += size) {
        const chunk = bytes.subarray(start, start + size);
        leaping.skip(chunk);
        reading.findEnd(chunk.toString("latin1"), 0);
        if (leaping.depth !== reading.depth) return false;
      }
      expect(leaping.depth).toBe(0);
    }),
    { seed: 3, numRuns: 1000 },
  );
});

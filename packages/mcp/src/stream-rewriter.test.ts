import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Json } from "./json.ts";
import { JsonError } from "./json-scanner.ts";
import { type Rule, rewrite } from "./rewrite.ts";
import { StreamRewriter } from "./stream-rewriter.ts";

const limits = { maxJsonDepth: 64, maxBufferedReplyBytes: 10_000 };

function streamed(text: string, rule: Rule, sizes = [7]) {
  const [bytes, rewriter, output] = [Buffer.from(text), new StreamRewriter(rule, limits), []];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    output.push(rewriter.write(bytes.subarray(at, at + size)));
    at += size;
  }
  rewriter.end();
  return Buffer.concat(output).toString();
}

const key = fc.constantFrom("a", "b", "toString", 'é"\\');
const words = fc.string({ unit: fc.constantFrom(...'"\\{}[],: aé😀\n'), maxLength: 8 });
const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4 }, fc.constantFrom(1, -2.5, null, true), words, tie("array"), tie("object")),
  array: fc.array(tie("value"), { maxLength: 3 }),
  object: fc.dictionary(key, tie("value"), { maxKeys: 4 }),
}));
const edits = [() => undefined, () => '"new"', (value) => value && `[${value.text}]`];
const { members } = fc.letrec((tie) => ({
  rule: fc.oneof({ maxDepth: 3 }, fc.constantFrom(...edits), fc.record({ items: tie("rule") }), tie("members")),
  members: fc.record({ members: fc.dictionary(key, tie("rule"), { maxKeys: 3 }) }),
}));

test("rewriting in chunks gives what rewriting the whole does, wherever the chunks end", async () => {
  const sizes = fc.array(fc.integer({ min: 0, max: 12 }), { maxLength: 4 }).map((some) => [1, ...some]);
  await fc.assert(
    fc.property(object, members, fc.constantFrom(0, 1), sizes, (value, rule, indent, sizes) => {
      const text = `${JSON.stringify(value, null, indent)}\n`;
      expect(JSON.parse(streamed(text, rule, sizes))).toEqual(JSON.parse(rewrite(Json.parse(text), rule)));
    }),
    { seed: 8, numRuns: 1500 },
  );
});

test("what no edit reads keeps its bytes at any size, and what one reads is bounded", () => {
  const long = `"${"\\u0078".repeat(20_000)}"`;
  const text = `{"n":9007199254740993,"a":${long},"b":1}`;
  expect(streamed(text, { members: { b: () => "2" } }, [4096])).toBe(text.replace('"b":1', '"b":2'));
  expect(() => streamed(text, { members: { a: () => "2" } }, [4096])).toThrow("limit of 10000 bytes");
});

test.each(['{"a":1', '{"a":"x', '{"a" 1}', "{1:1}", '{"a":1,}', '{"a":1]', '{"a":1}x'])("%s is refused", (text) => {
  expect(() => streamed(text, { members: {} })).toThrow(JsonError);
});

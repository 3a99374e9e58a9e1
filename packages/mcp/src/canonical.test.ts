import { hash } from "node:crypto";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "./canonical.ts";
import { Json } from "./json.ts";

const canonical = (text: string, indent?: string) => canonicalJson(Json.parse(text), { indent });

test.each([
  ['{"b":1,"a":{"d":[],"c":{}}}', ' { "a" : { "c":{ }, "d":[ ] },\n"b":1 } '],
  ['"é/\\n"', '"\\u00E9\\/\\u000a"'],
  ['{"a":1}', '{"\\u0061":1}'],
  ["[1,100,0.015,0,1e400]", "[1.0,1e2,15E-3,-0.0,10.0e+399]"],
  ["9007199254740993", "900719925474099300e-2"],
])("%s and %s are the same", (one, other) => expect(canonical(one)).toBe(canonical(other)));

test.each([
  ["9007199254740993", "9007199254740992"],
  ["0.1", "0.10000000000000000001"],
  ["1e400", "1e401"],
  ["1e9007199254740993", "1e9007199254740992"],
  ["1", '"1"'],
  ["[1,2]", "[2,1]"],
  ['{"a":"hidden","a":"shown"}', '{"a":"shown"}'],
  ['{"a":1,"a":2}', '{"a":2,"\\u0061":1}'],
  ['{"__proto__":{"a":1}}', "{}"],
  ['"\\ud800"', '"\\ufffd"'],
  ['"é"', '"e\u0301"'],
])("%s and %s differ", (one, other) => expect(canonical(one)).not.toBe(canonical(other)));

test("it keeps the value, and does not depend on the layout", async () => {
  const property = fc.property(fc.json({ stringUnit: "binary" }), (text) => {
    const compact = canonical(text);
    expect(JSON.parse(compact)).toEqual(JSON.parse(text));
    expect(canonical(canonical(text, "  "))).toBe(compact);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("indented, it reads as JSON.stringify writes, and stops indenting at some depth", () => {
  const value = { a: [1, { b: null }], c: {}, d: [] };
  expect(canonical(JSON.stringify(value), "  ")).toBe(JSON.stringify(value, null, 2));
  expect(canonical("[".repeat(128) + "]".repeat(128), " ")).not.toContain(" ".repeat(13));
});

// Pins store digests of this form, so a change to it would unpin every tool.
test.each([
  [
    String.raw`{"name":"a", "a!":1, "a":{"10":[ ],"9":{ }}, "A":null, "\uffff":true, "😀":false}`,
    "37644c050427afef3a5c598ff91d3025a56e7f5d48f6ad783ab2fa6c4d6496ae",
  ],
  [
    '{"n":[1.0,-0,1E2,15e-3,1e-7,1e21,1e400,9007199254740993]}',
    "41fd31dd36dd7dda39bb3ee0c96e35c3e2d2cbc3d97be659fa69f0c3e7bf1032",
  ],
  [
    String.raw`{"s":"\u00e9\/\u000a\ud800\u2028\"", "\u0072":2, "r":1}`,
    "dfba8a4c9c3372875627964e6e80b613f51a750f40346bea60c1104d3f5273b7",
  ],
])("the digest of %s never changes", (text, digest) => expect(hash("sha256", canonical(text))).toBe(digest));

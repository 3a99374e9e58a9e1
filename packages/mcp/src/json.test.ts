import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Json } from "./json.ts";
import { JsonError, TooManyKeys } from "./json-scanner.ts";

const settings = { seed: 20260728, numRuns: 4000 };

function rebuild(json: Json): unknown {
  if (json.isObject) return Object.fromEntries(json.members.map(({ key }) => [key, rebuild(json.get(key) as Json)]));
  if (json.isArray) return Array.from(json.items(), rebuild);
  return json.string ?? json.number ?? JSON.parse(json.text);
}

function parseInSteps(text: string, maxDepth = 128): Json {
  for (const steps = Json.parseInSteps(text, maxDepth); ; ) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

function expectAgreement(text: string) {
  let expected: unknown;
  try {
    expected = JSON.parse(text);
  } catch {
    expect(() => Json.parse(text), text).toThrow(JsonError);
    expect(() => parseInSteps(text), text).toThrow(JsonError);
    return;
  }
  for (const json of [Json.parse(text), parseInSteps(text)]) {
    expect(json.text).toBe(text.trim());
    expect(JSON.stringify(rebuild(json))).toBe(JSON.stringify(expected));
  }
}

const pieces = fc.constantFrom(
  ...'{ } [ ] , : " \\ "a" "\\u0061" "a": {"a": \\u \\n \\x 0 1 - + . e E 1e5 -0 true false null tru é'.split(" "),
  " ",
  "\n",
  "\r",
  "\t",
  "\0",
  "\u001f",
  "\u00a0",
  "\ufeff",
  "\ud800",
);
const documents = fc
  .tuple(fc.jsonValue({ stringUnit: "binary" }), fc.constantFrom("", " ", "\t\r"))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

test("reads valid documents as JSON.parse does", async () => {
  await fc.assert(fc.property(documents, expectAgreement), settings);
});

test("agrees with JSON.parse on damaged documents", async () => {
  await fc.assert(
    fc.property(documents, fc.nat(), fc.nat(2), fc.option(pieces, { nil: "" }), (text, position, cut, piece) => {
      const at = position % (text.length + 1);
      expectAgreement(text.slice(0, at) + piece + text.slice(at + cut));
    }),
    settings,
  );
});

test("agrees with JSON.parse on runs of tokens, at every level of nesting", async () => {
  await fc.assert(
    fc.property(fc.array(pieces, { maxLength: 6 }), fc.nat(3), (run, depth) => {
      expectAgreement('{"k":'.repeat(depth) + run.join("") + "}".repeat(depth));
    }),
    { ...settings, numRuns: 20_000 },
  );
});

test.each(["x", "\\n", "\\u0041", "😀"])("a long text of %s is read in steps, in keys and values", (unit) => {
  const long = `"${unit.repeat(100_000)}"`;
  const text = `{${long}:[{${long}:${long}},${"1,".repeat(100_000)}1]}`;
  expect(Array.from(Json.parseInSteps(text, 128)).length).toBeGreaterThan(text.length / 50_000);
  expectAgreement(text);
  expectAgreement(text.replace('"}', '\n"}'));
});

test("a long object with too many keys is passed on, but not looked into", () => {
  const wide = JSON.stringify({ ...Array(20_000).fill("value") });
  for (const text of [wide, `{"params":${wide}}`]) expect(() => parseInSteps(text)).toThrow(TooManyKeys);
  const params = parseInSteps(`{"params":{"arguments":${wide},"name":"n"}}`).get("params");
  expect([params.get("arguments").text, params.get("name").string]).toEqual([wide, "n"]);
  expect(() => params.get("arguments").get("0")).toThrow(TooManyKeys);
});

test.each([
  ["[", "]"],
  ['{"a":', "}"],
])("counts the depth of %s exactly, and survives any", (open, close) => {
  const nested = (depth: number) => `${open.repeat(depth)}1${close.repeat(depth)}`;
  for (const limit of [1, 2, 3, 128]) {
    expect(Json.parse(nested(limit), limit).text).toBe(nested(limit));
    expect(() => Json.parse(nested(limit + 1), limit)).toThrow(expect.objectContaining({ tooDeep: true }));
    expect(parseInSteps(nested(limit), limit).text).toBe(nested(limit));
    expect(() => parseInSteps(nested(limit + 1), limit)).toThrow(expect.objectContaining({ tooDeep: true }));
  }
  expect(Json.parse(nested(200_000)).text).toHaveLength(nested(200_000).length);
});

test("an edit leaves every other value as it was written", () => {
  const json = Json.parse(
    '{"n\\u0061me":"a", "big": 9007199254740993, "gone":1, "deep":{ "x":1.50e+3, "x":"\\u00e9" }}',
  );
  expect(json.with({ name: '"b"', gone: undefined, absent: undefined, added: "[]" })).toBe(
    '{"n\\u0061me":"b","big":9007199254740993,"deep":{ "x":1.50e+3, "x":"\\u00e9" },"added":[]}',
  );
});

test("keys that objects inherit are ordinary keys", () => {
  expect(Json.parse('{"constructor":1,"__proto__":2}').with({ a: "3" })).toBe('{"constructor":1,"__proto__":2,"a":3}');
});

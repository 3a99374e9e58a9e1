import { expect, test } from "vitest";
import { decodeHeaderValue, encodeHeaderValue, findParamMismatch, paramHeaders, readHeaderParams } from "./headers.ts";
import { Json } from "./json.ts";

const json = (value: unknown) => Json.parse(JSON.stringify(value));
const mirrored = (name: unknown, type = "string") => ({ type, "x-mcp-header": name });

// The examples of the specification, and the empty string.
test.each([
  ["us-west1", "us-west1"],
  ["Hello, 世界", "=?base64?SGVsbG8sIOS4lueVjA==?="],
  [" padded ", "=?base64?IHBhZGRlZCA=?="],
  ["line1\nline2", "=?base64?bGluZTEKbGluZTI=?="],
  ["=?base64?literal?=", "=?base64?PT9iYXNlNjQ/bGl0ZXJhbD89?="],
  ["", "=?base64??="],
])("%j travels as %s", (value, header) => {
  expect(encodeHeaderValue(value)).toBe(header);
  expect(decodeHeaderValue(header)).toBe(value);
});

test.each(["=?base64?SGVsbG8?=", "=?base64?SGV!sbG8=?=", "=?base64?/w==?=", "é"])("%s is malformed", (header) => {
  expect(decodeHeaderValue(header)).toBeUndefined();
});

test.each([
  ["an empty name", { properties: { a: mirrored("") } }],
  ["a name that is no token", { properties: { a: mirrored("A\r\nB") } }],
  ["a name used twice", { properties: { a: mirrored("A"), b: mirrored("a") } }],
  ["a fraction", { properties: { a: mirrored("A", "number") } }],
  ["an item", { properties: { a: { items: mirrored("A") } } }],
  ["an alternative", { oneOf: [{ properties: { a: mirrored("A") } }] }],
  ["the root", mirrored("A")],
])("an annotation is invalid for %s", (_what, schema) => {
  expect(readHeaderParams(json(schema))).toBeUndefined();
});

test("arguments are mirrored and checked by path", () => {
  const properties = {
    "x-mcp-header": { type: "string", default: mirrored("") },
    where: { properties: { region: mirrored("Region") } },
    count: mirrored("Count", "integer"),
    dry: mirrored("Dry", "boolean"),
  };
  const params = readHeaderParams(json({ properties })) ?? [];
  const args = Json.parse('{"where":{"region":"zürich"},"count":42.0,"dry":null}');
  const headers = { "mcp-param-region": "=?base64?esO8cmljaA==?=", "mcp-param-count": "42" };
  expect(paramHeaders(params, args)).toEqual(Object.entries(headers).flat());
  expect(findParamMismatch(params, args, headers)).toBeUndefined();
  expect(findParamMismatch(params, args, { ...headers, "mcp-param-count": "43" })).toBe("mcp-param-count");
  expect(findParamMismatch(params, args, { ...headers, "mcp-param-dry": "true" })).toBe("mcp-param-dry");
  expect(findParamMismatch(params, args, {})).toBe("mcp-param-region");
});

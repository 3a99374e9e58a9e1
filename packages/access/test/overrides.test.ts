import { Json } from "@teamgate/mcp";
import { describe, expect, test } from "vitest";
import { checkFixes, finalArguments, readFixes, undeclaredFixes, withoutFixes } from "../src/index.ts";

const shapeOf = (fixed) => ({ name: "", description: "", fixed, outdated: false });
const call = { callsKey: "", nameKey: "name", argumentsKey: "arguments" };
const dispatchers = new Map([
  ["run", [call]],
  ["batch", [{ ...call, callsKey: "calls" }]],
  ["flat", [{ ...call, argumentsKey: "" }]],
]);

function final(tool, text, fixed = { search: '{"project_id":"ours"}' }) {
  const tools = ["search", "other", ...dispatchers.keys()];
  const terms = {
    server: { tools, dispatchers },
    shapes: new Map(Object.entries(fixed).map(([name, it]) => [name, shapeOf(it)])),
    levels: [],
    suspensions: [],
  };
  const { args, refusal } = finalArguments(terms, tool, text && Json.parse(text));
  if (!refusal) expect(finalArguments(terms, tool, args).args?.text).toBe(args?.text);
  return refusal?.reason ?? args?.text;
}

describe("final arguments", () => {
  test.each([
    undefined,
    "null",
    "{}",
    '{"project_id":"theirs"}',
    '{"project_id":1,"project_id":2}',
    '{"PROJECT_ID":1,"projectId":2,"project-id":3," project_id":4,"project_id\\u0000x":5}',
    '{"\\u0070roject_id":1,"ｐroject_id":2}',
  ])("have only the fixed value, given %s", (text) => {
    expect(final("search", text)).toBe('{"project_id":"ours"}');
  });

  test("keep all else as it was written", () => {
    const fixed = { search: '{"n":18446744073709551615,"__proto__":1.50}' };
    expect(final("search", '{"q":1.0e3,"N":1}', fixed)).toBe('{"q":1.0e3,"__proto__":1.50,"n":18446744073709551615}');
    expect(final("other", '{ "project_id": 1 }')).toBe('{ "project_id": 1 }');
  });

  test("are refused if they are no object", () => {
    for (const text of ["[]", '"{}"', "1"]) expect(final("search", text)).toBe("invalid_arguments");
  });

  test("can be a field within an argument, which a later fix of the whole does not undo", () => {
    const fixed = { search: '{"/body/project":"ours"}' };
    expect(final("search", '{"Body":{},"body":{"a":1,"Project":2}}', fixed)).toBe('{"body":{"a":1,"project":"ours"}}');
    expect(final("search", '{"body":"{}"}', fixed)).toBe("invalid_arguments");
    const both = { search: '{"/body/project":"ours","body":{"project":"x","b":1}}' };
    expect(final("search", "{}", both)).toBe('{"body":{"b":1,"project":"ours"}}');
  });

  const ours = { project_id: "ours" };
  const text = JSON.stringify;
  test.each([
    ["run", { name: "search" }, { name: "search", arguments: ours }],
    ["run", { name: " Search", arguments: { projectId: 1 } }, { name: " Search", arguments: ours }],
    ["run", { name: "search", arguments: '{"project_id":1}' }, { name: "search", arguments: text(ours) }],
    ["run", { name: "other", arguments: { project_id: 1 } }, { name: "other", arguments: { project_id: 1 } }],
    ["flat", { name: "search", projectID: 1 }, { name: "search", ...ours }],
    [
      "batch",
      { calls: text([{ name: "other" }, text({ name: "search" })]) },
      { calls: text([{ name: "other" }, text({ name: "search", arguments: ours })]) },
    ],
    ["batch", { calls: { name: "search" } }, { calls: { name: "search", arguments: ours } }],
    ["run", { name: "search", args: { project_id: 1 } }, "unclear_dispatch"],
    ["run", { name: "search", project_id: 1 }, "unclear_dispatch"],
    ["run", { name: "other", tool: "search" }, "unclear_dispatch"],
    ["run", { name: "search", arguments: "project_id=1" }, "invalid_arguments"],
  ])("hold through %s, given %j", (tool, given, expected) => {
    expect(final(tool, text(given))).toBe(typeof expected === "string" ? expected : text(expected));
  });

  test("follow a dispatcher's own fixed arguments, and undo none", () => {
    const search = '{"project_id":"ours"}';
    expect(JSON.parse(final("run", '{"name":"other"}', { search, run: '{"name":"search"}' })).arguments).toEqual(ours);
    expect(final("run", '{"name":"search"}', { search, run: '{"/arguments/project_id":"x"}' })).toBe(
      "unclear_dispatch",
    );
  });
});

test.each([
  ["{a:1}", "not valid JSON"],
  ["[]", "not a JSON object"],
  ['{"a_b":1,"aB":2}', "overlap"],
  ['{"a":1,"a":1}', "overlap"],
  ['{"body":{},"/body/a":2}', "overlap"],
  ['{"":1}', "names no argument"],
])("%s cannot be stored", (text, why) => expect(() => checkFixes(text)).toThrow(why));

describe("a schema", () => {
  const without = (schema, fixed = '{"project":1}') =>
    JSON.parse(withoutFixes(JSON.stringify(schema), readFixes(fixed)));
  const [q, project] = [{ type: "string" }, { type: "string", enum: ["a", "b"] }];
  const whole = { type: "object", properties: { q, project }, required: ["q", "project"] };
  const rest = { type: "object", properties: { q }, required: ["q"] };

  test("loses a fixed argument wherever it is declared", () => {
    expect(without(whole)).toEqual(rest);
    expect(without({ allOf: [whole, { required: ["project"] }] })).toEqual({ allOf: [rest, {}] });
    expect(without({ type: "object", $ref: "#/$defs/A%20b", $defs: { "A b": whole } })).toEqual(rest);
    expect(without({ oneOf: [whole, rest] })).toEqual({ anyOf: [rest, rest] });
    expect(without({ ...whole, dependentRequired: { q: ["project"] } })).toEqual({
      ...rest,
      dependentRequired: { q: [] },
    });
  });

  test("keeps what other arguments share with it", () => {
    const shared = { $ref: "#/definitions/A" };
    const schema = { properties: { body: shared, other: shared }, definitions: { A: whole } };
    expect(without(schema, '{"/body/project":1}')).toEqual({ ...schema, properties: { body: rest, other: shared } });
    expect(without({ properties: { project, to: { $ref: "#/properties/project" } } })).toEqual({
      properties: { to: { $ref: "#/$defs/teamgate_0" } },
      $defs: { teamgate_0: project },
    });
  });

  test("keeps its numbers' digits, and may refer to itself", () => {
    const text = '{"properties":{"n":{"maximum":18446744073709551615},"project":{}},"allOf":[{"$ref":"#"}]}';
    expect(withoutFixes(text, readFixes('{"project":1}'))).toBe(text.replace(',"project":{}', ""));
  });

  test("declares an argument by its exact name, or takes any if it names none", () => {
    const lacks = (schema) => undeclaredFixes(JSON.stringify(schema), readFixes('{"project":1}')).length > 0;
    for (const schema of [whole, { type: "object" }, { anyOf: [{ $ref: "#/$defs/A" }], $defs: { A: whole } }]) {
      expect(lacks(schema)).toBe(false);
    }
    for (const schema of [rest, { properties: { Project: q } }, { properties: {} }]) expect(lacks(schema)).toBe(true);
  });
});

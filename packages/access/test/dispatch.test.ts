import { Json } from "@teamgate/mcp";
import { describe, expect, test } from "vitest";
import { judgesOf } from "../src/conditions/index.ts";
import {
  decideEffective,
  decideInvocation,
  readTerms,
  recognizeDispatcher,
  timesCounted,
  writeTerms,
} from "../src/index.ts";

const text = { type: "string" };
const object = { type: "object" };
const tool = (name, properties, more = {}, schema = {}) => ({ name, inputSchema: { properties, ...schema }, ...more });
const words = (shapes) =>
  shapes.map((it) => `${it.callsKey}/${it.nameKey}/${it.argumentsKey}${it.presumed ? "?" : ""}`).join();

describe("recognition", () => {
  const optional = { anyOf: [object, { type: "null" }] };
  const $defs = { Call: { properties: { tool_slug: text, arguments: object } } };
  test.each([
    [tool("execute_sentry_tool", { name: text, arguments: object }), "/name/arguments"],
    [tool("mcp-exec", { name: { ...text, description: "The tool to execute" }, arguments: {} }), "/name/arguments"],
    [tool("go", { name: text, params: object }, { description: "Invokes one MCP tool." }), "/name/params"],
    [tool("call_tool", { name: text, arguments: { ...object, additionalProperties: true } }), "/name/arguments"],
    [tool("execute", { server: text, tool_name: text, parameters: optional }), "/tool_name/parameters"],
    [tool("invoke", { toolName: text, name: text, input: text }), "/toolName/input"],
    [tool("run_tool", { tool: text }), "/tool/"],
    [tool("MULTI_EXECUTE", { tools: { items: { $ref: "#/$defs/Call" } } }, {}, { $defs }), "tools/tool_slug/arguments"],
    [tool("use_tool", { request: { $ref: "#/$defs/Call" } }, {}, { $defs }), "request/tool_slug/arguments"],
    [tool("create_job", { name: text, arguments: object }), "/name/arguments?"],
    [
      tool("create_tool", { name: { ...text, description: "The tool's name" }, parameters: object }),
      "/name/parameters?",
    ],
    [tool("run_job", { name: text, args: object }, { description: "Runs a job." }), "/name/args?"],
    [tool("run_command", { command: text, args: { type: "array" } }), ""],
    [tool("get_tool_schema", { tool_name: text }), ""],
    [tool("create_user", { name: text, input: { ...object, properties: { age: {} } } }), ""],
    [tool("loop", { name: { $ref: "#/properties/name" }, next: { $ref: "#/properties/next" } }), ""],
    [{ name: "bare" }, ""],
  ])("of %j", (definition, due) => expect(words(recognizeDispatcher(definition))).toBe(due));
});

const shape = { callsKey: "", nameKey: "name", argumentsKey: "arguments" };
const dispatchers = new Map([
  ["execute", [shape]],
  ["batch", [{ ...shape, callsKey: "calls" }]],
  ["job", [{ ...shape, presumed: true }]],
]);
const tools = ["execute", "batch", "job", "update_issue", "read", "elsewhere"];
const rule = (action, pattern, more = {}) => ({ id: pattern, action, pattern, except: [], ...more });

/** As an edge has them, after the way there. */
function termsOf(rules, more = {}) {
  const discovered = new Set(tools.filter((name) => name !== "elsewhere"));
  const levels = [{ rules, lender: false }];
  const given = { server: { tools, dispatchers }, allowlist: "whole_server", levels, discovered, suspensions: [] };
  return readTerms(writeTerms({ ...given, ...more }));
}

const decide = (terms, name, args) =>
  decideInvocation(terms, name, Json.parse(typeof args === "string" ? args : JSON.stringify(args)), judgesOf());

describe("a call of a dispatcher", () => {
  const terms = termsOf([
    rule("deny", "update_issue"),
    rule("deny", "secret_tool"),
    rule("deny", "delete_*"),
    rule("allow", "Secret_Tool"),
    rule("deny", "pay", { condition: "has(args.force)" }),
  ]);
  const nested = (depth) => (depth === 0 ? { name: "read" } : { name: "job", arguments: nested(depth - 1) });
  test.each([
    ["execute", { name: "read" }, "allow"],
    ["execute", { name: "unheard_of" }, "allow"],
    ["execute", { name: "deleted_items" }, "allow"],
    ["execute", { name: "elsewhere" }, "unknown_tool"],
    ["execute", { name: "\ufeffupdate_issue\u00a0" }, "denied_by_policy"],
    ["execute", { name: "\uff55pdate-issue" }, "denied_by_policy"],
    ["execute", { name: "Secret_Tool" }, "denied_by_policy"],
    ["execute", { name: " delete_x" }, "denied_by_policy"],
    ["execute", { name: "Delete_x" }, "unclear_dispatch"],
    ["execute", { name: "update_issue\0x" }, "unclear_dispatch"],
    ["execute", { name: "x".repeat(1025) }, "unclear_dispatch"],
    ["execute", { name: null }, "unclear_dispatch"],
    ["execute", { name: 7 }, "unclear_dispatch"],
    ["execute", "[]", "unclear_dispatch"],
    ["execute", '{"name":"pay","arguments":{},"\\u0061rguments":{"force":1}}', "unclear_dispatch"],
    ["execute", { name: "pay", "argument\u017f": { force: 1 } }, "unclear_dispatch"],
    ["execute", { name: "pay" }, "allow"],
    ["execute", { name: "pay", args: { force: 1 } }, "denied_by_policy"],
    ["execute", { name: "pay", arguments: "force=1" }, "denied_by_policy"],
    ["execute", { name: "read", arguments: "force=1" }, "allow"],
    ["execute", { name: "batch", arguments: { calls: [] } }, "unclear_dispatch"],
    ["execute", { name: "job", arguments: { name: "nightly" } }, "allow"],
    ["execute", { name: "job", arguments: { name: "update_issue" } }, "denied_by_policy"],
    ["batch", { calls: [] }, "allow"],
    ["batch", { calls: '[{"name":"update_issue"}]' }, "denied_by_policy"],
    ["batch", { calls: ["update_issue"] }, "unclear_dispatch"],
    ["batch", { calls: [{ name: "read" }, { tool: "other" }] }, "unclear_dispatch"],
    ["batch", { calls: Array(101).fill({ name: "read" }) }, "unclear_dispatch"],
    ["job", {}, "allow"],
    ["job", { name: "Update issue" }, "allow"],
    ["job", { name: "delete_old_logs" }, "allow"],
    ["job", { name: "secret_tool" }, "denied_by_policy"],
    ["job", nested(2), "allow"],
    ["job", nested(9), "unclear_dispatch"],
  ])("%s %j", (name, args, due) => expect(decide(terms, name, args).reason ?? "allow").toBe(due));

  test("is refused if it has too many keys to look at", () => {
    const keys = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [`k${index}`, 0]));
    expect(decide(terms, "execute", { name: "read", arguments: keys }).verdict).toBe("allow");
    expect(decide(terms, "execute", { name: "read", ...keys }).reason).toBe("unclear_dispatch");
  });

  test("has one limit on work for all of its conditions", () => {
    const call = { name: "pay", arguments: { many: Array(80_000).fill({}) } };
    expect(decide(terms, "batch", { calls: [call] }).verdict).toBe("allow");
    expect(decide(terms, "batch", { calls: Array(10).fill(call) }).fault?.kind).toBe("too_costly");
  });

  test("names an enforced hold before another, and a deny before both", () => {
    const holds = [
      rule("require_approval", "a", { enforced: true }),
      rule("require_approval", "b*"),
      rule("deny", "c"),
    ];
    const batch = (...names) => decide(termsOf(holds), "batch", { calls: names.map((name) => ({ name })) }).rule.id;
    expect([batch("a", "b"), batch("a", "c")]).toEqual(["a", "c"]);
  });

  test("reaches an unlisted tool only as far as some dispatcher lets it", () => {
    const [noBatch, held] = [rule("deny", "batch"), rule("require_approval", "execute")];
    expect(decideEffective(termsOf([held]), "hidden")).toMatchObject({ verdict: "allow", through: "batch" });
    expect(decideEffective(termsOf([noBatch, held]), "hidden").verdict).toBe("require_approval");
    expect(decideEffective(termsOf([noBatch, rule("deny", "execute")]), "hidden").verdict).toBe("deny");
  });

  test("counts once for each inner call that a budget covers", () => {
    const { inner } = decide(terms, "batch", { calls: ["read", "Send-Mail", "send_mail"].map((name) => ({ name })) });
    const times = ["*", "batch", "send_mail", "send_*", "job"].map((it) => timesCounted(terms, it, "batch", inner));
    expect(times).toEqual([3, 1, 2, 2, 0]);
  });
});

import { hash } from "node:crypto";
import { Json } from "@teamgate/mcp";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readArguments } from "../src/conditions/arguments.ts";
import { ConditionError, checkCondition, judgeOf } from "../src/conditions/index.ts";
import { Meter } from "../src/conditions/meter.ts";
import { withinSteps } from "../src/patience.ts";

const judge = (args) => judgeOf(Json.parse(typeof args === "string" ? args : JSON.stringify(args)));
function answer(condition, args) {
  checkCondition(condition);
  const result = judge(args)(condition);
  return result.kind ?? result;
}
const answers = (rows) => test.each(rows)("%s on %s is %s", (it, args, is) => expect(answer(it, args)).toBe(is));

describe("a condition is CEL over args", () => {
  answers([
    ["args.amount > 500", '{"amount":501}', true],
    ["args.amount > 500", '{ "amount" : 500 , "to" : [ ] , "x" : { } }', false],
    ["args.amount > 500", '{"\\u0061mount":500.01}', true],
    ["args.amount == 500", '{"amount":500.0}', true],
    ["args.price * args.count - 1 > 2 * args.count", '{"price":2.5,"count":4}', true],
    ["args.n % 2 == 1 && -args.n < 0", '{"n":3}', true],
    ["args.env in ['prod', 'live']", '{"env":"test"}', false],
    ["args.env in {'prod': 1}", '{"env":"prod"}', true],
    ["args['dry-run']", '{"dry-run":true}', true],
    ["has(args.force) && args.force", "{}", false],
    ["has(args.force)", "null", false],
    ["has(args.owner) && 'owner' in args", '{"owner":null}', true],
    ["args.limit != null && args.limit > 5", '{"limit":null}', false],
    ["null == args.limit", '{"limit":"x"}', false],
    ["args.to.exists(it, !it.lowerAscii().endsWith('@example.com'))", '{"to":["a@EXAMPLE.com","b@x.org"]}', true],
    ["args.to.all(it, it.split('@')[1].trim() == 'x.org')", '{"to":["a@x.org ","b@x.org"]}', true],
    ["args.a.filter(x, x > 1).map(x, x * 2) == [4, 6]", '{"a":[1,2,3]}', true],
    ["args.a.map(x, args.a.map(y, x + y)) == [[2, 3], [3, 4]]", '{"a":[1,2]}', true],
    ["args.a.exists_one(x, x > 2) && size(args.a + [1]) == 4", '{"a":[1,2,3]}', true],
    ["args.exists(key, key.startsWith('x-'))", '{"a":1,"x-b":2}', true],
    ["args.sql.matches(r'(?i)\\b(drop|delete)\\b')", '{"sql":"select 1; DROP table t"}', true],
    ["args.sql.matches('drop')", '{"sql":"select 1"}', false],
    ["args.sql.matches('drop') && args.sql.contains('p t')", '{"sql":"x drop t"}', true],
    ["args.options == {'a': [1], 'b': null}", '{"options":{"b":null,"a":[1]}}', true],
    ["type(args.v) == string ? size(args.v) > 2 : args.v > 2", '{"v":"abc"}', true],
    ["type(args.v) in [double, bool, list, map, null_type]", '{"v":{}}', true],
    ["timestamp(args.to) - timestamp('2026-01-01T00:00:00Z') > duration('24h')", '{"to":"2026-01-03T00:00:00Z"}', true],
    ["args.__proto__.constructor == 1 && !has(args.toString)", '{"__proto__":{"constructor":1}}', true],
    ["args.amount > 500 // in dollars", '{"amount":1}', false],
  ]);

  test("a call without arguments has none", () => expect(judgeOf(undefined)("size(args) == 0")).toBe(true));

  test("arguments are read as JSON.parse reads them", async () => {
    const plain = (value) => {
      if (value === null || typeof value !== "object") return value;
      return value.keys ? Object.fromEntries([...value].map(([k, v]) => [k, plain(v)])) : [...value].map(plain);
    };
    const { tree } = fc.letrec((tie) => ({
      tree: fc.dictionary(fc.stringMatching(/^[a-c"\\\]},é]{0,3}$/), tie("value"), { maxKeys: 4 }),
      value: fc.oneof(
        { maxDepth: 4 },
        fc.oneof(fc.string(), fc.double({ min: 1e-300, max: 1e15, noNaN: true }), fc.integer(), fc.constant(null)),
        fc.boolean(),
        fc.array(tie("value"), { maxLength: 3 }),
        tie("tree"),
      ),
    }));
    const agrees = (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      expect(plain(readArguments(Json.parse(text), new Meter()))).toEqual(JSON.parse(text));
    };
    await fc.assert(fc.property(tree, fc.constantFrom(0, 2), agrees), { seed: 1, numRuns: 300 });
  });
});

describe("keys that a server could read differently", () => {
  answers([
    ["args.amount > 500", '{"amount":900,"amount":1}', "ambiguous"],
    ["args.amount > 500", '{"\\u0061mount":900,"amount":1}', "ambiguous"],
    ["args.amount > 500", '{"amount":1,"AMOUNT":900}', "ambiguous"],
    ["args.amount > 500", '{"amount":1,"deep":[{"x":{"k":1,"\u212a":2}}]}', "ambiguous"],
    ["args.amount > 500", '{"amount":1,"amount\\u0000":900}', "ambiguous"],
    ["args.amount > 500", '{"amount":1,"\\ud800":1}', "ambiguous"],
    ["args.amount > 500", '{"amount":1,"a":{"k":1},"b":{"k":1}}', false],
    ["has(args.force) && args.force", '{"Force":true}', "ambiguous"],
    ["has(args.force) && false", '{"Force":true}', "ambiguous"],
    ["'skip' in args.options", '{"options":{"ſkip":true}}', "ambiguous"],
    ["args.items.exists(it, has(it.sku))", '{"items":[{},{"SKU":1}]}', "ambiguous"],
    ["args.options == {'force': true}", '{"options":{"FORCE":true}}', "ambiguous"],
    ["!args.dry_run", '{"dry_run":true,"dryRun":false}', "ambiguous"],
    ["args.id == 1", '{"id":2,"_id":1}', false],
    ["has(args.force)", '"{\\"force\\":true}"', "ambiguous"],
    ["has(args.force)", "[true]", "ambiguous"],
  ]);
});

describe("numbers", () => {
  answers([
    ["args.n > 500", '{"n":6e2}', true],
    ["args.n > 500", '{"n":5000E-1}', false],
    ["args.n > 500", '{"n":1e-05}', false],
    ["args.n == 0", '{"n":-0.0}', true],
    ["args.n > 500", '{"n":9007199254740991}', true],
    ["args.n == 9007199254740993", '{"n":9007199254740993}', "ambiguous"],
    ["args.n > 500", '{"n":-9007199254740992}', "ambiguous"],
    ["args.n > 500", '{"n":500.00000000000000000001}', "ambiguous"],
    ["args.n < 500", '{"n":1e400}', "ambiguous"],
    ["args.n > 0", '{"n":1e-400}', "ambiguous"],
    ["7 in args.ids", '{"ids":[18446744073709551623]}', "ambiguous"],
    ["args.n > 500", '{"n":1,"id":18446744073709551615}', false],
    ["double(args.n) > 500", '{"n":"600.5"}', true],
    ["int(args.id) == 9007199254740993", '{"id":"9007199254740993"}', true],
    ["args.a / args.b > 1", '{"a":0,"b":0}', "error"],
  ]);

  test.each(["", " 5", "1,000", "1_000", "0x10", "010", "+5", "NaN", "Infinity", "٥", "9".repeat(19)])(
    "%j does not convert",
    (n) => {
      expect([answer("double(args.n) > 500", { n }), answer("int(args.n) > 500", { n })]).toEqual(["error", "error"]);
    },
  );
});

describe("a value of another type is never just unequal", () => {
  answers([
    ["args.amount > 500", '{"amount":"900"}', "error"],
    ["args.amount == 900", '{"amount":"900"}', "error"],
    ["args.account in ['42']", '{"account":42}', "error"],
    ["args.force == true", '{"force":"true"}', "error"],
    ["args.force == true", '{"force":1}', "error"],
    ["args.force", '{"force":"true"}', "error"],
    ["args.env == 'prod'", '{"env":["prod"]}', "error"],
    ["args.env == 'prod'", '{"env":null}', "error"],
    ["args.env == 'prod'", "{}", "error"],
    ["args.env == 'prod'", '{"env":"prod\\u0000"}', "ambiguous"],
    ["args.ids == [1]", '{"ids":["1"]}', "error"],
    ["'admin' in args.roles", '{"roles":"admin"}', "error"],
    ["'admin' in args.roles", '{"roles":[["admin"]]}', "error"],
    ["has(args.options.force)", '{"options":"{\\"force\\":true}"}', "error"],
    ["args.to.exists(it, it == 'x')", '{"to":"x"}', "error"],
    ["args.to[1] == 'x'", '{"to":["y"]}', "error"],
  ]);

  test.each([
    "timestamp(args.v) > timestamp('2026-01-01T00:00:00Z')",
    "duration(args.v) > duration('1s')",
    "int(args.v) > 1",
    "args.v",
    "args.v || false",
    "args.v ? true : false",
    "args.v.all(it, it)",
  ])("the fault of %s holds no value", (condition) => {
    expect(judge({ v: "hunter2" })(condition)).toEqual({
      kind: "error",
      message: expect.not.stringContaining("hunter2"),
    });
  });
});

describe("cost", () => {
  const numbers = (length) => Array.from({ length }, (_, n) => n);
  const noise = numbers(1600)
    .map((n) => BigInt(`0x${hash("md5", `${n}`).slice(0, 8)}`).toString(2))
    .join("")
    .replaceAll("0", "a")
    .replaceAll("1", "b");
  const doubled = (start, double) => `[${start}]${`.map(x, ${double})`.repeat(40)}`;

  // Unmetered, each of these takes from minutes to years, or all memory.
  test.each([
    ["nested loops", "args.a.all(x, args.a.all(y, args.a.all(z, x + y + z >= 0)))", { a: numbers(5000) }],
    ["loops that fail", "args.a.exists(x, args.a.exists(y, args.a.exists(z, z.b))) && false", { a: numbers(5000) }],
    ["a search in a loop", "args.a.all(x, args.a.all(y, y in args.a))", { a: numbers(5000) }],
    ["a long string in a loop", "args.a.all(x, size(args.s) > 0)", { a: numbers(20_000), s: "é".repeat(1e6) }],
    ["a doubling string", `size(${doubled("args.s", "x + x")}[0]) > 0`, { s: "ab" }],
    ["a doubling list", `size(${doubled("args.a", "x + x")}[0]) > 0`, { a: [1] }],
    ["a doubling tree", `${doubled("args.a", "[x, x]")}.all(x, x == x)`, { a: 1 }],
    ["a pattern with many states", "args.s.matches('(a?b?){100}a[ab]{16}[cd]')", { s: noise }],
    ["a long needle", "args.s.contains(args.t)", { s: "a".repeat(2e6), t: `${"a".repeat(5e5)}b${"a".repeat(5e5)}` }],
    ["a million objects", "has(args.a)", `{"a":[${"{},".repeat(1e6)}{}]}`],
    ["a long key", "has(args.a)", { ["k".repeat(4097)]: 1 }],
    ["depth", "has(args.a)", `{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}`],
  ])("is bounded for %s", (_what, condition, args) => expect(answer(condition, args)).toBe("too_costly"));

  test.each([
    ["a pattern that would backtrack", "args.s.matches('^(a+)+$')", { s: `${"a".repeat(10_000)}!` }],
    ["a pattern over a megabyte", "args.s.matches('(?i)password|secret')", { s: "lorem ipsum ".repeat(90_000) }],
    ["a long value that is not read", "args.n > 1", { n: 1, file: "x".repeat(4e6) }],
    ["a megabyte of other values", "args.amount > 500", { amount: 1, a: Array(500_000).fill(0) }],
    ["a megabyte of other keys", "args.amount > 500", { amount: 1, ...numbers(100_000) }],
    ["a loop over a megabyte", "args.a.exists(it, it.n < 0)", { a: numbers(80_000).map((n) => ({ n })) }],
    ["a search of ten megabytes", "args.s.lowerAscii().contains('secret')", { s: "lorem ipsum ".repeat(9e5) }],
    ["a long list", "size(args.a.filter(x, x >= 0).map(x, x)) == 0", { a: numbers(4000) }],
  ])("leaves room for %s", (_what, condition, args) => expect(answer(condition, args)).toBe(false));

  test("past a caller's patience gives no verdict, also where CEL would pass over an error", () => {
    const tryIt = () => judge({ a: numbers(100) })("args.a.all(x, args.a.all(y, x + y >= 0)) || true");
    expect([withinSteps(5000, tryIt), withinSteps(1e7, tryIt), tryIt()]).toEqual([undefined, true, true]);
  });

  test("is shared by the conditions of a call, and the same for every call", () => {
    const [condition, args] = ["args.s.matches('a[ab]{8}[cd]')", { s: noise.slice(0, 20_000) }];
    const triesOfOneCall = () => {
      const tryOnce = judge(args);
      return numbers(1000).findIndex(() => tryOnce(condition) !== false);
    };
    const first = triesOfOneCall();
    expect(first).toBeGreaterThan(1);
    expect(triesOfOneCall()).toBe(first);
  });
});

describe("a condition that cannot work is refused, with the cause", () => {
  test.each([
    ["args.amount >", 'line 1, column 13, at or after ">"'],
    ["args.a == 1 &&\nargs.b = 2", /line 2, column 8.*Compare with ==/],
    ["args.a === 2", "Compare with == or !="],
    ["args.a > 1 and args.b", "Write &&"],
    ["args.env == “prod”", "straight quotes"],
    ["args.a\u00a0> 1", "invisible character"],
    ["amount > 500", "Write args.amount"],
    ["args.env == prod", '"prod" for text'],
    ["args.a.all(x, x > 1) && x > 1", "unknown name x"],
    ["args.a.all(args, args > 1)", "cannot be named args"],
    ["args.a.all(x > 1)", "takes a variable and an expression"],
    ["has(args['a'])", "has() takes a field"],
    ["args.s.toLowerCase() == 'x'", /unknown function toLowerCase\(\).*lowerAscii/],
    ["startsWith(args.s, 'x')", "Write text.startsWith"],
    ["args.s.startsWith(5)", "startsWith() does not take an argument and a number"],
    ["size(args.s) == '5'", "compares a number with a string"],
    ["1 < args.n < 5", "< does not take a boolean and a number"],
    ["args.env == 'a' || 'b'", "a string where true or false is needed"],
    ["args.a in [1, 'x']", "mixes a number with a string"],
    ["type(args.n) == int", "every JSON number is a double"],
    ["size(args.s)", "must give true or false"],
    ["args.n - 5", "must give true or false"],
    ["'args.amount > 500'", "gives a string"],
    ["true", "does not read args"],
    ["args.s.matches(args.t)", "must be a string in quotes"],
    ["args.s.matches('(?=a)')", "RE2"],
    ["args.s.matches('a{1000}b{1000}c{1000}')", "limit of 2000 instructions"],
    [`args.s.matches(r'(?i)${"[B-\\x{1e942}]".repeat(5)}')`, "limit of 4 ranges"],
    [`${"(".repeat(500)}args${"||)".repeat(500)}`, "limit of 64 levels"],
    ["{args.k: 1} == args.m", "keys of a map"],
    [`args.n${" + 1".repeat(70)} > 1`, "limit of 64 levels"],
    [`args.s == '${"x".repeat(2048)}'`, "limit of 2048 characters"],
  ])("%s", (condition, cause) => {
    expect(() => checkCondition(condition)).toThrow(ConditionError);
    expect(() => checkCondition(condition)).toThrow(cause);
    expect(judge({})(condition).kind).toMatch(/error/);
  });

  test("one that can names the arguments that it reads", () => {
    expect(checkCondition("has(args.a) && args.a > args['b'].c || 'd' in args")).toEqual([
      { name: "a", guarded: true },
      { name: "b", guarded: false },
      { name: "d", guarded: true },
    ]);
  });
});

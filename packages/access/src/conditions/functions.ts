// The functions that a condition may call, and what each costs. Those of CEL that are left out can grow a value faster
// than their input, or read a table of time zones.
import { type CelFunc, CelScalar, type CelValue, celEnv, celFunc, celList, isCelError, isCelList } from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import type { Meter } from "./meter.ts";
import { exactNumber } from "./numbers.ts";
import { contains, equal, index, kindOf, lookUp, requireClear } from "./strict.ts";

const { DOUBLE, INT, STRING } = CelScalar;

// Every JSON number is a double, and CEL has no `args.price * 2`.
const arithmetic: [string, (a: number, b: number) => number][] = [
  ["_+_", (a, b) => a + b],
  ["_-_", (a, b) => a - b],
  ["_*_", (a, b) => a * b],
  ["_/_", (a, b) => a / b],
  ["_%_", (a, b) => a % b],
];

function checked<T>(value: T, fits: boolean): T {
  if (!fits) throw new RangeError();
  return value;
}

const { funcs: library } = celEnv({
  funcs: [
    ...strings,
    ...arithmetic.flatMap(([name, apply]) => [
      celFunc(name, [DOUBLE, DOUBLE], DOUBLE, apply),
      celFunc(name, [DOUBLE, INT], DOUBLE, (a, b) => apply(a, Number(b))),
      celFunc(name, [INT, DOUBLE], DOUBLE, (a, b) => apply(Number(a), b)),
    ]),
    // The library's `double` accepts "", "0x10" and " 5", and turns "1,000" into NaN, for which every comparison is
    // false.
    celFunc("double", [STRING], DOUBLE, exactNumber),
    celFunc("int", [STRING], INT, (text) => {
      const value = BigInt(checked(text, /^-?(0|[1-9]\d{0,18})$/.test(text)));
      return checked(value, BigInt.asIntN(64, value) === value);
    }),
  ],
});

type Price = (length: number, otherLength: number) => number;
const flat: Price = () => 0;
const comparing: Price = (length) => length / 64;

/** The cost of each function, from the lengths of its first two operands where they are strings. */
const prices = new Map<string, Price>([
  ...["!_", "-_", "_-_", "_*_", "_/_", "_%_", "_==_", "_!=_", "@in", "_[_]", "type", "dyn", "matches"].map(
    (name) => [name, flat] as const,
  ),
  ...["_<_", "_<=_", "_>_", "_>=_", "int", "double", "string"].map((name) => [name, comparing] as const),
  ["_+_", (length, otherLength) => (length + otherLength) / 16],
  ["startsWith", (_length, otherLength) => otherLength / 16],
  ["endsWith", (_length, otherLength) => otherLength / 16],
  ["contains", (length, otherLength) => (length * (1 + otherLength / 16)) / 16],
  ["split", (length, otherLength) => length * (1 + otherLength / 512)],
  ["size", (length) => length / 4],
  ["trim", (length) => length / 4],
  ["lowerAscii", (length) => length / 2],
  ["upperAscii", (length) => length / 2],
  ["timestamp", (length) => 100 + length],
  ["duration", (length) => 100 + 10 * length],
]);

export const functionNames = [...prices.keys()].filter((name) => /^[a-z]/.test(name)).sort();

/** A function's overloads, or undefined if conditions may not call it. */
export function overloadsOf(name: string): CelFunc[] | undefined {
  const overloads = prices.has(name) ? library.find(name) : undefined;
  // The library's `split` with a limit drops the rest of the text, unlike CEL's.
  return overloads && [...overloads].filter((it) => name !== "split" || it.arguments.length === 1);
}

/** A function's or operator's name as a condition spells it. */
export function displayName(name: string): string {
  return /^[a-z]/.test(name) ? `${name}()` : name.replace(/[_@]/g, "");
}

function callLibrary(name: string, isMethod: boolean, operands: CelValue[]): CelValue {
  const result = library.find(name)?.call(0, isMethod ? operands[0] : undefined, operands.slice(Number(isMethod)));
  if (result === undefined) throw new Error(`${displayName(name)} does not take ${operands.map(kindOf).join(" and ")}`);
  // The library's error is not passed on, because its messages quote values.
  if (isCelError(result) || (typeof result === "number" && !Number.isFinite(result))) {
    throw new Error(`${displayName(name)} got a value that is malformed or out of range`);
  }
  return result;
}

const sameScalar = (a: CelValue, b: CelValue): boolean => callLibrary("_==_", false, [a, b]) === true;
const lengthOf = (value: CelValue): number => (typeof value === "string" ? value.length : 0);

export function callFunction(meter: Meter, name: string, isMethod: boolean, operands: CelValue[]): CelValue {
  const [a = null, b = null] = operands;
  requireClear(meter, a);
  requireClear(meter, b);
  meter.spend((prices.get(name) ?? flat)(lengthOf(a), lengthOf(b)));
  switch (name) {
    case "_[_]":
      return index(meter, a, b);
    case "has":
      return lookUp(meter, a, b) !== undefined;
    case "_==_":
      return equal(meter, a, b, sameScalar);
    case "_!=_":
      return !equal(meter, a, b, sameScalar);
    case "@in":
      return isCelList(b) ? contains(meter, b, a, sameScalar) : lookUp(meter, b, a) !== undefined;
    case "split":
      meter.hold(8 * lengthOf(a));
      break;
    case "_+_":
      meter.hold(2 * (lengthOf(a) + lengthOf(b)));
      if (!isCelList(a) || !isCelList(b)) break;
      meter.spend(a.size + b.size);
      meter.hold(16 * (a.size + b.size));
      return celList([...a, ...b]);
  }
  meter.spend(10);
  return callLibrary(name, isMethod, operands);
}

// Fixed arguments: how they are written, and how they are set in a call.
import { canonicalJson, emptyObject, Json, JsonError } from "@teamgate/mcp";
import { quotedName } from "../dispatch/read-calls.ts";
import { bare } from "../dispatch/spelling.ts";

/** One fixed argument. */
export interface Fix {
  /** As it was written: an argument's name, or a JSON pointer such as `/body/project`. */
  readonly key: string;
  readonly path: readonly string[];
  readonly value: Json;
}

/** Fixed arguments that cannot be stored, or arguments in which they cannot be set. The message holds no value. */
export class FixError extends Error {}

const maxFixes = 64;
const maxPathLength = 8;
const maxDepth = 8;

export function pathOf(key: string): string[] {
  if (!key.startsWith("/")) return [key];
  return key
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** Reads a JSON object of fixed arguments. Empty text has none. */
export function readFixes(text: string): Fix[] {
  return text ? Json.parse(text).members.map(({ key, value }) => ({ key, path: pathOf(key), value })) : [];
}

export function writeFixes(fixes: readonly Fix[]): string {
  return fixes.length > 0 ? `{${fixes.map(({ key, value }) => `${JSON.stringify(key)}:${value.text}`)}}` : "";
}

/** Whether one fix sets all that another does, in any spelling. */
export function covers(fix: Fix, other: Pick<Fix, "path">): boolean {
  return (
    fix.path.length <= other.path.length && fix.path.every((step, at) => bare(step) === bare(other.path[at] ?? ""))
  );
}

/** Checks fixed arguments as someone wrote them, and returns the one spelling that is stored. Throws `FixError`. */
export function checkFixes(text: string): string {
  if (text === "") return "";
  let json: Json;
  try {
    json = Json.parse(text.replace(/^\uFEFF/, ""), maxDepth);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new FixError(error.tooDeep ? `nest deeper than ${maxDepth}` : `are not valid JSON: ${error.message}`);
  }
  if (!json.isObject) throw new FixError('are not a JSON object, such as {"project":"ours"}');
  if (json.members.length > maxFixes) throw new FixError(`are more than the limit of ${maxFixes}`);
  const fixes = readFixes(canonicalJson(json, { keepDigits: true }));
  for (const fix of fixes) {
    if (fix.path.length > maxPathLength || fix.path.some((step) => !bare(step))) {
      throw new FixError(`have the key ${quotedName(fix.key)}, which names no argument`);
    }
    const twin = fixes.find((other) => other !== fix && covers(other, fix));
    if (twin) throw new FixError(`have both ${quotedName(twin.key)} and ${quotedName(fix.key)}, which overlap`);
  }
  return writeFixes(fixes);
}

/** The fixes that are gone afterwards, or have another value. */
export function lostFixes(before: string, after: string): Fix[] {
  const kept = readFixes(after);
  return readFixes(before).filter(
    ({ key, value }) => !kept.some((other) => other.key === key && other.value.text === value.text),
  );
}

function withFix(given: Json | undefined, { key, path, value }: Fix, depth: number): Json {
  const step = path[depth];
  if (step === undefined) return value;
  const object = given && given.text !== "null" ? given : emptyObject;
  if (!object.isObject) {
    throw new FixError(
      depth ? `${quotedName(path[depth - 1] ?? key)} is not a JSON object` : "they are not a JSON object",
    );
  }
  // A server may read any of these as the argument, and parsers disagree on which of several counts.
  const spelling = bare(step);
  const rivals = object.members.filter((member) => bare(member.key) === spelling);
  const rest = object.withValues(Object.fromEntries(rivals.map((member) => [member.key, undefined])));
  return rest.withValues({ [step]: withFix(object.get(step), { key, path, value }, depth + 1) });
}

/** The arguments with each fix set, and no other spelling of it. An earlier fix wins. Throws `FixError`. */
export function withFixes(args: Json | undefined, fixes: readonly Fix[]): Json | undefined {
  return fixes.reduceRight((fixed, fix) => withFix(fixed, fix, 0), args);
}

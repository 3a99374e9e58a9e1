// From YAML to plain values. The library's own conversion is not used: its checks for repeated keys and its aliases
// take quadratic time, and its messages quote the text, which may hold a secret.

import {
  type ErrorCode,
  isAlias,
  isMap,
  isScalar,
  LineCounter,
  type ParsedNode,
  parseDocument,
  type Scalar,
} from "yaml";
import { OrgFileError, type Path, type Position } from "./problems.ts";

/** Characters that look like a space or like nothing, other than the plain space. */
export const invisible = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|(?! )\p{Zs}/u;
/** A quote from a word processor, which YAML takes as part of the text. */
export const curlyQuote = /^[‘’‚“”„«»]/;

/** Emoji and several scripts need these between their characters. */
const joiner = /(?<=\P{ASCII})[\u200c\u200d](?=\P{ASCII})/gu;
/** Keys whose values are free text, by which nothing is looked up or matched. */
const proseKeys = new Set(["description", "note", "name"]);

const maxDepth = 16;
/** How many values aliases may add to those that are written out. */
const maxAliasedValues = 100_000;

const quoteStar = 'A pattern that starts with * needs quotes, such as "*".';
const indentation = "The indentation is off here or just above, or text with a colon in it lacks quotes.";
const causes: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "This line is indented with a tab. YAML takes only spaces.",
  BAD_INDENT: "The indentation is off here, or a bracket above is not closed.",
  BLOCK_AS_IMPLICIT_KEY: indentation,
  MULTILINE_IMPLICIT_KEY: "This line lacks a colon and a space after its key, or its indentation is off.",
  MISSING_CHAR: "A closing quote, a bracket, a comma, a dash, or a colon with a space after it is missing near here.",
  MULTIPLE_DOCS: "A second YAML document starts here. An org file has one.",
  BAD_ALIAS: quoteStar,
  BAD_SCALAR_START: "Text that starts with this character needs quotes.",
  BAD_DQ_ESCAPE: "A backslash in double quotes starts an escape. Use single quotes.",
  RESOURCE_EXHAUSTION: "This is nested too deeply.",
};

export interface Yaml {
  readonly value: unknown;
  /** The position of the key or list item at the end of the path, or of the last one on it that exists. */
  positionOf(path: Path): Position;
}

export function readYaml(fileName: string, source: string): Yaml {
  const text = source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  const position = (offset: number): Position => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };
  const problem = (offset: number, message: string): Error =>
    new OrgFileError(fileName, [{ ...position(offset), message }]);

  if (text.includes("\0")) throw problem(text.indexOf("\0"), "This is not UTF-8 text. Save it as UTF-8, not UTF-16.");
  const conflict = text.search(/^<{7} /m);
  if (conflict !== -1) throw problem(conflict, "A merge conflict starts here. Resolve it.");
  const falseIndent = text.search(/^ *(?! )\p{Zs}/mu);
  if (falseIndent !== -1) throw problem(falseIndent, "This line is indented with no-break spaces. Use plain ones.");
  const falseSpace = text.search(/^ *(?:(?:- )?[\w/]+:|-)(?! )\p{Zs}/mu);
  if (falseSpace !== -1)
    throw problem(falseSpace, "The colon or dash here has a no-break space after it. Use a plain one.");
  const fence = text.search(/^```/m);
  if (fence !== -1) throw problem(fence, "This line is a Markdown code fence. Remove it, and the one that ends it.");
  // Later errors mostly follow from the first.
  const [error] = document.errors;
  if (error)
    throw problem(error.pos[0], causes[error.code] ?? "This is not YAML. Check the indentation and the quotes.");
  if (document.directives.yaml.version !== "1.2") {
    throw problem(0, "The file must be YAML 1.2, in which no and 010 mean what they say. Remove its %YAML line.");
  }

  const offsets = new Map<unknown, Map<string, number>>();
  const anchors = new Map<string, { value: unknown; size: number }>();
  let [size, aliased] = [0, 0];
  /** Whether the value being read is sent to a server as it is. */
  let isVerbatim = false;

  function scalar(node: Scalar.Parsed): unknown {
    if (node.type !== "PLAIN") return node.value;
    if (isVerbatim && typeof node.value === "number" && JSON.stringify(node.value) !== node.source) {
      throw problem(
        node.range[0],
        `This number would not keep its digits. Quote it if it is text, or give fixed_arguments as JSON: '{"n": 1.50}'`,
      );
    }
    if (invisible.test(node.source.replaceAll("\n", "").replace(joiner, ""))) {
      throw problem(node.range[0], "This text has an invisible character, such as a no-break space. Type it again.");
    }
    if (curlyQuote.test(node.source)) throw problem(node.range[0], 'These are curly quotes. Use straight ones: "');
    return node.value;
  }

  function keyOf(node: ParsedNode): string {
    if (isAlias(node)) throw problem(node.range[0], quoteStar);
    if (!isScalar(node)) throw problem(node.range[0], "A key must be plain text.");
    // A key is taken as it is written, so that the unit 007 is not the unit 7.
    const key = typeof scalar(node) === "string" ? String(node.value) : node.source;
    if (key === "<<" && node.type === "PLAIN") {
      throw problem(node.range[0], "YAML 1.2 has no merge key (<<). Write the keys out, or alias a whole value.");
    }
    if (key === "__proto__") throw problem(node.range[0], "Nothing in the file can be called __proto__.");
    return key;
  }

  function collection(node: Exclude<ParsedNode, Scalar | { source: string }>, depth: number): unknown {
    const places = new Map<string, number>();
    const value = isMap(node)
      ? Object.fromEntries(
          node.items.map((pair) => {
            const [key, offset] = [keyOf(pair.key), pair.key.range[0]];
            const first = places.get(key);
            if (first !== undefined) {
              throw problem(offset, `This key is already on line ${position(first).line}. Merge the two.`);
            }
            places.set(key, offset);
            if (depth === 2) isVerbatim = key === "fixed_arguments";
            const value = convert(pair.value, depth + 1, !isVerbatim && proseKeys.has(key));
            if (depth === 2) isVerbatim = false;
            return [key, value];
          }),
        )
      : node.items.map((item, index) => {
          places.set(String(index), item.range[0]);
          return convert(item, depth + 1);
        });
    offsets.set(value, places);
    return value;
  }

  function convert(node: ParsedNode | null, depth: number, isProse = false): unknown {
    if (node === null) return null;
    const [offset] = node.range;
    if (depth > maxDepth) throw problem(offset, "This is nested too deeply.");
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw problem(offset, `No anchor above has this alias's name. ${quoteStar}`);
      size += anchor.size;
      aliased += anchor.size;
      if (aliased > maxAliasedValues) throw problem(offset, `Aliases may add at most ${maxAliasedValues} values.`);
      return anchor.value;
    }
    if (node.tag) throw problem(offset, "An org file has no YAML tags. Text that starts with ! needs quotes.");
    const start = size;
    const value = isScalar(node) ? (isProse ? node.value : scalar(node)) : collection(node, depth);
    // Long text counts for more, or a few aliases of it could fill the memory.
    size += typeof value === "string" ? 1 + (value.length >> 5) : 1;
    if (node.anchor) anchors.set(node.anchor, { value, size: size - start });
    return value;
  }

  const value = convert(document.contents, 0);
  return {
    value,
    positionOf(path) {
      let [offset, within] = [0, value];
      for (const step of path) {
        const found = offsets.get(within)?.get(String(step));
        if (found === undefined) break;
        [offset, within] = [found, (within as Record<PropertyKey, unknown>)[step]];
      }
      return position(offset);
    },
  };
}

// From JSON or YAML text to plain values. No message quotes the text, which may be some other file, with secrets.
import {
  CORE_SCHEMA,
  floatCoreTag,
  intCoreTag,
  load,
  mapTag,
  mergeTag,
  type ScalarTagDefinition,
  YAMLException,
} from "js-yaml";
import { printParseErrorCode, visit } from "jsonc-parser";
import { DocumentError } from "./errors.ts";
import { exactNumber } from "./values.ts";

const maxDepth = 200;
/** Down to an operation's own keys. Deeper, as in examples, the last of a repeated key counts, as in `JSON.parse`. */
const uniqueKeyDepth = 4;

const jsonCauses: Readonly<Record<string, string>> = {
  CommaExpected: "A comma is missing before this.",
  ColonExpected: "A colon is missing before this.",
  CloseBraceExpected: "A } is missing. The document may have been cut short.",
  CloseBracketExpected: "A ] is missing. The document may have been cut short.",
  UnexpectedEndOfString: "This string has no closing quote on its line.",
  EndOfFileExpected: "There is more text after the document's end.",
  InvalidSymbol:
    'This is not JSON. Keys and strings need straight double quotes ("), and only plain spaces may stand between values.',
};

function keepingDigits(tag: ScalarTagDefinition<number>): ScalarTagDefinition {
  return {
    ...tag,
    resolve(source, ...rest) {
      const value = tag.resolve(source, ...rest);
      return typeof value === "number" ? exactNumber(source, value) : value;
    },
  };
}

/** YAML takes no-break spaces for a part of the key, which would move or lose what the key holds. */
const strictMapTag: typeof mapTag = {
  ...mapTag,
  addPair: (map, key, value) =>
    typeof key === "string" && /^(?! )\p{Zs}/u.test(key)
      ? "a key starts with a no-break space"
      : mapTag.addPair(map, key, value),
};

const yamlSchema = CORE_SCHEMA.withTags(strictMapTag, mergeTag, keepingDigits(intCoreTag), keepingDigits(floatCoreTag));

function at(line: number, column: number): string {
  return `line ${line + 1}, column ${column + 1}`;
}

export function parseDocument(source: string): unknown {
  const text = source.replace(/^\uFEFF+/, "");
  const refuse = (pattern: RegExp, problem: string): void => {
    const offset = text.search(pattern);
    if (offset < 0) return;
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    throw new DocumentError(at(lines.length - 1, lines.at(-1)?.length ?? 0), problem);
  };
  refuse(/\0/, "This is not UTF-8 text. Save it as UTF-8.");
  refuse(/^<{7} /m, "A merge conflict starts here. Resolve it.");
  if (/^\s*</.test(text))
    refuse(/</, "This is HTML or XML. Give the OpenAPI document itself, and not a page that shows it.");
  if (/^\s*```/.test(text)) refuse(/`/, "This line is a Markdown code fence. Remove it, and the one that ends it.");
  if (!/^\s*(\{|\/[/*])/.test(text)) {
    try {
      return parseYaml(text);
    } catch (error) {
      // A valid document may have these in its descriptions, so they only explain a failure.
      refuse(/^ *(?! )\p{Zs}/mu, "This line is indented with no-break spaces. Use plain ones.");
      refuse(
        /^ *(?:(?:- )?[\w/{}$]+:|-)(?! )\p{Zs}/mu,
        "The colon or dash here has a no-break space after it. Use a plain one.",
      );
      throw error;
    }
  }
  try {
    return parseJson(text);
  } catch (error) {
    // YAML has a style with braces too.
    if (/^\s*\{\s*\w+: /.test(text)) return parseYaml(text);
    throw error;
  }
}

function parseYaml(text: string): unknown {
  if (!/^[ \t]*[^\s#]/m.test(text)) return undefined;
  try {
    return load(text, { schema: yamlSchema, maxDepth, maxTotalMergeKeys: 1_000_000 });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (!error.mark) {
      const lines = text.split(/\r\n?|\n/);
      const first = lines.findIndex((line) => /^[^\s#%-]/.test(line));
      const second = lines.findIndex((line, index) => index > first && /^(---|\.\.\.)(\s|$)/.test(line));
      if (second >= 0) throw new DocumentError(at(second, 0), "A second YAML document starts here. Give one.");
    }
    const reason = error.reason.replace(/ *(".*"|!<.*>)/s, "").slice(0, 200);
    throw new DocumentError(at(error.mark?.line ?? 0, error.mark?.column ?? 0), `This is not YAML: ${reason}.`);
  }
}

function parseJson(text: string): unknown {
  const result: unknown[] = [];
  const open: (unknown[] | Record<string, unknown>)[] = [result];
  let key = "";
  const add = (value: unknown): void => {
    const parent = open.at(-1) ?? result;
    if (Array.isArray(parent)) parent.push(value);
    else parent[key] = value;
  };
  const enter = (value: unknown[] | Record<string, unknown>, line: number, column: number): void => {
    add(value);
    if (open.push(value) > maxDepth) throw new DocumentError(at(line, column), "This is nested too deeply.");
  };
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line, column) => enter(Object.create(null), line, column),
      onArrayBegin: (_offset, _length, line, column) => enter([], line, column),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name, _offset, _length, line, column) {
        key = name;
        if (open.length <= uniqueKeyDepth && name in (open.at(-1) ?? {})) {
          throw new DocumentError(at(line, column), "This key is repeated. Merge the two.");
        }
      },
      onLiteralValue: (value: unknown, offset, length) =>
        add(typeof value === "number" ? exactNumber(text.slice(offset, offset + length), value) : value),
      onError(code, _offset, _length, line, column) {
        const name = printParseErrorCode(code);
        const words = name.replace(/(?<=.)[A-Z]/g, " $&").toLowerCase();
        throw new DocumentError(at(line, column), jsonCauses[name] ?? `This is not JSON: ${words}.`);
      },
    },
    { allowTrailingComma: true },
  );
  return result[0];
}

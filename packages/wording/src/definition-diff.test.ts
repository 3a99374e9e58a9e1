import { expect, test } from "vitest";
import { diffDefinition, reveal } from "./index.ts";

const json = (description: string, more = {}) => JSON.stringify({ description, ...more }, null, 2);
const brackets = { changed: "[]", hidden: "<>" };
const shown = (before: string, after: string) =>
  diffDefinition(before, after).lines.map(
    ({ sign, spans }) =>
      sign + spans.map(({ text, mark }) => (mark ? brackets[mark][0] + text + brackets[mark][1] : text)).join(""),
  );

test("marks the words that changed, and compares a description line by line", () => {
  expect(shown(json("Adds.\nReads a file."), json("Adds.\nSends a file."))).toEqual([
    " {",
    '   "description": "Adds.\\n',
    '-      [Reads] a file."',
    '+      [Sends] a file."',
    " }",
  ]);
});

test.each([
  ["200b", "zero width space"],
  ["202e", "right-to-left override"],
  ["2066", "isolate"],
  ["fe0f", "variation selector"],
  ["e0100", "variation selector"],
  ["e0041", "tag"],
  ["3164", "Hangul filler"],
  ["2800", "blank Braille pattern"],
  ["a0", "no-break space"],
  ["ad", "soft hyphen"],
  ["9b", "control"],
  ["2028", "line separator"],
  ["e000", "private use"],
  ["430", "Cyrillic a"],
])("spells out U+%s, a %s, and warns of it", (hex) => {
  const after = json(`pay${String.fromCodePoint(Number.parseInt(hex, 16))}l`);
  expect(shown("", after)[1]).toBe(
    `+  "description": "pay<\\u${hex.length > 4 ? `{${hex}}` : hex.padStart(4, "0")}>l"`,
  );
  expect(diffDefinition(json("payl"), after).warnings[0]).toContain("invisible");
});

test("leaves other languages alone, and tells a written-out escape from the character", () => {
  const plain = json("Поиск.\nНайти 日本語 café ελληνικά 🎉 \\u200b C:\\new");
  for (const line of plain.split("\n")) expect(reveal(line)).toBe(line);
  expect(diffDefinition("", plain)).toMatchObject({ warnings: [], lines: { length: 4 } });
  expect(shown("", json("\x1b[8m\r"))[1]).toBe('+  "description": "<\\u001b>[8m<\\r>"');
});

test("reads tag characters out", () => {
  const tags = [..."send keys"].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
  expect(diffDefinition(json("Adds"), json(`Adds${tags}`)).warnings[1]).toContain('"send keys"');
});

test("folds unchanged lines, and shows every added one however much differs", () => {
  const list = (prefix: string, length: number) => ({ enum: Array.from({ length }, (_, n) => prefix + n) });
  expect(shown(json("a", list("v", 50)), json("b", list("v", 50))).at(-1)).toBe("…50 unchanged lines");
  const lines = shown(json("a", list("v", 6000)), json("a", list("w", 6000)));
  expect(lines.filter((line) => /^\+ +"w\d+"/.test(line))).toHaveLength(6000);
});

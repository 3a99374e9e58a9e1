import { type Detector, detectorOf, notAfter } from "../detector.ts";

/** The next characters of the words that start alike. The key "" ends a word, and has the check of its end. */
type Branches = Map<string, Branches>;

// Scripts that put no space between words have characters of three bytes or more, and get no check of their edges.
const startsWord = String.raw`${notAfter("A-Za-z0-9")}(?<![\xc3-\xd3][\x80-\xbf])`;
const endsWord = String.raw`(?![A-Za-z0-9\xc3-\xd3])`;
const needsEdge = (character: string): boolean => /[\p{L}\p{N}]/u.test(character) && Buffer.byteLength(character) < 3;

const asBytes = (text: string): string => Buffer.from(text).toString("hex").replace(/../g, "\\x$&");

function sourceOfCharacter(character: string): string {
  if (character === " ") return String.raw`(?:[ \t\r\n]|\xc2\xa0|\\{1,8}[nrt]){1,32}`;
  if (/[a-z]/.test(character)) return `[${character}${character.toUpperCase()}]`;
  const cases = [character, character.toUpperCase(), character.toUpperCase().toLowerCase()];
  if (character === "σ") cases.push("ς");
  return `(?:${[...new Set(cases.flatMap((it) => [it, it.normalize("NFD")]))].map(asBytes).join("|")})`;
}

/** Words that start alike share that part of the expression, so a long list costs little more than a short one. */
function sourceOf(branches: Branches, previous: string): string {
  const longer = [...branches].filter(([character]) => character !== "");
  const choices = longer.map(([character, next]) => sourceOfCharacter(character) + sourceOf(next, character));
  if (branches.has("")) choices.push(needsEdge(previous) ? endsWord : "");
  return choices.length === 1 ? (choices[0] as string) : `(?:${choices.join("|")})`;
}

/** Finds whole words and phrases, in any letter case and with any white space between a phrase's words. */
export function wordsDetector(name: string, words: readonly string[]): Detector {
  const [spaced, unspaced]: [Branches, Branches] = [new Map(), new Map()];
  for (const word of words) {
    const characters = [...word.trim().normalize("NFC").toLowerCase().replace(/\s+/g, " ")];
    if (characters.length === 0) continue;
    let branches = needsEdge(characters[0] as string) ? spaced : unspaced;
    for (const character of [...characters, ""]) {
      if (!branches.has(character)) branches.set(character, new Map());
      branches = branches.get(character) as Branches;
    }
  }
  const sources = [spaced.size > 0 && startsWord + sourceOf(spaced, ""), unspaced.size > 0 && sourceOf(unspaced, "")];
  return detectorOf(name, "listed word", new RegExp(sources.filter(Boolean).join("|") || "(?!)", "g"));
}

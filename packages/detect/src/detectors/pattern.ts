import { RE2JS } from "re2js";
import type { Detector } from "../detector.ts";
import { delimiter, type Reading } from "../reading.ts";

const backslash = 0x5c;
const maxInstructions = 500;
const number = /[\d-][\d.eE+-]*/g;
const innerControl = /\\{1,64}([nrt])/g;
const controls: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/**
 * One search is linear, but a pattern such as `a.*b|a` reads to the end of the text for each match. After this much CPU
 * time in one reading, the rest of each string counts as a match: that fails closed, and stalls nobody.
 */
const maxMicroseconds = 40_000;

type Range = [start: number, end: number];

/** Throws, with the reason, for a pattern that is not RE2, is too large, or matches an empty text. */
export function patternDetector(name: string, source: string): Detector {
  const pattern = RE2JS.compile(source);
  if (pattern.programSize() > maxInstructions) {
    throw new Error(`it compiles to more than the limit of ${maxInstructions} instructions. Repeat less`);
  }
  if (pattern.test("")) throw new Error("it matches an empty text");
  return {
    name,
    find(reading, onMatch) {
      // An inner `\n` is a line break or two characters of text, so both are tried. The offsets stay the same.
      const withBreaks = reading.text.replace(innerControl, (all, letter) => `${controls[letter]}`.repeat(all.length));
      const found = withBreaks === reading.text ? [] : search(pattern, reading, Buffer.from(withBreaks, "latin1"));
      const ends = new Set(found.map(([, end]) => end));
      for (const [start, end] of [
        ...found,
        ...search(pattern, reading, reading.bytes).filter(([, end]) => !ends.has(end)),
      ]) {
        // The backslashes of an inner quote belong to the JSON around the match.
        let last = end;
        while (last > start + 1 && reading.bytes[last - 1] === backslash) last--;
        onMatch(start, last, "match of a pattern");
      }
    },
  };
}

/** Searches each string, key and number by itself, so that `^` and `$` are its ends. */
function search(pattern: RE2JS, reading: Reading, bytes: Buffer): Range[] {
  const found: Range[] = [];
  const before = process.threadCpuUsage();
  let isLate = false;
  for (const [from, to] of pieces(reading)) {
    const piece = bytes.subarray(from, to);
    if (!pattern.test(piece)) continue;
    for (const matcher = pattern.matcher(piece); matcher.find(); ) {
      const [start, end] = [from + matcher.start(), isLate ? to : from + matcher.end()];
      if (end > start) found.push([start, end]);
      if (isLate) break;
      if (found.length % 8 > 0) continue;
      const { user, system } = process.threadCpuUsage(before);
      isLate = user + system > maxMicroseconds;
    }
  }
  return found;
}

function* pieces({ text, startsInString }: Reading): Generator<Range> {
  for (let [from, inString] = [0, startsInString]; from < text.length; inString = !inString) {
    const next = text.indexOf(String.fromCharCode(delimiter), from);
    const to = next < 0 ? text.length : next;
    if (inString) yield [from, to];
    else
      for (const it of text.slice(from, to).matchAll(number)) yield [from + it.index, from + it.index + it[0].length];
    from = to + 1;
  }
}

import type { Reading } from "./reading.ts";

/** Takes a match: its offsets in the reading, and what it is in a few words, such as "GitHub token". */
type OnMatch = (start: number, end: number, kind: string) => void;

/**
 * Finds one sort of value, in time that is linear in the reading. A match never holds a `delimiter`, and its first
 * `maxLookahead` bytes must be enough to tell it.
 */
export interface Detector {
  readonly name: string;
  find(reading: Reading, onMatch: OnMatch): void;
}

export const maxLookahead = 4096;

/** The source of an assertion that the character before is not of this class, or is the letter of an inner `\n`. */
export function notAfter(characters: string): string {
  return String.raw`(?:(?<![${characters}])|(?<=\\[bfnrt]))`;
}

/** A detector of what a global expression matches and `accept` agrees to. */
export function detectorOf(name: string, kind: string, pattern: RegExp, accept?: (value: string) => boolean): Detector {
  return {
    name,
    find({ text }, onMatch) {
      for (const { 0: value, index } of text.matchAll(pattern)) {
        if (accept?.(value) !== false) onMatch(index, index + value.length, kind);
      }
    },
  };
}

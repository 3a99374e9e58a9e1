import { spellOut } from "@teamgate/wording";

// What a terminal acts on, and what reorders or breaks the text around it.
const active = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** One line that a terminal can only display. */
export function printableLine(text: string): string {
  return text.replace(active, spellOut);
}

/** The same, with line breaks and tabs kept. Applied to JSON, it leaves the value unchanged. */
export function printableText(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(active, (character) => (character === "\n" || character === "\t" ? character : spellOut(character)));
}

/** A name as one word of a command that the user may copy into a shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The start of a description, short enough for a table. */
export function headline(text: string): string {
  const [start = ""] = /^.{0,100}/u.exec(text.trim()) ?? [];
  return start.length < text.trim().length ? `${start}…` : start;
}

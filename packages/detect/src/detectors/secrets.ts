import { type Detector, notAfter } from "../detector.ts";
import { generalFormats, providerFormats, type SecretFormat } from "./secret-formats.ts";

interface Candidate {
  readonly kind: string;
  /** Sticky, and set to where a prefix may start. */
  readonly pattern: RegExp;
}

/** Three bytes, with letter case folded, as one of 65,536 slots. */
const slotOf = (bytes: number): number => Math.imul((bytes | 0x202020) & 0xffffff, 0x9e3779b1) >>> 16;

const isTaken = new Uint8Array(65_536);
const candidates = new Map<number, Candidate[]>();
for (const format of [...providerFormats, ...generalFormats]) {
  const candidate = { kind: format.kind, pattern: compile(format) };
  for (const slot of new Set(format.prefixes.map((prefix) => slotOf(Buffer.from(prefix).readUIntBE(0, 3))))) {
    isTaken[slot] = 1;
    candidates.set(slot, [...(candidates.get(slot) ?? []), candidate]);
  }
}

function compile({ prefixes, rest, lead, anyCase }: SecretFormat): RegExp {
  // `%3D` and its like end a word too, as in the query of a URL.
  const startsWord = `(?:${notAfter("A-Za-z0-9")}|(?<=%[0-9A-Fa-f]{2}))`;
  const before = lead === undefined ? startsWord : lead && `(?<=${startsWord}(?<lead>${lead}))`;
  const literals = prefixes.map((prefix) => prefix.replace(/\W/g, "\\$&"));
  return new RegExp(`${before}(?:${literals.join("|")})${rest}`, anyCase ? "dyi" : "dy");
}

/** Looks up every three bytes in a table, and tries a format only where one of its prefixes may start. */
export const secrets: Detector = {
  name: "secrets",
  find(reading, onMatch) {
    const { bytes } = reading;
    for (let at = nextTaken(bytes, 0); at >= 0; at = nextTaken(bytes, at + 1)) {
      const slot = slotOf(bytes.readUIntBE(at, 3));
      for (const { kind, pattern } of candidates.get(slot) as Candidate[]) {
        pattern.lastIndex = at;
        const indices = pattern.exec(reading.text)?.indices;
        if (!indices) continue;
        const [start, end] = indices.groups?.value ?? [indices.groups?.lead?.[0] ?? at, pattern.lastIndex];
        onMatch(start, end, kind);
        at = end - 1;
        break;
      }
    }
  },
};

function nextTaken(bytes: Buffer, from: number): number {
  const length = bytes.length;
  if (from + 2 >= length) return -1;
  let recent = ((bytes[from] as number) << 8) | (bytes[from + 1] as number);
  for (let at = from + 2; at < length; at++) {
    recent = (recent << 8) | (bytes[at] as number);
    if (isTaken[slotOf(recent)] === 1) return at - 2;
  }
  return -1;
}

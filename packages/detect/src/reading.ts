const [quote, slash, backslash, letterU] = [0x22, 0x2f, 0x5c, 0x75];

/** Stands in a reading for each quote that opens or closes a string, so that no match runs from one into the next. */
export const delimiter = 0;

/** The escapes of JSON that is nested seven deep have this many backslashes, once the outermost are read. */
const maxBackslashes = 64;

const escaped = Uint8Array.from({ length: 256 }, (_, byte) => byte);
for (const [index, letter] of [..."bfnrt"].entries()) escaped[letter.charCodeAt(0)] = "\b\f\n\r\t".charCodeAt(index);

const hexValues = Int8Array.from({ length: 256 }, (_, byte) => {
  const value = Number.parseInt(String.fromCharCode(byte), 16);
  return Number.isNaN(value) ? -1 : value;
});

// Readings are used one at a time and never across an await, so all share this room.
let room = Buffer.alloc(0);
let shifts = new Int32Array(0);
/** For each backslash of the reading, how many inner escapes had to be read to get it. */
let depths = new Uint8Array(0);

/**
 * A stretch of JSON as its receiver reads it: UTF-8 without the escapes. It is valid until the next one is made.
 *
 * JSON inside a string has escapes of its own, at any depth. Of those, `\uXXXX` and `\/` are read too. The others stay
 * as they are, since `\n` may as well be a part of a Windows path, and detectors allow for both meanings.
 */
export class Reading {
  readonly bytes: Buffer;
  readonly startsInString: boolean;
  #text: string | undefined;
  /** `shifts` has a pair for each escape: where it ends in the reading, and where in the JSON. */
  #shiftCount = 0;
  #highSurrogate = 0;
  #highSurrogateEnd = -1;

  constructor(json: Buffer, startsInString: boolean) {
    this.startsInString = startsInString;
    const length = json.length;
    if (room.length < length) {
      [room, shifts, depths] = [Buffer.alloc(length * 2), new Int32Array(length * 2), new Uint8Array(length * 2)];
    }
    const out = room;
    const source = new DataView(json.buffer, json.byteOffset, length);
    const target = new DataView(out.buffer, out.byteOffset, out.length);
    let from = 0;
    let to = 0;
    while (from < length) {
      // Four bytes at a time, and the escapes of one letter, are all that most text needs.
      while (from + 4 <= length) {
        const four = source.getInt32(from, true);
        target.setInt32(to, four ^ ((bytesEqualTo(four, quote) >>> 7) * quote), true);
        const backslashes = bytesEqualTo(four, backslash);
        if (backslashes === 0) {
          from += 4;
          to += 4;
          continue;
        }
        const plain = (31 - Math.clz32(backslashes & -backslashes)) >> 3;
        from += plain;
        to += plain;
        const letter = json[from + 1];
        if (letter === undefined || letter === letterU || letter === backslash) break;
        out[to++] = escaped[letter] as number;
        from += 2;
        this.#shift(to, from);
      }
      // After a backslash that was read, an inner escape may follow.
      for (let watchUntil = to; from < length && to <= watchUntil; ) {
        const byte = json[from++] as number;
        if (byte === backslash && from < length) {
          const code = json[from] === letterU && from + 5 <= length ? hexAt(json, from + 1) : -1;
          if (code >= 0) {
            from += 5;
            to = this.#put(code, to, from);
          } else {
            out[to++] = escaped[json[from++] as number] as number;
            this.#shift(to, from);
          }
        } else {
          out[to++] = byte === quote ? delimiter : byte;
        }
        depths[to - 1] = 0;
        to = this.#readInnerEscapes(to, from);
        if (out[to - 1] === backslash) watchUntil = to + 4;
        else if (to > watchUntil && hasOpenEscape(out, to)) watchUntil = to;
      }
    }
    this.bytes = out.subarray(0, to);
  }

  /** The bytes as a string with one character for each, for regular expressions. */
  get text(): string {
    this.#text ??= this.bytes.toString("latin1");
    return this.#text;
  }

  /** Where the character at this offset begins in the JSON. */
  offsetInJson(offset: number): number {
    let [low, high] = [0, this.#shiftCount / 2];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((shifts[middle * 2] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low === 0 ? offset : (shifts[low * 2 - 1] as number) + offset - (shifts[low * 2 - 2] as number);
  }

  /** Reads the escapes that the reading now ends with, and returns its new length. */
  #readInnerEscapes(length: number, from: number): number {
    for (let to = length; ; ) {
      let [start, code] = [to - 2, slash];
      if (room[to - 1] !== slash) {
        start = to - 6;
        code = start >= 0 && room[to - 5] === letterU ? hexAt(room, to - 4) : -1;
      }
      if (code < 0 || start < 0 || room[start] !== backslash) return to;
      const depth = depths[start] as number;
      let run = 1;
      while (run < maxBackslashes && room[start - run] === backslash && depths[start - run] === depth) run++;
      // Each level of nesting doubles an escape's backslashes. Any others in the run are text.
      to = this.#put(code, start + 1 - (run & -run), from);
      depths[to - 1] = depth + 1;
    }
  }

  /** Writes a UTF-16 code unit at `at`, in place of all that follows, and returns the new length. */
  #put(unit: number, at: number, from: number): number {
    let [code, start] = [unit || 1, at];
    if (unit >= 0xdc00 && unit < 0xe000 && at === this.#highSurrogateEnd) {
      code = 0x10000 + ((this.#highSurrogate - 0xd800) << 10) + (unit - 0xdc00);
      start -= 3;
    }
    while (this.#shiftCount > 0 && (shifts[this.#shiftCount - 2] as number) > start) this.#shiftCount -= 2;
    const to = writeUtf8(room, start, code);
    if (unit >= 0xd800 && unit < 0xdc00) [this.#highSurrogate, this.#highSurrogateEnd] = [unit, to];
    this.#shift(to, from);
    return to;
  }

  #shift(to: number, from: number): void {
    shifts[this.#shiftCount++] = to;
    shifts[this.#shiftCount++] = from;
  }
}

/** The top bit of each of four bytes that has this value. */
function bytesEqualTo(four: number, byte: number): number {
  const zeros = four ^ Math.imul(byte, 0x01010101);
  return ~(((zeros & 0x7f7f7f7f) + 0x7f7f7f7f) | zeros | 0x7f7f7f7f);
}

/** Whether the reading ends with the start of a `\uXXXX`, whose last digits were escapes themselves. */
function hasOpenEscape(bytes: Buffer, length: number): boolean {
  for (let at = length - 2; at >= length - 5 && at >= 0; at--) {
    if (bytes[at] === backslash && bytes[at + 1] === letterU) return true;
  }
  return false;
}

/** Negative unless four hexadecimal digits stand here. */
function hexAt(bytes: Buffer, at: number): number {
  let code = 0;
  for (let index = at; index < at + 4; index++) code = (code << 4) | (hexValues[bytes[index] as number] as number);
  return code;
}

/** `Buffer.write` would need a string and a native call for each escape, and some servers escape all that is not ASCII. */
function writeUtf8(bytes: Buffer, at: number, code: number): number {
  const size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  bytes[at] = size === 1 ? code : (0xf00 >> size) | (code >> (6 * size - 6));
  for (let index = 1; index < size; index++) bytes[at + index] = 0x80 | ((code >> (6 * (size - 1 - index))) & 0x3f);
  return at + size;
}

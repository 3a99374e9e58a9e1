import { Json } from "./json.ts";
import { ChunkScanner, JsonError, skipSpace } from "./json-scanner.ts";
import type { Edit, MemberRules, Rule } from "./rewrite.ts";
import { type ReplyLimits, tooLargeError } from "./upstream-error.ts";

/** A step of reading, which yields whenever it needs the next chunk. */
type Reading<Value = void> = Generator<void, Value>;

const afterScalar = /[\s,\]}]/g;

/**
 * Does what `rewrite` does, to JSON that comes in chunks. It holds only the keys and values that an edit has to read.
 * The rest is passed on, and checked no further than is needed to find its end. Throws `JsonError` or `UpstreamError`.
 */
export class StreamRewriter {
  /** The size of the longest value that it has had to hold. */
  mostBytesHeld = 0;
  readonly #limits: ReplyLimits;
  readonly #reading: Reading<boolean>;
  #chunk: Buffer = Buffer.alloc(0);
  /** The chunk with one character for each byte, since strings are searched much faster than buffers. */
  #text = "";
  /** How many bytes at the chunk's start are left out of the text, since a copy has leapt over them. */
  #leapt = 0;
  #at = 0;
  /** Follows the value that is being copied. */
  #scanner: ChunkScanner | undefined;
  #output: Buffer[] = [];
  #done = false;

  constructor(rule: Rule, limits: ReplyLimits) {
    this.#limits = limits;
    this.#reading = this.#value(rule, "");
  }

  /** Takes the next chunk, and returns the output that is ready. */
  write(chunk: Buffer): Buffer {
    this.#leapt = this.#scanner?.depth ? this.#scanner.leap(chunk) : 0;
    [this.#chunk, this.#text, this.#at] = [chunk, chunk.toString("latin1", this.#leapt), 0];
    this.#done = this.#reading.next().done === true;
    if (this.#done && skipSpace(this.#text, this.#at) < this.#text.length) throw new JsonError("text after the end");
    const output = this.#output;
    this.#output = [];
    return output.length === 1 ? (output[0] as Buffer) : Buffer.concat(output);
  }

  end(): void {
    if (!this.#done) throw new JsonError("unexpected end");
  }

  /** Writes `lead` and the value, unless an edit removes it. Returns whether it wrote them. */
  *#value(rule: Rule | undefined, lead: string): Reading<boolean> {
    const first = yield* this.#peek();
    if (typeof rule === "function") return this.#edit(rule, yield* this.#read(), lead);
    this.#emit(lead);
    if (rule && "members" in rule && first === "{") yield* this.#object(rule.members);
    else if (rule && "items" in rule && first === "[") yield* this.#array(rule.items);
    else if (rule && "wrapIn" in rule && !(rule.exceptObjects && first === "{")) {
      yield* this.#value(undefined, `{${JSON.stringify(rule.wrapIn)}:`);
      this.#emit("}");
    } else yield* this.#copy((bytes) => this.#output.push(bytes));
    return true;
  }

  *#object(rules: MemberRules): Reading {
    const absent = new Map(Object.entries(rules));
    let comma = "";
    for (let more = yield* this.#open("{", "}"); more; more = yield* this.#next("}")) {
      const { string: key, text } = yield* this.#read();
      if (key === undefined || (yield* this.#take()) !== ":") throw new JsonError("unexpected member");
      absent.delete(key);
      if (yield* this.#value(Object.hasOwn(rules, key) ? rules[key] : undefined, `${comma}${text}:`)) comma = ",";
    }
    for (const [key, rule] of absent) {
      if (typeof rule === "function" && this.#edit(rule, undefined, `${comma}${JSON.stringify(key)}:`)) comma = ",";
    }
    this.#emit("}");
  }

  *#array(rule: Rule): Reading {
    let comma = "";
    for (let more = yield* this.#open("[", "]"); more; more = yield* this.#next("]")) {
      if (yield* this.#value(rule, comma)) comma = ",";
    }
    this.#emit("]");
  }

  /** Moves into an object or array. Returns false if it is empty. */
  *#open(opener: string, closer: string): Reading<boolean> {
    this.#emit(opener);
    this.#at++;
    return (yield* this.#peek()) !== closer || (yield* this.#next(closer));
  }

  /** Moves past a comma or the closing bracket. Returns whether another member or item follows. */
  *#next(closer: string): Reading<boolean> {
    const mark = yield* this.#take();
    if (mark !== "," && mark !== closer) throw new JsonError("unexpected character");
    return mark === ",";
  }

  *#peek(): Reading<string> {
    for (; ; yield) {
      this.#at = skipSpace(this.#text, this.#at);
      if (this.#at < this.#text.length) return this.#text.charAt(this.#at);
    }
  }

  *#take(): Reading<string> {
    const mark = yield* this.#peek();
    this.#at++;
    return mark;
  }

  *#read(): Reading<Json> {
    const parts: Buffer[] = [];
    let size = 0;
    yield* this.#copy((bytes) => {
      size += bytes.length;
      if (size > this.#limits.maxBufferedReplyBytes) throw tooLargeError(this.#limits);
      this.mostBytesHeld = Math.max(this.mostBytesHeld, size);
      parts.push(bytes);
    });
    return Json.parse(Buffer.concat(parts).toString(), this.#limits.maxJsonDepth);
  }

  *#copy(take: (bytes: Buffer) => void): Reading {
    const scanner = '"{['.includes(yield* this.#peek()) ? new ChunkScanner() : undefined;
    this.#scanner = scanner;
    for (let start = this.#leapt + this.#at; ; start = 0, yield) {
      const end = scanner ? scanner.findEnd(this.#text, this.#at) : findScalarEnd(this.#text, this.#at);
      this.#at = end ?? this.#text.length;
      take(this.#chunk.subarray(start, this.#leapt + this.#at));
      if (end !== undefined) return;
    }
  }

  #edit(edit: Edit, value: Json | undefined, lead: string): boolean {
    const text = edit(value);
    if (text !== undefined) this.#emit(lead + text);
    return text !== undefined;
  }

  #emit(text: string): void {
    if (text) this.#output.push(Buffer.from(text));
  }
}

function findScalarEnd(text: string, from: number): number | undefined {
  afterScalar.lastIndex = from;
  return afterScalar.exec(text)?.index;
}

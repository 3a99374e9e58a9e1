import { delimiter } from "./reading.ts";

const [comma, colon, openArray, closeArray, openObject, closeObject] = [...",:[]{}"].map((it) => it.charCodeAt(0));
const maxDepth = 16;
const maxKeyBytes = 40;
const plainKey = /^[A-Za-z_$][\w$./-]*$/;

/** Follows a JSON text's structure through its readings, to say where a match is. */
export class Place {
  inString = false;
  /** A key or an index for each open object or array, down to `maxDepth`. */
  readonly #path: (string | number)[] = [];
  #depth = 0;
  #expectsKey = false;

  get inKey(): boolean {
    return this.inString && this.#expectsKey;
  }

  /** Such as `result.content[0].text`. A key that is no plain name, or that has a match in it, shows as `*`. */
  toString(): string {
    const steps = this.#path.map((step, depth) =>
      typeof step === "number" ? `[${step}]` : `.${isPlain(step, depth) ? step : "*"}`,
    );
    return steps.join("").replace(/^\./, "") + (this.#depth > maxDepth ? "…" : "");
  }

  hideKey(): void {
    if (this.inKey) this.#path[this.#depth - 1] = "*";
  }

  advance(bytes: Buffer, from: number, to: number): void {
    for (let at = from; at < to; at++) {
      if (this.inString) {
        const end = bytes.indexOf(delimiter, at);
        const closes = end >= 0 && end < to;
        if (this.#expectsKey) this.#extendKey(bytes, at, closes ? end : to);
        if (!closes) return;
        this.inString = false;
        at = end;
      } else {
        this.#step(bytes[at] as number);
      }
    }
  }

  #extendKey(bytes: Buffer, from: number, to: number): void {
    const key = this.#path[this.#depth - 1] as string;
    if (key.length > maxKeyBytes) return;
    this.#path[this.#depth - 1] = key + bytes.toString("latin1", from, Math.min(to, from + maxKeyBytes + 1));
  }

  #step(byte: number): void {
    const path = this.#path;
    if (byte === delimiter) {
      this.inString = true;
    } else if (byte === colon) {
      this.#expectsKey = false;
    } else if (byte === openObject || byte === openArray) {
      if (++this.#depth <= maxDepth) path.push(byte === openObject ? "" : 0);
      this.#expectsKey = byte === openObject && this.#depth <= maxDepth;
    } else if ((byte === closeObject || byte === closeArray) && this.#depth > 0) {
      if (this.#depth-- <= maxDepth) path.pop();
      this.#expectsKey = false;
    } else if (byte === comma && this.#depth > 0 && this.#depth <= maxDepth) {
      const step = path[this.#depth - 1];
      this.#expectsKey = typeof step === "string";
      path[this.#depth - 1] = typeof step === "number" ? step + 1 : "";
    }
  }
}

/** Callers go by a place's first step, so a key such as `arguments.x` must not pass for two. */
function isPlain(key: string, depth: number): boolean {
  return (depth > 0 || !key.includes(".")) && key.length <= maxKeyBytes && plainKey.test(key);
}

import { findBytes } from "@teamgate/secret";
import { ChunkScanner } from "./json-scanner.ts";

const errorMark = /^"isError"\s*:\s*true/;
/** The longest `"isError": true` that is recognised, white space included. */
const maxMarkLength = 64;

/** Where each `"isError": true` ends. Inside a string its quotes would be escaped, so each is a member of some object. */
function errorMarkEnds(bytes: Buffer): number[] {
  const ends: number[] = [];
  for (let at = findBytes(bytes, 'Error"'); at >= 0; at = findBytes(bytes, 'Error"', at + 1)) {
    const start = Math.max(at - 3, 0);
    const mark = errorMark.exec(bytes.toString("latin1", start, start + maxMarkLength))?.[0];
    if (mark) ends.push(start + mark.length);
  }
  return ends;
}

/**
 * Tells whether an answer that comes in chunks is a tool's error. Only what follows a mark is scanned: the
 * result's own mark is the one after which two more objects or arrays close than open: the result and its message.
 */
export class ErrorMarks {
  #tail: Buffer = Buffer.alloc(0);
  /** Starts at the first mark, so depths are relative to that mark's. */
  readonly #scanner = new ChunkScanner();
  /** The depth of the outermost mark so far. */
  #outermost: number | undefined;

  /** Valid only once the whole answer has been written. */
  get isError(): boolean {
    return this.#outermost === this.#scanner.depth + 2;
  }

  write(chunk: Buffer): void {
    const before = this.#tail.length;
    const seam = Buffer.concat([this.#tail, chunk.subarray(0, maxMarkLength)]);
    this.#tail = (chunk.length > maxMarkLength ? chunk : seam).subarray(-maxMarkLength);
    let from = 0;
    for (const end of [...errorMarkEnds(seam).map((end) => end - before), ...errorMarkEnds(chunk)]) {
      if (end <= from) continue;
      this.#follow(chunk, from, end);
      this.#outermost = Math.min(this.#outermost ?? 0, this.#scanner.depth);
      from = end;
    }
    this.#follow(chunk, from, chunk.length);
  }

  #follow(chunk: Buffer, from: number, to: number): void {
    if (this.#outermost !== undefined) this.#scanner.skip(chunk.subarray(from, to));
  }
}

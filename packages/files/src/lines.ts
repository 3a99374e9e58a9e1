const newline = 0x0a;
const decoder = new TextDecoder();

/** The lines of a byte stream. Unlike node:readline, this is bounded and does not break at U+2028 in a JSON string. */
export async function* readLines(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  maxBytes: number,
  tooLong: () => Error,
): AsyncGenerator<string, void> {
  let parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; ) {
      const found = chunk.indexOf(newline, start);
      const end = found === -1 ? chunk.length : found;
      parts.push(chunk.subarray(start, end));
      size += end - start;
      if (size > maxBytes) throw tooLong();
      if (found !== -1) {
        yield decoder.decode(Buffer.concat(parts));
        parts = [];
        size = 0;
      }
      start = end + 1;
    }
  }
  if (size > 0) yield decoder.decode(Buffer.concat(parts));
}

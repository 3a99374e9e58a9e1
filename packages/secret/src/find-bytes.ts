/** Reading this many bytes costs about as much as one call of `indexOf`. */
const bytesForCall = 256;
const freeCalls = 8;

/**
 * What `bytes.indexOf(text, from)` gives, for an ASCII text. The runtime stops at each occurrence of the text's first
 * byte, which in prose is every few words. This leaps to the next occurrence of each of its bytes in turn, so the rarest
 * sets the pace. Where all are common, the runtime's search takes over.
 */
export function findBytes(bytes: Buffer, text: string, from = 0): number {
  let start = from;
  for (let calls = 0; calls < freeCalls + Math.min(text.length, 32) + (start - from) / bytesForCall; calls++) {
    let index = 0;
    // The bytes are taken in turn, and those that are in their place need no search.
    for (let agreed = 0; ; agreed++) {
      if (agreed === text.length) return Math.min(start, bytes.length);
      index = (calls + agreed) % text.length;
      if (bytes[start + index] !== text.charCodeAt(index)) break;
    }
    start = bytes.indexOf(text.charCodeAt(index), start + index) - index;
    if (start < from) return -1;
  }
  return bytes.indexOf(text, start);
}

// What may be kept of a call's arguments or result: its start, with all that the built-in detectors find redacted.
import { maxArgumentsLength } from "@teamgate/audit";

export interface Kept {
  readonly text: string;
  /** There was more. */
  readonly cut: boolean;
}

/** Redaction can shorten a text, so more is read than is kept. */
export const readLength = 4 * maxArgumentsLength;

let library: typeof import("@teamgate/detect") | undefined;

/** An edge that meets no recording never loads the detectors for it. */
export async function loadPayloadDetectors(): Promise<void> {
  library ??= await import("@teamgate/detect");
}

/** Of a text that is not whole, the end is dropped, since a value that is cut in half would not be found. */
export function redactedStart(json: Buffer, isWhole: boolean): Kept {
  let text = "";
  if (!library) return { text, cut: true };
  const scanner = new library.Scanner([...library.builtInDetectors.values()], () => "redact");
  const end = Math.min(json.length, readLength);
  let isAll = false;
  try {
    for (let at = 0; at < end && text.length <= maxArgumentsLength; at += maxArgumentsLength) {
      const piece = json.subarray(at, at + maxArgumentsLength);
      isAll = isWhole && at + piece.length === json.length;
      text += Buffer.concat(isAll ? scanner.end(piece) : scanner.write(piece)).toString();
    }
  } catch {
    // What was released has been judged, and a recording must not fail its call.
    isAll = false;
  }
  return { text: text.slice(0, maxArgumentsLength), cut: !isAll || text.length > maxArgumentsLength };
}

// What may be kept of a call's arguments or result: its start, with all that detectors find redacted.
import { maxArgumentsLength } from "@teamgate/audit";
import type { Detector } from "@teamgate/detect";
import type { Inspections } from "./content/index.ts";

export interface Kept {
  readonly text: string;
  /** There was more. */
  readonly cut: boolean;
}

/** Redaction can shorten a text, so more is read than is kept. */
export const readLength = 4 * maxArgumentsLength;

/** More than a record keeps of a name, by more than any value that would be cut in half. */
const readNameLength = 8192;

/** The servers of a caller's route. A refused request may be for any of them. */
type Servers = readonly { readonly inspections?: Inspections | undefined }[];

interface RouteDetectors {
  /** The built-in ones, and those of the org's that any inspection names. */
  readonly payloads: readonly Detector[];
  /** Those that inspect arguments. */
  readonly names: readonly Detector[];
}

const known = new WeakMap<Servers, RouteDetectors>();

let library: typeof import("@teamgate/detect") | undefined;

/** An edge that meets no recording and no inspection never loads the detectors. */
export async function loadPayloadDetectors(): Promise<void> {
  library ??= await import("@teamgate/detect");
}

function detectorsOf(servers: Servers): RouteDetectors {
  let detectors = known.get(servers);
  if (!detectors) {
    const all = servers.flatMap(({ inspections }) => inspections?.detectorsOf() ?? []);
    detectors = {
      payloads: [...new Set([...(library?.builtInDetectors.values() ?? []), ...all])],
      names: [...new Set(servers.flatMap(({ inspections }) => inspections?.detectorsOf("arguments") ?? []))],
    };
    known.set(servers, detectors);
  }
  return detectors;
}

/** A URI or a name that an agent wrote, without what the route's inspections look for in its requests. */
export function redactedName(name: string, servers: Servers): string {
  const detectors = library && detectorsOf(servers).names;
  if (!library || !detectors?.length) return name;
  return JSON.parse(library.scan(JSON.stringify(name.slice(0, readNameLength)), detectors, () => "redact"));
}

/** Of a text that is not whole, the end is dropped, since a value that is cut in half would not be found. */
export function redactedStart(json: Buffer, isWhole: boolean, servers: Servers): Kept {
  let text = "";
  if (!library) return { text, cut: true };
  const scanner = new library.Scanner(detectorsOf(servers).payloads, () => "redact");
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

import { createHmac } from "node:crypto";

/** Keyed, because arguments are often few enough to try them all against a plain hash. */
export function digestArguments(orgKey: Uint8Array, json: string | Uint8Array): string {
  return createHmac("sha256", orgKey).update(json).digest("hex").slice(0, 32);
}

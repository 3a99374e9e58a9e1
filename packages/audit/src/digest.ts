import { createHash, hash } from "node:crypto";

export interface Digester {
  (argumentsJson: string): string;
  /** The same digest of a text in slices. It yields after each. */
  inSteps(slices: Iterable<string>): Generator<void, string>;
}

/**
 * Makes the function that digests a call's arguments. The digest is keyed, because the possible arguments are often few
 * enough to try against a plain hash. SHA-512/256 cannot be extended as SHA-256 can, so a key of fixed length in front
 * does what HMAC would, without its native object for each call.
 */
export function argumentsDigester(orgKey: Uint8Array): Digester {
  const key = Buffer.from(orgKey).toString("hex");
  function* inSteps(slices: Iterable<string>): Generator<void, string> {
    const digest = createHash("sha512-256").update(key);
    for (const slice of slices) yield void digest.update(slice);
    return digest.digest("hex").slice(0, 32);
  }
  return Object.assign((json: string) => hash("sha512-256", key + json).slice(0, 32), { inSteps });
}

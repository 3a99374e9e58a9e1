import { hash } from "node:crypto";

const hashLength = 10;
const clean = /^[A-Za-z0-9_-]+$/;
const hashed = new RegExp(`_-[0-9a-z]{${hashLength}}$`);

/**
 * A tool's or prompt's name on the team and group routes. It depends on no other tool, so it never changes when
 * others come and go. `maxLength` is at least 40, which always leaves the server's name whole.
 */
export function exposedName(serverName: string, name: string, maxLength: number): string {
  const plain = `${serverName}__${name}`;
  // A name that merely looks hashed is hashed too, so that it cannot take the place of one that is.
  if (plain.length <= maxLength && clean.test(name) && !hashed.test(plain)) return plain;
  const digits = BigInt(`0x${hash("sha256", name, "hex").slice(0, 16)}`).toString(36);
  const suffix = `_-${digits.padStart(hashLength, "0").slice(-hashLength)}`;
  return plain.replace(/[^A-Za-z0-9_-]+/g, "_").slice(0, maxLength - suffix.length) + suffix;
}

import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext, getCACertificates, type SecureContext } from "node:tls";

/** Trusts Node's default roots, `NODE_EXTRA_CA_CERTS` among them, and the certificates in `caFile`. */
export function loadTrust(caFile: string | undefined): SecureContext {
  if (caFile === undefined) return createSecureContext();
  return createSecureContext({ ca: [...getCACertificates("default"), ...readCertificates(caFile)] });
}

// Node skips what it cannot read in `ca` without a word, so each certificate is parsed here.
export function readCertificates(caFile: string): string[] {
  try {
    const blocks = readFileSync(caFile, "utf8").match(/-----BEGIN CERTIFICATE-----[^-]*(-----END CERTIFICATE-----)?/g);
    if (!blocks) throw new Error("it holds no certificate");
    return blocks.map((block) => new X509Certificate(block).toString());
  } catch (cause) {
    const why = (cause as Error).message;
    throw new Error(`Cannot use the CA file ${caFile}: ${why}. Give a file of PEM certificates.`, { cause });
  }
}

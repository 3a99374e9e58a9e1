// Standard Webhooks 1.0.0: https://github.com/standard-webhooks/standard-webhooks/blob/main/spec/standard-webhooks.md

import { createHmac, randomBytes } from "node:crypto";
import { Secret } from "./secret.ts";

const secretPrefix = "whsec_";

function signingKeyOf(secret: string): Buffer {
  return Buffer.from(secret.slice(secretPrefix.length), "base64");
}

export function isSigningSecret(text: string): boolean {
  const key = signingKeyOf(text);
  return key.length >= 24 && key.length <= 64 && secretPrefix + key.toString("base64") === text;
}

export function newSigningSecret(): Secret {
  return new Secret(secretPrefix + randomBytes(32).toString("base64"));
}

/** The headers of a signed POST of JSON. */
export function signedHeaders(secret: Secret, id: string, body: string): Record<string, string> {
  const seconds = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", signingKeyOf(secret.reveal())).update(`${id}.${seconds}.`).update(body);
  return {
    "content-type": "application/json",
    "user-agent": "teamgate",
    "webhook-id": id,
    "webhook-timestamp": seconds,
    "webhook-signature": `v1,${signature.digest("base64")}`,
  };
}

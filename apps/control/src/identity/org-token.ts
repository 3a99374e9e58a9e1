import { randomBytes } from "node:crypto";
import { hashToken, Secret } from "@teamgate/secret";

const shape = /^([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.[\w-]{43}$/;

/** A random token that starts with its org's id, so that finding it takes no look-up across orgs. */
export function mintOrgToken(orgId: string): Secret {
  return new Secret(`${orgId}.${randomBytes(32).toString("base64url")}`);
}

export function parseOrgToken(text: string | null | undefined): { orgId: string; hash: string } | undefined {
  const [token, orgId] = shape.exec(text ?? "") ?? [];
  return token && orgId ? { orgId, hash: hashToken(new Secret(token)) } : undefined;
}

import { timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isLoopbackHost } from "@teamgate/egress";
import { bearerToken, hashToken, Secret } from "@teamgate/secret";
import { Refusal } from "./refusal.ts";

export interface Names {
  /** The address that the bridge listens on. */
  host: string;
  /** Names to accept in `Host`, besides loopback. Without any, a bridge that is not on loopback accepts all. */
  allowedHosts?: string[];
}

/** @throws Refusal if the request may have come from a foreign web page. */
export function refuseWebPages(headers: IncomingHttpHeaders, { host, allowedHosts = [] }: Names): void {
  const named = hostnameOf(`http://${headers.host}`);
  const acceptsAnyHost = allowedHosts.length === 0 && !isLoopbackHost(host);
  if (!acceptsAnyHost && !isLoopbackHost(named) && !allowedHosts.some((one) => hostnameOf(`http://${one}`) === named)) {
    throw new Refusal(403, "The bridge does not answer to the name in the Host header.");
  }
  if (headers.origin !== undefined && !isLoopbackHost(hostnameOf(headers.origin))) {
    throw new Refusal(403, "The bridge takes no requests from web pages of another origin.");
  }
}

/** @throws Refusal unless the request has the token. */
export function requireToken(headers: IncomingHttpHeaders, token: Secret): void {
  // Digests have one length, so the comparison gives away neither the token's length nor its content.
  const presented = new Secret(bearerToken(headers.authorization) ?? "");
  if (!timingSafeEqual(Buffer.from(hashToken(presented)), Buffer.from(hashToken(token)))) {
    throw new Refusal(401, "Send the bridge's token as Authorization: Bearer.");
  }
}

function hostnameOf(url: string): string {
  return URL.parse(url)?.hostname ?? "";
}

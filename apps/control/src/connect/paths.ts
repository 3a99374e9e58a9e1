import type { Plane } from "../plane.ts";

export const connectPrefix = "/upstream/";

/** Each server has its own, so a code from one authorization server is never taken for another's (RFC 9700, 4.4.2). */
export function redirectUri(plane: Plane, serverId: string): string {
  return `${plane.publicUrl()}${connectPrefix}${serverId}/callback`;
}

export function linkUrl(plane: Plane, serverId: string, linkId: string): string {
  return `${plane.publicUrl()}${connectPrefix}${serverId}/connect/${linkId}`;
}

/** One for each link: some authorization servers end a person's earlier grants to a client when they make another. */
export function clientDocumentUrl(plane: Plane, serverId: string, linkId: string): string {
  return `${plane.publicUrl()}${connectPrefix}${serverId}/client/${linkId}`;
}

import type { IncomingMessage, ServerResponse } from "node:http";
import { parseCookie, stringifySetCookie } from "cookie";
import type { Plane } from "../plane.ts";

function isSecure(plane: Plane): boolean {
  return plane.publicUrl().startsWith("https:");
}

/** Over HTTPS the prefix keeps a neighbouring subdomain from planting the cookie. */
function fullName(plane: Plane, name: string): string {
  return `${isSecure(plane) ? "__Host-" : ""}teamgate_${name}`;
}

export function readCookie(plane: Plane, request: Pick<IncomingMessage, "headers">, name: string): string | undefined {
  return parseCookie(request.headers.cookie ?? "")[fullName(plane, name)];
}

/** A lifetime of 0 removes it. */
export function setCookie(
  plane: Plane,
  response: ServerResponse,
  name: string,
  value: string,
  lifetimeS: number,
): void {
  const options = { path: "/", httpOnly: true, sameSite: "lax", secure: isSecure(plane), maxAge: lifetimeS } as const;
  response.appendHeader("set-cookie", stringifySetCookie(fullName(plane, name), value, options));
}

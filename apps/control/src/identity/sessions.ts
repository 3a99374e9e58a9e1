// A person's signed-in browser.

import { createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { hashToken, type Secret } from "@teamgate/secret";
import { fromNow, type Sql } from "../database/database.ts";
import { readCookie, setCookie } from "../http/cookies.ts";
import { type Html, html, PageError } from "../http/page.ts";
import { redirect } from "../http/route.ts";
import { type MemberRow, selectMembers } from "../members/members.ts";
import type { Plane } from "../plane.ts";
import { mintOrgToken, parseOrgToken } from "./org-token.ts";

export const signInPath = "/sign-in";
export const signedInPath = "/signed-in";
const cookie = "session";
const usualLifetimeS = 12 * 3600;
const maxPerMember = 20;

type Request = Pick<IncomingMessage, "headers">;

export interface Person {
  readonly orgId: string;
  readonly memberId: string;
  readonly name: string;
}

export async function storeSession(
  sql: Sql,
  orgId: string,
  memberId: string,
  lifetimeS = usualLifetimeS,
): Promise<Secret> {
  const token = mintOrgToken(orgId);
  await sql`
    delete from browser_sessions where expires_at < now() or hash in (
      select hash from browser_sessions where member_id = ${memberId} order by expires_at desc offset ${maxPerMember - 1})`;
  await sql`
    insert into browser_sessions (hash, member_id, expires_at)
    values (${hashToken(token)}, ${memberId}, ${fromNow(sql, lifetimeS * 1000)})`;
  return token;
}

export function setSessionCookie(
  plane: Plane,
  response: ServerResponse,
  token: Secret,
  lifetimeS = usualLifetimeS,
): void {
  setCookie(plane, response, cookie, token.reveal(), lifetimeS);
}

/** What the cookie claims. It has not been looked up. */
export function sessionOf(plane: Plane, request: Request): ReturnType<typeof parseOrgToken> {
  return parseOrgToken(readCookie(plane, request, cookie));
}

export async function endSession(plane: Plane, request: Request, response: ServerResponse): Promise<void> {
  const token = sessionOf(plane, request);
  if (token)
    await plane.database.write(token.orgId, (sql) => sql`delete from browser_sessions where hash = ${token.hash}`);
  setCookie(plane, response, cookie, "", 0);
}

export async function signedInPerson(plane: Plane, request: Request): Promise<Person | undefined> {
  const token = sessionOf(plane, request);
  if (!token) return undefined;
  const member = await plane.database.read(token.orgId, (sql) => sessionMember(plane, request, sql));
  return member && { orgId: token.orgId, memberId: member.id, name: member.name };
}

/** The member whose session the request has in the transaction's org. A write asks this again in its own. */
export async function sessionMember(plane: Plane, request: Request, sql: Sql): Promise<MemberRow | undefined> {
  const hash = sessionOf(plane, request)?.hash ?? "";
  const [member] = await sql<MemberRow[]>`
    ${selectMembers(sql)} where m.id = (select member_id from browser_sessions where hash = ${hash} and expires_at > now())`;
  return member;
}

/**
 * The person signed in to that org. Without one it answers the request, by sending the browser to sign in, which ends
 * with a GET of `returnTo`: a path of the control plane, or a URL under its public URL.
 */
export async function requireSignIn(
  plane: Plane,
  request: Request,
  response: ServerResponse,
  { orgId, returnTo }: { readonly orgId: string; readonly returnTo: string },
): Promise<Person | undefined> {
  const person = await signedInPerson(plane, request);
  if (person?.orgId === orgId) return person;
  redirect(response, `${plane.publicUrl()}${signInPath}?${new URLSearchParams({ org: orgId, return_to: returnTo })}`);
  return undefined;
}

/** Where a sign-in ends: never outside the public URL, whatever was asked for. */
export function returnUrl(plane: Plane, returnTo: string | null | undefined): string {
  const base = plane.publicUrl();
  const href = returnTo && URL.parse(returnTo.startsWith("/") ? base + returnTo : returnTo)?.href;
  return href && href.length <= 1000 && href.startsWith(new URL(`${base}/`).href) ? href : base + signedInPath;
}

/** What a request that changes something must carry besides the cookie. It is derived from the session. */
export function csrfToken(plane: Plane, request: Request): string {
  return createHmac("sha256", readCookie(plane, request, cookie) ?? "")
    .update("csrf")
    .digest("base64url");
}

/** Goes in each form. Give the posted `csrf` field to `checkCsrf`. */
export function csrfField(plane: Plane, request: Request): Html {
  return html`<input type="hidden" name="csrf" value="${csrfToken(plane, request)}">`;
}

/** @throws PageError unless one of the control plane's own pages sent the request, in this session. */
export function checkCsrf(plane: Plane, request: Request, token: string | null | undefined): void {
  checkOrigin(plane, request);
  const [given, wanted] = [Buffer.from(token ?? ""), Buffer.from(csrfToken(plane, request))];
  if (readCookie(plane, request, cookie) && given.length === wanted.length && timingSafeEqual(given, wanted)) return;
  throw new PageError(403, "This page has expired", "Go back, reload the page, and try again.");
}

/** For a form that is posted before there is a session. Browsers name the origin of every POST. */
export function checkOrigin(plane: Plane, { headers }: Request): void {
  if (headers.origin === undefined || headers.origin === new URL(plane.publicUrl()).origin) return;
  throw new PageError(
    403,
    "This request came from another site",
    `Open Teamgate at ${plane.publicUrl()}, and try again.`,
  );
}

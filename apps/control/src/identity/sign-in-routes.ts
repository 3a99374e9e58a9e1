import type { IncomingMessage, ServerResponse } from "node:http";
import { type Html, html, PageError, sendPage } from "../http/page.ts";
import { type HttpRoute, readForm, redirect } from "../http/route.ts";
import { getOrg } from "../org/orgs.ts";
import type { Plane } from "../plane.ts";
import { uuidShape } from "../rpc/paging.ts";
import { homeOrgId } from "../setup/bootstrap.ts";
import { askForLink, linkRoutes } from "./link-routes.ts";
import { callbackRoute, sendToProvider } from "./provider-routes.ts";
import { findProvider, openProvider } from "./providers.ts";
import { checkCsrf, csrfField, endSession, returnUrl, signedInPath, signedInPerson, signInPath } from "./sessions.ts";

const signOutPath = "/sign-out";

async function start(plane: Plane, _request: IncomingMessage, response: ServerResponse, url: URL): Promise<void> {
  const orgId = url.searchParams.get("org")?.toLowerCase() ?? (await plane.database.readInstance(homeOrgId));
  if (!uuidShape.test(orgId)) throw new PageError(400, "That is not an org's id", "Start again from your client.");
  const returnTo = returnUrl(plane, url.searchParams.get("return_to"));
  const provider = await plane.database.read(orgId, (sql) => openProvider(plane, sql));
  if (provider) await sendToProvider(plane, response, provider, returnTo);
  else askForLink(plane, response, returnTo);
}

async function showSession(plane: Plane, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const person = await signedInPerson(plane, request);
  if (!person)
    return sendPage(response, {
      title: "You are signed out",
      body: html`<p>You can close this page, or <a href="${plane.publicUrl()}/">sign in again</a>.</p>`,
    });
  const { org, provider } = await plane.database.read(person.orgId, async (sql) => ({
    org: await getOrg(sql),
    provider: await findProvider(sql),
  }));
  const body = html`
    <p>You are <strong>${person.name}</strong> of <strong>${org.name}</strong>. Add your team's URL to your MCP client.</p>
    <p><a href="${plane.publicUrl()}/">Open the console</a></p>
    <p>To use the CLI${!provider && ", and to make your own sign-in links from now on"}:</p>
    <pre>teamgate login --control-url ${plane.publicUrl()} --org ${org.id}</pre>
    ${signOutForm(plane, request)}`;
  sendPage(response, { title: "You are signed in", body });
}

function signOutForm(plane: Plane, request: IncomingMessage): Html {
  return html`
    <form method="post" action="${plane.publicUrl() + signOutPath}">
      ${csrfField(plane, request)}<button class="quiet">Sign out</button>
    </form>`;
}

async function signOut(plane: Plane, request: IncomingMessage, response: ServerResponse): Promise<void> {
  checkCsrf(plane, request, (await readForm(request)).get("csrf"));
  await endSession(plane, request, response);
  redirect(response, plane.publicUrl() + signedInPath);
}

export const signInRoutes: readonly HttpRoute[] = [
  { method: "GET", path: signInPath, handle: start },
  { method: "GET", path: signedInPath, handle: showSession },
  { method: "POST", path: signOutPath, handle: signOut },
  ...linkRoutes,
  callbackRoute,
];

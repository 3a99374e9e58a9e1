import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { LRUCache } from "lru-cache";
import { signInPath } from "../../auth/sign-in/paths.ts";
import { csrfToken, type SessionDeps, signedInPerson } from "../../auth/sign-in/sessions.ts";
import { readCookie, setCookie } from "../../platform/http/cookies.ts";
import { html, PageError, pageHeaders, sendPage } from "../../platform/http/page.ts";
import { type HttpRoute, redirect } from "../../platform/http/route.ts";

const builtDir = fileURLToPath(new URL("../../../../console/dist", import.meta.url));

/** The console's own router takes over below these. Other paths stay free for RPCs and protocols. */
const sections = [
  "teams",
  "servers",
  "approvals",
  "held-calls",
  "agents",
  "groups",
  "budgets",
  "exposure",
  "inspections",
  "members",
  "code",
  "audit",
];

const contentSecurityPolicy = [
  "default-src 'none'",
  ...["script-src", "style-src", "font-src", "img-src", "connect-src", "base-uri"].map((name) => `${name} 'self'`),
  "form-action 'self'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const contentTypes: Readonly<Record<string, string>> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** Serves the built console. Its page needs a signed-in person, while its files hold nothing of any org. */
export function consoleRoutes(deps: SessionDeps, dir: string = builtDir): HttpRoute[] {
  const paths = ["/", ...sections.flatMap((name) => [`/${name}`, `/${name}/*`])];
  const handle: HttpRoute["handle"] = (...args) => sendIndex(dir, deps, ...args);
  return [assetRoute(dir), ...paths.map((path): HttpRoute => ({ method: "GET", path, handle }))];
}

async function sendIndex(
  dir: string,
  deps: SessionDeps,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
): Promise<void> {
  const index = await readIfPresent(join(dir, "index.html"));
  if (!index) {
    const body = html`<p>The gateway works without it. To build it, run this in Teamgate's checkout, and reload:</p><pre>./dev build</pre>`;
    return sendPage(response, { status: 503, title: "The console is not built", body });
  }
  const person = await signedInPerson(deps, request);
  if (!person) {
    const query = new URLSearchParams({ return_to: request.url ?? "/" });
    // Where an instance has several orgs, this says whose provider to sign in at.
    const orgId = url.searchParams.get("org") ?? readCookie(deps, request, "org");
    if (orgId) query.set("org", orgId);
    return redirect(response, `${deps.publicUrl()}${signInPath}?${query}`);
  }
  setCookie(deps, response, "org", person.orgId, 365 * 86_400);
  const base = new URL(`${deps.publicUrl()}/`).pathname;
  const head = html`<head><base href="${base}"><meta name="csrf-token" content="${csrfToken(deps, request)}">`;
  response.writeHead(200, {
    ...pageHeaders,
    "content-security-policy": contentSecurityPolicy,
    "cross-origin-opener-policy": "same-origin",
  });
  response.end(index.toString().replace("<head>", () => head.markup));
}

function assetRoute(dir: string): HttpRoute {
  // Each name holds a hash of the content, so nothing here goes stale.
  const files = new LRUCache<string, { plain: Buffer; packed: Buffer }>({
    max: 100,
    async fetchMethod(name) {
      const plain = await readIfPresent(join(dir, "assets", name));
      return plain && { plain, packed: await promisify(gzip)(plain) };
    },
  });
  return {
    method: "GET",
    path: "/assets/*",
    perMinute: 6000,
    async handle(request, response) {
      const [, name = ""] = /^\/assets\/([\w-][\w.-]{0,199})$/.exec(request.url ?? "") ?? [];
      const type = contentTypes[extname(name)];
      const file = type && (await files.fetch(name));
      if (!file) throw new PageError(404, "No such file", "The console may have been updated. Reload it.");
      const packs = /\bgzip\b/.test(request.headers["accept-encoding"] ?? "");
      response.writeHead(200, {
        "content-type": type,
        "cache-control": "public, max-age=31536000, immutable",
        "x-content-type-options": "nosniff",
        vary: "accept-encoding",
        ...(packs && { "content-encoding": "gzip" }),
      });
      response.end(packs ? file.packed : file.plain);
    },
  };
}

function readIfPresent(file: string): Promise<Buffer | undefined> {
  return readFile(file).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return undefined;
    throw error;
  });
}

import { html, sendPage } from "../http/page.ts";
import type { HttpRoute } from "../http/route.ts";
import { signInPath } from "./sessions.ts";

export const signInRoutes: readonly HttpRoute[] = [
  {
    method: "GET",
    path: signInPath,
    async handle(_plane, _request, response) {
      sendPage(response, { title: "Sign in", body: html`<p>Ask an admin of your org for a sign-in link.</p>` });
    },
  },
];

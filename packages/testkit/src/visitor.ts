import { parseSetCookie } from "cookie";

export interface Visit {
  /** Where the redirects ended. With `status` 0, that is a URL which was not visited. */
  readonly url: URL;
  readonly status: number;
  readonly headers: Headers;
  readonly text: string;
  /** Posts the page's first form, with its hidden fields. */
  submit(fields?: Record<string, string>, headers?: Record<string, string>): Promise<Visit>;
}

/** Enough of a browser for pages without scripts, and much quicker. It visits only these origins. */
export class Visitor {
  readonly cookies = new Map<string, string>();
  readonly #origins: string[];

  constructor(...origins: string[]) {
    this.#origins = origins;
  }

  async open(address: string | URL, form?: URLSearchParams, extraHeaders = {}): Promise<Visit> {
    const url = new URL(address);
    let response: Response | undefined;
    if (this.#origins.includes(url.origin)) {
      const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
      const headers = { cookie, ...extraHeaders };
      response = await fetch(url, { method: form ? "POST" : "GET", body: form, headers, redirect: "manual" });
    }
    for (const line of response?.headers.getSetCookie() ?? []) {
      const { name, value } = parseSetCookie(line, { decode: String });
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    const [html, location] = [(await response?.text()) ?? "", response?.headers.get("location")];
    if (location) return this.open(new URL(location, url));

    const action = /<form[^>]* action="([^"]*)"/.exec(html)?.[1] ?? url;
    const hidden = [...html.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)].map(([, name, value]) => [
      name,
      value,
    ]);
    return {
      url,
      status: response?.status ?? 0,
      headers: response?.headers ?? new Headers(),
      text: html,
      submit: (fields, headers) =>
        this.open(action, new URLSearchParams({ ...Object.fromEntries(hidden), ...fields }), headers),
    };
  }
}

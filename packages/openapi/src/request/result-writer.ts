import { STATUS_CODES } from "node:http";
import type { Exchange } from "@teamgate/mcp";
import type { Dispatcher } from "undici";
import type { HttpRequest } from "./build.ts";
import { type ContentWriter, contentWriter, inString, type Secrets, textOpening } from "./content.ts";
import type { RequestTemplate } from "./template.ts";

type Controller = Dispatcher.DispatchController;
type Headers = Readonly<Record<string, string | string[] | undefined>>;

export interface ResultOptions {
  /** The JSON-RPC id that the result answers. */
  readonly id: string;
  readonly template: RequestTemplate;
  readonly request: HttpRequest;
  /** Whether a 401 is to fail the exchange, so that the call is sent again with a new token. */
  readonly renewsToken: boolean;
  readonly secrets: Secrets;
  /** Hears of a response with a status of 400 or above, before its result is written. */
  onErrorStatus(status: number, headers: Headers): void;
}

/** How much of a body is held to see what it is. */
const maxStartBytes = 64 * 1024;
const usualHeaders = ["location", "link", "retry-after", "content-range", "www-authenticate"];
const asJson = { "content-type": "application/json" };
const noBytes = Buffer.alloc(0);

/**
 * Stands before an exchange, and gives it an HTTP response as the MCP message that a server would have sent. So the
 * response meets the same limits and inspectors as any result, and a long one streams.
 */
export class ResultWriter implements Dispatcher.DispatchHandler {
  readonly #exchange: Exchange;
  readonly #options: ResultOptions;
  readonly #redirected: boolean;
  /** Zero while the response is the exchange's own business. */
  #status = 0;
  #headers: Headers = {};
  #start: Buffer[] = [];
  #size = 0;
  #content: ContentWriter | undefined;

  constructor(exchange: Exchange, redirected: boolean, options: ResultOptions) {
    this.#exchange = exchange;
    this.#redirected = redirected;
    this.#options = options;
  }

  onRequestStart(controller: Controller): void {
    this.#exchange.onRequestStart(controller);
  }

  onResponseStart(controller: Controller, status: number, headers: Headers): void {
    if (status < 200) return;
    const exchange = this.#exchange;
    const location = this.#redirected ? undefined : slashRedirect(this.#options.request, status, headers);
    if (location) {
      exchange.onResponseStart(controller, 307, { location });
    } else if (status === 401 && this.#options.renewsToken) {
      exchange.onResponseStart(controller, status, {});
    } else {
      if (status === 401) exchange.onUnauthorized?.();
      if (status >= 400) this.#options.onErrorStatus(status, headers);
      this.#status = status;
      this.#headers = headers;
      exchange.onResponseStart(controller, 200, asJson);
    }
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    if (this.#status === 0) return;
    if (this.#content) {
      this.#exchange.onResponseData(controller, Buffer.from(this.#content.write(chunk, false)));
      return;
    }
    this.#start.push(chunk);
    this.#size += chunk.length;
    if (this.#size > maxStartBytes) this.#exchange.onResponseData(controller, Buffer.from(this.#open(false)));
  }

  onResponseEnd(controller: Controller): void {
    if (this.#status !== 0) {
      const rest = this.#content ? this.#content.write(noBytes, true) : this.#open(true);
      this.#exchange.onResponseData(controller, Buffer.from(rest + this.#close()));
    }
    this.#exchange.onResponseEnd();
  }

  onResponseError(controller: Controller | null, error: Error): void {
    this.#exchange.onResponseError(controller, error);
  }

  /** After a 303 the request has run, and an error would make a model send it again. */
  get #isError(): boolean {
    return this.#status >= 300 && this.#status !== 303 && this.#status !== 304;
  }

  #open(isWhole: boolean): string {
    const { id, secrets } = this.#options;
    const start = this.#start.length === 1 ? (this.#start[0] as Buffer) : Buffer.concat(this.#start);
    this.#start = [];
    const head = `{"jsonrpc":"2.0","id":${id},"result":{"resultType":"complete","content":[`;
    const summary = (): string => textOpening + inString(this.#summary(this.#shownHeaders()));
    if (start.length === 0) return `${head}${summary()}"}`;
    const content = contentWriter(String(this.#headers["content-type"] ?? ""), start, isWhole, secrets);
    this.#content = content;
    let { opening } = content;
    if (this.#isError) opening = content.isText ? `${summary()}\\n\\n` : `${summary()}"},${opening}`;
    return head + opening + content.write(start, isWhole);
  }

  /** A success's first block is its body and nothing else, so that a program can parse it. */
  #close(): string {
    const shown = this.#content && !this.#isError ? this.#shownHeaders() : "";
    const note = shown && `,${textOpening}${inString(this.#summary(shown))}"}`;
    const error = this.#isError ? ',"isError":true' : "";
    return `${this.#content?.closing ?? ""}${note}],"_meta":{"teamgate/status":${this.#status}}${error}}}`;
  }

  #shownHeaders(): string {
    let lines = "";
    for (const name of usualHeaders.concat(this.#options.template.responseHeaders ?? [])) {
      const value = this.#headers[name];
      if (value !== undefined) lines += `\n${name}: ${[value].flat().join(", ")}`;
    }
    return lines;
  }

  #summary(headerLines: string): string {
    const status = this.#status;
    const note = this.#isError && status < 400 ? "\nThe gateway follows no redirect to another URL." : "";
    return `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim() + headerLines + note;
  }
}

/**
 * The path to ask instead, if a redirect only adds or drops the last slash. Any other would take the credential to an
 * operation that nobody pinned or allowed. After a 301 or 302, only a GET or a HEAD is known not to have changed anything.
 */
function slashRedirect({ method, path }: HttpRequest, status: number, { location }: Headers): string | undefined {
  const repeats =
    status === 307 || status === 308 || ((status === 301 || status === 302) && /^(GET|HEAD)$/.test(method));
  if (!repeats || typeof location !== "string") return undefined;
  const [pathname = "", query] = path.split(/(\?.*)/s);
  const other = pathname.endsWith("/") ? pathname.slice(0, -1) : `${pathname}/`;
  // Behind a proxy, servers often get their own origin wrong. The request stays at the registered one.
  return URL.parse(location, `http://origin${pathname}`)?.pathname === other ? other + (query ?? "") : undefined;
}

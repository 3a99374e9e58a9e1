import { buffer } from "node:stream/consumers";
import { type Additions, addedSecrets, printable, withAdditions } from "@teamgate/mcp";
import { Redactor, secretsIn } from "@teamgate/secret";
import type { Dispatcher } from "undici";
import type { UpstreamHeader } from "../../model/upstream-identity.ts";

/** How one discovery reaches a server. */
export interface Contact {
  /** Through the egress guard. */
  readonly dispatcher: Dispatcher;
  /** The server's URL. */
  readonly url: string;
  readonly credential: UpstreamHeader | undefined;
  readonly additions: Additions;
  readonly signal: AbortSignal;
}

/** For a document and all the files that it refers to. */
const maxBytes = 32 * 1024 * 1024;
const maxRedirects = 5;

/** Fetches the files of one OpenAPI document. No request leaves the document's origin, and no error holds a secret. */
export class DocumentFetcher {
  /** The first failure that may pass by itself, such as a timeout or a 503. */
  outage: Error | undefined;
  readonly #contact: Contact;
  readonly #origin: string;
  readonly #redactor: Redactor;
  #bytes = 0;

  constructor(contact: Contact, documentUrl: string) {
    const secrets = [contact.credential?.value, ...addedSecrets(contact.additions)];
    this.#contact = contact;
    this.#origin = new URL(documentUrl).origin;
    this.#redactor = new Redactor(secrets.flatMap((secret) => secretsIn(secret?.reveal() ?? "")));
  }

  /** A file's text, and the URL at which it was found. */
  async fetch(address: string): Promise<{ text: string; url: string }> {
    const { credential, additions, url: base } = this.#contact;
    // The credential is for the API. It is shown only at the API's own origin, and only when asked for.
    const mayPresent = new URL(base).origin === this.#origin && (credential || addedSecrets(additions).length > 0);
    let [url, presents] = [new URL(address), false];
    for (let redirects = 0; ; ) {
      if (url.origin !== this.#origin) throw new Error("it redirects to another origin; register its final URL");
      const { status, location, bytes } = await this.#get(url, presents);
      if (status === 200) {
        const text = this.#decode(bytes);
        return { text: presents ? this.#redactor.text(text) : text, url: url.href };
      }
      const target = status >= 300 && status < 400 && location && URL.parse(location, url.href);
      if (target && ++redirects <= maxRedirects) url = target;
      else if ((status === 401 || status === 403) && mayPresent && !presents) presents = true;
      else {
        const error = Object.assign(new Error(`it answered HTTP ${status}`), { status: presents ? status : undefined });
        if (status >= 500 || status === 429) this.outage ??= error;
        throw error;
      }
    }
  }

  async #get(url: URL, presents: boolean): Promise<{ status: number; location?: string; bytes?: Buffer }> {
    const { dispatcher, credential, additions, signal, url: base } = this.#contact;
    const headers = ["user-agent", "teamgate", "accept", "application/json, application/yaml, */*;q=0.5"];
    if (presents && credential) headers.push(credential.name, credential.value.reveal());
    const plain =
      url.origin === new URL(base).origin ? { ...additions, secretHeaders: [], secretParameters: [] } : undefined;
    const request = { origin: url.origin, path: url.pathname + url.search, method: "GET", headers, signal };
    try {
      const reply = await withAdditions(dispatcher, presents ? additions : plain).request(request);
      const status = reply.statusCode;
      if (status === 200) return { status, bytes: await buffer(this.#counted(reply.body)) };
      await reply.body.dump();
      return { status, location: reply.headers.location?.toString() };
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      const failure = new Error(printable(this.#redactor.quote(message || String(code))));
      this.outage ??= failure;
      throw failure;
    }
  }

  async *#counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      this.#bytes += chunk.length;
      if (this.#bytes > maxBytes) throw new Error(`it is larger than the limit of ${maxBytes} bytes`);
      yield chunk;
    }
  }

  #decode(bytes: Buffer | undefined): string {
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      throw new Error("it is not UTF-8 text");
    }
  }
}

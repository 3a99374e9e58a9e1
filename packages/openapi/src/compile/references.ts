import { unescape as percentDecode } from "node:querystring";
import { quoted, Unservable } from "./errors.ts";
import { parseDocument } from "./parse.ts";
import { type Fields, isFields } from "./values.ts";

/** Where a document came from, and a way to get the files that it refers to. */
export interface Source {
  readonly url: string;
  load(url: string): Promise<string>;
}

interface File {
  readonly url: string | undefined;
  readonly root: unknown;
  /** The schemas that name themselves by `$id` or `$anchor`, by that name as a reference spells it. */
  readonly named: Map<string, Fields>;
}

const maxFiles = 500;
const maxHops = 50;
const filesAtOnce = 8;

/** Follows `$ref`, within a document and to other files of its own origin. */
export class References {
  readonly #source: Source | undefined;
  /** By URL. A string says why there is no such file. */
  readonly #files = new Map<string, File | string>();
  readonly #homes = new Map<Fields, File>();
  readonly #wanted = new Set<string>();

  private constructor(source: Source | undefined) {
    this.#source = source;
  }

  static async load(root: Fields, source?: Source): Promise<References> {
    const references = new References(source);
    references.#add(source?.url, root);
    while (references.#wanted.size > 0) {
      const urls = [...references.#wanted.values().take(filesAtOnce)];
      await Promise.all(urls.map((url) => references.#fetch(url)));
      for (const url of urls) references.#wanted.delete(url);
    }
    return references;
  }

  /** What one reference points at. */
  target(reference: Fields): unknown {
    const text = String(reference.$ref);
    const home = this.#homes.get(reference);
    const [address = "", fragment = ""] = text.split(/#(.*)/s);
    const named = home?.named.get(address);
    const file = address && !named ? this.#fileAt(address, home) : home;
    if (typeof file === "string") throw new Unservable(`the reference ${quoted(text)} ${file}`);
    let value = named ?? file?.root;
    if (fragment && !fragment.startsWith("/")) value = file?.named.get(`#${fragment}`);
    else {
      for (const step of fragment.split("/").slice(1)) {
        const key = percentDecode(step).replaceAll("~1", "/").replaceAll("~0", "~");
        value = typeof value === "object" && value && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined;
      }
    }
    if (value === undefined || value === null) throw new Unservable(`the reference ${quoted(text)} points at nothing`);
    return value;
  }

  /** The object at the end of any references. What stands beside a `$ref`, such as a description, wins. */
  resolve(value: unknown, what: string): Fields {
    let [found, beside] = [value, {}];
    for (let hops = 0; isFields(found) && typeof found.$ref === "string"; hops++) {
      if (hops > maxHops) throw new Unservable(`the reference ${quoted(found.$ref)} leads back to itself`);
      const { $ref, ...rest } = found;
      [found, beside] = [this.target(found), { ...rest, ...beside }];
    }
    if (!isFields(found)) throw new Unservable(`${what} is not an object`);
    return Object.keys(beside).length > 0 ? { ...found, ...beside } : found;
  }

  #urlOf(address: string, home: File | undefined): string | undefined {
    const url = home?.url && URL.parse(address, home.url);
    const isOwn = url && url.origin === new URL(this.#source?.url ?? "").origin && !url.username && !url.password;
    return isOwn && /^https?:$/.test(url.protocol) ? url.href : undefined;
  }

  #fileAt(address: string, home: File | undefined): File | string {
    if (!this.#source) return "is to another file, which only a document that is registered by its URL can have";
    return this.#files.get(this.#urlOf(address, home) ?? "") ?? "is not within the document's own origin";
  }

  async #fetch(url: string): Promise<void> {
    if (this.#files.size >= maxFiles) {
      this.#files.set(url, `is past the limit of ${maxFiles} files`);
      return;
    }
    this.#files.set(url, "cannot be read");
    try {
      this.#add(url, parseDocument((await this.#source?.load(url)) ?? ""));
    } catch (error) {
      this.#files.set(url, `cannot be read (${(error as Error).message.replace(/\.$/, "")})`);
    }
  }

  /** Notes the file of each reference, and which other files are needed. */
  #add(url: string | undefined, root: unknown): void {
    const file: File = { url, root, named: new Map() };
    if (url) this.#files.set(url, file);
    const addresses = new Set<string>();
    // A set is walked while it grows, and holds a value once however many of YAML's aliases name it.
    const values = new Set([root]);
    for (const value of values) {
      if (typeof value !== "object" || value === null) continue;
      for (const [key, member] of Object.entries(value)) {
        if (typeof member === "object") values.add(member);
        else if (typeof member !== "string" || !isFields(value)) continue;
        else if (key === "$id" || key === "$anchor") file.named.set(key === "$id" ? member : `#${member}`, value);
        else if (key === "$ref") {
          this.#homes.set(value, file);
          addresses.add(member.split("#")[0] ?? "");
        }
      }
    }
    for (const address of addresses) {
      const other = address && !file.named.has(address) && this.#urlOf(address, file);
      if (other && !this.#files.has(other)) this.#wanted.add(other);
    }
  }
}

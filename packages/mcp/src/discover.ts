import { hash } from "node:crypto";
import { Redactor, secretsIn } from "@teamgate/secret";
import { type Additions, addedSecrets, withAdditions } from "./additions.ts";
import { createDefinitionCheck, type DefinitionKind } from "./definitions.ts";
import { type Greeting, greet } from "./greeting.ts";
import { Json } from "./json.ts";
import { TooManyKeys } from "./json-scanner.ts";
import { eraOf, errorCodes } from "./revisions.ts";
import { inTurns, type Steps } from "./turns.ts";
import { UpstreamClient, type UpstreamOptions } from "./upstream.ts";
import { explainFailure, quoteUpstream, UpstreamError } from "./upstream-error.ts";

export interface DiscoverOptions extends Omit<UpstreamOptions, "limits"> {
  readonly additions?: Additions;
  readonly signal: AbortSignal;
  /** The limit on tools, and separately on prompts. */
  readonly maxTools: number;
  readonly maxPages: number;
}

interface DiscoveredDefinition {
  name: string;
  /** The definition exactly as the server sent it, unless it had to be repaired. */
  json: string;
}

export interface DiscoveredCatalog {
  protocolVersion: string;
  capabilitiesJson: string;
  serverInfoJson: string;
  instructions: string;
  tools: DiscoveredDefinition[];
  prompts: DiscoveredDefinition[];
  warnings: string[];
}

const mebibyte = 1024 * 1024;
/** The most for one tool, one prompt or a server's instructions. A larger one is left out, and the others are kept. */
const maxDefinitionBytes = mebibyte;
/** The most for all definitions that are kept. */
const maxCatalogBytes = 32 * mebibyte;
/** The most that is read from a server, with what is left out. */
const maxReadBytes = 64 * mebibyte;
const maxWarnings = 50;
const maxNamesInWarning = 5;
/**
 * A secret this short and plain may also be the name of a tool or a property, which redaction would destroy. Seeing the
 * word tells nobody that it is the secret.
 */
const shortWord = /^[a-z]{1,7}$/i;

function tooLarge(what: string): UpstreamError {
  return new UpstreamError("upstream_reply_too_large", `has more than the limit of ${what}`);
}

function sizeProblem({ text }: Json): string | undefined {
  const bytes = Buffer.byteLength(text);
  return bytes > maxDefinitionBytes ? `its ${bytes} bytes are past the limit of ${maxDefinitionBytes}` : undefined;
}

function* nameOfLong({ text }: Json): Steps<string> {
  try {
    const name = (yield* Json.parseInSteps(text, Number.POSITIVE_INFINITY)).get("name");
    return (name && name.text.length < 256 && name.string) || "";
  } catch (error) {
    if (error instanceof TooManyKeys) return "";
    throw error;
  }
}

class Discovery {
  readonly #redactor: Redactor;
  readonly #greeting: Greeting;
  readonly #options: DiscoverOptions;
  readonly #warnings: string[] = [];
  #readBytes = 0;
  #keptBytes = 0;

  constructor(redactor: Redactor, greeting: Greeting, options: DiscoverOptions) {
    this.#redactor = redactor;
    this.#greeting = greeting;
    this.#options = options;
  }

  async run(): Promise<DiscoveredCatalog> {
    const { version, result, serverInfo } = this.#greeting;
    const capabilities = result.get("capabilities");
    if ([capabilities, serverInfo].some((json) => json && sizeProblem(json))) {
      throw tooLarge(`${maxDefinitionBytes} bytes of capabilities or server info`);
    }
    const objectText = (json: Json | undefined): string => (json?.isObject ? this.#redactor.json(json.text) : "{}");
    const instructions = this.#instructions(result.get("instructions"));
    this.#count(result);
    return {
      protocolVersion: version,
      capabilitiesJson: objectText(capabilities),
      serverInfoJson: objectText(serverInfo),
      instructions: instructions.toWellFormed().replaceAll("\0", ""),
      // Tools are listed even without the capability, since servers forget to declare it.
      tools: await this.#list("tools"),
      prompts: capabilities?.get("prompts") ? await this.#list("prompts") : [],
      warnings: this.#warnings,
    };
  }

  #instructions(json: Json | undefined): string {
    const problem = json && sizeProblem(json);
    if (problem) this.#warn(`Left out of the greeting: the text of the instructions, because ${problem}.`);
    return (json && !problem && Json.parse(this.#redactor.json(json.text)).string) || "";
  }

  #count(result: Json): void {
    this.#readBytes += Buffer.byteLength(result.text);
    if (this.#readBytes > maxReadBytes) throw tooLarge(`${maxReadBytes} bytes of lists`);
  }

  #warn(warning: string): void {
    if (this.#warnings.length < maxWarnings) this.#warnings.push(warning);
    else this.#warnings[maxWarnings] = "There are more warnings than these.";
  }

  async #list(kind: DefinitionKind): Promise<DiscoveredDefinition[]> {
    const check = await createDefinitionCheck(kind, eraOf(this.#greeting.version));
    const found = new Map<string, string>();
    const repaired: { name: string; field: string }[] = [];
    let entries = 0;
    const count = (): void => {
      if (++entries > this.#options.maxTools) throw tooLarge(`${this.#options.maxTools} ${kind}`);
    };
    const leaveOut = (name: string, problem: string): void =>
      this.#warn(`Left out of ${kind}/list: ${quoteUpstream(`"${name}", because ${problem}`, this.#redactor)}.`);
    const take = (item: Json): void => {
      const checked = check(item);
      const json = this.#redactor.json(checked.definition.text);
      const name = item.get("name")?.string ?? "";
      if (found.get(name) === json) return;
      count();
      let problem = found.has(name) ? "an earlier one has the same name" : checked.problem;
      const redacted = json !== item.text;
      if (!problem && redacted && Json.parse(json).get("name")?.string !== name)
        problem = "its name holds the credential";
      if (problem) {
        leaveOut(name, problem);
        return;
      }
      this.#keptBytes += Buffer.byteLength(json);
      if (this.#keptBytes > maxCatalogBytes) throw tooLarge(`${maxCatalogBytes} bytes of definitions`);
      found.set(name, json);
      repaired.push(...checked.mended.map((field) => ({ name, field })));
    };
    for await (const page of this.#pages(kind)) {
      const oversized: [item: Json, problem: string][] = [];
      await inTurns(
        page.eachItem((item) => {
          const problem = sizeProblem(item);
          if (problem) oversized.push([item, problem]);
          else take(item);
        }),
      );
      for (const [item, problem] of oversized) {
        count();
        leaveOut(await inTurns(nameOfLong(item)), problem);
      }
    }
    if (repaired.length > 0) this.#noteRepairs(kind, repaired);
    return Array.from(found, ([name, json]) => ({ name, json }));
  }

  /** One warning for all, since a server tends to have the same flaw in every definition. */
  #noteRepairs(kind: DefinitionKind, repaired: readonly { name: string; field: string }[]): void {
    const fields = new Set(repaired.map(({ field }) => field));
    const names = [...new Set(repaired.map(({ name }) => `"${name}"`))];
    const shown = quoteUpstream(names.slice(0, maxNamesInWarning).join(", "), this.#redactor);
    const more = names.length > maxNamesInWarning ? ` and ${names.length - maxNamesInWarning} more` : "";
    this.#warn(`Repaired in ${kind}/list: ${[...fields].join(", ")}, in ${shown}${more}.`);
  }

  async *#pages(kind: DefinitionKind): AsyncGenerator<Json> {
    const seen = new Set<string>();
    let cursor: Json | undefined;
    for (let count = 0; count < this.#options.maxPages; count++) {
      const result = await this.#page(kind, cursor);
      if (!result) return;
      this.#count(result);
      const page = result.get(kind);
      if (page?.isArray) yield page;
      // Go writes an empty list as null.
      else if (page?.text !== "null")
        throw new UpstreamError("upstream_bad_reply", `answered ${kind}/list with no list`);
      cursor = result.get("nextCursor");
      if (cursor?.string === undefined) return;
      const digest = hash("sha256", cursor.string);
      if (seen.has(digest)) {
        if (cursor.string !== "")
          this.#warn(`The cursors of ${kind}/list go round in a loop. Each page was read once.`);
        return;
      }
      seen.add(digest);
    }
    throw tooLarge(`${this.#options.maxPages} pages of ${kind}`);
  }

  /** Fetches one page. Returns undefined if the server's refusal only means that there are no more. */
  async #page(kind: DefinitionKind, cursor: Json | undefined): Promise<Json | undefined> {
    try {
      return await this.#greeting.ask(`${kind}/list`, { cursor: cursor?.text });
    } catch (error) {
      const code = error instanceof UpstreamError ? error.response?.error?.get("code")?.number : undefined;
      // An empty cursor is a valid one, but some servers mean "the end" by it.
      if (cursor?.string === "" && code === errorCodes.invalidParams) return undefined;
      if (cursor || code === undefined) throw error;
      if (!this.#greeting.result.get("capabilities")?.get(kind)) return undefined;
      if (code !== errorCodes.methodNotFound) throw error;
      this.#warn(`The server declares ${kind}, but does not know ${kind}/list.`);
      return undefined;
    }
  }
}

/**
 * Reads all that a server offers to one credential. Rejects with one printable line for an operator, and the `status` and
 * `retryAfterMs` of an HTTP refusal. Where the server echoes the secret, it is redacted from both.
 */
export async function discoverCatalog(options: DiscoverOptions): Promise<DiscoveredCatalog> {
  const dispatcher = withAdditions(options.dispatcher, options.additions);
  const upstream = new UpstreamClient({
    ...options,
    dispatcher,
    limits: { maxJsonDepth: 128, maxBufferedReplyBytes: maxReadBytes },
  });
  const secrets = [options.credential?.value, ...addedSecrets(options.additions)].flatMap((it) =>
    secretsIn(it?.reveal() ?? ""),
  );
  const inDefinitions = secrets.map((secret) => (shortWord.test(secret) ? `Bearer ${secret}` : secret));
  let greeting: Greeting | undefined;
  try {
    greeting = await greet(upstream, options.signal);
    return await new Discovery(new Redactor(inDefinitions), greeting, options).run();
  } catch (error) {
    // Without a cause, which would carry the upstream's text into a log.
    throw error instanceof UpstreamError
      ? Object.assign(new Error(explainFailure(error, new Redactor(secrets))), {
          status: error.status,
          retryAfterMs: error.retryAfterMs,
        })
      : error;
  } finally {
    await greeting?.close();
  }
}

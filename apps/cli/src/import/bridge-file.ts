// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the file has such variables.
// The bridge's file: the `mcpServers` form of MCP clients, with a few keys of its own. No message quotes a value.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Entry, Isolation, Template } from "@teamgate/bridge";
import { pathsNamed } from "@teamgate/bridge/paths";
import { readText } from "../terminal/input.ts";
import type { Io } from "../terminal/io.ts";
import { Document, ImportProblem, type Node } from "./document.ts";
import { homeOf } from "./places.ts";
import { type ClientContext, isVariable, partsOf, valueIn } from "./variables.ts";

export interface BridgeFile {
  readonly path: string;
  readonly entries: readonly Entry[];
  /** Files that no sandbox may see, such as a client's with tokens in it. */
  readonly hide: readonly string[];
  /** An error that says where an entry is. */
  problemWith(entry: string, message: string): Error;
}

export const maxBridgeEntries = 200;
export const maxSecrets = 20;
export const secretName = /^[A-Za-z][\w-]{0,63}$/;
/** Whoever sets one of these chooses what runs, and secrets are set by teams. */
export const choosesCode =
  /^(PATH|HOME|ENV|BASH_ENV|SHELL|(LD|DYLD)_\w+|NODE_(OPTIONS|PATH)|PYTHON(PATH|HOME|STARTUP)|(RUBY|PERL5)(OPT|LIB)|CLASSPATH|\w*JAVA\w*_OPTIONS|npm_config_\w+|UV_\w+)$/i;

const maxFileBytes = 2 ** 20;
const isolations: readonly Isolation[] = ["agent", "session", "credential"];
const commandKeys = ["command", "args", "env", "cwd", "sandbox"];
const entryKeys = [...commandKeys, "type", "url", "isolation", "relayRoots", "disabled"];
/** Clients' keys that change nothing about what a server can do. */
const ignoredKeys = ["description", "timeout", "alwaysAllow", "autoApprove"];
const secretReference = /\$\{secret:([^${}]*)\}/;

export function readBridgeText(io: Io, path: string): Promise<string> {
  return readText(io, path, path, maxFileBytes);
}

/** Runs `read`, and gives a problem that it finds its place in the file. */
export function placing<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ImportProblem)) throw error;
    throw new Error(`${path}:${error.line ?? 1}: ${error.message}`);
  }
}

export async function readBridgeFile(io: Io, path: string): Promise<BridgeFile> {
  const text = await readBridgeText(io, path);
  return placing(path, () => {
    const document = new Document(text, `${path}.json`);
    const reader = new EntryReader(document, { env: io.env, home: homeOf(io.env), workspace: dirname(path) });
    const top = reader.fields(document.root, "The file", ["mcpServers", "sandbox", "hide", "$schema"]);
    if (!top.has("mcpServers")) throw new ImportProblem('It has no "mcpServers".');
    const isSandboxed = reader.flag(top.get("sandbox"), "The file's sandbox") ?? true;
    const nodes = document.fields(top.get("mcpServers"), "mcpServers");
    if (nodes.size > maxBridgeEntries) throw new ImportProblem(`It has more than ${maxBridgeEntries} servers.`);
    const lines = new Map([...nodes].map(([name, node]) => [name, document.lineOf(node.parent ?? node)]));
    const entries = [...nodes].flatMap(([name, node]) => {
      try {
        return reader.entry(name, node, isSandboxed) ?? [];
      } catch (error) {
        if (!(error instanceof ImportProblem)) throw error;
        throw new ImportProblem(`${name}: ${error.message}`, error.line ?? lines.get(name));
      }
    });
    return {
      path,
      entries,
      hide: reader.hidden(top.get("hide")),
      problemWith: (name, message) => new Error(`${path}:${lines.get(name)}: ${name}: ${message}`),
    };
  });
}

/** Whether a command names something by a path that is relative to `folder`, so that it must run there. */
export function needsFolder(words: readonly string[], folder: string): boolean {
  const [command = "", ...args] = words;
  // A bare command is looked up on the PATH.
  const named = command.includes("/") ? words : args;
  return pathsNamed(named, folder).length > pathsNamed(named, undefined).length;
}

class EntryReader {
  readonly #document: Document;
  readonly #context: ClientContext;

  constructor(document: Document, context: ClientContext) {
    this.#document = document;
    this.#context = context;
  }

  /** Undefined for an entry that is turned off. */
  entry(name: string, node: Node, isSandboxed: boolean): Entry | undefined {
    const fields = this.fields(node, "An entry", entryKeys, ignoredKeys);
    if (this.flag(fields.get("disabled"), "disabled")) return undefined;
    if (!/^[a-z][a-z\d-]{0,23}$/.test(name)) {
      throw new ImportProblem("Its key is the server's name: 1 to 24 of a-z, 0-9 and -, starting with a letter.");
    }
    const isolation = this.#choice(fields.get("isolation"), "isolation", isolations) ?? "agent";
    const relayRoots = this.flag(fields.get("relayRoots"), "relayRoots") ?? false;
    if (relayRoots && isolation !== "session") {
      this.#fail(fields.get("relayRoots"), 'Roots are one client\'s, so relayRoots needs "isolation": "session".');
    }
    const [url, command] = [fields.get("url"), fields.get("command")];
    const type = fields.get("type");
    if (url && (type ? type.value !== "sse" : !/\/sse\/?(\?|$)/.test(url.value))) {
      this.#fail(url, 'A Streamable HTTP server needs no bridge: register its URL. For HTTP+SSE, add "type": "sse".');
    }
    if (url) {
      const stray = commandKeys.find((key) => fields.has(key));
      if (stray) this.#fail(fields.get(stray), `An entry with a url takes no ${stray}.`);
      return { name, isolation, relayRoots, target: { sseUrl: this.#literal(url, "url") } };
    }
    if (!command) throw new ImportProblem("It has neither a command nor a url.");
    this.#choice(type, "The type of an entry with a command", ["stdio"]);
    const words = [this.#literal(command, "command"), ...this.#literals(fields.get("args"), "args")];
    const [first = "", ...args] = words.map((word) => this.#withHome(word));
    const { workspace } = this.#context;
    const given = fields.get("cwd");
    const cwd = given ? this.#path(given, "cwd") : needsFolder([first, ...args], workspace) ? workspace : undefined;
    const env = this.#variables(fields.get("env"));
    const sandbox = this.#sandbox(fields.get("sandbox"), isSandboxed);
    return { name, isolation, relayRoots, target: { command: first, args, env, cwd, sandbox } };
  }

  /** These need not exist: a client's file may be deleted once it is imported. */
  hidden(node: Node | undefined): string[] {
    return this.#literals(node, "hide").map((text) => {
      if (text === "") this.#fail(node, "Each of hide must be a path.");
      return resolve(this.#context.workspace, this.#withHome(text));
    });
  }

  /** A misspelt key may be meant to restrict a server, so none is passed over. */
  fields(
    node: Node | undefined,
    what: string,
    known: readonly string[],
    ignored: readonly string[] = [],
  ): Map<string, Node> {
    const fields = this.#document.fields(node, what);
    for (const [key, value] of fields) {
      if (known.includes(key) || ignored.includes(key)) continue;
      const advice = /tools/i.test(key) ? " Guardrails hide tools, and teamgate import writes them." : "";
      this.#fail(value.parent, `${what} takes only these keys: ${known.join(", ")}.${advice}`);
    }
    return fields;
  }

  flag(node: Node | undefined, what: string): boolean | undefined {
    if (node && node.type !== "boolean") this.#fail(node, `${what} must be true or false, without quotes.`);
    return node?.value;
  }

  #fail(node: Node | undefined, message: string): never {
    throw new ImportProblem(message, node && this.#document.lineOf(node));
  }

  #choice<Word extends string>(node: Node | undefined, what: string, words: readonly Word[]): Word | undefined {
    if (node && !words.includes(node.value)) this.#fail(node, `${what} must be one of: ${words.join(", ")}.`);
    return node?.value;
  }

  #sandbox(node: Node | undefined, byDefault: boolean): Extract<Entry["target"], { command: string }>["sandbox"] {
    if (node?.value === false || (!node && !byDefault)) return false;
    if (node && node.type !== "object" && node.value !== true) this.#fail(node, "sandbox must be false, or an object.");
    const fields = this.fields(node?.type === "object" ? node : undefined, "sandbox", ["network", "read", "write"]);
    const paths = (key: string): string[] =>
      this.#items(fields.get(key), key).map((it) => this.#path(it, `Each of ${key}`));
    return {
      network: this.flag(fields.get("network"), "network") ?? false,
      read: paths("read"),
      write: paths("write"),
    };
  }

  #variables(node: Node | undefined): Map<string, Template> {
    const secrets = new Set<string>();
    const variables = [...this.#document.fields(node, "env")].map(([name, value]): [string, Template] => {
      if (!/^[^\s=${}\p{C}]+$/u.test(name)) {
        this.#fail(value.parent, "A variable's name has no =, space or ${…}. Only its value can hold a secret.");
      }
      const pieces = this.#document.text(value, "Each value in env").split(secretReference);
      if (pieces.length > 1 && choosesCode.test(name)) {
        this.#fail(value, `${name} chooses what runs, so it cannot hold a secret, which a team would set.`);
      }
      const parts = pieces.map((piece, index) => {
        if (index % 2 === 0) return this.#filled(piece, value);
        if (!secretName.test(piece))
          this.#fail(value, "A secret's name has letters, digits, _ and -, and starts with a letter.");
        if (secrets.add(piece).size > maxSecrets) this.#fail(value, `An entry can have ${maxSecrets} secrets at most.`);
        return { secret: piece };
      });
      return [name, parts];
    });
    return new Map(variables);
  }

  #items(node: Node | undefined, what: string): Node[] {
    this.#document.texts(node, what);
    return node?.children ?? [];
  }

  #literals(node: Node | undefined, what: string): string[] {
    return this.#items(node, what).map((item) => this.#literal(item, `Each of ${what}`));
  }

  #literal(node: Node, what: string): string {
    const text = this.#document.text(node, what);
    if (secretReference.test(text)) {
      this.#fail(node, "A secret can only be in a value of env. Every process on the machine can read a command line.");
    }
    return this.#filled(text, node);
  }

  #withHome(path: string): string {
    return path.replace(/^~(?=\/|$)/, () => this.#context.home);
  }

  #path(node: Node, what: string): string {
    const text = this.#literal(node, what);
    const path = resolve(this.#context.workspace, this.#withHome(text));
    if (text === "" || !existsSync(path)) this.#fail(node, `${what} must be a path that exists.`);
    return path;
  }

  /** Fills in the bridge's own variables. */
  #filled(text: string, node: Node): string {
    if (/\0|\$\{\s*secret\s*:|\{\s*secret:[\w-]+\}/i.test(text)) {
      this.#fail(
        node,
        text.includes("\0") ? "A text cannot have a NUL character." : "Write a secret as ${secret:NAME}.",
      );
    }
    const values = partsOf(text, this.#context).map((part) => {
      if (!isVariable(part)) return part;
      if (part.ofClient)
        this.#fail(node, "The bridge knows ${secret:NAME}, ${NAME} and ${env:NAME}, and not this form.");
      if (part.name.startsWith("TEAMGATE_")) this.#fail(node, "No server gets one of Teamgate's own variables.");
      const advice = `Set it, or write \${secret:${part.name}} for a secret from the vault.`;
      return valueIn(this.#context, part) ?? this.#fail(node, `The variable ${part.name} is not set. ${advice}`);
    });
    return values.join("");
  }
}

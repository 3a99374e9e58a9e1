// The servers in a client's configuration, as they are written there.
import { codexHeaders, codexVariables } from "./codex.ts";
import { type Document, ImportProblem, type Node, nodesAt } from "./document.ts";
import { withBraces } from "./gemini.ts";
import { ownRestriction, type Restriction } from "./restrictions.ts";

/** Where a server is reached over HTTP. */
export interface Address {
  readonly kind: "http" | "sse";
  readonly url: string;
  readonly headers: ReadonlyMap<string, string>;
  /** The client signs the person in with OAuth. */
  readonly signsIn: boolean;
  /** Variables that the entry sets itself. */
  readonly env: ReadonlyMap<string, string>;
}

/** A program that speaks MCP on stdio. */
export interface Program {
  readonly kind: "stdio";
  readonly words: readonly string[];
  readonly env: ReadonlyMap<string, string>;
  readonly cwd: string | undefined;
  readonly hasEnvFile: boolean;
}

/** What is known of a file besides its text. */
interface Origin {
  readonly env: NodeJS.ProcessEnv;
  readonly isGemini: boolean;
}

export interface Entry {
  readonly name: string;
  readonly dialect: Dialect | undefined;
  readonly line: number;
  /** The project that this entry belongs to in Claude Code's file. */
  readonly project: string | undefined;
  /** Reads the entry. An `ImportProblem` that it throws concerns this entry alone. */
  read(): Address | Program | { readonly kind: "skipped"; readonly why: string };
  /** The tools that the entry's own keys hide. Throws as `read` does. */
  restriction(): Restriction;
}

/** The clients whose settings are read in a way of their own. */
export type Dialect = "codex" | "gemini" | "zed" | "opencode";

const lists: readonly { readonly path: readonly string[]; readonly dialect?: Dialect }[] = [
  // Claude Desktop, Claude Code, Cursor, Gemini CLI and Windsurf, then Claude Code's servers for single projects.
  { path: ["mcpServers"] },
  { path: ["projects", "*", "mcpServers"] },
  // VS Code: mcp.json, settings.json, a workspace file and a dev container.
  { path: ["servers"] },
  { path: ["mcp.servers"] },
  { path: ["settings", "mcp", "servers"] },
  { path: ["customizations", "vscode", "mcp", "servers"] },
  { path: ["mcp_servers"], dialect: "codex" },
  { path: ["context_servers"], dialect: "zed" },
  // Versions 1 and 2 of opencode. The settings.json of VS Code has the second too, without opencode's rules.
  { path: ["mcp"], dialect: "opencode" },
  { path: ["mcp", "servers"], dialect: "opencode" },
];

/** Transports by the letters of an entry's `type`, since clients spell `streamable-http` in three ways. */
const kinds = new Map<string, "http" | "sse" | "stdio">([
  ["http", "http"],
  ["streamablehttp", "http"],
  ["remote", "http"],
  ["sse", "sse"],
  ["stdio", "stdio"],
  ["local", "stdio"],
]);

const maxEntries = 1000;
const maxEntryLength = 65_536;

/** A file's server entries, or undefined if it has no list of servers. */
export function entriesOf(document: Document, { env, isGemini }: Origin): Entry[] | undefined {
  const found = lists
    .flatMap((where) => nodesAt(document.root, where.path).map((list) => ({ list, ...where })))
    .filter(({ list, path }) => path.join() !== "mcp,servers" || !isServer(list));
  if (found.length === 0) return undefined;
  const entries = found.flatMap(({ list, path, dialect: ofList }) =>
    [...document.fields(list, path.at(-1) ?? "")]
      // Gemini CLI, VS Code and opencode also keep other settings under `mcp`.
      .filter(([, node]) => path.join() !== "mcp" || isServer(node))
      .map(([name, node]): Entry => {
        const dialect = ofList ?? (isGemini || nodesAt(node, ["httpUrl"]).length > 0 ? "gemini" : undefined);
        const spelled = (text: string): string => {
          if (dialect === "opencode") return text.replace(/(?<!\$)\{(env|file):[^{}]+\}/g, "$$$&");
          return dialect === "gemini" ? withBraces(text, env) : text;
        };
        return {
          name,
          dialect,
          line: document.lineOf(node.parent ?? node),
          project: path[0] === "projects" ? list.parent?.parent?.parent?.children?.[0]?.value : undefined,
          read: () => readEntry(document, node, dialect, spelled),
          restriction: () => (dialect === "codex" ? {} : ownRestriction(document, document.fields(node, "A server"))),
        };
      }),
  );
  if (entries.length > maxEntries) throw new ImportProblem(`It has more than ${maxEntries} servers. Split it.`);
  return entries;
}

function isServer(node: Node): boolean {
  const keys = ["type", "url", "command", "enabled", "disabled"];
  return keys.some((key) => nodesAt(node, [key]).some(({ type }) => type !== "object"));
}

/** `spelled` rewrites the client's own form of variables as `${NAME}`. */
function readEntry(
  document: Document,
  node: Node,
  dialect: Dialect | undefined,
  spelled: (text: string) => string,
): ReturnType<Entry["read"]> {
  if (node.length > maxEntryLength) throw new ImportProblem(`It is longer than ${maxEntryLength} characters.`);
  const fields = document.fields(node, "A server");
  const written = fields.get("command");
  // Zed once had an object here, and opencode has a list of all the words.
  if (dialect === "zed" && written?.type === "object") {
    for (const [key, value] of document.fields(written, "command")) fields.set(key === "path" ? "command" : key, value);
  }
  const words = written?.type === "array" ? document.texts(written, "command").map(spelled) : undefined;
  const text = (name: string): string | undefined => {
    const field = fields.get(name);
    return (field && spelled(document.text(field, name).trim())) || undefined;
  };
  const pairs = (name: string): Map<string, string> => {
    const all = [...document.fields(fields.get(name), name)];
    return new Map(all.map(([key, value]) => [key.trim(), spelled(document.text(value, `Each value in ${name}`))]));
  };
  if (text("disabled") === "true" || text("enabled") === "false") return { kind: "skipped", why: "It is disabled." };

  // Gemini CLI and Windsurf have names of their own for the URL.
  const [type, url] = [text("type"), text("httpUrl") ?? text("url") ?? text("serverUrl")];
  const command = words ? words[0] : text("command");
  if (!type && !url && !command && dialect && dialect !== "gemini") {
    const why =
      dialect === "zed"
        ? "An extension of Zed runs it, so its command is not in the file."
        : "It has only settings for a server that is defined elsewhere.";
    return { kind: "skipped", why };
  }
  if (!type && url && command) throw new ImportProblem("It has both a url and a command. Keep one, or give its type.");
  const triesBoth = type ? type === "remote" : !fields.has("httpUrl") && dialect !== "codex" && dialect !== "zed";
  const named = type ? kinds.get(type.toLowerCase().replace(/[^a-z]/g, "")) : url ? "http" : "stdio";
  const kind = url && triesBoth ? kindOfUrl(url) : named;
  if (!kind)
    throw new ImportProblem("Its type is none of http, sse and stdio.", document.lineOf(fields.get("type") ?? node));
  if (kind !== "stdio") {
    if (!url) throw new ImportProblem("It has no url.");
    const isOn = (it: Node | undefined): boolean =>
      it !== undefined && (nodesAt(it, ["enabled"])[0] ?? it).value !== false;
    const signsIn = ["oauth", "auth", "scopes", "oauth_resource"].some((key) => isOn(fields.get(key)));
    const helper = ["headersHelper", "http_headers_helper"].find((key) => fields.has(key));
    if (helper) throw new ImportProblem(`A program makes its headers (${helper}), and none is run here.`);
    if (/google|service_account/.test(text("authProviderType") ?? ""))
      throw new ImportProblem("It uses this machine's Google credentials (authProviderType), which are not imported.");
    const headers = dialect === "codex" ? codexHeaders(document, fields) : pairs("headers");
    return { kind, url, headers, signsIn, env: new Map() };
  }
  if (!command) throw new ImportProblem(type ? "It has no command." : "It has neither a url nor a command.");
  const args = [...(words?.slice(1) ?? []), ...document.texts(fields.get("args"), "args").map(spelled)];
  // Cursor takes a whole command line here. A path may have spaces too, but then it has a slash before the first.
  const isLine = !words && args.length === 0 && /^[\w.-]+ /.test(command);
  if (isLine && /["']/.test(command))
    throw new ImportProblem("Its command has quoted arguments in it. Move them to args.");
  const program: Program = {
    kind,
    words: isLine ? command.split(/ +/) : [command, ...args],
    env: new Map([...codexVariables(document, fields), ...pairs("env"), ...pairs("environment")]),
    cwd: text("cwd"),
    hasEnvFile: fields.has("envFile"),
  };
  return behindProxy(program) ?? program;
}

/** Guesses the transport of an entry without a type, for which clients try both. */
function kindOfUrl(url: string): Address["kind"] {
  return /\/sse\/?(\?|$)/.test(url) ? "sse" : "http";
}

/**
 * The remote server behind an `mcp-remote` command. People use that because Claude Desktop's file takes only programs.
 */
function behindProxy({ words, env }: Program): Address | undefined {
  const start = words.findIndex((word) => /(^|[\\/])mcp-remote(@[\w.^~-]+|\.cmd)?$/.test(word));
  const args = start === -1 ? [] : words.slice(start + 1);
  const after = (flag: string): string[] => args.filter((_, index) => args[index - 1] === flag);
  const url = args.find((arg, index) => /^(https?:\/\/|\$\{)/i.test(arg) && args[index - 1] !== "--header");
  // Registering the bare server would bring back the tools that the person hid.
  if (!url || args.includes("--ignore-tool")) return undefined;
  const headers = after("--header").map((header): [string, string] => {
    const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(header) ?? [];
    return [name.trim(), value];
  });
  const [transport = ""] = after("--transport");
  const kind = transport === "sse-only" ? "sse" : transport === "http-only" ? "http" : kindOfUrl(url);
  return { kind, url, headers: new Map(headers), signsIn: args.includes("--static-oauth-client-info"), env };
}

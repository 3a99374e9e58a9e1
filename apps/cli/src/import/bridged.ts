// Turns a client's entry for a program or an HTTP+SSE server into an entry of the bridge's file, without its secrets.
import { existsSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, resolve, sep } from "node:path";
import { Secret } from "@teamgate/secret";
import { choosesCode, maxSecrets, needsFolder, secretName } from "./bridge-file.ts";
import { ImportProblem } from "./document.ts";
import type { Address, Program } from "./entries.ts";
import { isPlaceholder, type Remote } from "./remote.ts";
import { looksRandom, namesSecret } from "./secrets.ts";
import { type ClientContext, isVariable, partsOf, valueIn } from "./variables.ts";

/** What says which server an entry is. */
export interface Launch {
  readonly type?: "sse";
  readonly url?: string;
  readonly command?: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

export interface Bridged {
  readonly launch: Launch;
  /** What the server seems to need, if it is a program. */
  readonly wants?: { readonly network: boolean; readonly read: readonly string[]; readonly write: readonly string[] };
  /** Why it cannot run as it is. */
  readonly obstacle?: string;
  /** In the order of `token`'s secrets. */
  readonly secretNames: readonly string[];
  readonly token: Remote["token"];
  readonly notes: readonly string[];
}

const worksOffline = /(^|[/@-])(server-(filesystem|memory|sequential-thinking)|mcp-server-(time|git|sqlite))($|[/@=])/;
const memoryServer = /(^|[/@-])server-memory($|[/@=])/;
/** A store has a journal beside it, or is made on first use, so its folder is needed. */
const storeFile = /\.(db|sqlite3?|jsonl)$/;
const systemPath = /^\/($|(usr|etc|bin|sbin|lib\w*|opt|proc|sys|dev)(\/|$))/;

/** Whether a named value may be a secret. A false alarm only puts a setting in the vault. */
function maySayTooMuch(name: string, value: string): boolean {
  if (
    /^(|true|false|yes|no|on|off|\d{1,3})$/i.test(value) ||
    (isAbsolute(value) && existsSync(dirname(value)) && dirname(value) !== sep)
  ) {
    return false;
  }
  const labels = value.match(/\b[\w-]{1,64}(?="?\s?[=:])/g) ?? [];
  return [name, ...labels].some(namesSecret) || looksRandom(value) || /:[^\s/@:]+@/.test(value);
}

/** A text with the client's variables filled in, or why that cannot be done. */
function fill(text: string, context: ClientContext): { value: string; missing?: string } {
  const parts = partsOf(text, context);
  const unset = parts.filter(isVariable).find((it) => valueIn(context, it) === undefined);
  const value = parts.map((part) => (isVariable(part) ? valueIn(context, part) : part)).join("");
  if (parts.some((part) => isVariable(part) && part.name.startsWith("TEAMGATE_"))) {
    throw new ImportProblem("It uses one of Teamgate's own variables, which no server gets.");
  }
  return {
    value,
    missing: unset && (unset.ofClient ? "only the client has it" : `the variable ${unset.name} is not set`),
  };
}

/** The bridge would read a variable's form in a literal as a variable. */
function literal(text: string, what: string, context: ClientContext): string {
  const { value, missing } = fill(text, context);
  if (missing) throw new ImportProblem(`${what} has no value: ${missing}.`);
  if (/\$\{[^${}]+\}|\0/.test(value))
    throw new ImportProblem(`${what} has a value that the bridge's file cannot hold.`);
  return value;
}

export function bridgedProgram(program: Program, context: ClientContext): Bridged {
  const { workspace, home, env: ownEnv } = context;
  const withHome = (text: string): string => text.replace(/^~(?=\/|$)/, () => home);
  const all = program.words.map((word, index) =>
    withHome(literal(word, index ? `Argument ${index}` : "Its command", context)),
  );
  // Windows needs this to run npx, and the bridge does not.
  const [command = "", ...args] =
    /^cmd(\.exe)? \/c$/i.test(all.slice(0, 2).join(" ")) && sep === "/" ? all.slice(2) : all;
  const given = program.cwd && resolve(workspace, withHome(literal(program.cwd, "Its cwd", context)));
  const cwd = given ?? (needsFolder([command, ...args], workspace) ? workspace : undefined);
  if (cwd && !existsSync(cwd)) throw new ImportProblem("Its cwd does not exist.");

  const env = new Map<string, string>();
  const secrets: { name: string; value: string; missing?: string }[] = [];
  for (const [name, text] of program.env) {
    if (!/^[^\s=${}\p{C}]+$/u.test(name)) throw new ImportProblem("A name in its env is not a variable's.");
    const { value, missing } = fill(text, context);
    const isSecret = missing !== undefined || (value === "" ? namesSecret(name) : maySayTooMuch(name, value));
    if (!isSecret || choosesCode.test(name) || !secretName.test(name))
      env.set(name, literal(text, `Its variable ${name}`, context));
    else {
      const isStandIn = value.trim() === "" || (!value.startsWith("{") && isPlaceholder(value));
      env.set(name, `\${secret:${name}}`);
      // A value in JSON is often laid out on several lines, and a secret is one.
      const line = value.startsWith("{") ? value.replace(/\s*\n\s*/g, " ") : value;
      secrets.push({
        name,
        value: line,
        missing: missing ?? (isStandIn ? `${name} has only a placeholder` : undefined),
      });
    }
  }
  if (secrets.length > maxSecrets) throw new ImportProblem(`It has more than ${maxSecrets} secrets.`);
  // The project's own environment leads to a Python outside the sandbox, so uv would delete it and make another.
  if (basename(command) === "uv" && args.includes("run")) env.set("UV_PROJECT_ENVIRONMENT", "/tmp/venv");
  // By default it writes into its own package, which a sandbox can only read.
  const forgets = [command, ...args].some((word) => memoryServer.test(word)) && !env.has("MEMORY_FILE_PATH");
  if (forgets) env.set("MEMORY_FILE_PATH", "/home/sandbox/memory.jsonl");

  const secretNames = secrets.map(({ name }) => name);
  const missing = secrets.find((it) => it.missing)?.missing;
  const source = `its env (${secretNames.join(", ")})`;
  const doubtful = args.flatMap((arg, index) => {
    const flag = args[index - 1]?.startsWith("-") && !arg.startsWith("-") ? (args[index - 1] ?? "") : "";
    return maySayTooMuch(flag, arg) ? index + 1 : [];
  });
  const kept = [...env.keys()].filter((name) => !secretNames.includes(name));
  const notes = [
    kept.length > 0 && `These variables stay in the file, the same for every team: ${kept.join(", ")}.`,
    doubtful.length > 0 &&
      `Argument ${doubtful.join(", ")} may be a secret. It stays in the file, every team acts with it, and other processes can read it. If the server takes it as a variable, move it to env.`,
    forgets &&
      'To keep its memory, set its MEMORY_FILE_PATH to a file in a folder that its "write" lists. All its agents then share that.',
    program.hasEnvFile && "Its envFile is not read. Add those variables to the entry's env.",
  ];
  return {
    launch: { command, args, ...(env.size > 0 && { env: Object.fromEntries(env) }), ...(cwd && { cwd }) },
    wants: {
      network: ![command, ...args].some((word) => worksOffline.test(word)),
      ...pathsIn([...args, ...kept.filter((name) => !choosesCode.test(name)).map((name) => env.get(name) ?? "")], cwd),
    },
    obstacle: obstacleTo(command, env.get("PATH") ?? ownEnv.PATH ?? "", cwd ?? workspace),
    secretNames,
    token:
      secrets.length === 0
        ? undefined
        : missing
          ? { missing }
          : { source, secrets: secrets.map(({ value }) => new Secret(value)) },
    notes: notes.filter((note) => note !== false),
  };
}

function obstacleTo(command: string, searchPath: string, cwd: string): string | undefined {
  if (/^(docker|podman)$/.test(basename(command))) {
    return 'a container engine cannot be reached from a sandbox. To allow it, give the entry "sandbox": false';
  }
  const folders = command.includes(sep) ? [cwd] : searchPath.split(delimiter).filter(isAbsolute);
  const isFound = sep !== "/" || folders.some((folder) => existsSync(resolve(folder, command)));
  return isFound ? undefined : "its command is not on this machine. Install it";
}

/** The client let the server write everywhere. Folders that it is told of stay writable, and files become read-only. */
function pathsIn(words: readonly string[], cwd: string | undefined): { read: string[]; write: string[] } {
  const [read, write] = [new Set<string>(), new Set<string>()];
  for (const word of words.map((it) => it.replace(/^--[\w-]+=/, ""))) {
    if (!isAbsolute(word) && !(cwd && /[./]/.test(word))) continue;
    const named = resolve(cwd ?? sep, word);
    const path = storeFile.test(named) || (!existsSync(named) && named.endsWith(".json")) ? dirname(named) : named;
    if (!existsSync(path) || /^\/($|(proc|sys|dev)(\/|$))/.test(path)) continue;
    (statSync(path).isDirectory() && !systemPath.test(path) ? write : read).add(path);
  }
  return { read: [...read], write: [...write] };
}

export function bridgedAddress({ url, headers }: Address, context: ClientContext): Bridged {
  const filled = literal(url, "Its url", context);
  const parsed = URL.parse(filled);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    throw new ImportProblem("Its url must start with http:// or https:// and hold no user name or password.");
  }
  const notes = [
    "Its URL stays in the file, with any secret in it.",
    ...(headers.size > 0
      ? ["The bridge sends none of its headers. If it also has a Streamable HTTP URL, import that."]
      : []),
  ];
  return { launch: { type: "sse", url: filled }, secretNames: [], token: undefined, notes };
}

import { createEgress } from "@teamgate/egress";
import { printable } from "@teamgate/mcp";
import type { Secret } from "@teamgate/secret";
import { openCommand } from "./command-peer.ts";
import { type Allowance, type Command, type Entry, EntryProblem } from "./entry.ts";
import type { BridgeLimits } from "./limits.ts";
import type { Peer } from "./peer.ts";
import { Refusal } from "./refusal.ts";
import { SandboxedCommand } from "./sandbox/command.ts";
import { codeOf, codeWithin, findProgram } from "./sandbox/paths.ts";
import { type Machine, Sandbox } from "./sandbox/sandbox.ts";
import { guessSecrets, redacting, redactorFor } from "./secrets.ts";
import { openSse } from "./sse-peer.ts";

type Values = ReadonlyMap<string, Secret>;

/** Opens instances of one entry's server. */
export interface Source {
  readonly entry: Entry;
  /** What its sandbox holds besides the system's files. */
  readonly given?: Allowance;
  /** `print` gets each line of stderr. Those and the messages come without secrets. */
  open(values: Values, print: (line: string) => void): Peer;
  close?(): Promise<void>;
}

const maxPrintedLength = 500;
/** What programs need to find their files. A server without a sandbox gets these too. */
const basicVariables = /^(PATH|HOME|USER|TMPDIR|LANG|APPDATA|LOCALAPPDATA|USERPROFILE|SYSTEMROOT|TEMP)$/i;

/** The sources by name. Without `machine`, no entry may ask for a sandbox. */
export async function openSources(
  entries: readonly Entry[],
  limits: BridgeLimits,
  machine?: Machine,
): Promise<Map<string, Source>> {
  const sources = new Map<string, Source>();
  let sandbox: Sandbox | undefined;
  let code: string[] | undefined;
  for (const entry of entries) {
    const { name, target } = entry;
    try {
      if ("sseUrl" in target) sources.set(name, sseSource(entry, target.sseUrl, limits));
      else if (!target.sandbox) sources.set(name, commandSource(entry, target, limits));
      else if (!machine) throw new Error("It has no sandbox.");
      else {
        sandbox ??= await Sandbox.open(machine);
        const sandboxed = new SandboxedCommand(sandbox, target, target.sandbox, variablesOf(target), limits);
        for (const path of target.sandbox.write) {
          code ??= codeOfAll(entries, machine);
          const program = codeWithin(path, code);
          if (!program) continue;
          throw new Error(
            `Its sandbox cannot have ${path}, which holds the program ${program}, so it can only be read.`,
          );
        }
        sources.set(name, commandSource(entry, target, limits, sandboxed));
      }
    } catch (error) {
      throw new EntryProblem(name, (error as Error).message);
    }
  }
  return sources;
}

/** A server that could change one of these would run its own code with another's secrets, or outside its sandbox. */
function codeOfAll(entries: readonly Entry[], { env: { PATH = "" } }: Machine): string[] {
  const bwrap = findProgram("bwrap", PATH);
  const code = entries.flatMap(({ target }) =>
    "command" in target ? codeOf(target, variablesOf(target).PATH ?? PATH) : [],
  );
  return bwrap ? [...code, bwrap] : code;
}

/** Each value is filled in once, so a secret's text is never read as a template. Without values, only literals are set. */
function variablesOf({ env }: Command, values?: Values): Record<string, string> {
  const settable = [...env].filter(([, parts]) => values || parts.every((part) => typeof part === "string"));
  const textOf = (secret: string): string => {
    const value = values?.get(secret)?.reveal();
    if (value && !value.includes("\0")) return value;
    throw new Refusal(502, `The bridge's file needs the secret ${secret}, which the credential lacks.`);
  };
  return Object.fromEntries(
    settable.map(([name, parts]) => [
      name,
      parts.map((it) => (typeof it === "string" ? it : textOf(it.secret))).join(""),
    ]),
  );
}

function commandSource(entry: Entry, target: Command, limits: BridgeLimits, sandboxed?: SandboxedCommand): Source {
  const guessed = guessSecrets(variablesOf(target), target.args);
  const basics = Object.fromEntries(Object.entries(process.env).filter(([name]) => basicVariables.test(name)));
  return {
    entry,
    given: sandboxed?.given,
    open(values, print) {
      const env = variablesOf(target, values);
      const redactor = redactorFor(guessed, values.values());
      const printSafely = (line: string): void => {
        if (line.trim()) print(printable(redactor.quote(line), maxPrintedLength));
      };
      const peer =
        sandboxed?.open(env, printSafely) ??
        openCommand({ ...target, env: { ...basics, ...env } }, limits.maxMessageBytes, printSafely);
      return redacting(peer, redactor);
    },
    close: async () => sandboxed?.close(),
  };
}

function sseSource(entry: Entry, sseUrl: string, { maxMessageBytes }: BridgeLimits): Source {
  const url = URL.parse(sseUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Error("The server's URL must start with http:// or https:// and hold no user name or password.");
  }
  // The operator names this server on their own host, so every network is open to it.
  const egress = createEgress({ allowNetworks: ["0.0.0.0/0", "::/0"] });
  const redactor = redactorFor(guessSecrets({ url: url.href }));
  return {
    entry,
    open: () => redacting(openSse(url, egress.dispatcher, maxMessageBytes), redactor),
    close: egress.close,
  };
}

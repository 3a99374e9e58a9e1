/** Who has a process to themselves: each agent, each session, or each credential with all agents that use it. */
export type Isolation = "agent" | "session" | "credential";

/** A variable's value, as literal pieces and the names of the caller's secrets. */
export type Template = readonly (string | { readonly secret: string })[];

/** What a sandboxed server gets besides its program. Paths are absolute. */
export interface Allowance {
  readonly network: boolean;
  readonly read: readonly string[];
  readonly write: readonly string[];
}

export interface Command {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: ReadonlyMap<string, Template>;
  readonly cwd?: string;
  readonly sandbox: Allowance | false;
}

/** One server of the bridge. All of it comes from the operator. */
export interface Entry {
  readonly name: string;
  readonly target: Command | { readonly sseUrl: string };
  readonly isolation: Isolation;
  /** Whether a client's roots are passed on to the server. */
  readonly relayRoots: boolean;
}

/** Why an entry cannot be served, in words for the operator. */
export class EntryProblem extends Error {
  readonly entry: string;

  constructor(entry: string, message: string) {
    super(message);
    this.entry = entry;
  }
}

export function secretNamesOf({ target }: Pick<Entry, "target">): string[] {
  const parts = "env" in target ? [...target.env.values()].flat() : [];
  return [...new Set(parts.flatMap((part) => (typeof part === "string" ? [] : part.secret)))].sort();
}

// Which tools a name may mean to a server. Sentry's server trims names, and others ignore case or separators.
import type { Terms } from "../decision.ts";
import { isExact, matchesPattern } from "../pattern.ts";
import { type NamedCall, quotedName, UnclearDispatch } from "./read-calls.ts";
import { bare, folded, trimmed, withUnderscores } from "./spelling.ts";

/** No catalog accepts a longer tool name. */
const maxNameLength = 1024;

/** The patterns of the rules and suspensions that could stop a call, and the tools with fixed arguments. */
function restrictions({ levels, suspensions, shapes = new Map() }: Terms): string[] {
  const rules = levels.flatMap((level) => level.rules).filter(({ action }) => action !== "allow");
  const fixed = [...shapes].flatMap(([tool, shape]) => (shape.fixed ? tool : []));
  return [...rules.map(({ pattern }) => pattern), ...suspensions.flatMap(({ tool }) => tool ?? []), ...fixed];
}

/** The tool names that a caller's terms know, indexed by their loose spellings. */
class NameIndex {
  readonly listed: ReadonlySet<string>;
  readonly byFolded: ReadonlyMap<string, string[]>;
  readonly byBare: ReadonlyMap<string, string[]>;
  readonly wildcards: readonly string[];

  constructor(terms: Terms) {
    const patterns = restrictions(terms);
    const known = new Set([...terms.server.tools, ...patterns.filter(isExact)]);
    this.listed = new Set(terms.server.tools);
    this.byFolded = Map.groupBy(known, folded);
    this.byBare = Map.groupBy(known, bare);
    this.wildcards = patterns.filter((pattern) => !isExact(pattern));
  }
}

const nameIndexes = new WeakMap<Terms, NameIndex>();

/**
 * The tools that a call may run, the likeliest first. All of their verdicts apply. A presumed dispatcher may well name
 * something else, such as a job, so there only a name that is listed or has a restriction of its own counts.
 */
export function toolsMeant(terms: Terms, { name, presumed }: NamedCall): string[] {
  const index = nameIndexes.get(terms) ?? new NameIndex(terms);
  nameIndexes.set(terms, index);
  if (index.listed.has(name)) return [name];
  if (presumed) return index.byFolded.get(folded(name)) ?? [];
  const written = trimmed(name);
  if (!written || written.length > maxNameLength || /\p{C}/u.test(written) || name.includes("\0")) {
    throw new UnclearDispatch("the tool's name is empty or too long, or has invisible characters");
  }
  const tools = [...new Set([...(index.byBare.get(bare(written)) ?? []), written])];
  const underscored = withUnderscores(written);
  const dodged = (pattern: string): boolean =>
    matchesPattern(withUnderscores(pattern), underscored) && !tools.some((tool) => matchesPattern(pattern, tool));
  if (index.wildcards.some(dodged)) {
    throw new UnclearDispatch(`${quotedName(written)} differs only in its spelling from a name that is restricted`);
  }
  return tools;
}

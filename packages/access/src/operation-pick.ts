import { matchesPattern } from "./pattern.ts";

/** Which operations of a REST API are tools. An operation must fit each of the first three lists that is not empty. */
export type OperationPick = {
  readonly tags: readonly string[];
  readonly methods: readonly string[];
  /** One that starts with a slash is over paths, and any other over tools' names. */
  readonly patterns: readonly string[];
  /** Patterns of operations to leave out. */
  readonly except: readonly string[];
};

interface Pickable {
  readonly name: string;
  readonly method: string;
  readonly path: string;
  readonly tags: readonly string[];
}

export function isPicked({ tags, methods, patterns, except }: OperationPick, operation: Pickable): boolean {
  const fits = (pattern: string): boolean =>
    matchesPattern(pattern, pattern.startsWith("/") ? operation.path : operation.name);
  return (
    (tags.length === 0 || tags.some((tag) => operation.tags.includes(tag))) &&
    (methods.length === 0 || methods.includes(operation.method)) &&
    (patterns.length === 0 || patterns.some(fits)) &&
    !except.some(fits)
  );
}

/** Whether some document could have an operation that only `after` picks. */
export function mayPickMore(before: OperationPick, after: OperationPick): boolean {
  const adds = (old: readonly string[], now: readonly string[]): boolean => now.some((it) => !old.includes(it));
  const widens = (key: keyof OperationPick): boolean =>
    before[key].length > 0 && (after[key].length === 0 || adds(before[key], after[key]));
  return widens("tags") || widens("methods") || widens("patterns") || adds(after.except, before.except);
}

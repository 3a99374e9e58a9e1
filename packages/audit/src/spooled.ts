// A call record as an edge writes it to its spool and ships it. It is one line with three parts between tabs: the
// request id, a JSON array of what many calls have in common, and one of the rest. A reader checks the common part once.

import type { CallDetails, CallerDetails } from "./details.ts";

/**
 * The spool's format version. Raise it when the order or meaning of the fields, or the layout of the files, changes.
 */
export const spoolFormat = 1;

/** The longest name in UTF-16 code units. A name must fit a Postgres index entry. */
const maxNameLength = 512;
export const maxArgumentsLength = 16_384;

/** In the order of the API's `IdentityRung`. */
export const rungs = ["", "none", "org", "team", "agent"] as const;
const verdicts = ["allow", "require_approval", "deny"] as const;
const outcomes = ["ok", "error", "failed", "cancelled", "refused", "unknown"] as const;

/** What an agent's calls of one tool have in common. An id that is not known is null. */
export interface Shared {
  readonly orgId: string;
  readonly edgeId: string;
  readonly agentId: string;
  readonly keyId: string;
  readonly route: string;
  readonly revision: number;
  readonly unitId: string | null;
  readonly serverId: string | null;
  readonly serverName: string;
  readonly bindingId: string | null;
  readonly identityRung: (typeof rungs)[number];
  readonly method: string;
  readonly tool: string;
  readonly verdict: (typeof verdicts)[number];
  readonly policyId: string | null;
  /** The tools that a dispatcher was asked to run. Never an empty list. */
  readonly innerTools?: readonly string[] | null;
  readonly callerDetails?: CallerDetails;
}

export interface Asked {
  readonly requestId: string;
  readonly argumentsDigest: string;
  readonly arguments: string;
  readonly argumentsCut: boolean;
}

/** What is known of a request once it is decided. */
export interface Decided extends Shared, Asked {}

export interface Ending {
  readonly outcome: (typeof outcomes)[number];
  readonly reason: string;
  readonly durationUs: number | null;
  /** How many refusals the record stands for. */
  readonly count: number;
  readonly details?: CallDetails;
}

export interface SpooledCall extends Asked, Ending {
  readonly shared: Shared;
}

/** The latest common part of each of a few agents, whose next call is often of the same tool. */
export type RecentParts = Map<string, { readonly fields: readonly unknown[]; readonly text: string }>;
const maxRecentParts = 1000;

function spoolShared(it: Shared, recent: RecentParts | undefined): string {
  const fields: unknown[] = [
    it.orgId,
    it.edgeId,
    it.agentId,
    it.keyId,
    it.route,
    it.revision,
    it.unitId,
    it.serverId,
    it.serverName,
    it.bindingId,
    it.identityRung,
    cut(it.method, maxNameLength),
    cut(it.tool, maxNameLength),
    it.verdict,
    it.policyId,
  ];
  if (it.innerTools) fields.push(it.innerTools.map((name) => cut(name, maxNameLength)));
  if (it.callerDetails) fields[16] = it.callerDetails;
  // Only plain values can be compared with the last call's.
  if (!recent || it.innerTools || it.callerDetails) return JSON.stringify(fields);
  const last = recent.get(it.agentId);
  if (last?.fields.length === fields.length && last.fields.every((field, at) => field === fields[at])) return last.text;
  const text = JSON.stringify(fields);
  if (recent.size >= maxRecentParts) recent.clear();
  recent.set(it.agentId, { fields, text });
  return text;
}

/** The start of a line. It is made once for a call, whose line is written before and after it runs. */
export function spoolStart(it: Decided, recent?: RecentParts): string {
  const rest = it.arguments || it.argumentsCut ? `",${JSON.stringify(it.arguments)},${it.argumentsCut}` : '","",false';
  return `${it.requestId}\t${spoolShared(it, recent)}\t["${it.argumentsDigest}${rest}`;
}

export function spoolEnd({ outcome, reason, durationUs, count, details }: Ending): string {
  // Nearly every call ends like this.
  if (outcome === "ok" && reason === "" && count === 1 && !details) return `,"ok","",${durationUs},1]\n`;
  return `,"${outcome}",${JSON.stringify(reason)},${durationUs},${count}${details ? `,${JSON.stringify(details)}` : ""}]\n`;
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Text as Postgres returns it unchanged: NUL and half a surrogate pair become U+FFFD. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\ufffd");
}

const uuid = /^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$/;

function check<Value>(fits: boolean, value: unknown): Value {
  if (!fits) throw new TypeError("A field does not fit the spool's format.");
  return value as Value;
}

const id = (value: unknown): string => check(typeof value === "string" && uuid.test(value), value);
const idOrNull = (value: unknown): string | null => (value === null ? null : id(value));
const text = (value: unknown, length = maxNameLength): string =>
  storable(cut(check(typeof value === "string", value), length));
const whole = (value: unknown, least = 0, most = Number.MAX_SAFE_INTEGER): number =>
  check(Number.isInteger(value) && (value as number) >= least && (value as number) <= most, value);
const oneOf = <Name>(names: readonly Name[], value: unknown): Name => check(names.includes(value as Name), value);

/** A list of names is stored by way of one text, with a line for each name. */
const names = (value: unknown): string[] =>
  check<unknown[]>(Array.isArray(value) && value.length > 0, value).map(
    (name) => text(name).replaceAll("\n", "\ufffd") || "\ufffd",
  );

const maxDetailsDepth = 32;
const fitsDepth = (value: unknown, left: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (left > 0 && Object.values(value).every((it) => fitsDepth(it, left - 1)));

/** The depth is bounded, so that writing the object out again cannot fail. */
const details = (value: unknown): CallDetails | undefined =>
  check(
    value === undefined || (value instanceof Object && !Array.isArray(value) && fitsDepth(value, maxDetailsDepth)),
    value,
  );

function readShared(json: string): Shared {
  const it: unknown[] = JSON.parse(json);
  return {
    orgId: id(it[0]),
    edgeId: id(it[1]),
    agentId: id(it[2]),
    keyId: text(it[3]),
    route: text(it[4]),
    revision: whole(it[5]),
    unitId: idOrNull(it[6]),
    serverId: idOrNull(it[7]),
    serverName: text(it[8]),
    bindingId: idOrNull(it[9]),
    identityRung: oneOf(rungs, it[10]),
    method: text(it[11]),
    tool: text(it[12]),
    verdict: oneOf(verdicts, it[13]),
    policyId: idOrNull(it[14]),
    innerTools: it[15] === undefined || it[15] === null ? undefined : names(it[15]),
    callerDetails: details(it[16]),
  };
}

/**
 * Parses a spool line into a record that can always be stored. Returns undefined for any other line, such as one that a
 * crash tore. Lines that are read with the same `seen` share one object for their common part.
 */
export function readSpooled(line: string, seen: Map<string, Shared> = new Map()): SpooledCall | undefined {
  try {
    const [first, last] = [line.indexOf("\t"), line.lastIndexOf("\t")];
    const json = line.slice(first + 1, last);
    let shared = seen.get(json);
    if (!shared) {
      shared = readShared(json);
      seen.set(json, shared);
    }
    const it: unknown[] = JSON.parse(line.slice(last + 1));
    return {
      requestId: id(line.slice(0, first)),
      shared,
      argumentsDigest: text(it[0]),
      arguments: text(it[1], maxArgumentsLength),
      argumentsCut: it[2] === true,
      outcome: oneOf(outcomes, it[3]),
      reason: text(it[4], 100),
      durationUs: it[5] === null ? null : whole(it[5]),
      count: whole(it[6], 1, 2 ** 31 - 1),
      details: details(it[7]),
    };
  } catch {
    return undefined;
  }
}

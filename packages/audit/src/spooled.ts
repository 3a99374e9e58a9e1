// A call record as an edge writes it to its spool and ships it: one JSON array on one line.

/** Changes with the order or meaning of the fields, or with the layout of a spool's files. */
export const spoolFormat = 1;

/** In UTF-16 code units. A name must fit a Postgres index entry. */
export const maxNameLength = 512;
export const maxArgumentsLength = 16_384;

const rungs = ["", "none", "org", "team", "agent"] as const;
const verdicts = ["allow", "require_approval", "deny"] as const;
const outcomes = ["ok", "error", "failed", "cancelled", "refused", "unknown"] as const;

/** What is known of a request once it is decided. An id that is not known is null. */
export interface Decided {
  readonly requestId: string;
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
  readonly argumentsDigest: string;
  readonly arguments: string;
  readonly argumentsCut: boolean;
}

export interface Ending {
  readonly outcome: (typeof outcomes)[number];
  readonly reason: string;
  readonly durationUs: number | null;
  /** How many refusals the record stands for. */
  readonly count: number;
}

export type SpooledCall = Decided & Ending;

/** The start of a line. It is made once for a call, whose line is written before and after it runs. */
export function spoolStart(it: Decided): string {
  return JSON.stringify([
    it.requestId,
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
    it.argumentsDigest,
    it.arguments,
    it.argumentsCut,
  ]).slice(0, -1);
}

export function spoolEnd({ outcome, reason, durationUs, count }: Ending): string {
  return `,"${outcome}",${JSON.stringify(reason)},${durationUs},${count}]\n`;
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

/** Nothing for a line that is not a record, such as one that a crash tore. What it returns can always be stored. */
export function readSpooled(line: string): SpooledCall | undefined {
  try {
    const it: unknown[] = JSON.parse(line);
    return {
      requestId: id(it[0]),
      orgId: id(it[1]),
      edgeId: id(it[2]),
      agentId: id(it[3]),
      keyId: text(it[4]),
      route: text(it[5]),
      revision: whole(it[6]),
      unitId: idOrNull(it[7]),
      serverId: idOrNull(it[8]),
      serverName: text(it[9]),
      bindingId: idOrNull(it[10]),
      identityRung: oneOf(rungs, it[11]),
      method: text(it[12]),
      tool: text(it[13]),
      verdict: oneOf(verdicts, it[14]),
      policyId: idOrNull(it[15]),
      argumentsDigest: text(it[16]),
      arguments: text(it[17], maxArgumentsLength),
      argumentsCut: it[18] === true,
      outcome: oneOf(outcomes, it[19]),
      reason: text(it[20], 100),
      durationUs: it[21] === null ? null : whole(it[21]),
      count: whole(it[22], 1, 2 ** 31 - 1),
    };
  } catch {
    return undefined;
  }
}

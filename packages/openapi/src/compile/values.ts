// A document's values, none of which can be trusted to have the type that OpenAPI gives it.

export type Fields = Readonly<Record<string, unknown>>;

/** JSON with source text access, which Node.js has and TypeScript's library may not. */
const rawJson = JSON as unknown as { rawJSON(text: string): unknown; isRawJSON(value: unknown): boolean };

/** A number, or if a double would lose some of its digits, a value that `JSON.stringify` writes with all of them. */
export function exactNumber(text: string, value: number): unknown {
  const isLong = text.length > 15 && String(value) !== text;
  return (isLong || !Number.isFinite(value)) && /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(text)
    ? rawJson.rawJSON(text)
    : value;
}

export function isNumber(value: unknown): boolean {
  return Number.isFinite(value) || rawJson.isRawJSON(value);
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !rawJson.isRawJSON(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** Text, also where YAML took it for a number. */
export function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number"
    ? String(value).toWellFormed().replaceAll("\0", "")
    : "";
}

/** Words for a model, with plain line ends and at most this long. */
export function prose(value: unknown, maxLength: number): string {
  const text = textOf(typeof value === "string" ? value.slice(0, 2 * maxLength) : value)
    .replace(/\r\n?/g, "\n")
    .trim();
  return text.length > maxLength ? `${text.slice(0, maxLength - 1).toWellFormed()}…` : text;
}

/** About how long a value is as JSON. It stops past the limit, so YAML's aliases cannot make it run long. */
export function sizeOf(value: unknown, limit: number, depth = 0): number {
  if (typeof value === "string") return value.length + 3;
  if (!isFields(value) && !Array.isArray(value)) return 6;
  if (depth > 20) return Number.POSITIVE_INFINITY;
  let size = 2;
  for (const [key, member] of Object.entries(value)) {
    size += (Array.isArray(value) ? 0 : key.length + 3) + sizeOf(member, limit - size, depth + 1);
    if (size > limit) break;
  }
  return size;
}

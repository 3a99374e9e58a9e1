// What the control plane compiles an operation to, and all that an edge knows of it. Templates are pinned and stored, so
// the meaning of a field must not change. A field that is absent has its default, which keeps reviews short.

/** The key of a tool's `_meta` that holds its template. There, it is pinned and reviewed with the rest of the tool. */
export const templateKey = "teamgate/request";

/** A REST API's catalog has this and its document's version where an MCP server's has its revision. */
export const catalogVersionPrefix = "OpenAPI ";

export type Place = "path" | "query" | "header" | "cookie";
export type Style = "simple" | "label" | "matrix" | "form" | "deepObject" | `${"space" | "pipe" | "tab"}Delimited`;
export type JsonType = "string" | "number" | "integer" | "boolean" | "array" | "object";

/** How a value is written as text. */
export interface Serialization {
  /** The default is `simple` in a path or a header, and `form` elsewhere. */
  readonly style?: Style;
  /** The default is true for `form`. */
  readonly explode?: boolean;
  readonly allowReserved?: boolean;
  /** The value is written as JSON, and then treated as a string. */
  readonly json?: boolean;
}

export interface Parameter extends Serialization {
  readonly name: string;
  readonly in: Place;
  /** The argument that holds it, if that has another name. */
  readonly argument?: string;
  readonly required?: boolean;
  /** What the argument may be, and what its items may be. Absent if the document does not say. */
  readonly types?: readonly JsonType[];
  readonly itemTypes?: readonly JsonType[];
}

/** One field of a form, or one part of a multipart body. */
export interface Field extends Serialization {
  readonly name: string;
  readonly mediaType?: string;
  /** The argument holds a file's bytes in base64. */
  readonly file?: boolean;
}

export interface Body {
  readonly mediaType: string;
  readonly encoding: "json" | "form" | "multipart" | "text" | "binary";
  readonly required?: boolean;
  /** Only the fields that differ from the defaults. */
  readonly fields?: readonly Field[];
}

export interface RequestTemplate {
  readonly method: string;
  /** It follows the base URL's path, and has `{name}` for each path parameter. */
  readonly path: string;
  /** Query parameters that every request has, already encoded. */
  readonly query?: string;
  readonly parameters?: readonly Parameter[];
  readonly body?: Body;
  readonly accept?: string;
  /** Response headers that the result shows, besides the usual ones. */
  readonly responseHeaders?: readonly string[];
}

export function defaultStyle(place: Place): Style {
  return place === "path" || place === "header" ? "simple" : "form";
}

/** One spelling for the names that some server reads alike: by letter case, or with `_` for `-`, `.` or a space. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[-. ]/g, "_");
}

/** Whether a pair's name sets another name's value or a part of it, as `a[b][]` does for `a[b]`. */
export function isWithin(name: string, other: string): boolean {
  return `${foldName(name.trimStart())}[`.startsWith(`${foldName(other)}[`);
}

import { hash } from "node:crypto";
import { isPicked, type OperationPick } from "@teamgate/access/operation-pick";
import { printable } from "@teamgate/mcp";
import type { Owned } from "../request/base.ts";
import { DocumentError, quoted, Unservable } from "./errors.ts";
import { parseDocument } from "./parse.ts";
import { References, type Source } from "./references.ts";
import { Schemas } from "./schemas.ts";
import { type Context, compileTool, type Found } from "./tool.ts";
import { type Fields, fieldsOf, isFields, listOf, prose, textOf } from "./values.ts";

export interface CompileOptions {
  /** Without it, the operations are only listed. */
  readonly pick?: OperationPick;
  readonly owned: Owned;
  /** Operations past these limits are listed, and not served. */
  readonly maxTools: number;
  readonly maxToolBytes: number;
  readonly maxTotalBytes: number;
}

export interface Operation {
  /** Its tool's name. */
  readonly name: string;
  /** Empty if its whole path cannot be read. */
  readonly method: string;
  readonly path: string;
  readonly tags: readonly string[];
  readonly summary: string;
  /** Why it cannot be served, or empty. */
  readonly problem: string;
}

export interface Compiled {
  /** Such as `3.0`. */
  readonly version: string;
  readonly operations: readonly Operation[];
  readonly tools: readonly { readonly name: string; readonly json: string }[];
}

type Entry = Found & { readonly problem?: string };

const methods = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
const maxOperations = 50_000;
const maxNameLength = 128;
const maxPathLength = 2000;

/** Compiles a document to tools. Throws `DocumentError` if it is not one; a fault in an operation costs only that. */
export async function compile(text: string, options: CompileOptions, source?: Source): Promise<Compiled> {
  const root = parseDocument(text);
  if (!isFields(root))
    throw new DocumentError("line 1, column 1", root === undefined ? "The document is empty." : notOpenApi);
  const version = versionOf(root);
  const references = await References.load(root, source);
  const schemas = new Schemas(references);
  const owned = withApiKeys(options.owned, root);
  const context: Context = { root, isSwagger: version === "2.0", references, schemas, owned };
  const entries = findOperations(root, references);
  const names = toolNames(entries);
  const tools: { name: string; json: string }[] = [];
  let [bytes, triedBytes] = [0, 0];

  function definitionOf(entry: Entry, name: string): string {
    const json = compileTool(context, entry, name);
    triedBytes += json.length;
    if (Buffer.byteLength(json) <= options.maxToolBytes) return json;
    throw new Unservable(`its definition is larger than ${options.maxToolBytes} bytes`);
  }

  function serve(entry: Entry, name: string): void {
    const { maxTools, maxTotalBytes } = options;
    if (tools.length >= maxTools) throw new Unservable(`a server has at most ${maxTools} tools. Pick fewer operations`);
    const json = bytes <= maxTotalBytes ? definitionOf(entry, name) : "";
    bytes += Buffer.byteLength(json);
    if (bytes > maxTotalBytes)
      throw new Unservable(`a server's tools take at most ${maxTotalBytes} bytes. Pick fewer operations`);
    tools.push({ name, json });
  }

  const operations = entries.map((entry, index): Operation => {
    const { method, path, operation, problem = "" } = entry;
    const tags = listOf(operation.tags)
      .slice(0, 20)
      .map((tag) => printable(textOf(tag), 100));
    const summary = printable(prose(operation.summary, 200), 200);
    const listed = { name: names[index] ?? "", method, path: printable(path, maxPathLength), tags, summary, problem };
    try {
      if (problem) return listed;
      if (options.pick && isPicked(options.pick, listed)) serve(entry, listed.name);
      // The others are tried too, while that is cheap, so that an admin sees their problems before picking them.
      else if (triedBytes < options.maxTotalBytes) definitionOf(entry, listed.name);
      return listed;
    } catch (error) {
      if (!(error instanceof Unservable)) throw error;
      return { ...listed, problem: error.message };
    }
  });
  return { version, operations, tools };
}

const notOpenApi = 'This is no OpenAPI document: it has neither "openapi" nor "swagger" at its top.';

function versionOf({ openapi, swagger }: Fields): string {
  if (openapi === undefined && swagger === undefined) throw new DocumentError("line 1, column 1", notOpenApi);
  const given = textOf(openapi ?? swagger).trim();
  const [, major, minor = "0"] = /^(\d)(?:\.(\d))?(?:\.|$)/.exec(given) ?? [];
  if (["2.0", "3.0", "3.1"].includes(`${major}.${minor}`)) return `${major}.${minor}`;
  const place = openapi === undefined ? "#/swagger" : "#/openapi";
  throw new DocumentError(place, `The version is ${quoted(given)}. Swagger 2.0, OpenAPI 3.0 and OpenAPI 3.1 are read.`);
}

/** A parameter that the document also names as an API key is a credential's, whether or not the server has one. */
function withApiKeys(owned: Owned, root: Fields): Owned {
  const schemes = Object.values(fieldsOf(root.securityDefinitions ?? fieldsOf(root.components).securitySchemes));
  const keysIn = (place: string): string[] =>
    schemes.map(fieldsOf).flatMap((it) => (it.type === "apiKey" && it.in === place ? textOf(it.name) : []));
  return { header: [...owned.header, ...keysIn("header")], query: [...owned.query, ...keysIn("query")] };
}

function findOperations({ paths }: Fields, references: References): Entry[] {
  if (paths !== undefined && paths !== null && !isFields(paths)) {
    throw new DocumentError("#/paths", "This must be an object, with a key for each path.");
  }
  const entries = Object.entries(fieldsOf(paths)).flatMap(([key, value]): Entry[] => {
    const path = key.toWellFormed();
    if (path.startsWith("x-") || value === null) return [];
    try {
      if (path.length > maxPathLength) throw new Unservable(`its path is longer than ${maxPathLength} characters`);
      const item = references.resolve(value, "its path's item");
      return Object.entries(item).flatMap(([method, operation]) => {
        if (!methods.includes(method.toLowerCase())) return [];
        const problem = isFields(operation) ? undefined : "it is not an object";
        return { method: method.toUpperCase(), path, item, operation: fieldsOf(operation), problem };
      });
    } catch (error) {
      if (!(error instanceof Unservable)) throw error;
      return [{ method: "", path, item: {}, operation: {}, problem: error.message }];
    }
  });
  if (entries.length === 0)
    throw new DocumentError("#/paths", "The document has no operations. Webhooks and callbacks are no tools.");
  if (entries.length > maxOperations)
    throw new DocumentError("#/paths", `The document has more than ${maxOperations} operations.`);
  return entries;
}

/**
 * Guardrails go by a tool's name, so a name depends neither on the order of operations nor on which are picked. Where
 * operations share an id, the first by path keeps it, and the others add their method and path.
 */
function toolNames(entries: readonly Entry[]): string[] {
  const placeOf = ({ path, method }: Entry): string => `${path} ${method}`;
  const sorted = entries.toSorted((a, b) => (placeOf(a) < placeOf(b) ? -1 : 1));
  const [names, taken] = [new Map<Entry, string>(), new Set<string>()];
  const idOf = ({ operation }: Entry): string =>
    textOf(operation.operationId)
      .replace(/\p{Cc}+/gu, " ")
      .trim();
  const give = (entry: Entry, name: string): void => {
    if (!name || name.length > maxNameLength || names.has(entry) || taken.has(name)) return;
    names.set(entry, name);
    taken.add(name);
  };
  const described = (entry: Entry): string =>
    [idOf(entry), entry.method.toLowerCase(), ...entry.path.split(/[^A-Za-z0-9-]+/)].filter(Boolean).join("_");
  for (const entry of sorted) give(entry, idOf(entry));
  for (const entry of sorted) give(entry, described(entry));
  for (const entry of sorted) {
    give(
      entry,
      `${described(entry)
        .slice(0, maxNameLength - 9)
        .toWellFormed()}_${hash("sha256", placeOf(entry)).slice(0, 8)}`,
    );
  }
  return entries.map(
    (entry) => names.get(entry) ?? hash("sha256", JSON.stringify([entry.path, Object.keys(entry.item), entry.method])),
  );
}

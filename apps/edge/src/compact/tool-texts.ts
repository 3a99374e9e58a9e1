import { Json } from "@teamgate/mcp";
import { termsOf } from "./terms.ts";

export interface IndexedTool {
  readonly exposedName: string;
  readonly upstreamName: string;
  readonly isRenamed?: boolean;
  /** JSON text. */
  readonly definition: string;
}

/** The most words of each field, in the order of their worth. */
export const fieldLengths = { name: 16, title: 16, description: 200, parameters: 100 } as const;
export type Field = keyof typeof fieldLengths;

/** No field's words need more, so the rest of a long text is not read. */
const maxTextLength = 2000;

/** Whether a model may see the tool. A host hides app-only tools from its model, but cannot in a search's result. */
function isForModels(definition: Json): boolean {
  const visibility = definition.get("_meta")?.get("ui")?.get("visibility");
  return !visibility?.isArray || visibility.items().some(({ string }) => string === "model");
}

/** The parameters' names and enum values, since one tool often does many things by a parameter such as `method`. */
function parametersOf(definition: Json): string {
  const properties = definition.get("inputSchema")?.get("properties")?.members ?? [];
  return properties
    .flatMap(({ key, value }) => [key, ...Array.from(value.get("enum")?.items() ?? [], ({ string }) => string ?? "")])
    .join(" ");
}

/** The words by which a tool is found, or nothing if no search should find it. */
export function fieldsOf({
  exposedName,
  upstreamName,
  isRenamed,
  definition,
}: IndexedTool): [Field, string[]][] | undefined {
  const json = Json.parse(definition);
  if (!isForModels(json)) return undefined;
  // A shortened name has lost words, and gained a hash.
  const [server] = exposedName.split("__");
  const texts: [Field, string | undefined][] = [
    ["name", exposedName.endsWith(upstreamName) ? exposedName : `${isRenamed ? exposedName : server} ${upstreamName}`],
    ["title", (json.get("title") ?? json.get("annotations")?.get("title"))?.string],
    ["description", json.get("description")?.string],
    ["parameters", parametersOf(json)],
  ];
  return texts.map(([field, text = ""]) => [
    field,
    termsOf(text.slice(0, maxTextLength)).slice(0, fieldLengths[field]),
  ]);
}

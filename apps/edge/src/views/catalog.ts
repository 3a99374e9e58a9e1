import type { Catalog as CatalogMessage } from "@teamgate/api";
import { type Era, eraOf, type HeaderParam, Json, readHeaderParams } from "@teamgate/mcp";
import { catalogVersionPrefix, type RequestTemplate, Routes, templateKey } from "@teamgate/openapi/request";
import { plainUi, readUi, type ToolUi } from "./tool-ui.ts";

/** What a call has to know of a tool's definition. */
export interface ToolTraits {
  readonly headerParams: readonly HeaderParam[];
  /** Whether a legacy server runs the tool only as a task. */
  readonly needsTask: boolean;
  /** Whether the tool's output can be other than an object, and so has to be wrapped for a legacy client. */
  readonly wrapsOutput: boolean;
  /** The template of a REST API's request. It means nothing in an MCP server's tool. */
  readonly request: RequestTemplate | undefined;
}

export function traitsOf(definition: Json): ToolTraits {
  const outputSchema = definition.get("outputSchema");
  const request = definition.get("_meta")?.get(templateKey);
  return {
    request: request && (JSON.parse(request.text) as RequestTemplate),
    headerParams: readHeaderParams(definition.get("inputSchema")) ?? [],
    needsTask: definition.get("execution")?.get("taskSupport")?.string === "required",
    wrapsOutput: outputSchema !== undefined && outputSchema.get("type")?.string !== "object",
  };
}

/** A server's part in MCP Apps. */
interface CatalogUi {
  /** Only the tools that have an app or a visibility. */
  readonly tools: ReadonlyMap<string, ToolUi>;
  /** The URIs of all the apps that they name. */
  readonly apps: ReadonlySet<string>;
}

function readCatalogUi(definitions: ReadonlyMap<string, string>): CatalogUi {
  const tools = new Map<string, ToolUi>();
  for (const [name, text] of definitions) {
    // The key can be spelled only as it is, or with an escape.
    const ui = /_meta|\\u00[5-7]/.test(text) ? readUi(Json.parse(text).get("_meta")) : plainUi;
    if (ui !== plainUi) tools.set(name, ui);
  }
  return { tools, apps: new Set(tools.values().flatMap(({ apps }) => apps)) };
}

/** What one discovery found. It never changes, and every agent that sees it shares it. */
export class Catalog {
  readonly version: string;
  /** Which of `upstreams/kinds.ts` calls the server. Only the control plane can make it anything but an era. */
  readonly kind: Era | "rest";
  /** The era of what comes back. Every kind that is not MCP answers as a modern server does. */
  readonly era: Era;
  readonly capabilities: Json;
  readonly serverInfo: Json;
  readonly instructions: string;
  readonly hasResources: boolean;
  /** Definitions as JSON text, by the upstream's name. */
  readonly tools: ReadonlyMap<string, string>;
  readonly prompts: ReadonlyMap<string, string>;
  /** Of a REST API: all that its document describes. */
  readonly routes: Routes | undefined;
  /** The catalog's rough size in bytes. */
  readonly size: number;
  readonly #traits = new Map<string, ToolTraits>();
  #ui: CatalogUi | undefined;

  constructor(message: CatalogMessage) {
    this.version = message.protocolVersion;
    this.kind = this.version.startsWith(catalogVersionPrefix) ? "rest" : eraOf(this.version);
    this.era = this.kind === "legacy" ? "legacy" : "modern";
    this.capabilities = Json.parse(message.capabilitiesJson || "{}");
    this.serverInfo = Json.parse(message.serverInfoJson || "{}");
    this.instructions = message.instructions;
    this.hasResources = this.offers("resources");
    this.tools = new Map(message.tools.map(({ name, json }) => [name, json]));
    this.prompts = new Map(message.prompts.map(({ name, json }) => [name, json]));
    this.routes = this.kind === "rest" ? new Routes(message.routes) : undefined;
    this.size = [...message.tools, ...message.prompts].reduce(
      (sum, { json }) => sum + json.length,
      1000 + this.instructions.length + 200 * message.routes.length,
    );
  }

  /** Whether the server declares a capability, or one flag of it. */
  offers(capability: string, flag?: string): boolean {
    const declared = this.capabilities.get(capability);
    return (flag === undefined ? declared?.isObject : declared?.get(flag)?.isTrue) ?? false;
  }

  get ui(): CatalogUi {
    this.#ui ??= readCatalogUi(this.tools);
    return this.#ui;
  }

  traits(tool: string): ToolTraits {
    let traits = this.#traits.get(tool);
    if (!traits) {
      traits = traitsOf(Json.parse(this.tools.get(tool) ?? "{}"));
      this.#traits.set(tool, traits);
    }
    return traits;
  }
}

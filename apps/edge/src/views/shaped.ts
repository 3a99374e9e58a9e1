import { readFixes, withoutFixes } from "@teamgate/access";
import type { ViewTool } from "@teamgate/api";
import { Json } from "@teamgate/mcp";
import type { Catalog } from "./catalog.ts";

/** A tool's definition as JSON text, with an override's description and without its fixed arguments. */
export function shapedDefinition(catalog: Catalog | undefined, tool: ViewTool): string | undefined {
  const { upstreamName, description, fixedArgumentsJson } = tool;
  const text = catalog?.tools.get(upstreamName);
  if (!text || !(description || fixedArgumentsJson)) return text;
  const definition = Json.parse(text);
  const schema = fixedArgumentsJson && definition.get("inputSchema")?.text;
  return definition.with({
    ...(description && { description: JSON.stringify(description) }),
    ...(schema && { inputSchema: withoutFixes(schema, readFixes(fixedArgumentsJson)) }),
  });
}

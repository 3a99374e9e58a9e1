import { readHeaderParams } from "./headers.ts";
import type { Json } from "./json.ts";
import type { Era } from "./revisions.ts";

export type DefinitionKind = "tools" | "prompts";

const maxNameLength = 1024;

function nameProblem(name: string | undefined): string | undefined {
  if (!name) return "it has no name";
  if (name.length > maxNameLength) return `its name is longer than ${maxNameLength} characters`;
  if (!name.isWellFormed() || /\p{Cc}/u.test(name)) return "its name has control characters or is not valid Unicode";
  return undefined;
}

/**
 * Makes a function that says why a definition cannot be served, if it cannot. Official clients refuse a whole list for
 * one entry that breaks their schema, so that schema is the test.
 */
export async function createDefinitionCheck(
  kind: DefinitionKind,
  era: Era,
): Promise<(definition: Json) => string | undefined> {
  // Loaded here so that an edge, which never discovers, does not carry the schemas.
  const { PromptSchema, ToolSchema } = await import("@modelcontextprotocol/core");
  const schema = kind === "tools" ? ToolSchema : PromptSchema;
  return (definition) => {
    const problem = nameProblem(definition.get("name")?.string);
    if (problem) return problem;
    if (new Set(definition.members.map(({ key }) => key)).size < definition.members.length) return "it repeats a key";
    const issue = schema.safeParse(JSON.parse(definition.text)).error?.issues[0];
    if (issue) return `${issue.path.join(".")} is not valid (${issue.message})`;
    if (era === "modern" && !readHeaderParams(definition.get("inputSchema"))) return "an x-mcp-header is not valid";
    return undefined;
  };
}

import { hash } from "node:crypto";
import { readHeaderParams } from "./headers.ts";
import type { Json } from "./json.ts";
import { repair } from "./repairs.ts";
import type { Era } from "./revisions.ts";

export type DefinitionKind = "tools" | "prompts";

/** A definition as it can be served, with the fields that were repaired for that, or else why it cannot be. */
interface Checked {
  readonly definition: Json;
  readonly mended: readonly string[];
  readonly problem: string | undefined;
}

const maxNameLength = 1024;

/** The hashes of definitions that have passed the check. Nearly every discovery finds what the last one did. */
const passed = new Set<string>();
const maxPassed = 20_000;

function nameProblem(name: string | undefined): string | undefined {
  if (!name) return "it has no name";
  if (name.length > maxNameLength) return `its name is longer than ${maxNameLength} characters`;
  if (!name.isWellFormed() || /\p{Cc}/u.test(name)) return "its name has control characters or is not valid Unicode";
  return undefined;
}

/**
 * Makes a function that checks a definition. Official clients refuse a whole list for one entry that breaks their
 * schema, so that schema is the test. Only what fails it is repaired, since a pin is the digest of a definition's text.
 */
export async function createDefinitionCheck(kind: DefinitionKind, era: Era): Promise<(definition: Json) => Checked> {
  // Loaded here so that an edge, which never discovers, does not carry the schemas.
  const { PromptSchema, ToolSchema } = await import("@modelcontextprotocol/core");
  const schema = kind === "tools" ? ToolSchema : PromptSchema;
  const shapeProblem = (definition: Json): string | undefined => {
    const key = `${kind} ${era} ${hash("sha256", definition.text, "base64")}`;
    if (passed.has(key)) return undefined;
    const issue = schema.safeParse(JSON.parse(definition.text)).error?.issues[0];
    if (issue) return `${issue.path.join(".")} is not valid (${issue.message})`;
    if (era === "modern" && !readHeaderParams(definition.get("inputSchema"))) return "an x-mcp-header is not valid";
    if (passed.size === maxPassed) passed.clear();
    passed.add(key);
    return undefined;
  };
  return (definition) => {
    const repeatsKey = new Set(definition.members.map(({ key }) => key)).size < definition.members.length;
    const problem = nameProblem(definition.get("name")?.string) ?? (repeatsKey ? "it repeats a key" : undefined);
    if (problem || !shapeProblem(definition)) return { definition, mended: [], problem };
    const repaired = repair(kind, definition);
    return { ...repaired, problem: shapeProblem(repaired.definition) };
  };
}

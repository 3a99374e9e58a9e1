// The verdicts that a caller can get once a plan is applied, and the discoveries that follow it have ended.
import { type Action, decideTool, type ServerAccess, type ToolHints } from "@teamgate/access";
import type { StoredModel } from "../../model/load-model.ts";

export interface Outcome {
  readonly verdict: Action;
  readonly reason: string;
}

export const leniency: Readonly<Record<Action, number>> = { deny: 0, require_approval: 1, allow: 2 };

const allHintCombinations: readonly ToolHints[] = Array.from({ length: 16 }, (_, bits) => ({
  readOnlyHint: Boolean(bits & 1),
  destructiveHint: Boolean(bits & 2),
  idempotentHint: Boolean(bits & 4),
  openWorldHint: Boolean(bits & 8),
}));

function outcomesOf(access: ServerAccess, tool: string): Outcome[] {
  const { verdict, reason = "", conditions = [] } = decideTool(access, tool);
  const outcomes = conditions.map(({ action }) => ({ verdict: action, reason: "denied_by_policy" }));
  return [{ verdict, reason }, ...outcomes];
}

/**
 * The possible outcomes of each tool. Undiscovered tools count as present, so that no assertion holds only because a
 * tool has yet to appear.
 */
export function possibleOutcomes(model: StoredModel, access: ServerAccess, tools: readonly string[]): Outcome[][] {
  const { server, identity, agentId, levels } = access;
  const asked = identity && model.catalog(server, identity.credentialId, agentId)?.digest;
  const known = new Set(server.tools);
  const discovered = new Set(tools.filter((tool) => !asked || !known.has(tool) || access.discovered.has(tool)));
  const hintsMatter = levels.some(({ rules }) =>
    rules.some(({ annotations, labels }) => annotations?.length || labels?.length),
  );
  return tools.map((tool) => {
    if (known.has(tool) || !hintsMatter) return outcomesOf({ ...access, discovered }, tool);
    return allHintCombinations.flatMap((hints) => {
      const hinted = { ...server, annotations: new Map([[tool, hints]]) };
      return outcomesOf({ ...access, discovered, server: hinted }, tool);
    });
  });
}

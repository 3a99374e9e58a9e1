// What is wrong with an override, or likely so, given its server's tools and the overrides around it.
import {
  checkFixes,
  covers,
  FixError,
  isDispatcher,
  isSameName,
  type Override,
  overridesOver,
  readFixes,
} from "@teamgate/access";
import { refusal } from "@teamgate/api";
import { printable } from "@teamgate/mcp";
import { loadModel, type ModelServer } from "../../model/load-model.ts";
import type { Sql } from "../../platform/database/database.ts";
import { contentsOf } from "../../store/catalogs/catalogs.ts";
import { describeOverride, type OverrideRow, ofOrgOr, selectOverrides } from "../../store/overrides/overrides.ts";
import { withUndeclared } from "../../store/overrides/undeclared.ts";

export type WantedOverride = Omit<Override, "id" | "undeclared">;

/** Compact mode's tools. On a server's own route, no prefix would keep a name apart from them. */
const reservedNames = ["search_tools", "call_tool"];

export function storedFixes(text: string): string {
  try {
    return checkFixes(text);
  } catch (error) {
    if (!(error instanceof FixError)) throw error;
    throw refusal("invalid_request", `The fixed arguments ${error.message}.`);
  }
}

async function checkName(
  sql: Sql,
  server: ModelServer,
  lineage: readonly string[],
  wanted: WantedOverride,
): Promise<void> {
  const { name, tool, unitId } = wanted;
  const taken = (by: string): Error =>
    refusal("invalid_request", `The name ${name} is taken by ${by}. Choose another.`);
  if (reservedNames.includes(name)) throw taken("compact mode");
  const own = server.tools.find((other) => other !== tool && isSameName(other, name));
  if (own !== undefined) throw taken(`the tool ${printable(own)} of ${server.name}`);
  const others = await sql<OverrideRow[]>`
    ${selectOverrides(sql)}
    where r.server_id = ${server.id} and r.tool <> ${tool} and r.name <> '' and (
      ${unitId === null} or ${ofOrgOr(sql, lineage)}
      or r.unit_id in (select id from units where ${unitId}::uuid = any(lineage))
    )`;
  const rival = others.find((other) => isSameName(other.name, name));
  if (rival) throw taken(`the override of ${describeOverride(rival)}`);
}

/** A misspelt argument would bind nothing. One that is fixed already may stay, so that the others can be changed. */
async function checkDeclared(sql: Sql, wanted: WantedOverride, before: OverrideRow | undefined): Promise<string[]> {
  const [checked] = await withUndeclared(sql, [wanted], await contentsOf(sql, [wanted.serverId]));
  const byCatalog = Object.values(checked?.undeclared ?? {});
  const present = readFixes(before?.fixedArguments ?? "").map(({ key }) => key);
  return [...new Set(byCatalog.flat())].map((key) => {
    const lacks = `${printable(wanted.tool)} has no argument ${JSON.stringify(printable(key))}`;
    if (present.includes(key) || !byCatalog.every((keys) => keys.includes(key))) {
      return `For some or all callers, ${lacks}. Their calls of it are refused.`;
    }
    throw refusal("invalid_request", `${lacks}. Spell it as the tool's input schema does.`);
  });
}

/** Refuses an override that cannot work, and returns warnings. */
export async function checkOverride(
  sql: Sql,
  wanted: WantedOverride,
  before: OverrideRow | undefined,
): Promise<string[]> {
  const { serverId, unitId, tool, name, description, fixedArguments } = wanted;
  if (!name && !description && !fixedArguments) {
    throw refusal(
      "invalid_request",
      "An override needs a name, a description or a fixed argument. To end one, delete it.",
    );
  }
  const model = await loadModel(sql, { unitIds: unitId ? [unitId] : [], serverIds: [serverId], onlyRules: sql`false` });
  const server = model.server(serverId);
  const isListed = server.tools.includes(tool);
  if (!isListed && (tool.includes("*") || tool !== tool.trim())) {
    throw refusal("invalid_request", "An override takes one tool's exact name, with no * and no space at either end.");
  }
  if (name && name !== before?.name) await checkName(sql, server, unitId ? model.lineage(unitId) : [], wanted);
  const warnings = await checkDeclared(sql, wanted, before);
  if (!isListed) {
    warnings.push(
      server.tools.some((it) => isDispatcher(server, it))
        ? `${server.name} does not list this tool, so its arguments are fixed only when a dispatcher is asked to run it.`
        : `No discovery of ${server.name} has found this tool. Use the server's own name for it, without a prefix.`,
    );
  }
  const above = overridesOver(model, server, unitId).filter((it) => it.tool === tool && it.unitId !== unitId);
  for (const fix of readFixes(fixedArguments)) {
    const winner = above.find((it) => readFixes(it.fixedArguments).some((other) => covers(other, fix)));
    if (!winner) continue;
    const owner = winner.unitId ? model.unit(winner.unitId).path : "the org";
    warnings.push(`${printable(fix.key)} is already fixed for ${owner}, and that value wins.`);
  }
  return warnings;
}

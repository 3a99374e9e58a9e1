// What a rule that is valid may still get wrong, going by its servers' tools and by the rules beside it.

import { fromJsonString } from "@bufbuild/protobuf";
import { matchesPattern, type Server } from "@teamgate/access";
import { looseKey, type Read } from "@teamgate/access/conditions";
import { CatalogSchema } from "@teamgate/api";
import { Json, printable } from "@teamgate/mcp";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import { describeRule, type RuleRow } from "../../store/rules/rules.ts";

interface Declared {
  readonly tool: string;
  readonly properties: readonly string[];
  readonly required: readonly (string | undefined)[];
}

export interface MatchedTool {
  readonly serverId: string;
  readonly tool: string;
}

/** The most servers whose catalogs are read for warnings. Catalogs are large, and warnings are only advice. */
const maxServers = 20;

async function declarations(sql: Sql, serverId: string, matched: readonly MatchedTool[]): Promise<Declared[]> {
  const names = new Set(matched.map(({ tool }) => tool));
  const rows = await sql<Columns<"catalog_contents", "content">[]>`
    select content from catalog_contents
    where server_id = ${serverId} and tools && ${[...names]}::text[]
      and digest in (select digest from catalogs where server_id = ${serverId})
    order by cardinality(tools) desc, digest limit 1`;
  const tools = rows.flatMap(({ content }) => fromJsonString(CatalogSchema, content).tools);
  return tools
    .filter(({ name }) => names.has(name))
    .map(({ name, json }) => {
      const schema = Json.parse(json).get("inputSchema");
      return {
        tool: name,
        properties: schema?.get("properties")?.members.map(({ key }) => key) ?? [],
        required: Array.from(schema?.get("required")?.items() ?? [], (item) => item.string),
      };
    });
}

function warningFor({ name, guarded }: Read, tools: readonly Declared[]): string[] {
  const quoted = JSON.stringify(name);
  const properties = tools.flatMap(({ properties }) => properties);
  if (properties.length > 0 && !properties.includes(name)) {
    const near = properties.find((property) => looseKey(property) === looseKey(name));
    const hint = near ? `Did you mean ${JSON.stringify(printable(near))}?` : "Check its spelling.";
    return [`No matched tool declares the argument ${quoted}. ${hint}`];
  }
  const lacking = guarded ? [] : tools.filter(({ required }) => !required.includes(name));
  if (lacking.length === 0) return [];
  const more = lacking.length > 3 ? ` and ${lacking.length - 3} more` : "";
  const named = lacking.slice(0, 3).map(({ tool }) => printable(tool));
  return [
    `A call without ${quoted} is denied, and it is not a required argument of ${named.join(", ")}${more}. To let such calls pass, begin with: ${quoted} in args &&`,
  ];
}

export async function conditionWarnings(
  sql: Sql,
  reads: readonly Read[],
  matched: readonly MatchedTool[],
): Promise<string[]> {
  const byServer = Map.groupBy(matched, ({ serverId }) => serverId);
  if (reads.length === 0 || byServer.size > maxServers) return [];
  const tools: Declared[] = [];
  for (const [serverId, ofServer] of byServer) tools.push(...(await declarations(sql, serverId, ofServer)));
  return reads.flatMap((read) => warningFor(read, tools));
}

export function exceptionWarnings(rule: RuleRow, servers: readonly Server[]): string[] {
  const tools = servers.flatMap((server) => server.tools);
  return rule.except
    .filter((pattern) => tools.length > 0 && !tools.some((tool) => matchesPattern(pattern, tool)))
    .slice(0, 3)
    .map((pattern) => `The exception ${JSON.stringify(pattern)} matches no discovered tool. Check its spelling.`);
}

/** Someone who raises a limit from 500 to 1000 may not expect the old rule to stay. */
export function twinWarnings(rule: RuleRow, rules: readonly RuleRow[]): string[] {
  const slotOf = (it: RuleRow): string =>
    JSON.stringify([it.serverId, it.unitId, it.agentId, it.pattern, it.annotations, it.labels, it.after]);
  return rules
    .filter((other) => other.id !== rule.id && slotOf(other) === slotOf(rule))
    .slice(0, 3)
    .map(
      (other) =>
        `The rule ${describeRule(other)} stays ${other.monitor ? "" : "in force "}beside it. Its id is ${other.id}.`,
    );
}

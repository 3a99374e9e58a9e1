// The findings about names that no tool has. A write can warn of one only if it comes after the server's discovery.

import { isDispatcher, isExact, matchesPattern } from "@teamgate/access";
import { Severity } from "@teamgate/api";
import { loadModel } from "../../model/load-model.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import { describeRule, type RuleRow, selectRules, serverIdsOf } from "../../store/rules/rules.ts";
import type { Check } from "./check.ts";

const mostNames = 5;

interface Offered {
  /** The known tools of each server. A server with none discovered yet is left out. */
  readonly known: Map<string, Set<string>>;
  /** By server, a dispatcher behind which it may have tools that it does not list. */
  readonly dispatchers: Map<string, string>;
}

async function offeredBy(sql: Sql, serverIds: readonly string[]): Promise<Offered> {
  const { servers } = (await loadModel(sql, { unitIds: [], serverIds, onlyRules: sql`false` })).facts;
  return {
    known: new Map(servers.filter(({ tools }) => tools.length > 0).map(({ id, tools }) => [id, new Set(tools)])),
    dispatchers: new Map(
      servers.flatMap((server) => server.tools.filter((it) => isDispatcher(server, it)).map((it) => [server.id, it])),
    ),
  };
}

function remedyBehind(dispatcher: string): string {
  return `That is right for a tool that only ${dispatcher} runs. Check the spelling against the server's documentation.`;
}

function listed(names: readonly string[]): string {
  const more = names.length > mostNames ? ` and ${names.length - mostNames} more` : "";
  return names.slice(0, mostNames).join(", ") + more;
}

function remedy(server: string): string {
  return `Check the spelling against "teamgate server tools ${server}". A name goes without the server's prefix.`;
}

export const misspeltRules: Check<RuleRow> = {
  subjects: selectRules,
  async examine(sql, rules) {
    const serverIds = await serverIdsOf(sql, rules);
    const { known, dispatchers } = await offeredBy(sql, serverIds);
    const everyTool = new Set([...known.values()].flatMap((tools) => [...tools]));
    return rules.flatMap((rule) => {
      const tools = rule.serverId === null ? everyTool : known.get(rule.serverId);
      if (!tools?.size) return [];
      const unmatched = [rule.pattern, ...rule.except].filter((pattern) =>
        isExact(pattern) ? !tools.has(pattern) : !tools.values().some((tool) => matchesPattern(pattern, tool)),
      );
      if (unmatched.length === 0) return [];
      const dispatcher = dispatchers.get(rule.serverId ?? "");
      return {
        kind: "rule_matches_nothing",
        // A pattern such as `delete_*` is often written for tools that may come.
        severity: unmatched.some(isExact) && !dispatcher ? Severity.WARNING : Severity.INFO,
        subjectId: rule.id,
        message: `No tool${rule.serverName && ` of ${rule.serverName}`} matches ${listed(unmatched)}, in the rule ${describeRule(rule)}.`,
        remedy: dispatcher ? remedyBehind(dispatcher) : remedy(rule.serverName || "SERVER"),
      };
    });
  },
};

export const misspeltAllowlists: Check<AgentRow> = {
  subjects: (sql) => sql`${selectAgents(sql)} where a.has_allowlist and a.offboarded_at is null`,
  async examine(sql, agents) {
    const serverIds = [...new Set(agents.flatMap(({ allowlist }) => allowlist?.map((it) => it.serverId) ?? []))];
    const { known, dispatchers } = await offeredBy(sql, serverIds);
    const servers = await sql<Columns<"servers", "id" | "name">[]>`
      select id, name from servers where id = any(${serverIds}::uuid[])`;
    const names = new Map(servers.map(({ id, name }) => [id, name]));
    return agents.flatMap(({ id, name, allowlist }) => {
      const entries = (allowlist ?? []).filter(
        ({ serverId, tool }) => tool && known.get(serverId)?.has(tool) === false,
      );
      if (entries.length === 0) return [];
      const unknown = entries.map(({ serverId, tool }) => `${names.get(serverId)}:${tool}`);
      const behind = entries.map(({ serverId }) => dispatchers.get(serverId));
      const dispatcher = behind.includes(undefined) ? undefined : behind[0];
      return {
        kind: "allowlist_names_unknown_tool",
        severity: dispatcher ? Severity.INFO : Severity.WARNING,
        subjectId: id,
        message: `The allowlist of ${name} names what is no known tool: ${listed(unknown)}.`,
        remedy: dispatcher ? remedyBehind(dispatcher) : remedy("SERVER"),
      };
    });
  },
};

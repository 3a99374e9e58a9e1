import { acceptedRungs, chooseIdentity, gateRoute, shadowOf } from "@teamgate/access";
import { Severity } from "@teamgate/api";
import { loadModel } from "../../model/load-model.ts";
import { problemMessage } from "../../model/wording.ts";
import type { Sql } from "../../platform/database/database.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import { agentsNear, type BindingRow, selectBindings } from "../../store/bindings/bindings.ts";
import { lacksTeamCredential } from "../../store/bindings/settings.ts";
import { type CatalogRow, selectCatalogs } from "../../store/catalogs/catalogs.ts";
import { type GroupRow, selectGroups } from "../../store/groups/groups.ts";
import { describeRule, type RuleRow, selectRules, serverIdsOf } from "../../store/rules/rules.ts";
import { budgetsNotShared } from "./budgets.ts";
import type { Check, Finding } from "./check.ts";
import { exposedAgents } from "./exposed.ts";
import { endedGrants } from "./grants.ts";
import { misspeltAllowlists, misspeltRules } from "./misspelt.ts";
import { providerOpenToAll } from "./open-provider.ts";
import { unservedOperations } from "./operations.ts";
import { outageChecks } from "./outages.ts";
import { outdatedOverrides } from "./overrides.ts";
import { suspensionsInForce } from "./suspended.ts";
import { unlabelledTools } from "./unlabelled.ts";
import { waitingBindings, waitingDefinitions, waitingServers } from "./waiting.ts";

const credentialsInUse: Check<BindingRow> = {
  subjects: (sql) => sql`
    ${selectBindings(sql)}
    where b.status = 'approved' and s.status = 'approved' and s.auth_mode <> 'none'
      and ${lacksTeamCredential(sql)}`,
  async examine(sql, bindings) {
    const model = await loadModel(sql, {
      unitIds: bindings.map(({ unitId }) => unitId),
      serverIds: bindings.map(({ serverId }) => serverId),
    });
    const findings: Finding[] = [];
    for (const binding of bindings) {
      const { id: subjectId, serverName, unitPath } = binding;
      if (chooseIdentity(model, model.server(binding.serverId), binding, undefined)?.rung === "org") {
        findings.push({
          kind: "org_fallback_in_use",
          severity: Severity.WARNING,
          subjectId,
          message: `${unitPath} still calls ${serverName} with the org fallback.`,
          remedy: "Set a team credential, or run the backfill to retire the fallback.",
        });
      } else if (binding.credentialMode === "team_shared" || !(await anyAgentHasCredential(sql, binding))) {
        findings.push({
          kind: "no_usable_credential",
          severity: Severity.ERROR,
          subjectId,
          message: `The binding of ${serverName} for ${unitPath} has no usable credential, so every call is denied.`,
          remedy: acceptedRungs(binding).includes("team")
            ? "Set a team credential."
            : "Set a credential for each agent.",
        });
      }
    }
    return findings;
  },
};

async function anyAgentHasCredential(sql: Sql, binding: BindingRow): Promise<boolean> {
  const rows = await sql`
    select 1 from credentials
    where server_id = ${binding.serverId} and agent_id in (${agentsNear(sql, sql`b.id = ${binding.id}`)}) limit 1`;
  return rows.length > 0;
}

const refusedGroups: Check<GroupRow> = {
  subjects: selectGroups,
  async examine(sql, groups) {
    const model = await loadModel(sql, { unitIds: [], serverIds: groups.flatMap(({ serverIds }) => serverIds) });
    return groups.flatMap(({ id, name, serverIds }) => {
      const { status, problems } = gateRoute(model, { kind: "group", serverIds });
      if (status === "open") return [];
      return {
        kind: "group_refused",
        severity: Severity.ERROR,
        subjectId: id,
        message: `The edge refuses the group ${name} with HTTP ${status === "conflict" ? 409 : 403}.`,
        remedy: problems.map((problem) => problemMessage(problem).message).join(" "),
      };
    });
  },
};

/** A catalog's server, and whose credential it is asked with. */
function describeCatalog({ serverName, scope, ownerName, agentName }: CatalogRow): string {
  const using = {
    none: "",
    org: " with the org fallback",
    team: ` for ${ownerName}`,
    agent: ` for the agent ${ownerName}`,
  };
  return `${serverName}${using[scope]}${agentName && `, as ${agentName},`}`;
}

const failingDiscovery: Check<CatalogRow> = {
  subjects: (sql) => sql`${selectCatalogs(sql)} where k.error <> '' and k.due_at < 'infinity'`,
  examine: (_sql, catalogs) =>
    catalogs.map((catalog) => {
      const { id, serverName, error, discoveredAt } = catalog;
      return {
        kind: "discovery_failing",
        severity: discoveredAt ? Severity.WARNING : Severity.ERROR,
        subjectId: id,
        message: `Discovery of ${describeCatalog(catalog)} fails, so ${discoveredAt ? "its tools may be out of date" : "it has no tools"}: ${error}`,
        remedy: `Check that the server runs, and its URL and credential. Then run "teamgate server refresh ${serverName}".`,
      };
    }),
};

const leftOut = "Left out of ";

const leftOutDefinitions: Check<CatalogRow> = {
  subjects: (sql) => sql`${selectCatalogs(sql)}
    where k.due_at < 'infinity' and exists (select from unnest(k.warnings) warning where starts_with(warning, ${leftOut}))`,
  examine: (_sql, catalogs) =>
    catalogs.map((catalog) => ({
      kind: "definition_left_out",
      severity: Severity.WARNING,
      subjectId: catalog.id,
      message: `Agents do not get all that ${describeCatalog(catalog)} offers. ${catalog.warnings.find((it) => it.startsWith(leftOut))}`,
      remedy: `Ask the server's maker to mend the definition, or to make it smaller. "teamgate server catalogs ${catalog.serverName}" lists all that is left out.`,
    })),
};

const missingScopes: Check<CatalogRow> = {
  subjects: (sql) => sql`${selectCatalogs(sql)} where k.missing_scopes <> '{}' and k.due_at < 'infinity'`,
  examine: (_sql, catalogs) =>
    catalogs.map((catalog) => ({
      kind: "scopes_missing",
      severity: Severity.WARNING,
      subjectId: catalog.id,
      message: `Calls to ${describeCatalog(catalog)} were refused for lack of a scope. The server asks for: ${catalog.missingScopes.join(" ")}`,
      remedy: `If the calls should work, set or connect a credential that has these scopes. "teamgate server refresh ${catalog.serverName}" clears this finding until the next refusal.`,
    })),
};

const shadowedRules: Check<RuleRow> = {
  subjects: (sql) => sql`${selectRules(sql)} where r.action <> 'deny'`,
  async examine(sql, rules) {
    const agentIds = rules.flatMap(({ agentId }) => agentId ?? []);
    const agents = await sql<AgentRow[]>`${selectAgents(sql)} where a.id = any(${agentIds}::uuid[])`;
    const unitsOf = new Map(agents.map(({ id, unitIds }) => [id, unitIds]));
    const model = await loadModel(sql, {
      unitIds: [...rules.flatMap(({ unitId }) => unitId ?? []), ...agents.flatMap(({ unitIds }) => unitIds)],
      serverIds: await serverIdsOf(sql, rules),
      agentIds,
    });
    return rules.flatMap((rule) => {
      const { total, denies } = shadowOf(model, rule, unitsOf.get(rule.agentId ?? ""));
      if (!total) return [];
      return {
        kind: "rule_shadowed",
        severity: Severity.WARNING,
        subjectId: rule.id,
        message: `The rule ${describeRule(rule)}${rule.serverName && ` on ${rule.serverName}`} has no effect, because of ${denies.map(describeRule).join(" and ")}.`,
        remedy: "Delete the rule, or give the deny an exception.",
      };
    });
  },
};

const unusualVisibility: Check<BindingRow> = {
  subjects: (sql) => sql`${selectBindings(sql)} where b.visibility <> 'inherit_down'`,
  examine: (_sql, bindings) =>
    bindings.map(({ id, serverName, unitPath, visibility }) => ({
      kind: "non_default_visibility",
      severity: Severity.INFO,
      subjectId: id,
      message: `The binding of ${serverName} for ${unitPath} is ${visibility}.`,
      remedy:
        visibility === "private"
          ? "Check that the units below are meant to go without it."
          : "Check that every sibling, also a future one, is meant to use it and its team credential.",
    })),
};

export const checks: readonly Check[] = [
  ...outageChecks,
  suspensionsInForce,
  credentialsInUse,
  refusedGroups,
  providerOpenToAll,
  budgetsNotShared,
  endedGrants,
  failingDiscovery,
  leftOutDefinitions,
  missingScopes,
  unservedOperations,
  waitingDefinitions,
  waitingServers,
  waitingBindings,
  shadowedRules,
  outdatedOverrides,
  exposedAgents,
  unlabelledTools,
  misspeltRules,
  misspeltAllowlists,
  unusualVisibility,
];

import { type CredentialSpec, type OrgFile, type RolesSpec, referencesOf, variablePrefix } from "@teamgate/org-file";
import type { Names } from "../../kernel/kinds.ts";
import { agentSpec } from "../../store/agents/spec.ts";
import { bindingSpec } from "../../store/bindings/bindings.ts";
import { budgetSpec } from "../../store/budgets/spec.ts";
import { type StoredCredential, sourceOf } from "../../store/credentials/spec.ts";
import { detectorSpec, inspectionSpec } from "../../store/inspections/spec.ts";
import { memberSpec } from "../../store/members/spec.ts";
import { orgSpec } from "../../store/orgs/spec.ts";
import { overrideSpec } from "../../store/overrides/spec.ts";
import type { StoredMapping } from "../../store/providers/kinds.ts";
import { recordingSpec } from "../../store/recordings/recordings.ts";
import { ruleSpec } from "../../store/rules/spec.ts";
import { serverSpec } from "../../store/servers/spec.ts";
import { compactOf, nameOf } from "../../store/specs/specs.ts";
import { isDescribed, isOwnMember, namesOf, withoutDefaults } from "./specs.ts";
import type { Stored } from "./stored.ts";

function recordOf<Row, Spec extends object>(
  rows: readonly Row[],
  entry: (row: Row) => readonly [string, Spec],
): Record<string, Spec> {
  return Object.fromEntries(rows.map(entry).map(([key, spec]) => [key, withoutDefaults(spec)]));
}

/**
 * The file that plans no change. Members and the provider's groups are there only `withPeople`. An OpenAPI document is
 * written out if `documents` has it under its server's id, and is otherwise named by its digest.
 */
export function exportOrg(stored: Stored, withPeople: boolean, documents: ReadonlyMap<string, string>): OrgFile {
  const names = namesOf(stored);
  const sources = sourcesOf(stored, names);
  const bindings = Map.groupBy(stored.bindings, ({ serverId }) => serverId);
  const credentials = Map.groupBy(stored.credentials, (it) => it.bindingId ?? it.agentId ?? it.serverId);
  const credentialOf = (ownerId: string): CredentialSpec | undefined =>
    sources.get(credentials.get(ownerId)?.[0]?.id ?? "");
  const people = {
    members: recordOf(stored.members.filter(isOwnMember), (member) => [member.name, memberSpec(member, names)]),
    provider_groups: recordOf([...Map.groupBy(stored.mappings, ({ group }) => group)], ([group, mappings]) => [
      group,
      rolesOf(mappings, names),
    ]),
  };
  return {
    version: 1,
    org: orgSpec(stored.org),
    units: recordOf(stored.units, (unit) => [unit.path, { compact: compactOf(unit.compactMode) }]),
    servers: recordOf(stored.servers, (server) => {
      const own = bindings.get(server.id);
      const bound =
        own && recordOf(own, (it) => [it.unitPath, { ...bindingSpec(it), credential: credentialOf(it.id) }]);
      return [
        server.name,
        {
          ...serverSpec(server, names, documents.get(server.id)),
          fallback_credential: credentialOf(server.id),
          bindings: bound,
        },
      ];
    }),
    agents: recordOf(stored.agents.filter(isDescribed), (agent) => {
      const own = credentials.get(agent.id);
      const held = own && recordOf(own, (it) => [nameOf(names, it.serverId), sources.get(it.id) ?? {}]);
      return [agent.name, { ...agentSpec(agent, names), credentials: held }];
    }),
    rules: stored.rules.map((rule) => withoutDefaults(ruleSpec(rule, names))),
    budgets: stored.budgets.map((budget) => withoutDefaults(budgetSpec(budget, names))),
    overrides: stored.overrides.map((override) => withoutDefaults(overrideSpec(override, names))),
    detectors: recordOf(stored.detectors, (it) => [it.name, withoutDefaults(detectorSpec(it))]),
    inspections: stored.inspections.map((it) => withoutDefaults(inspectionSpec(it, names))),
    recordings: stored.recordings.map((it) => withoutDefaults(recordingSpec(it, names))),
    groups: recordOf(stored.groups, (it) => [it.name, { servers: it.serverIds.map((id) => nameOf(names, id)) }]),
    ...(withPeople && people),
  };
}

function rolesOf(mappings: readonly StoredMapping[], names: Names): RolesSpec {
  const units = mappings.flatMap(({ unitId, role }) => (unitId ? [[nameOf(names, unitId), role]] : []));
  return {
    role: mappings.find(({ unitId }) => unitId === null)?.role as RolesSpec["role"],
    units: units.length > 0 ? Object.fromEntries(units) : undefined,
  };
}

/** By the credential's id. One that no file has set gets variables that no other has. */
function sourcesOf({ credentials, servers }: Stored, names: Names): Map<string, CredentialSpec> {
  const taken = new Set(credentials.flatMap((it) => referencesOf(sourceOf(it) ?? {}).map(({ env }) => env)));
  const takeTokens = new Set(servers.filter(({ authMode }) => authMode === "bearer").map(({ id }) => id));
  const namedSecrets = new Map(servers.map((server) => [server.id, server.namedSecrets]));
  const variable = (...words: string[]): { env: string } => {
    const plain = words.map((word) =>
      word
        .toUpperCase()
        .replace(/[^A-Z0-9]/g, "_")
        .slice(0, 120),
    );
    let env = variablePrefix + plain.join("_");
    for (let n = 2; taken.has(env); n++) env = `${variablePrefix}${plain.join("_")}_${n}`;
    taken.add(env);
    return { env };
  };
  const invented = ({ serverId, ownerName }: StoredCredential): CredentialSpec => {
    const words = [nameOf(names, serverId), ownerName || "fallback"];
    const values = namedSecrets.get(serverId)?.map(({ name }) => [name, variable(...words, name)]);
    if (values?.length) return { values: Object.fromEntries(values) };
    if (takeTokens.has(serverId)) return variable(...words);
    return { client_id: variable(...words, "id"), client_secret: variable(...words) };
  };
  return new Map(credentials.map((it) => [it.id, sourceOf(it) ?? invented(it)]));
}

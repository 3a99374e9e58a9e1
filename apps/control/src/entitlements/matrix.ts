import { create } from "@bufbuild/protobuf";
import { decideTool, exposedName, type Standing, standingOf } from "@teamgate/access";
import { type Entitlement, EntitlementSchema, type EntitlementService, RouteKind, refusal } from "@teamgate/api";
import { getAgent, requireActive } from "../agents/agents.ts";
import { readersOf } from "../members/roles.ts";
import { getOrg, type OrgRow } from "../org/orgs.ts";
import { getUnit } from "../org/units.ts";
import { getServer } from "../registry/servers.ts";
import { rungs, sources, verdicts } from "../rpc/convert.ts";
import { read, type SomeRpcs } from "../rpc/declare.ts";
import { anyText, cutPage, pagePosition, pageSize } from "../rpc/paging.ts";
import type { StoredModel } from "./load-model.ts";
import { loadRoute } from "./load-route.ts";
import { describeRule } from "./wording.ts";

export function entitlementOf(org: OrgRow, model: StoredModel, standing: Standing, tool: string): Entitlement {
  const { server, grant, identity } = standing;
  const { verdict, reason, rule } = decideTool(standing, tool);
  return create(EntitlementSchema, {
    serverId: server.id,
    serverName: server.name,
    tool,
    exposedName: exposedName(server.name, tool, org.maxToolNameLength),
    verdict: verdicts.value(verdict),
    reason,
    identityRung: identity && rungs.value(identity.rung),
    bindingId: grant?.binding.id,
    bindingSource: grant && sources.value(grant.source),
    bindingUnitPath: grant && model.unit(grant.binding.unitId).path,
    policyId: rule?.id,
    policySummary: rule && describeRule(rule),
  });
}

export const matrixRpcs: SomeRpcs<typeof EntitlementService, "getTeamEntitlementMatrix"> = {
  getTeamEntitlementMatrix: read({
    awaitsDiscovery: true,
    async allow(call, { unitId }) {
      const unit = await getUnit(call.sql, unitId);
      readersOf(call, unit);
      return unit;
    },
    async run({ sql }, request, unit) {
      const agent = request.agentId ? requireActive(await getAgent(sql, request.agentId)) : undefined;
      if (agent && !agent.unitIds.includes(unit.id)) {
        throw refusal("not_in_unit", `The agent is not directly in ${unit.path}, so that team's route refuses it.`);
      }
      const chosen = request.serverId ? await getServer(sql, request.serverId) : undefined;
      const [afterServer = "", afterTool = ""] = pagePosition(request, anyText, anyText);
      const size = pageSize(request, 1000);
      const org = await getOrg(sql);
      const { model, gate } = await loadRoute(sql, { kind: RouteKind.TEAM, id: unit.id }, agent);

      const entries = gate.members
        .values()
        .filter((server) => server.name >= afterServer && (!chosen || server.id === chosen.id))
        .flatMap((server) => {
          const standing = standingOf(model, server, unit.id, agent);
          const tools = server.tools.values().filter((tool) => server.name > afterServer || tool > afterTool);
          return tools.map((tool) => entitlementOf(org, model, standing, tool));
        })
        .take(size + 1)
        .toArray();
      const { rows, nextPageToken } = cutPage(request, entries, size, (entry) => [entry.serverName, entry.tool]);
      return { entries: rows, nextPageToken };
    },
  }),
};

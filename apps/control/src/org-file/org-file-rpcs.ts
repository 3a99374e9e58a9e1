import type { OrgFileProposal, OrgFileService } from "@teamgate/api";
import { preview } from "../impact/declare-preview.ts";
import { admins, anyManagerOrAuditor, managedIds, readsEverything } from "../members/roles.ts";
import { type Rpcs, read, write } from "../rpc/declare.ts";
import { required } from "../rpc/request.ts";
import type { Call } from "../rpc/session.ts";
import type { Proposal } from "./draft.ts";
import { exportOrg } from "./export.ts";
import { mustGiveWay } from "./limits.ts";
import { applyOrg, planOf, tryFile } from "./plan.ts";
import { parseOrgJson } from "./problems.ts";
import { schemaRoute } from "./schema-route.ts";
import { loadStored } from "./stored.ts";

function proposalOf(request: { proposal?: OrgFileProposal }): Proposal {
  const { orgJson, prune, rotate } = required(request.proposal);
  return { file: parseOrgJson(orgJson), prune, rotate: [...new Set(rotate)].sort() };
}

/** So that pull requests are planned with a token that can change nothing. A trial is never committed. */
function asPlanner(call: Call): Call {
  return readsEverything(call) ? { ...call, caller: { ...call.caller, orgRole: "admin" } } : call;
}

export const orgFileRpcs: Rpcs<typeof OrgFileService> = {
  getOrgFile: read({
    allow: anyManagerOrAuditor,
    run: async (call) => ({
      orgJson: JSON.stringify(exportOrg(await loadStored(call), readsEverything(call))),
      schemaUrl: call.plane.publicUrl() + schemaRoute.path,
    }),
  }),

  planOrgFile: preview({
    attempt(call, request) {
      anyManagerOrAuditor(call);
      return tryFile(asPlanner(call), proposalOf(request), mustGiveWay(call));
    },
    run: async (session, { impact }, tried) => ({ plan: await planOf(tried, session, impact) }),
  }),

  applyOrgFile: write({
    changesAccess: "as recorded",
    awaitsDiscovery: true,
    allow(call) {
      if (managedIds(call).length === 0) admins(call);
    },
    async run(call, request) {
      const secrets = new Map(request.secrets.map(({ reference, value }) => [reference, value]));
      return { plan: await applyOrg(call, proposalOf(request), request.planDigest, (name) => secrets.get(name)) };
    },
  }),
};

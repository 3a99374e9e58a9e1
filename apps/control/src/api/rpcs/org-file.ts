import type { OrgFileProposal, OrgFileService } from "@teamgate/api";
import { type Rpcs, read, write } from "../../kernel/declare.ts";
import { required } from "../../kernel/request.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import { prepareDocument, shortDocuments } from "../../store/openapi/documents.ts";
import { admins, anyManagerOrAuditor, managedIds, readsEverything } from "../../store/roles/roles.ts";
import { preview } from "../../workflows/impact/declare-preview.ts";
import type { Proposal } from "../../workflows/org-file/draft.ts";
import { exportOrg } from "../../workflows/org-file/export.ts";
import { mustGiveWay, type OrgFileDeps } from "../../workflows/org-file/limits.ts";
import { applyOrg, planOf, tryFile } from "../../workflows/org-file/plan.ts";
import { parseOrgJson } from "../../workflows/org-file/problems.ts";
import { loadStored } from "../../workflows/org-file/stored.ts";
import { schemaRoute } from "../routes/org-file-schema.ts";

function proposalOf(request: { proposal?: OrgFileProposal }): Proposal {
  const { orgJson, prune, rotate } = required(request.proposal);
  return { file: parseOrgJson(orgJson), prune, rotate: [...new Set(rotate)].sort() };
}

async function prepare(request: { proposal?: OrgFileProposal }): Promise<void> {
  if (!request.proposal?.orgJson.includes('"document"')) return;
  for (const { openapi } of Object.values(proposalOf(request).file.servers ?? {})) await prepareDocument({ openapi });
}

/**
 * Lets an auditor plan as an admin, so that pull requests can be planned with a read-only token. A trial is never
 * committed.
 */
function asPlanner(tx: Transaction): Transaction {
  return readsEverything(tx) ? { ...tx, caller: { ...tx.caller, orgRole: "admin" } } : tx;
}

export function orgFileRpcs(deps: OrgFileDeps): Rpcs<typeof OrgFileService> {
  return {
    getOrgFile: read({
      allow: anyManagerOrAuditor,
      run: async (tx) => ({
        orgJson: JSON.stringify(exportOrg(await loadStored(tx), readsEverything(tx), await shortDocuments(tx.sql))),
        schemaUrl: tx.deps.publicUrl() + schemaRoute.path,
      }),
    }),

    planOrgFile: preview({
      prepare,
      attempt(tx, request) {
        anyManagerOrAuditor(tx);
        return tryFile(deps, asPlanner(tx), proposalOf(request), mustGiveWay(tx));
      },
      run: async (unitOfWork, { impact }, tried) => ({ plan: await planOf(tried, unitOfWork, impact) }),
    }),

    applyOrgFile: write({
      changesAccess: "as recorded",
      awaitsDiscovery: true,
      prepare,
      allow(tx) {
        if (managedIds(tx).length === 0) admins(tx);
      },
      async run(tx, request) {
        const secrets = new Map(request.secrets.map(({ reference, value }) => [reference, value]));
        return {
          plan: await applyOrg(deps, tx, proposalOf(request), request.planDigest, (name) => secrets.get(name)),
        };
      },
    }),
  };
}

import type { ResolverService } from "@teamgate/api";
import { forEdges, type Rpcs } from "../../kernel/declare.ts";
import { readStamp } from "../../kernel/revisions.ts";
import { getDefinitions, noteMissingScopes } from "../../store/catalogs/catalogs.ts";
import { loadMarks, markMessages, sourceMessage, storeMark } from "../../store/flows/marks.ts";
import { markStale } from "../../store/servers/discovery-schedule.ts";
import { type IngestDeps, ingest } from "../../workflows/audit/ingest.ts";
import type { FirstUseDeps } from "../../workflows/discovery/first-use.ts";
import { CatalogRequests } from "../../workflows/resolver/catalog-requests.ts";
import { type LeaseDeps, releaseLease, sync } from "../../workflows/resolver/leases.ts";
import { type MintDeps, mintUpstreamToken } from "../../workflows/resolver/mint.ts";
import { type ResolveDeps, ViewResolver } from "../../workflows/resolver/resolve.ts";
import { screenLookups } from "../../workflows/resolver/screen.ts";
import type { holdRpcs } from "./held-calls.ts";

export function resolverRpcs(
  deps: LeaseDeps & Omit<ResolveDeps & MintDeps, "catalogRequests"> & FirstUseDeps & IngestDeps,
): Omit<Rpcs<typeof ResolverService>, keyof ReturnType<typeof holdRpcs>> {
  const leases = { ...deps, database: deps.database.inLane("lease") };
  const views = { ...deps, database: deps.database.inLane("view"), catalogRequests: new CatalogRequests(deps) };
  const resolver = new ViewResolver(views);
  return {
    sync: forEdges((edge, request) => sync(leases, edge, request), "lease"),

    releaseLease: forEdges(async (edge, { edgeId }) => {
      await releaseLease(leases, edge, edgeId);
      return {};
    }, "lease"),
    resolveViews: forEdges(({ signal }, request) => resolver.resolve(request, signal), "view"),
    screenLookups: forEdges((_edge, request) => screenLookups(deps, request)),
    mintUpstreamToken: forEdges((_edge, request) => mintUpstreamToken(views, request), "view"),

    getCatalog: forEdges(
      async (_edge, { orgId, digest }) => ({
        catalog: await views.database.read(orgId, (sql) => getDefinitions(sql, digest)),
      }),
      "view",
    ),

    reportCatalogChange: forEdges(async (_edge, { orgId, catalogId, scopes }) => {
      if (scopes.length > 0) {
        await deps.database.write(orgId, (sql) => noteMissingScopes(sql, catalogId, scopes));
        return {};
      }
      const dueMs = await deps.database.write(orgId, (sql) => markStale(sql, catalogId));
      if (dueMs !== undefined) deps.discoveryQueue.wake(dueMs);
      return {};
    }),

    // The stamp is read first, so a clearing that it does not show has a later revision, which the edge will see.
    setMark: forEdges(
      (_edge, request) =>
        views.database.writeAside(request.orgId, async (sql) => ({
          stamp: await readStamp(sql),
          stored: await storeMark(sql, request),
        })),
      "view",
    ),

    getMarks: forEdges(async (_edge, { orgId, agentId, callDigest }) => {
      const { marks, markedBy } = await views.database.read(orgId, (sql) => loadMarks(sql, agentId, callDigest));
      return { marks: markMessages(marks), markedBy: markedBy.map(sourceMessage) };
    }, "view"),

    recordCalls: forEdges((_edge, { records }) => ingest(deps, records)),
  };
}

import type { ResolverService } from "@teamgate/api";
import { forEdges, type Rpcs } from "../../kernel/declare.ts";
import { getDefinitions, noteMissingScopes } from "../../store/catalogs/catalogs.ts";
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

    recordCalls: forEdges((_edge, { records }) => ingest(deps, records)),
  };
}

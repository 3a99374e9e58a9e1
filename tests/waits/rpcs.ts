import {
  isForEdges,
  isRead,
  post,
  requestFor,
  unfiltered,
  variants,
} from "../../apps/control/test/every-rpc-requests.ts";
import { prepare } from "../../apps/control/test/every-rpc-world.ts";

const forWholeOrg = /^(GetOrgFile|PlanOrgFile|ApplyOrgFile|RotateRootKey|RefreshMCPServerTools)$/;

/** A world in which the RPC of that name can succeed. */
export async function worldFor(name, { plane, world: shared }) {
  const world = { ...shared, values: { ...shared.values } };
  await prepare({ name }, world, plane);
  if (name === "DeleteOrg") {
    const { org } = await plane.operator.orgs.createOrg({ name: "spare" });
    Object.assign(world.values, { orgId: org.id, confirmName: org.name });
  }
  return world;
}

/** Each RPC with every field set, with no filter, and for the largest server and team. Only the first must succeed. */
export function rpcWaits(stage) {
  const { plane, largest, keep } = stage;
  return variants.map((variant) => {
    const { method, label } = variant;
    const attempt = (reshape) => async () => {
      const full = requestFor(variant, await worldFor(method.name, stage));
      if (method.name === "ApplyOrgFile") {
        const planning = method.parent.method.planOrgFile;
        const { body } = await post(plane.controlUrl, planning, plane.adminToken, { proposal: full.proposal });
        full.planDigest = body.plan.digest;
      }
      const request = reshape?.(full) ?? full;
      if (reshape && JSON.stringify(request) === JSON.stringify(full)) return undefined;
      return async () => {
        const token = isForEdges(method) ? plane.edgeToken : plane.adminToken;
        const { reason, text } = await post(plane.controlUrl, method, token, request);
        if (reason !== "ok" && !reshape) stage.failed(label, text);
        // Every later write would wait for this edge.
        if (method.name === "Sync") await plane.sql`delete from edge_leases`;
        // What was sealed before can no longer be opened.
        if (method.name === "RotateRootKey") await keep();
        return 0;
      };
    };
    const bare = (request) => unfiltered(method, request);
    const widen = (request) =>
      Object.fromEntries(Object.entries(request).map(([key, value]) => [key, largest[key] ?? value]));
    const reshapes = [
      isRead(method) && bare,
      largest && widen,
      largest && isRead(method) && ((request) => widen(bare(request))),
    ].filter(Boolean);
    return {
      kind: forWholeOrg.test(method.name) ? "Job for the whole org" : "RPC",
      name: label,
      cases: [attempt(), ...reshapes.map(attempt)],
    };
  });
}

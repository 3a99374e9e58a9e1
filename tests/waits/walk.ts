// Every RPC, command and page as something to time, for the suite `waits` of the benchmark.
import { join } from "node:path";
import { enforcedFeatures } from "@teamgate/api";
import { startUpstream } from "@teamgate/testkit";
import { clientsFor, tokenIn } from "@teamgate/testkit/system";
import { furnish, tools } from "../../apps/control/test/every-rpc-world.ts";
import { orgKit } from "../../apps/control/test/harness.ts";
import { commandWaits } from "./commands.ts";
import { pageWaits } from "./pages.ts";
import { rpcWaits } from "./rpcs.ts";
import { noteWrites } from "./undo.ts";

/** Furnishes the gateway's org with one of everything. `largest` has the ids of its largest server and team. */
/** @public The benchmark imports it by its path. */
export async function startWalk(gateway, largest) {
  const [adminToken, edgeToken] = await Promise.all(
    ["admin.token", "edge.token"].map((file) => tokenIn(join(gateway.dataDir, file))),
  );
  const { resolver, admin, controlUrl } = gateway;
  const plane = {
    ...gateway,
    adminToken,
    edgeToken,
    as: (token) => clientsFor(controlUrl, token),
    operator: admin,
    resolver: { ...resolver, sync: (request) => resolver.sync({ features: enforcedFeatures, ...request }) },
  };
  const upstream = await startUpstream({ era: "dual", tools });
  const world = await furnish(orgKit(plane, (await admin.orgs.getOrg({})).org.id, adminToken), plane, upstream);
  await admin.servers.refreshMCPServerTools(world.values);
  const { undo, keep } = await noteWrites(gateway.sql);
  const closers = [() => upstream.close()];
  const failures = [];
  const failed = (name, text) => failures.push(`${name}: ${text.trim().slice(0, 200)}`);
  const stage = { plane, world, largest, keep, failed, closeLater: (close) => closers.push(close) };
  return {
    waits: [...pageWaits(stage), ...commandWaits(stage), ...rpcWaits(stage)],
    undo,
    failures,
    close: () => Promise.all(closers.map((close) => close())),
  };
}

import { type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  PolicyAction,
  type PreviewWriteRequestSchema,
  type PreviewWriteResponse,
  PreviewWriteResponseSchema,
} from "@teamgate/api";
import { bindServer, startUpstream } from "@teamgate/testkit";
import { type Gateway, startGateway } from "../harness/gateway.ts";
import { figure, type Goal, megabyte, printTable } from "../harness/report.ts";
import type { Pace } from "../harness/rounds.ts";
import { forgetPeak, residentBytes } from "../harness/usage.ts";
import { type Cost, costCells, costColumns, costOf, medianCosts } from "./control-cost.ts";
import { seed, seededId } from "./seed.ts";

type Write = MessageInitShape<typeof PreviewWriteRequestSchema>["write"];

/** Ten servers of 100 tools, which every agent inherits. Returns the writes to preview. */
async function loadOrg(gateway: Gateway, url: string): Promise<Record<string, Write>> {
  const { admin } = gateway;
  const rootId = (await admin.orgs.createUnit({ name: "all" })).unit?.id ?? "";
  let [serverId, bindingId] = ["", ""];
  for (let n = 0; n < 10; n++) {
    ({ serverId, bindingId } = await bindServer(admin, { name: `server${n}`, url, unitId: rootId }));
  }
  await seed(gateway, "preview-org.sql", { "bench.root": rootId });
  const deny = { tool: "tool1*", action: PolicyAction.DENY };
  const inUnit = (value: string): Write => ({
    case: "setPolicy",
    value: { ...deny, serverId, scope: { case: "unitId", value } },
  });
  return {
    "A deny for one team": inUnit(seededId(2, 0)),
    "A deny for a department": inUnit(seededId(1, 0)),
    "Revoking a server that all have": { case: "revokeBinding", value: { bindingId } },
    "A deny for the org, on all servers": { case: "setPolicy", value: { ...deny, allServers: true } },
  };
}

/** Previews writes in an org of 100,000 agents. */
export async function previews({ rounds }: Pace): Promise<Goal[]> {
  const tools = Array.from({ length: 100 }, (_, n) => `tool${n}`);
  const [gateway, upstream] = await Promise.all([startGateway(), startUpstream({ era: "dual", tools })]);
  const rows = [["", "Agents that lose", ...costColumns, "Peak MB", "Reply kB"]];
  for (const [name, write] of Object.entries(await loadOrg(gateway, upstream.url))) {
    forgetPeak(gateway.behind.control);
    const preview = (): Promise<PreviewWriteResponse> => gateway.admin.previews.previewWrite({ write });
    const reply = await preview();
    const losing = reply.impact?.totals?.agentsLosing;
    if (!losing || reply.impact?.incomplete) throw new Error(`${name}: the preview is empty or incomplete.`);
    const [cost] = (await medianCosts(rounds, [() => costOf(gateway, 1, preview)])) as [Cost];
    const peak = residentBytes(gateway.behind.control, "peak") / megabyte;
    const size = toBinary(PreviewWriteResponseSchema, reply).length / 1000;
    rows.push([name, figure(losing), ...costCells(cost), figure(peak), figure(size)]);
  }
  printTable("Previews in an org of 100,000 agents", rows);
  await Promise.all([gateway.stop(), upstream.close()]);
  return [];
}

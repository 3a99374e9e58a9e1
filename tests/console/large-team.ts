import { PolicyAction } from "@teamgate/api";
import { orgBuilder } from "./sample-org.ts";

const padded = (number) => String(number).padStart(3, "0");

/** Ten servers of 200 tools each. Every third agent has an allowlist, and every tenth a rule of its own. */
export async function buildLargeTeam(admin, agentCount) {
  const build = orgBuilder(admin);
  const unitId = await build.unit("large");
  const tools = Array.from({ length: 200 }, (_, n) => `${["get", "list", "set", "delete"][n % 4]}_thing_${padded(n)}`);
  const serverIds = [];
  for (let n = 0; n < 10; n++) {
    const serverId = await build.server(`big-${n}`, { tools });
    await build.bind(serverId, unitId);
    await admin.policies.setToolPolicy({ serverId, tool: "delete_*", action: PolicyAction.DENY });
    await admin.servers.refreshMCPServerTools({ serverId });
    serverIds.push(serverId);
  }
  for (let n = 0; n < agentCount; n++) {
    const serverId = serverIds[n % 10];
    const allowlist = n % 3 === 0 ? { entries: [{ serverId }] } : undefined;
    const { agent } = await admin.agents.registerAgent({ name: `agent-${padded(n)}`, unitIds: [unitId], allowlist });
    const scope = { case: "agentId", value: agent.id };
    if (n % 10 === 0)
      await admin.policies.setToolPolicy({ serverId, tool: "set_*", action: PolicyAction.REQUIRE_APPROVAL, scope });
  }
  return { unitId, serverIds, close: build.close };
}

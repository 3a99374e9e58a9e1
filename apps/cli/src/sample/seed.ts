import { randomBytes } from "node:crypto";
import { AuthMode, type Clients, Direction, InspectionAction, PolicyAction, Transport, type Unit } from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import { recommendedFlowRule, toolLabels } from "@teamgate/wording";
import { all } from "../session/session.ts";
import { present } from "../terminal/output.ts";
import type { SampleServers } from "./servers.ts";
import { statusDocument } from "./status-api.ts";

export const sampleAgent = "sample-agent";

/** Sets up the sample org. Each step finds what an interrupted run left, so that running it again completes it. */
export async function seed(
  api: Clients,
  servers: SampleServers,
  ticketsSecret: Secret,
): Promise<{ unitId: string; agentKey: Secret }> {
  const eng = await ensureUnit(api, "eng");
  const platform = await ensureUnit(api, "platform", eng);
  await ensureUnit(api, "sales");

  const handbook = await ensureServer(api, "handbook", servers.handbookUrl, AuthMode.NONE, eng);
  const rest = { transport: Transport.OPENAPI, openapi: { document: statusDocument } };
  const status = await ensureServer(api, "status", servers.statusUrl, AuthMode.NONE, eng, rest);
  const tickets = await ensureServer(api, "tickets", servers.ticketsUrl, AuthMode.BEARER, platform);
  await api.servers.setMCPServerCredential({
    serverId: tickets,
    scope: { case: "unitId", value: platform.id },
    secret: { case: "bearerToken", value: ticketsSecret.reveal() },
  });
  await api.policies.setToolPolicy({ serverId: tickets, tool: "delete_*", action: PolicyAction.DENY });
  await api.inspections.setInspection({
    detectors: ["secrets", "payment_cards"],
    direction: Direction.RESULTS,
    action: InspectionAction.REDACT,
  });
  const bridged = await ensureNotes(api, platform);
  for (const serverId of [handbook, status, tickets, ...bridged]) {
    const [failure] = (await api.servers.refreshMCPServerTools({ serverId })).failures;
    if (failure !== undefined) throw new Error(`Cannot discover a sample server's tools: ${failure.error}`);
  }
  await api.overrides.setToolOverride({
    serverId: tickets,
    tool: "create_ticket",
    unitId: platform.id,
    fixedArgumentsJson: '{"project":"platform"}',
  });
  const labelled = [
    [handbook, "*", [toolLabels.private]],
    [tickets, "list_*", [toolLabels.untrusted]],
    [tickets, "create_*", [toolLabels.outbound]],
    ...[status, tickets, ...bridged].map((serverId) => [serverId, "*", []] as const),
  ] as const;
  for (const [serverId, tool, labels] of labelled)
    await api.labels.setToolLabels({ serverId, tool, labels: [...labels] });
  await api.policies.setToolPolicy({ ...recommendedFlowRule, scope: { case: "unitId", value: platform.id } });

  const [agent] = await all(api.agents.listAgents, { name: sampleAgent }, "agents");
  const { apiKey } = await (agent === undefined
    ? api.agents.registerAgent({ name: sampleAgent, unitIds: [platform.id] })
    : api.agents.createAgentKey({ agentId: agent.id }));
  return { unitId: platform.id, agentKey: new Secret(apiKey) };
}

/** Gives the unit the stdio server that the bridge has registered, unless the user gave the bridge another file. */
async function ensureNotes(api: Clients, unit: Unit): Promise<string[]> {
  const [notes] = await all(api.servers.listMCPServers, { name: "notes" }, "servers");
  if (notes?.namedSecrets[0]?.name !== "NOTES_TOKEN") return [];
  const [serverId, unitId] = [notes.id, unit.id];
  const bindings = await all(api.servers.listMCPServerBindings, { serverId, unitId }, "bindings");
  if (bindings.length === 0) await api.servers.createMCPServerBinding({ serverId, unitId });
  await ensureServer(api, notes.name, notes.url, notes.authMode, unit);
  const values = { NOTES_TOKEN: randomBytes(24).toString("base64url") };
  await api.servers.setMCPServerCredential({ serverId, scope: { case: "unitId", value: unitId }, values });
  return [serverId];
}

async function ensureUnit(api: Clients, name: string, parent?: Unit): Promise<Unit> {
  const place = { name, parentId: parent?.id };
  const [unit] = await all(api.orgs.listUnits, place, "units");
  return unit ?? present((await api.orgs.createUnit(place)).unit);
}

/** Registers a server for a unit, and gives both approvals. */
async function ensureServer(
  api: Clients,
  name: string,
  url: string,
  authMode: AuthMode,
  unit: Unit,
  more = {},
): Promise<string> {
  const [known] = await all(api.servers.listMCPServers, { name }, "servers");
  const server =
    known ?? (await api.servers.registerMCPServer({ name, url, authMode, unitIds: [unit.id], ...more })).server;
  const serverId = present(server).id;
  await api.servers.approveMCPServer({ serverId });
  for (const binding of await all(api.servers.listMCPServerBindings, { serverId, unitId: unit.id }, "bindings")) {
    await api.servers.approveMCPServerBinding({ bindingId: binding.id });
  }
  return serverId;
}

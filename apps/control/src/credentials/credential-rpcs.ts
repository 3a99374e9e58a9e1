import { reachesAgent } from "@teamgate/access";
import { type DeleteMCPServerCredentialRequest, type MCPServerService, refusal } from "@teamgate/api";
import { type AgentRow, credentialOwner, getAgent } from "../agents/agents.ts";
import { all } from "../database/database.ts";
import { loadModel } from "../entitlements/load-model.ts";
import { admins, anyMember, managersOf, readableAgents, readableUnits } from "../members/roles.ts";
import { getUnit } from "../org/units.ts";
import { bindingMessage } from "../registry/bindings.ts";
import { administeredServer, getServer, type ServerRow } from "../registry/servers.ts";
import { job, read, type SomeRpcs, write } from "../rpc/declare.ts";
import { notFound } from "../rpc/failures.ts";
import { listPage } from "../rpc/paging.ts";
import type { Call } from "../rpc/session.ts";
import { planBackfill, runBackfill } from "./backfill.ts";
import {
  type CredentialRow,
  credentialMessage,
  deleteCredentials,
  inScope,
  selectCredentials,
  storeCredential,
} from "./credentials.ts";
import { type Scope, secretToStore } from "./secrets.ts";

interface Owned {
  readonly server: ServerRow;
  readonly scope: Scope;
  readonly agent?: AgentRow;
}

/** The scope that a request names, if the caller is in charge of it. */
async function ownedScope(
  call: Call,
  { serverId, scope }: Pick<DeleteMCPServerCredentialRequest, "serverId" | "scope">,
): Promise<Owned> {
  const { sql } = call;
  const server = await getServer(sql, serverId);
  if (scope.case === "agentId") {
    const agent = await credentialOwner(call, scope.value);
    return { server, agent, scope: { bindingId: null, agentId: agent.id } };
  }
  if (scope.case === "unitId") {
    const unit = await getUnit(sql, scope.value);
    managersOf(call, unit);
    const [binding] = await sql<{ id: string }[]>`
      select id from bindings where server_id = ${server.id} and unit_id = ${unit.id}`;
    if (binding) return { server, scope: { bindingId: binding.id, agentId: null } };
    throw refusal(
      "not_bound",
      `${unit.path} has no binding of ${server.name} of its own, and a team credential belongs to one. Create the binding, or name the unit that has it.`,
    );
  }
  admins(call);
  return { server, scope: { bindingId: null, agentId: null } };
}

export const credentialRpcs: SomeRpcs<
  typeof MCPServerService,
  `${"set" | "delete"}MCPServerCredential` | `${"list" | "backfill"}MCPServerCredentials`
> = {
  setMCPServerCredential: write({
    allow: ownedScope,
    async run(call, request, { server, scope, agent }) {
      if (agent) {
        const model = await loadModel(call.sql, { unitIds: agent.unitIds, serverIds: [server.id] });
        if (!reachesAgent(model, model.server(server.id), agent)) {
          throw refusal(
            "not_bound",
            `No binding of ${server.name} reaches ${agent.name}. Create one for its unit first.`,
          );
        }
      }
      return { credential: await storeCredential(call, server, scope, secretToStore(server, request.secret)) };
    },
  }),

  listMCPServerCredentials: read({
    allow: anyMember,
    async run(call, request) {
      const { sql } = call;
      const server = request.serverId ? await getServer(sql, request.serverId) : undefined;
      const unit = request.unitId ? await getUnit(sql, request.unitId) : undefined;
      const agent = request.agentId ? await getAgent(sql, request.agentId) : undefined;
      const [units, agents] = [readableUnits(call), readableAgents(call)];
      const filter = all(
        sql,
        units && agents && sql`b.unit_id in (${units}) or c.agent_id in (${agents})`,
        server && sql`c.server_id = ${server.id}`,
        unit && sql`b.unit_id = ${unit.id}`,
        agent && sql`c.agent_id = ${agent.id}`,
      );
      const query = sql`${selectCredentials(sql)} where ${filter}`;
      const { rows, nextPageToken } = await listPage<CredentialRow>(sql, request, "createdAt", query);
      return { credentials: rows.map(credentialMessage), nextPageToken };
    },
  }),

  deleteMCPServerCredential: write({
    allow: ownedScope,
    async run(call, _request, { server, scope }) {
      if ((await deleteCredentials(call, inScope(call.sql, server.id, scope))) === 0) throw notFound("credential");
      return {};
    },
  }),

  backfillMCPServerCredentials: job({
    allow: administeredServer,
    async run({ read, write }, { dryRun }) {
      const { bindings } = dryRun
        ? await read(({ sql }, server) => planBackfill(sql, server))
        : await write(true, async (call, server) => {
            const plan = await planBackfill(call.sql, server);
            await runBackfill(call, server, plan);
            return plan;
          });
      return { bindings: bindings.map(bindingMessage) };
    },
  }),
};

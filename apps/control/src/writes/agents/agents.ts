import { randomUUID } from "node:crypto";
import { type Agent, type AgentService, type Allowlist, type RegisterAgentRequest, refusal } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { Transaction, WriteTransaction } from "../../kernel/transaction.ts";
import { insertMany, only } from "../../platform/database/database.ts";
import {
  type AgentRow,
  agentMessage,
  allowlistLock,
  getAgent,
  managedActiveAgent,
  managedAgent,
  managedServiceAgent,
  personalMark,
  recordAgent,
  requireActive,
  requireService,
  selectAgents,
  setAgentUnits,
} from "../../store/agents/agents.ts";
import { issueKey } from "../../store/agents/keys.ts";
import { offboard } from "../../store/people/offboard.ts";
import { demandUnlocked, mayLoosen } from "../../store/roles/locks.ts";
import { managersOf } from "../../store/roles/roles.ts";
import { checkAgentStaysSuspended } from "../../store/suspensions/lifting.ts";
import { getUnit, getUnits } from "../../store/units/units.ts";
import { setAllowlists } from "./allowlist.ts";
import { checkNewUnits, checkRename, claimNames, reserveName } from "./escapes.ts";

async function allowRegistration(tx: Transaction, requests: readonly RegisterAgentRequest[]): Promise<void> {
  managersOf(tx, ...(await getUnits(tx.sql, [...new Set(requests.flatMap(({ unitIds }) => unitIds))])));
}

/** Takes the same few statements for any number of agents, and records nothing if it throws. */
async function insertAgents(tx: WriteTransaction, requests: readonly RegisterAgentRequest[]): Promise<Agent[]> {
  const { sql } = tx;
  const agents = requests.map(({ name, unitIds, allowlist }) => ({ id: randomUUID(), name, unitIds, allowlist }));
  const ids = agents.map(({ id }) => id);
  const names = agents.map(({ name }) => checkName(name));
  const places = agents.flatMap(({ id, unitIds }) => unitIds.map((unitId, index) => ({ id, unitId, index })));
  await claimNames(tx, names);
  await insertMany(sql, sql`insert into agents (id, name) select * from unnest(${ids}::uuid[], ${names}::text[])`);
  await insertMany(
    sql,
    sql`
      insert into agent_units (agent_id, unit_id, position)
      select * from unnest(
        ${places.map(({ id }) => id)}::uuid[], ${places.map(({ unitId }) => unitId)}::uuid[],
        ${places.map(({ index }) => index + 1)}::int[]
      )`,
  );
  await setAllowlists(
    sql,
    agents.flatMap(({ allowlist, ...agent }) => (allowlist ? { agent: { ...agent, allowlist: null }, allowlist } : [])),
  );
  const rows = await sql<AgentRow[]>`
    ${selectAgents(sql)} join unnest(${ids}::uuid[]) with ordinality asked (id, place) using (id) order by place`;
  const made = rows.map(agentMessage);
  for (const agent of made) tx.record(undefined, agent);
  return made;
}

/** For an org file, where nobody would receive the first keys. */
export async function registerWithoutKeys(
  tx: WriteTransaction,
  requests: readonly RegisterAgentRequest[],
): Promise<Agent[]> {
  await allowRegistration(tx, requests);
  return insertAgents(tx, requests);
}

export const agentWrites: SomeRpcs<
  typeof AgentService,
  "registerAgent" | "updateAgent" | "setAgentUnits" | "removeAgentFromUnit" | "setAgentTools" | "offboardAgent"
> = {
  registerAgent: write({
    changesAccess: false,
    allow: (tx, request) => allowRegistration(tx, [request]),
    async run(tx, request) {
      const agent = only(await insertAgents(tx, [request]));
      return { agent, ...(await issueKey(tx, { agentId: agent.id, name: "first key", expiresAt: null })) };
    },
  }),

  // It changes access, since the name is in the agent's delegated identities.
  updateAgent: write({
    changesAccess: "as recorded",
    async allow(tx, request) {
      const agent = await managedServiceAgent(tx, request);
      if (request.name !== agent.name) await checkRename(tx, agent);
      return agent;
    },
    async run(tx, { name }, agent) {
      await claimNames(tx, [name]);
      await tx.sql`update agents set name = ${checkName(name)} where id = ${agent.id}`;
      return recordAgent(tx, agent.id, agent);
    },
  }),

  setAgentUnits: write({
    changesAccess: "as recorded",
    async allow(tx, request) {
      const agent = await managedServiceAgent(tx, request);
      const units = await getUnits(tx.sql, request.unitIds);
      managersOf(tx, ...units);
      await checkNewUnits(tx, agent, units);
      await checkAgentStaysSuspended(tx.sql, agent, units);
      return agent;
    },
    async run(tx, { unitIds }, agent) {
      await setAgentUnits(tx.sql, agent.id, unitIds);
      return recordAgent(tx, agent.id, agent);
    },
  }),

  removeAgentFromUnit: write({
    revokes: true,
    changesAccess: "as recorded",
    async allow(tx, { agentId, unitId }) {
      const agent = await getAgent(tx.sql, agentId);
      managersOf(tx, await getUnit(tx.sql, unitId));
      return requireService(requireActive(agent));
    },
    async run(tx, { unitId }, agent) {
      if (!agent.unitIds.includes(unitId)) throw refusal("not_in_unit", "The agent is not directly in that unit.");
      if (agent.unitIds.length === 1) {
        throw refusal("last_unit", `That is the only unit of ${agent.name}. Add another first, or offboard the agent.`);
      }
      await tx.sql`delete from agent_units where agent_id = ${agent.id} and unit_id = ${unitId}`;
      return recordAgent(tx, agent.id, agent);
    },
  }),

  setAgentTools: write({
    changesAccess: "as recorded",
    async allow(tx, request) {
      const agent = await managedActiveAgent(tx, request);
      if (!onlyNarrows(agent, request.allowlist)) demandUnlocked(tx, allowlistLock(agent), "widen its allowlist");
      return agent;
    },
    async run(tx, { allowlist }, agent) {
      const selfImposed = agent.id === tx.caller.agentId && mayLoosen(tx, allowlistLock(agent));
      await tx.sql`update agents set allowlist_self_imposed = ${selfImposed} where id = ${agent.id}`;
      await setAllowlists(tx.sql, [{ agent, allowlist }]);
      return recordAgent(tx, agent.id, agent);
    },
  }),

  offboardAgent: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: managedAgent,
    async run(tx, _request, agent) {
      await reserveName(tx, agent);
      // A person can be let in again, which must not lift their restrictions.
      return offboard(tx, agent, agent.memberId !== null);
    },
  }),
};

function onlyNarrows({ allowlist: before }: AgentRow, after: Allowlist | undefined): boolean {
  if (!before) return true;
  const listed = new Set(before.map(({ serverId, tool }) => `${serverId}/${tool ?? ""}`));
  const had = (serverId: string, tool = ""): boolean => listed.has(`${serverId.toLowerCase()}/${tool}`);
  return after?.entries.every(({ serverId, tool }) => had(serverId) || had(serverId, tool)) ?? false;
}

function checkName(name: string): string {
  if (!name.startsWith(personalMark)) return name;
  throw refusal("invalid_request", `name: only personal agents have names that start with ${personalMark}.`);
}

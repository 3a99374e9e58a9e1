import { setTimeout as sleep } from "node:timers/promises";
import type { ServerAccess } from "@teamgate/access";
import { query, type Rpc } from "../../kernel/declare.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { DueDiscoveries } from "../../kernel/unit-of-work.ts";
import { type AgentCatalog, wantedCatalogs } from "../../model/agent-catalogs.ts";
import type { ModelServer, StoredModel } from "../../model/load-model.ts";
import { type Database, fromNow, type Sql } from "../../platform/database/database.ts";
import type { AgentRow } from "../../store/agents/agents.ts";
import { firstDiscoveryWaitMs } from "../../store/servers/discovery-schedule.ts";

/** What asking for a catalog needs. */
export interface FirstUseDeps {
  readonly database: Database;
  readonly discoveryQueue: DueDiscoveries;
}

/** Bounds the discoveries that one review asks for, which would otherwise delay agents that wait for their own. */
const maxPerReviewAndServer = 10;
/** Time enough to get an org's lock that is free. */
const lockWaitMs = 50;

/**
 * Creates or wakes agents' catalogs, all of one org. The list comes from an older snapshot, so whatever has since been
 * deleted, or may not be contacted, is skipped. An agent that `used` them does not wait for the org's other writes:
 * the request is then stored after this has returned.
 */
export async function requestCatalogs(
  deps: FirstUseDeps,
  wanted: readonly AgentCatalog[],
  used: boolean,
): Promise<void> {
  const orgId = wanted[0]?.orgId;
  if (!orgId) return;
  let begun = false;
  const stored = deps.database
    .inLane("other")
    .write(orgId, (sql) => {
      begun = true;
      return storeWanted(sql, wanted, used);
    })
    .then(() => deps.discoveryQueue.wake());
  // If it fails later, the catalogs are still missing, and the next look-up asks for them again.
  await (used ? Promise.race([stored, sleep(lockWaitMs).then(() => (begun ? stored : undefined))]) : stored);
}

async function storeWanted(sql: Sql, wanted: readonly AgentCatalog[], used: boolean): Promise<void> {
  await sql`
    insert into catalogs as k (server_id, credential_id, agent_id, used_at, due_at, awaited_until)
    select c.server_id, c.id, a.id, case when ${used} then now() end, now(), (select ${fromNow(sql, firstDiscoveryWaitMs)})
    from (
      select distinct * from unnest(
        ${wanted.map((it) => it.credentialId)}::uuid[], ${wanted.map((it) => it.agentId)}::uuid[]
      ) pairs (credential_id, agent_id)
    ) wanted
    join credentials c on c.id = wanted.credential_id
    join agents a on a.id = wanted.agent_id and a.offboarded_at is null
    join servers s on s.id = c.server_id and s.status = 'approved' and s.transport in ('streamable_http', 'openapi')
    on conflict on constraint catalog_owner do update set
      used_at = coalesce(excluded.used_at, k.used_at),
      due_at = case when k.due_at = 'infinity' then now() else k.due_at end,
      awaited_until = case when k.due_at = 'infinity' and k.digest is null then excluded.awaited_until else k.awaited_until end`;
}

/**
 * A read that reports decisions. It tells `want` of the catalogs that they rest on and that are missing. Those are
 * then discovered, as the agent's own first request would have them, and the read is made again. Never a person's.
 */
export function readDecisions<In, Out, Subject>(rpc: {
  allow(tx: Transaction, request: NoInfer<In>): Subject | Promise<Subject>;
  run(tx: Transaction, request: In, subject: Subject, want: Want): Promise<NoInfer<Out>>;
}): Rpc<In, Out> {
  return query({}, async (unitOfWork, request) => {
    const wanted: AgentCatalog[] = [];
    const want: Want = (model, access, { personal }) => {
      if (!personal) wanted.push(...wantedCatalogs(model, access, false));
    };
    const answer = async (): Promise<Out> => {
      await unitOfWork.awaitDiscovery();
      return unitOfWork.read(async (tx) => rpc.run(tx, request, await rpc.allow(tx, request), want));
    };
    const first = await answer();
    if (wanted.length === 0) return first;
    const byServer = [...Map.groupBy(wanted, ({ serverId }) => serverId).values()];
    await requestCatalogs(
      unitOfWork.deps,
      byServer.flatMap((catalogs) => catalogs.slice(0, maxPerReviewAndServer)),
      false,
    );
    return answer();
  });
}

export type Want = (model: StoredModel, access: ServerAccess<ModelServer>, agent: AgentRow) => void;

// Compiles how an edge reaches one server for a caller. Secrets are added only when a member is sent.

import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  contentFlows,
  contentMarks,
  type Direction,
  listMarks,
  recordingsOver,
  type ServerAccess,
  stoppedBy,
} from "@teamgate/access";
import type { ViewMemberSchema } from "@teamgate/api";
import { rungs } from "../../kernel/convert.ts";
import { type AgentCatalog, wantedCatalogs } from "../../model/agent-catalogs.ts";
import { endpointOf, ticketHeaders } from "../../model/bridge-tickets.ts";
import type { ModelServer, StoredModel } from "../../model/load-model.ts";
import {
  identityKeyOf,
  type UpstreamHeader,
  type UpstreamIdentity,
  upstreamAdditions,
  upstreamHeader,
  upstreamIdentityOf,
} from "../../model/upstream-identity.ts";
import type { Opener } from "../../platform/vault/vault.ts";
import type { AgentRow } from "../../store/agents/agents.ts";
import type { BudgetRow } from "../../store/budgets/budgets.ts";
import { describeBudget } from "../../store/budgets/wording.ts";
import type { InspectionFacts } from "../../store/inspections/inspections.ts";
import { conditionMessage } from "../../store/rules/rules.ts";
import { firstDiscoveryWaitMs } from "../../store/servers/discovery-schedule.ts";
import { usesOAuth } from "../../store/servers/server-settings.ts";
import { labelNames, withoutMarks } from "../../store/servers/tool-labels.ts";
import { digestOf } from "./surface.ts";

type Message = MessageInitShape<typeof ViewMemberSchema>;

export interface Member {
  readonly message: Message & { digest: string; discoveryWaitMs: number };
  /** Whose secrets go with it. Absent if the caller may use nothing of the server. */
  readonly presented: UpstreamIdentity | undefined;
  /** For a bridged server: the agent whom its ticket names. */
  readonly bearer?: string;
  /** The catalogs that must be asked for. */
  readonly wanted: readonly AgentCatalog[];
}

export function compileMember(
  model: StoredModel,
  access: ServerAccess<ModelServer>,
  agent: Pick<AgentRow, "id" | "name">,
  {
    budgets,
    inspections,
    usable,
    epoch,
  }: { budgets: readonly BudgetRow[]; inspections: readonly InspectionFacts[]; usable: boolean; epoch: string },
): Member {
  const { server, identity } = access;
  const catalog = identity && model.catalog(server, identity.credentialId, agent.id);
  const presented = upstreamIdentityOf(model, access, agent);
  const wanted = wantedCatalogs(model, access, true);
  const aboutToStart = wanted.length > 0 && (!catalog || (catalog.resting && !catalog.digest));
  const all = model.facts.recordings;
  const recordings = all.length > 0 ? recordingsOver(all, model.lineage(access.unitId), server.id) : all;
  const recorded = (direction: Direction): string[] =>
    [...new Set(recordings.flatMap((it) => (it.direction === direction ? it.pattern : [])))].sort();
  const fields = {
    serverId: server.id,
    serverName: server.name,
    contentWithoutMarks: withoutMarks(contentMarks(server)),
    listMarks: listMarks(server).map(labelNames.value),
    contentFlows: contentFlows(access).map(conditionMessage),
    url: usable ? endpointOf(server) : "",
    budgets: budgets.map((budget) => ({
      id: budget.id,
      perAgent: budget.perAgent,
      calls: budget.calls,
      windowMs: budget.windowSeconds * 1000,
      summary: describeBudget(budget),
      pattern: budget.pattern,
    })),
    inspections: inspections.map(({ id, pattern, direction, action, detectors }) => ({
      id,
      pattern,
      direction,
      action,
      detectors: [...detectors],
    })),
    detectorVersions: [...new Set(inspections.flatMap(({ versions }) => versions))],
    recordedArguments: recorded("arguments"),
    recordedResults: recorded("results"),
    upstreamIdentity: identityKeyOf(presented),
    suspended: stoppedBy(access.suspensions) !== undefined,
    minted: usable && usesOAuth(server.authMode),
    actingUnitId: access.unitId,
    bindingId: access.binding?.id,
    identityRung: identity && rungs.value(identity.rung),
    catalogId: catalog?.id,
    discoveryWaitMs: aboutToStart ? firstDiscoveryWaitMs : Math.max(0, Math.ceil(catalog?.awaitedMs ?? 0)),
  } satisfies Message;
  const bearer = usable && server.bridgeLink ? agent.id : undefined;
  // `upstreamIdentity` changes with all that `withSecrets` adds, but for a ticket. After a failover or a restore,
  // though, another secret can take the version of one that was lost.
  const digest = digestOf(epoch, fields, bearer && [bearer, server.bridgeLink]);
  return { message: { ...fields, digest }, presented: usable ? presented : undefined, bearer, wanted };
}

function revealed({ name, value }: UpstreamHeader): { name: string; value: string } {
  return { name, value: value.reveal() };
}

/** The member as an edge gets it. `ciphertext` is that of its credential. */
export async function withSecrets(
  { message, presented, bearer }: Member,
  open: Opener,
  ticketKey: () => Uint8Array,
  ciphertext?: Buffer,
): Promise<Message> {
  if (!presented) return message;
  const { credential } = presented;
  const sealed = {
    ...presented,
    credential: credential && { ...credential, ciphertext: ciphertext ?? Buffer.alloc(0) },
  };
  const header = await upstreamHeader(open, sealed);
  const additions = await upstreamAdditions(open, sealed);
  const ticket = bearer ? ticketHeaders(ticketKey(), presented, { agentId: bearer, unitId: message.actingUnitId }) : [];
  return {
    ...message,
    credential: header && revealed(header),
    plainHeaders: [...additions.plainHeaders, ...ticket],
    secretHeaders: additions.secretHeaders.map(revealed),
    secretParameters: additions.secretParameters.map(revealed),
  } as Message;
}

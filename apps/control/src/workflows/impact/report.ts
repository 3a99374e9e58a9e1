// Turns a comparison into a reply: bounded, and with only what the caller's role may see.

import { createHash } from "node:crypto";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import * as api from "@teamgate/api";
import { timeOfRequest } from "@teamgate/audit";
import { enumCodec, rungs } from "../../kernel/convert.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Exposed } from "../../model/exposure.ts";
import { canRead, manages, readsEverything } from "../../store/roles/roles.ts";
import type { UnitRow } from "../../store/units/units.ts";
import { type Cohort, maxNamesKept } from "./cohorts.ts";
import type { AccessChange } from "./compare.ts";
import type { Difference } from "./difference.ts";
import type { AccessLevel } from "./levels.ts";
import { describeNewPath } from "./new-paths.ts";
import type { Stopped } from "./replay.ts";

const levels = enumCodec<AccessLevel, api.AccessLevel>(api.AccessLevelSchema);
const unknowns = enumCodec<NonNullable<Difference["unknownTools"]>, api.UnknownTools>(api.UnknownToolsSchema);

/**
 * The number of names in one reply, divided among its changes, so that a small change names everything and a large
 * reply stays small.
 */
const namesPerReply = 10_000;

export interface ImpactFindings {
  readonly changes: readonly AccessChange[];
  readonly loosenings: readonly string[];
  readonly closedGroups: readonly string[];
  readonly paths: readonly Exposed[];
  readonly stopped: readonly Stopped[];
  /** Where the stopped calls were made. */
  readonly units: ReadonlyMap<string, UnitRow>;
  readonly days: number;
  readonly callsSampled: boolean;
  readonly incomplete: boolean;
}

export function report(tx: Transaction, findings: ImpactFindings, limit: number): api.AccessImpact {
  const { loosenings, closedGroups, days, callsSampled, incomplete } = findings;
  // As in the audit trail, a unit's calls are for its managers.
  const stopped = findings.stopped.filter(
    ({ calls }) => readsEverything(tx) || manages(tx, findings.units.get(calls.unitId)?.lineage ?? []),
  );
  const changes = findings.changes.toSorted(byImportance);
  const visible = changes.filter(({ unit, formerUnit = unit }) => canRead(tx, unit) && canRead(tx, formerUnit));
  const direct = visible.filter(({ formerUnit }) => !formerUnit).slice(0, limit);
  const reroutes = visible.filter(({ formerUnit }) => formerUnit).slice(0, limit);
  const share = Math.ceil(namesPerReply / (direct.length + reroutes.length));
  const agentsWho = (holds: (difference: Difference) => boolean): number =>
    sizeOf(new Set(visible.flatMap((it) => (holds(it.difference) ? it.cohorts : []))));
  const callsThat = (level: AccessLevel): number =>
    stopped.reduce((sum, it) => sum + (it.level === level ? it.calls.count : 0), 0);
  return create(api.AccessImpactSchema, {
    newPaths: [...new Set(findings.paths.map((it) => describeNewPath(it, (unit) => canRead(tx, unit))))].slice(
      0,
      limit,
    ),
    widens:
      incomplete ||
      findings.paths.length > 0 ||
      loosenings.length > 0 ||
      changes.some(({ difference }) => difference.widens),
    changes: direct.map((change) => changeMessage(change, share)),
    reroutes: reroutes.map((change) => changeMessage(change, share)),
    loosenings: loosenings.slice(0, limit),
    closedGroups: closedGroups.slice(0, limit),
    stoppedCalls: stoppedMessages({ ...findings, stopped }).slice(0, limit),
    totals: {
      agentsGaining: agentsWho(({ gains }) => gains),
      agentsLosing: agentsWho(({ loses }) => loses),
      agentsChangingIdentity: agentsWho(({ identityChanges }) => identityChanges),
      units: new Set(visible.map(({ unit }) => unit.id)).size,
      changes: changes.length,
      hiddenChanges: changes.length - visible.length,
      loosenings: loosenings.length,
      refusedCalls: callsThat("denied"),
      heldCalls: callsThat("held"),
      conditionalCalls: callsThat("conditional"),
    },
    days,
    callsSampled,
    incomplete,
    // Which part was compared is a matter of chance.
    digest: digestOf(incomplete ? [] : changes, findings),
  });
}

function byText(a = "", b = ""): number {
  return a < b ? -1 : Number(a > b);
}

function byImportance(a: AccessChange, b: AccessChange): number {
  return (
    Number(b.difference.widens) - Number(a.difference.widens) ||
    byText(a.server.name, b.server.name) ||
    byText(a.unit.path, b.unit.path) ||
    byText(a.formerUnit?.path, b.formerUnit?.path) ||
    Number(b.wholeTeam) - Number(a.wholeTeam) ||
    byText(a.difference.digest, b.difference.digest)
  );
}

function sizeOf(cohorts: Iterable<Cohort>): number {
  return [...cohorts].reduce((sum, { size }) => sum + size, 0);
}

function namesOf({ cohorts }: AccessChange): string[] {
  return cohorts.flatMap(({ names }) => names).sort();
}

// The digest uses names, since what a change creates gets new ids in each trial.
function digestOf(changes: readonly AccessChange[], { loosenings, closedGroups, incomplete }: ImpactFindings): string {
  const digest = createHash("sha256").update(JSON.stringify([loosenings, closedGroups, incomplete]));
  for (const change of changes) {
    const { server, unit, formerUnit, wholeTeam, difference, cohorts } = change;
    const agents = [sizeOf(cohorts), namesOf(change)];
    digest.update(JSON.stringify([server.name, unit.path, formerUnit?.path, wholeTeam, difference.digest, agents]));
  }
  return digest.digest("base64url");
}

function changeMessage(change: AccessChange, share: number): MessageInitShape<typeof api.AccessChangeSchema> {
  const { server, unit, formerUnit, wholeTeam, difference } = change;
  const { transitions, rungBefore, rungAfter, identityChanges, unknownTools, widens } = difference;
  return {
    serverId: server.id,
    serverName: server.name,
    unitId: unit.id,
    unitPath: unit.path,
    formerUnitPath: formerUnit?.path,
    wholeTeam,
    identityChanges,
    widens,
    agentCount: sizeOf(change.cohorts),
    agentNames: namesOf(change).slice(0, Math.min(share, maxNamesKept)),
    transitions: transitions.map((it) => ({
      before: levels.value(it.before),
      after: levels.value(it.after),
      reason: it.reason,
      widens: it.widens,
      toolCount: it.tools.length,
      tools: it.tools.slice(0, Math.ceil(share / transitions.length)),
    })),
    contentBefore: levels.value(difference.contentBefore),
    contentAfter: levels.value(difference.contentAfter),
    rungBefore: rungBefore && rungs.value(rungBefore),
    rungAfter: rungAfter && rungs.value(rungAfter),
    unknownTools: unknownTools && unknowns.value(unknownTools),
  };
}

/** The same call on several routes is listed once. */
function stoppedMessages({ stopped, units }: ImpactFindings): MessageInitShape<typeof api.StoppedCallsSchema>[] {
  const alike = Map.groupBy(stopped, ({ calls, level, reason }) =>
    [calls.agent.id, calls.unitId, calls.serverId, calls.method, level, reason, calls.tool].join(),
  );
  const messages = [...alike.values()].map((group) => {
    const [{ calls, level, reason }] = group as [Stopped];
    const { serverName, method, tool } = calls;
    return {
      agentName: calls.agent.name,
      unitPath: units.get(calls.unitId)?.path,
      serverName,
      method,
      tool,
      reason,
      after: levels.value(level),
      count: group.reduce((sum, it) => sum + it.calls.count, 0),
      lastAt: timestampFromMs(group.reduce((last, it) => Math.max(last, timeOfRequest(it.calls.lastRequestId)), 0)),
    };
  });
  return messages.sort((a, b) => b.count - a.count || byText(a.agentName, b.agentName) || byText(a.tool, b.tool));
}

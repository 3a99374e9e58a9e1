// The RPCs of which a file's changes are made.

import { services } from "@teamgate/api";
import { agentWrites } from "../../writes/agents/agents.ts";
import { compactModeWrites } from "../../writes/agents/compact-mode.ts";
import { budgetWrites } from "../../writes/budgets/budgets.ts";
import { credentialWrites } from "../../writes/credentials/credentials.ts";
import { labelWrites } from "../../writes/flows/labels.ts";
import { groupWrites } from "../../writes/groups/groups.ts";
import { providerWrites } from "../../writes/identity/providers.ts";
import { detectorWrites } from "../../writes/inspections/detectors.ts";
import { inspectionWrites } from "../../writes/inspections/inspections.ts";
import { memberWrites } from "../../writes/members/members.ts";
import { orgWrites } from "../../writes/orgs/orgs.ts";
import { unitWrites } from "../../writes/orgs/units.ts";
import { overrideWrites } from "../../writes/overrides/overrides.ts";
import { recordingWrites } from "../../writes/recordings/recordings.ts";
import { ruleWrites } from "../../writes/rules/rules.ts";
import { bindingWrites } from "../../writes/servers/bindings.ts";
import { serverWrites } from "../../writes/servers/servers.ts";

type Steps<Methods, Rpcs> = { [Name in keyof Rpcs & keyof Methods]: readonly [Methods[Name], Rpcs[Name]] };

function stepsOf<Methods, Rpcs extends object>({ method }: { method: Methods }, rpcs: Rpcs): Steps<Methods, Rpcs> {
  const pairs = Object.entries(rpcs).map(([name, rpc]) => [name, [method[name as keyof Methods], rpc]]);
  return Object.fromEntries(pairs);
}

// A file registers agents without keys, and many at once.
const { registerAgent: _withKey, ...keyless } = agentWrites;

export const steps = {
  ...stepsOf(services.orgs, { ...orgWrites, ...unitWrites }),
  ...stepsOf(services.servers, { ...serverWrites, ...bindingWrites, ...credentialWrites }),
  ...stepsOf(services.agents, keyless),
  ...stepsOf(services.policies, ruleWrites),
  ...stepsOf(services.budgets, budgetWrites),
  ...stepsOf(services.overrides, overrideWrites),
  ...stepsOf(services.labels, labelWrites),
  ...stepsOf(services.compactMode, compactModeWrites),
  ...stepsOf(services.inspections, { ...inspectionWrites, ...detectorWrites }),
  ...stepsOf(services.recordings, recordingWrites),
  ...stepsOf(services.groups, groupWrites),
  ...stepsOf(services.members, memberWrites),
  ...stepsOf(services.identity, providerWrites),
};

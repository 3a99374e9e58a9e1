import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { SecretUse } from "@teamgate/api";
import { shortensRetention } from "../../store/orgs/orgs.ts";
import { orgSpec } from "../../store/orgs/spec.ts";
import type { Draft } from "./draft.ts";
import { syncLabels } from "./flows.ts";
import { problem } from "./problems.ts";
import { prune } from "./prune.ts";
import { renameAll } from "./renames.ts";
import { steps } from "./steps.ts";
import { syncAgents } from "./sync-agents.ts";
import { type Secrets, syncCredentials } from "./sync-credentials.ts";
import { syncDetectors, syncInspections } from "./sync-inspections.ts";
import { syncOverrides } from "./sync-overrides.ts";
import { syncMembers, syncProviderGroups } from "./sync-people.ts";
import { syncRecordings } from "./sync-recordings.ts";
import { syncBudgets, syncRules } from "./sync-rules.ts";
import { syncServers } from "./sync-servers.ts";
import { syncUnits } from "./sync-units.ts";
import type { Thing } from "./things.ts";

/** Brings the org to what the file says, each section before those that refer to it. */
export async function syncFile(
  draft: Draft,
  things: readonly Thing[],
  rotate: readonly string[],
  secrets: Secrets,
): Promise<SecretUse[]> {
  await syncUnits(draft);
  await syncServers(draft);
  await syncMembers(draft);
  await syncProviderGroups(draft);
  await nextTurn();
  await syncAgents(draft);
  await nextTurn();
  const uses = await syncCredentials(draft, rotate, secrets);
  await syncLabels(draft);
  await syncRules(draft);
  await syncBudgets(draft);
  await syncOverrides(draft);
  await syncDetectors(draft);
  await syncInspections(draft);
  await syncRecordings(draft);
  await syncGroups(draft);
  // After the approvals, so that a file cannot lift the ban on self-approval and make use of that at once.
  await syncOrg(draft);
  if (draft.prune) await prune(draft, things);
  return uses;
}

async function syncGroups(draft: Draft): Promise<void> {
  const { groups = {} } = draft.file;
  const ids = new Map(draft.stored.groups.map(({ id, name }) => [name, id]));
  const stored = new Map(draft.stored.groups.map((group) => [group.id, group]));
  await renameAll("groups", groups, ids, (at, groupId, name) =>
    draft.perform(at, steps.updateMCPProxyGroup, { groupId, name }),
  );
  for (const [name, { servers }] of Object.entries(groups)) {
    const at = ["groups", name];
    const before = draft.claim(stored.get(ids.get(name) ?? ""));
    const serverIds = draft.idsOf("server", servers, [...at, "servers"]);
    if (before && isDeepStrictEqual(before.serverIds, serverIds)) continue;
    const { problems } = await (before
      ? draft.perform(at, steps.updateMCPProxyGroup, { groupId: before.id, servers: { serverIds } })
      : draft.perform(at, steps.createMCPProxyGroup, { name, serverIds }));
    draft.warn(
      at,
      problems?.map(({ message = "" }) => message),
    );
  }
}

async function syncOrg(draft: Draft): Promise<void> {
  const { org = {} } = draft.file;
  const present = orgSpec(draft.stored.org);
  if (isDeepStrictEqual({ ...present, ...org }, present)) return;
  const { auditRetentionDays: days, payloadRetentionDays: payloadDays } = draft.stored.org;
  await draft.perform(["org"], steps.updateOrg, {
    name: org.name,
    forbidSelfApproval: org.forbid_self_approval,
    maxToolNameLength: org.max_tool_name_length,
    auditArguments: org.audit_arguments,
    auditRetentionDays: org.audit_retention_days,
    payloadRetentionDays: org.payload_retention_days,
  });
  if (!draft.prune && shortensRetention(payloadDays, org.payload_retention_days ?? payloadDays)) {
    const message = "A shorter retention deletes recorded arguments and results. Add --prune to accept that.";
    throw problem(["org", "payload_retention_days"], message, "confirmation_required");
  }
  if (!draft.prune && shortensRetention(days, org.audit_retention_days ?? days)) {
    const message = "A shorter retention deletes audit records. Add --prune to accept that.";
    throw problem(["org", "audit_retention_days"], message, "confirmation_required");
  }
}

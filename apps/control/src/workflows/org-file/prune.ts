import type { DescMessage, MessageInitShape } from "@bufbuild/protobuf";
import type { Scope } from "../../store/scopes/scope.ts";
import { type Draft, requestScope, type Step } from "./draft.ts";
import { problem } from "./problems.ts";
import { steps } from "./steps.ts";
import type { Thing } from "./things.ts";

/** Deletes what the file's sections leave out, each thing before those that it rests on. */
export async function prune(draft: Draft, things: readonly Thing[]): Promise<void> {
  const { stored, unlisted } = draft;
  if (unlisted.has(draft.tx.caller.id)) {
    throw problem(["members"], "It leaves you out, so pruning would delete you. List yourself, or ask another admin.");
  }
  const titles = new Map(things.filter(({ id }) => unlisted.has(id)).map((it) => [it.id, `${it.kind} ${it.name}`]));
  async function each<Row extends { id: string }, Input extends DescMessage, Out>(
    section: string,
    rows: readonly Row[],
    step: Step<Input, Out>,
    request: (row: Row) => MessageInitShape<Input>,
  ): Promise<void> {
    for (const row of rows.filter(({ id }) => unlisted.has(id))) {
      await draft.perform([section], step, request(row), `Pruning would delete the ${titles.get(row.id)}. `);
    }
  }
  // The rules, budgets and inspections of a pruned agent are skipped, since offboarding deletes them whatever their locks.
  const ofStaying = <Row extends Scope>(rows: readonly Row[]): Row[] =>
    rows.filter(({ agentId }) => !unlisted.has(agentId ?? ""));
  await each("rules", ofStaying(stored.rules), steps.deleteToolPolicy, ({ id }) => ({ policyId: id }));
  await each("budgets", ofStaying(stored.budgets), steps.deleteBudget, ({ id }) => ({ budgetId: id }));
  await each("inspections", ofStaying(stored.inspections), steps.deleteInspection, ({ id }) => ({ inspectionId: id }));
  await each("recordings", stored.recordings, steps.deleteRecording, ({ id }) => ({ recordingId: id }));
  await each("groups", stored.groups, steps.deleteMCPProxyGroup, ({ id }) => ({ groupId: id }));
  await each("provider_groups", stored.mappings, steps.deleteGroupMapping, ({ id }) => ({ groupMappingId: id }));
  for (const section of ["agents", "servers"]) {
    const credentials = stored.credentials.filter(
      ({ serverId, agentId }) => !draft.reset.has(serverId) && (agentId ? "agents" : "servers") === section,
    );
    await each(section, credentials, steps.deleteMCPServerCredential, (credential) => ({
      serverId: credential.serverId,
      scope: requestScope(credential) ?? ({ case: "orgFallback", value: true } as const),
    }));
  }
  await each("agents", stored.agents, steps.offboardAgent, ({ id }) => ({ agentId: id }));
  await each("detectors", stored.detectors, steps.deleteDetector, ({ id }) => ({ detectorId: id }));
  await each("servers", stored.bindings, steps.deleteMCPServerBinding, ({ id }) => ({ bindingId: id }));
  await each("servers", stored.servers, steps.deleteMCPServer, ({ id }) => ({ serverId: id, confirm: true }));
  await each("members", stored.members, steps.deleteMember, ({ id }) => ({ memberId: id }));
  await each("units", stored.units.toReversed(), steps.deleteUnit, ({ id }) => ({ unitId: id }));
}

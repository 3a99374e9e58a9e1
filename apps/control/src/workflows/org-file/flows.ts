import { isDeepStrictEqual } from "node:util";
import { create } from "@bufbuild/protobuf";
import { type AssertionResult, AssertionResultSchema, AssertionViolationSchema, Verdict } from "@teamgate/api";
import { describePath } from "@teamgate/wording";
import { findExposed } from "../../model/exposure.ts";
import { adminsAndAuditors, canRead, managersOf, readsEverything } from "../../store/roles/roles.ts";
import { labelNames, labelSet } from "../../store/servers/tool-labels.ts";
import { exposureMessage } from "../review/exposure.ts";
import type { Draft } from "./draft.ts";
import { steps } from "./steps.ts";
import type { Stored } from "./stored.ts";

const violationsShown = 10;
const agentsAtOnce = 500;

/** Like its dispatchers, a listed server has just the labels that the file gives it. */
export async function syncLabels(draft: Draft): Promise<void> {
  for (const [name, { labels = {} }] of Object.entries(draft.file.servers ?? {})) {
    const at = ["servers", name, "labels"];
    const serverId = draft.idOf("server", name, at);
    const stored = draft.stored.servers.find(({ id }) => id === serverId)?.toolLabels ?? [];
    for (const { pattern: tool } of stored.filter(({ pattern }) => !Object.hasOwn(labels, pattern))) {
      await draft.perform(at, steps.deleteToolLabels, { serverId, tool });
    }
    for (const [tool, given] of Object.entries(labels)) {
      const wanted = given.map(labelNames.value);
      if (isDeepStrictEqual(stored.find(({ pattern }) => pattern === tool)?.labels, labelSet(wanted))) continue;
      await draft.perform([...at, tool], steps.setToolLabels, { serverId, tool, labels: wanted });
    }
  }
}

/** Judges `assert_no_exposure` in the state that the draft has brought about. */
export async function judgeExposure(draft: Draft, after: Stored): Promise<AssertionResult[]> {
  const { tx } = draft;
  const units = new Map(after.units.map((unit) => [unit.id, unit]));
  const results: AssertionResult[] = [];
  for (const [index, spec] of (draft.file.assert_no_exposure ?? []).entries()) {
    const at = ["assert_no_exposure", index];
    const { unitId, agentId } = draft.scopeOf(spec, at);
    const excused = new Set(draft.idsOf("agent", spec.except_agents ?? [], [...at, "except_agents"]));
    await draft.about(at, () => {
      const root = units.get(unitId ?? "");
      if (readsEverything(tx) || agentId) return;
      if (root) managersOf(tx, root);
      else adminsAndAuditors(tx);
    });
    const agents = after.agents
      .filter(({ id }) => !excused.has(id) && (!agentId || id === agentId))
      .filter(({ unitIds }) => !unitId || unitIds.some((id) => units.get(id)?.lineage.includes(unitId)));
    const title = spec.name ?? `no path for data out of ${spec.unit ?? spec.agent ?? "any agent"}`;
    const result = create(AssertionResultSchema, { title });
    for (let start = 0; start < agents.length; start += agentsAtOnce) {
      await draft.limits.checkTime();
      const exposed = await findExposed(tx.sql, agents.slice(start, start + agentsAtOnce));
      result.violationCount += exposed.length;
      for (const it of exposed.slice(0, violationsShown - result.violations.length)) {
        const { agentName, path } = exposureMessage(it, (unit) => canRead(tx, unit));
        const { unitPath, tool } = path[2] ?? {};
        const violation = { agentName, unitPath, tool, verdict: Verdict.ALLOW, reason: `it can ${describePath(path)}` };
        result.violations.push(create(AssertionViolationSchema, violation));
      }
    }
    results.push(result);
  }
  return results;
}

import { isDeepStrictEqual } from "node:util";
import type { AllowlistEntry } from "@teamgate/access";
import { RegisterAgentRequestSchema } from "@teamgate/api";
import type { AgentSpec, Path } from "@teamgate/org-file";
import type { Names } from "../../kernel/kinds.ts";
import { personalMark } from "../../store/agents/agents.ts";
import { allowlistSpec } from "../../store/agents/spec.ts";
import { registerWithoutKeys } from "../../writes/agents/agents.ts";
import type { Draft } from "./draft.ts";
import { problem } from "./problems.ts";
import { renameAll } from "./renames.ts";
import { steps } from "./steps.ts";
import { syncCompact } from "./sync-units.ts";

const byId: Names = new Map();

export async function syncAgents(draft: Draft): Promise<void> {
  const { agents = {} } = draft.file;
  const ids = draft.ids.agent;
  const stored = new Map(draft.stored.agents.map((agent) => [agent.id, agent]));
  await renameAll("agents", agents, ids, (at, agentId, name) =>
    draft.perform(at, steps.updateAgent, { agentId, name }),
  );
  const listed = Object.entries(agents).map(([name, spec]) => {
    const at = ["agents", name];
    const personal = name.startsWith(personalMark);
    if (personal && spec.units)
      throw problem([...at, "units"], "A personal agent has its person's. Set them in members.");
    if (personal && spec.credentials)
      throw problem([...at, "credentials"], "Only the person sets these.", "person_only");
    if (!personal && !spec.units) throw problem(at, "It needs units, such as units: [eng].");
    const before = draft.claim(stored.get(personal ? draft.idOf("agent", name, at) : (ids.get(name) ?? "")));
    const unitIds = spec.units && draft.idsOf("unit", spec.units, [...at, "units"]);
    const entries = entriesOf(draft, spec, at);
    const allowlist = entries ? { entries: entries.map((it) => ({ ...it, tool: it.tool ?? undefined })) } : undefined;
    return { at, spec, before, entries, fields: { name, unitIds, allowlist } };
  });

  const added = listed.filter(({ before }) => !before);
  for (const { id, name } of await draft.performAll(RegisterAgentRequestSchema, added, registerWithoutKeys)) {
    ids.set(name, id);
  }
  for (const { at, spec, before, entries, fields } of listed) {
    const { name, unitIds, allowlist } = fields;
    const agentId = before?.id ?? draft.idOf("agent", name, at);
    if (before && unitIds && !isDeepStrictEqual(unitIds, before.unitIds)) {
      await draft.perform([...at, "units"], steps.setAgentUnits, { agentId, unitIds });
    }
    if (before && !isDeepStrictEqual(allowlistSpec(entries, byId), allowlistSpec(before.allowlist, byId))) {
      await draft.perform([...at, "allowlist"], steps.setAgentTools, { agentId, allowlist });
    }
    await syncCompact(draft, at, "agentId", agentId, before?.compactMode, spec.compact);
  }
}

function entriesOf(draft: Draft, { allowlist }: AgentSpec, at: Path): AllowlistEntry[] | null {
  if (!allowlist) return null;
  return Object.entries(allowlist).flatMap(([server, tools]) => {
    const serverId = draft.idOf("server", server, [...at, "allowlist", server]);
    return (tools === "all" ? [null] : tools).map((tool) => ({ serverId, tool }));
  });
}

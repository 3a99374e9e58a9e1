import type { MessageInitShape } from "@bufbuild/protobuf";
import type { SetToolOverrideRequestSchema } from "@teamgate/api";
import { describePath, type Path } from "@teamgate/org-file";
import type { OverrideRow } from "../../store/overrides/overrides.ts";
import { storedFixes } from "../../writes/overrides/checks.ts";
import type { Draft } from "./draft.ts";
import { problem } from "./problems.ts";
import { steps } from "./steps.ts";

interface Change {
  readonly at: Path;
  readonly before: OverrideRow | undefined;
  readonly request: MessageInitShape<typeof SetToolOverrideRequestSchema>;
}

function slotOf({ serverId, unitId, tool }: { serverId: string; unitId: string | null; tool: string }): string {
  return JSON.stringify([serverId, unitId, tool]);
}

export async function syncOverrides(draft: Draft): Promise<void> {
  const stored = new Map(draft.stored.overrides.map((row) => [slotOf(row), row]));
  const seen = new Map<string, Path>();
  const changes: Change[] = [];
  for (const [index, spec] of (draft.file.overrides ?? []).entries()) {
    const at = ["overrides", index];
    const { tool, name = "", description = "", fixed_arguments: fixed = "" } = spec;
    const serverId = draft.idOf("server", spec.server, [...at, "server"]);
    const { unitId } = draft.scopeOf(spec, at);
    const slot = slotOf({ serverId, unitId, tool });
    const first = seen.get(slot);
    if (first) throw problem(at, `It would replace ${describePath(first)}, which is about the same tool. Keep one.`);
    seen.set(slot, at);
    const text = typeof fixed === "string" ? fixed : JSON.stringify(fixed);
    const fixedArgumentsJson = await draft.about([...at, "fixed_arguments"], () => storedFixes(text));
    const before = draft.claim(stored.get(slot));
    if (before?.name === name && before.description === description && before.fixedArguments === fixedArgumentsJson) {
      continue;
    }
    changes.push({
      at,
      before,
      request: { serverId, unitId: unitId ?? "", tool, name, description, fixedArgumentsJson },
    });
  }
  // Names are given up first, so that one file can pass a name from one tool to another.
  for (const { id: overrideId } of draft.stored.overrides.filter(({ id }) => draft.prune && draft.unlisted.has(id))) {
    await draft.perform(["overrides"], steps.deleteToolOverride, { overrideId }, "Pruning would delete an override. ");
  }
  const givesUpName = ({ before, request }: Change): number =>
    Number(Boolean(before?.name) && before?.name !== request.name);
  for (const { at, request } of changes.sort((a, b) => givesUpName(b) - givesUpName(a))) {
    draft.warn(at, (await draft.perform(at, steps.setToolOverride, request)).warnings);
  }
}

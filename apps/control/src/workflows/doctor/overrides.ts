// The findings about overrides that a server's tools have moved away from.
import { isDispatcher, shapesOf } from "@teamgate/access";
import { Severity } from "@teamgate/api";
import { printable } from "@teamgate/mcp";
import { loadModel } from "../../model/load-model.ts";
import { describeOverride, type OverrideRow, selectOverrides } from "../../store/overrides/overrides.ts";
import type { Check } from "./check.ts";

export const outdatedOverrides: Check<OverrideRow> = {
  subjects: selectOverrides,
  async examine(sql, overrides) {
    const model = await loadModel(sql, {
      unitIds: overrides.flatMap(({ unitId }) => unitId ?? []),
      serverIds: overrides.map(({ serverId }) => serverId),
      onlyRules: sql`false`,
    });
    return overrides.flatMap((override) => {
      const { id: subjectId, tool, name, unitId } = override;
      const server = model.server(override.serverId);
      const subject = `The override of ${describeOverride(override)}`;
      const { undeclared = {} } = model.facts.overrides.find(({ id }) => id === subjectId) ?? {};
      const keys = [...new Set(Object.values(undeclared).flat())].map((key) => printable(key));
      if (keys.length > 0) {
        return {
          kind: "override_outdated",
          severity: Severity.ERROR,
          subjectId,
          message: `${subject} fixes ${keys.join(", ")}, which the tool does not have. Its calls are refused.`,
          remedy: "Fix the argument under the name that it has now, or remove it from the override.",
        };
      }
      if (server.tools.length > 0 && !server.tools.includes(tool)) {
        const mayBeHidden = server.tools.some((it) => isDispatcher(server, it));
        return {
          kind: "override_matches_nothing",
          severity: mayBeHidden ? Severity.INFO : Severity.WARNING,
          subjectId,
          message: `${subject} is about a tool that the server does not list.`,
          remedy: mayBeHidden
            ? "That is right for a tool that only a dispatcher runs. Otherwise, check its spelling."
            : "If another tool has taken its place, write the override for that one. Then delete this one.",
        };
      }
      if (!name || shapesOf(model, server, unitId, undefined, undefined).get(tool)?.name) return [];
      return {
        kind: "override_name_taken",
        severity: Severity.WARNING,
        subjectId,
        message: `${subject} gives it the name ${name}, which another tool has too. It goes by its own name meanwhile.`,
        remedy: "Choose another name.",
      };
    });
  },
};

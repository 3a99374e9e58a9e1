import { checkFixes } from "@teamgate/access";
import type { OverrideSpec } from "@teamgate/org-file";
import type { Names } from "../../kernel/kinds.ts";
import { nameOf } from "../specs/specs.ts";
import type { OverrideRow } from "./overrides.ts";

/** A map where that loses nothing, and otherwise JSON text, as for a number with many digits. */
function fixedSpec(text: string): OverrideSpec["fixed_arguments"] {
  if (!text) return undefined;
  const map = JSON.parse(text);
  const isPlain = checkFixes(JSON.stringify(map)) === text && !/"__proto__"|\de[+-]/.test(text);
  return isPlain ? map : text;
}

export function overrideSpec(override: OverrideRow, names: Names): OverrideSpec {
  return {
    server: nameOf(names, override.serverId),
    unit: override.unitId ? nameOf(names, override.unitId) : undefined,
    tool: override.tool,
    name: override.name || undefined,
    description: override.description || undefined,
    fixed_arguments: fixedSpec(override.fixedArguments),
  };
}

// What the overrides over a team make of each tool.
import { unitsOver } from "../bindings.ts";
import { bare } from "../dispatch/spelling.ts";
import type { Override, Server, ToolShape } from "../facts.ts";
import type { Model } from "../model.ts";
import { covers, type Fix, readFixes, writeFixes } from "./fixes.ts";

const noShapes: ReadonlyMap<string, ToolShape> = new Map();
const indexes = new WeakMap<readonly Override[], Map<string, Map<string | null, Override[]>>>();

/** By server, then by unit. */
function indexOf(overrides: readonly Override[]): Map<string, Map<string | null, Override[]>> {
  let index = indexes.get(overrides);
  if (!index) {
    const byServer = [...Map.groupBy(overrides, ({ serverId }) => serverId)];
    index = new Map(byServer.map(([id, ofServer]) => [id, Map.groupBy(ofServer, ({ unitId }) => unitId)]));
    indexes.set(overrides, index);
  }
  return index;
}

/** The overrides of a server's tools that hold for a unit, from the org's down. Without a unit, only the org's. */
export function overridesOver(
  model: Model,
  server: Pick<Server, "id">,
  unitId: string | null,
  lenderId?: string,
): Override[] {
  const { overrides } = model.facts;
  if (!overrides?.length) return [];
  const byOwner = indexOf(overrides).get(server.id);
  if (!byOwner) return [];
  const ownerIds = [null, ...(unitId === null ? [] : unitsOver(model, unitId, lenderId))];
  return ownerIds.flatMap((id) => byOwner.get(id) ?? []);
}

/** The fixes of one tool's overrides that take effect, from the top down. None changes what is fixed above it. */
export function fixesInForce<Row extends Override>(overrides: readonly Row[]): (Fix & { readonly override: Row })[] {
  const fixes = overrides.flatMap((override) =>
    readFixes(override.fixedArguments).map((fix) => ({ ...fix, override })),
  );
  return fixes.filter((fix, at) => !fixes.slice(0, at).some((above) => covers(above, fix)));
}

/** An unknown catalog may be like any of the known ones. */
function isUndeclared({ undeclared = {} }: Override, key: string, digest: string | null | undefined): boolean {
  return (undeclared[digest ?? ""] ?? Object.values(undeclared).flat()).includes(key);
}

/**
 * By the server's own name, each tool that has an override. The nearest name and description win. A lender's fixed
 * arguments come with its binding, and its words do not. `digest` is that of the caller's catalog.
 */
export function shapesOf(
  model: Model,
  server: Server,
  unitId: string | null,
  lenderId: string | undefined,
  digest: string | null | undefined,
): ReadonlyMap<string, ToolShape> {
  const overrides = overridesOver(model, server, unitId, lenderId);
  if (overrides.length === 0) return noShapes;
  const shapes = [...Map.groupBy(overrides, ({ tool }) => tool)].map(([tool, ofTool]) => {
    const nearest = (field: "name" | "description"): string =>
      ofTool.findLast((it) => it[field] && it.unitId !== lenderId)?.[field] ?? "";
    const fixes = fixesInForce(ofTool);
    const outdated = fixes.some(({ override, key }) => isUndeclared(override, key, digest));
    return { tool, name: nearest("name"), description: nearest("description"), fixed: writeFixes(fixes), outdated };
  });
  // A server can add a tool after the name was checked, and a team can move. A name that is then ambiguous is not used.
  const renamed = shapes.filter(({ name }) => name);
  const claims = renamed.length > 0 ? [...server.tools.map((tool) => ({ tool, name: tool })), ...renamed] : [];
  const byName = Map.groupBy(claims, ({ name }) => bare(name));
  return new Map(
    shapes.map(({ tool, ...shape }) => {
      const isTaken = byName.get(bare(shape.name))?.some((other) => other.tool !== tool);
      return [tool, isTaken ? { ...shape, name: "" } : shape];
    }),
  );
}

/** Whether a model or a server could take one of these names for the other. */
export function isSameName(name: string, other: string): boolean {
  return bare(name) === bare(other);
}

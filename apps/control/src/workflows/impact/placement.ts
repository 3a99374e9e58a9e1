// What widens access although no verdict changes, because a caller acts in another unit or under another name.
import { lenderOf, lostFixes, mayDiscover, type ServerAccess, unitsOver } from "@teamgate/access";
import { describeLostFix } from "../../store/overrides/overrides.ts";
import type { State } from "./state.ts";

interface States {
  readonly before: State;
  readonly after: State;
}

/** A unit's controls can stay as they are and cease to bind a caller: after a move, or once another unit acts or lends. */
export function escapedControls({ before, after }: States, past: ServerAccess, future: ServerAccess): string[] {
  const staying = unitsOver(after.model, future.unitId, lenderOf(future));
  const left = unitsOver(before.model, past.unitId, lenderOf(past)).filter((id) => !staying.includes(id));
  return left.flatMap((id) => {
    const { path } = before.model.unit(id);
    const enforces = before.model.rules(past.server, id).some(({ enforced }) => enforced);
    return [
      ...(before.hasBudget(id, past.server.id) ? [`Some calls no longer count against the budgets of ${path}.`] : []),
      ...(before.hasInspection(id, past.server.id)
        ? [`Some calls no longer fall under the inspections of ${path}.`]
        : []),
      ...(enforces ? [`Some calls no longer fall under an enforced rule of ${path}.`] : []),
    ];
  });
}

/** A fixed argument is lost with its override, under a new one further up, or when another unit acts or lends. */
export function unfixedArguments(_states: States, past: ServerAccess, future: ServerAccess): string[] {
  return [...past.shapes].flatMap(([tool, { fixed }]) =>
    lostFixes(fixed, future.shapes.get(tool)?.fixed ?? "").map(({ key }) =>
      describeLostFix(past.server.name, tool, key),
    ),
  );
}

/** A server may go by the names in a token, and what it grants to the new ones cannot be seen from here. */
export function renamedDelegate({ before, after }: States, past: ServerAccess, future: ServerAccess): string[] {
  if (!future.server.delegated || !past.identity || !mayDiscover(future)) return [];
  const renamed = (kind: string, old: string | undefined, now: string | undefined): string[] =>
    old === now ? [] : [`Delegated identities name the ${kind} ${now} in place of ${old}.`];
  return [
    ...renamed("unit", before.model.unit(past.unitId).path, after.model.unit(future.unitId).path),
    ...renamed("agent", before.nameOf(past.agentId), after.nameOf(future.agentId)),
  ];
}

// Which of an edge's answers a write outdates. An answer names the ids that it rests on, and a write's reach lists sets
// of ids: an answer is outdated if it rests on every id of one set. So the empty set is the whole org. The two halves
// must agree, which tests/access/reach.test.ts checks against freshly compiled answers.

export type Reach = readonly (readonly string[])[];

export const wholeOrg: Reach = [[]];

/**
 * Stands for the org's guardrails for all servers. Every view rests on it, and no token's answer does. A change of it
 * alone lets the control plane keep all else that it has read.
 */
export const orgRules = "00000000-0000-0000-0000-000000000000";

export function presentIds(...ids: (string | null)[]): string[] {
  return [...new Set(ids)].filter((id): id is string => Boolean(id));
}

/** The reach of things that belong to an agent, a unit or the org, and are about one server or all. */
export function reachOfScoped({
  states,
}: {
  states: readonly Record<"agentId" | "unitId" | "serverId", string>[];
}): Reach {
  return states.map(({ agentId, unitId, serverId }) => presentIds(agentId, unitId, serverId));
}

/** The reach of things on whose own id the answers rest. */
export function reachOfOwnId({ states }: { states: readonly { id: string }[] }): Reach {
  return states.map(({ id }) => [id]);
}

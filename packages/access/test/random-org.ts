import * as fc from "fast-check";

// Few names, so that rules, allowlists and catalogs meet often.
export const toolNames = ["get_a", "get_b", "put_a", "drop", "x.y"];
const patterns = [...toolNames, "*", "get_*", "*_a", "*t*"];
const weighted = (weights) =>
  fc.oneof(...Object.entries(weights).map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })));
const status = weighted({ approved: 17, pending: 1, rejected: 1, revoked: 1 });
const oneOf = (things) => fc.constantFrom(...things.map(({ id }) => id));
const sometimes = (arbitrary, oneIn) =>
  fc.oneof({ arbitrary: fc.constant(null), weight: oneIn - 1 }, { arbitrary, weight: 1 });
const numbered = (prefix, count, make) =>
  fc.tuple(...Array.from({ length: count }, (_, n) => fc.record({ id: fc.constant(prefix + n), ...make(n) })));
const someUnits = (count) =>
  fc.shuffledSubarray(
    Array.from({ length: count }, (_, n) => `u${n}`),
    { minLength: 1, maxLength: 3 },
  );

export const allowlistIn = ({ servers }) =>
  fc.uniqueArray(fc.record({ serverId: oneOf(servers), tool: sometimes(fc.constantFrom(...toolNames), 2) }), {
    maxLength: 5,
    selector: JSON.stringify,
  });

export const ruleIn = ({ units, servers, agents }, action = weighted({ allow: 3, require_approval: 3, deny: 1 })) =>
  fc
    .record({
      serverId: oneOf(servers),
      owner: fc.constantFrom(null, ...[...units, ...units, ...agents].map(({ id }) => id)),
      pattern: fc.constantFrom(...patterns),
      except: sometimes(fc.subarray(patterns, { maxLength: 2 }), 4),
      action,
    })
    .map(({ owner, except, ...rule }) => ({
      ...rule,
      id: `${rule.serverId} ${owner} ${rule.pattern}`,
      except: except ?? [],
      unitId: owner?.startsWith("u") ? owner : null,
      agentId: owner?.startsWith("a") ? owner : null,
    }));

const bindingIn = ({ units, servers }) =>
  fc
    .record({
      serverId: oneOf(servers),
      unitId: oneOf(units),
      status,
      visibility: weighted({ inherit_down: 2, shared_siblings: 2, private: 1 }),
      mode: weighted({ team_shared: 3, per_agent: 2, required: 1 }),
      approvedByAdmin: fc.constantFrom(true, true, false),
    })
    .map(({ mode, ...binding }) => ({
      ...binding,
      id: `${binding.serverId} ${binding.unitId}`,
      credentialMode: mode === "team_shared" ? mode : "per_agent",
      requirePerAgent: mode === "required",
    }));

const unique = (arbitrary, maxLength) =>
  fc.uniqueArray(arbitrary, { maxLength, size: "max", selector: ({ id }) => id });

function withCredentials(org) {
  const slots = org.servers
    .filter(({ authMode }) => authMode !== "none")
    .flatMap(({ id: serverId }) =>
      [{}, ...org.agents.map(({ id }) => ({ agentId: id }))]
        .concat(org.bindings.filter((it) => it.serverId === serverId).map(({ id }) => ({ bindingId: id })))
        .map((owner) => ({ serverId, bindingId: null, agentId: null, ...owner })),
    )
    .map((slot, n) => ({ ...slot, id: `c${n}` }));
  return fc.subarray(slots).map((credentials) => ({ ...org, credentials }));
}

function withCatalogs(org) {
  const slots = [
    ...org.credentials.map(({ id, serverId }) => ({ serverId, credentialId: id })),
    ...org.servers.filter((it) => it.authMode === "none").map(({ id }) => ({ serverId: id, credentialId: null })),
  ];
  const found = fc.oneof(fc.constant(toolNames), fc.subarray(toolNames));
  return fc.tuple(...slots.map((slot) => found.map((tools) => ({ ...slot, tools })))).map((catalogs) => {
    const union = (id) => [...new Set(catalogs.filter((it) => it.serverId === id).flatMap((it) => it.tools))];
    return { ...org, catalogs, servers: org.servers.map((server) => ({ ...server, tools: union(server.id) })) };
  });
}

const skeleton = fc.integer({ min: 3, max: 7 }).chain((size) =>
  fc.record({
    units: numbered("u", size, (n) => ({
      parentId: fc.integer({ min: -1, max: n - 1 }).map((parent) => (parent < 0 ? null : `u${parent}`)),
    })),
    servers: numbered("s", 3, (n) => ({
      name: fc.constant(`server-${n}`),
      status,
      transport: weighted({ streamable_http: 18, sse: 1, stdio: 1 }),
      authMode: weighted({ bearer: 2, none: 1 }),
      limitUnitIds: sometimes(someUnits(size), 5),
    })),
    agents: numbered("a", 3, () => ({ unitIds: someUnits(size) })),
  }),
);

/** The facts of one org, and its agents. */
export const randomOrg = fc.noBias(
  skeleton
    .chain((org) =>
      fc
        .tuple(
          unique(bindingIn(org), 9),
          unique(ruleIn(org), 40),
          ...org.agents.map(() => sometimes(allowlistIn(org), 3)),
        )
        .map(([bindings, rules, ...allowlists]) => ({
          ...org,
          rules,
          bindings: bindings.map((binding, sequence) => ({ ...binding, sequence })),
          agents: org.agents.map((agent, n) => ({ ...agent, allowlist: allowlists[n] })),
        })),
    )
    .chain(withCredentials)
    .chain(withCatalogs),
);

/** Every route of an org, with a group for each subset of its servers. */
export function routesOf({ units, servers }) {
  const subsets = servers.reduce((sets, { id }) => sets.flatMap((set) => [set, [...set, id]]), [[]]);
  return [
    ...units.map(({ id }) => ({ kind: "team", unitId: id })),
    ...subsets.map((serverIds) => ({ kind: "group", serverIds })),
    ...servers.map(({ id }) => ({ kind: "server", serverIds: [id] })),
  ];
}

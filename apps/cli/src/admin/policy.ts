import { PolicyAction, type ToolPolicy } from "@teamgate/api";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { many, optional, required, toggle, type Values } from "../command/parameters.ts";
import { enumChoice, isUuid, word } from "../command/values.ts";
import { all, type Session } from "../session/session.ts";
import { UsageError } from "../terminal/errors.ts";
import { type Columns, present } from "../terminal/output.ts";
import { count } from "../terminal/printable.ts";
import { id, label, time } from "./cells.ts";
import { agentRef, serverRef, unitRef } from "./references.ts";
import { type Owner, ownerName, scopeOf } from "./scope.ts";

function scopeName(policy: ToolPolicy): string {
  if (policy.unitId !== "") return `unit ${policy.ownerName}`;
  return policy.agentId === "" ? "org" : `agent ${policy.ownerName}`;
}

function title(policy: ToolPolicy): string {
  const except = policy.except.length === 0 ? "" : ` except ${policy.except.join(", ")}`;
  return `"${label(PolicyAction, policy.action)} ${policy.tool}${except}" on ${policy.serverName} (${scopeName(policy)})`;
}

const columns: Columns<ToolPolicy> = {
  server: (policy) => policy.serverName,
  pattern: (policy) => policy.tool,
  except: (policy) => policy.except,
  action: (policy) => label(PolicyAction, policy.action),
  scope: scopeName,
  "set by": (policy) => policy.setBy?.name,
  "set at": (policy) => time(policy.setAt),
  id,
};

const pattern = word("pattern");
const args = { server: required(word("server"), "A server, or alone the rule's id"), pattern: optional(pattern) };
const scopeFlags = {
  unit: optional(unitRef, "The rule of this unit, rather than of the org"),
  agent: optional(agentRef, "The rule of this agent, rather than of the org"),
};
const exclusive = ["unit", "agent"] as const;
const orgScope = { case: "org", value: true } as const;

async function find(input: Values<typeof args> & Owner, session: Session): Promise<ToolPolicy> {
  const { policies } = session.api;
  if (input.pattern === undefined) {
    if (!isUuid(input.server)) throw new UsageError("Name the rule by its server and its pattern, or by its id.");
    return present((await policies.getToolPolicy({ policyId: input.server })).policy);
  }
  const server = await serverRef.parse(input.server, session);
  const rules = await all(
    policies.listToolPolicies,
    { serverId: server.id, scope: scopeOf(input) ?? orgScope },
    "policies",
  );
  const rule = rules.find(({ tool }) => tool === input.pattern);
  if (rule !== undefined) return rule;
  throw new Error(
    `There is no rule for "${input.pattern}" of ${ownerName(input)}. See \`teamgate policy list --server ${server.name}\`.`,
  );
}

export const policy: CommandGroup = {
  summary: "Guardrails: rules over a server's tools",
  commands: {
    set: command({
      summary: "Write the rule for one scope, server and pattern",
      details: "Any matching deny wins. For \"only these tools\", deny '*' and list them with --except.",
      args: {
        server: required(serverRef),
        pattern: required(pattern, "Over the upstream's tool names, without the server's prefix. Quote it if it has *"),
      },
      flags: {
        action: required(enumChoice("action", PolicyAction), "What to do with a call"),
        except: many(pattern, "Tools that the rule leaves alone"),
        ...scopeFlags,
      },
      exclusive,
      async run({ server, pattern: tool, action, except, ...owner }, { api, out }) {
        const reply = await api.policies.setToolPolicy({
          serverId: server.id,
          tool,
          action,
          except,
          scope: scopeOf(owner),
        });
        const matched = count(reply.matchedTools, "discovered tool");
        out.done(reply, `Set ${title(present(reply.policy))}, which matches ${matched}.`);
        if (reply.matchedTools === 0) {
          const prefix = tool.startsWith(`${server.name}__`)
            ? ` A pattern goes without the prefix ${server.name}__.`
            : "";
          out.note(`It has no effect now.${prefix} Check the pattern against: teamgate server tools ${server.name}`);
        }
        for (const deny of reply.shadowedBy) out.note(`It is overridden by ${title(deny)}.`);
      },
    }),
    get: command({
      summary: "Show a rule",
      args,
      flags: scopeFlags,
      exclusive,
      async run(input, session) {
        const reply = await session.api.policies.getToolPolicy({ policyId: (await find(input, session)).id });
        await session.out.item(reply, reply.policy, columns);
      },
    }),
    list: listCommand({
      summary: "List the rules",
      flags: {
        server: optional(serverRef, "Only for this server"),
        unit: optional(unitRef, "Only this unit's own"),
        agent: optional(agentRef, "Only this agent's own"),
        org: toggle("Only the org's own"),
      },
      exclusive: [...exclusive, "org"],
      async run({ server, org, ...owner }, { api, out }) {
        const filter = { serverId: server?.id, scope: org ? orgScope : scopeOf(owner) };
        await out.list(await all(api.policies.listToolPolicies, filter, "policies"), columns);
      },
    }),
    delete: destructiveCommand({
      summary: "Delete a rule",
      args,
      flags: scopeFlags,
      exclusive,
      async run(input, session) {
        const rule = await find(input, session);
        await session.confirm(`This deletes the rule ${title(rule)}.`);
        session.out.done(await session.api.policies.deleteToolPolicy({ policyId: rule.id }), `Deleted ${title(rule)}.`);
      },
    }),
  },
};

import { AnnotationMatch, type MonitoredCalls, PolicyAction, type ToolPolicy } from "@teamgate/api";
import { count, describeMonitorReport, labelWord, toolLabels } from "@teamgate/wording";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { many, optional, required, toggle, type Values } from "../command/parameters.ts";
import { anyText, choice, enumChoice, integer, isUuid, uuid, word } from "../command/values.ts";
import { id, label, lockCell, time } from "../parts/cells.ts";
import { agentRef, serverRef, unitRef } from "../parts/references.ts";
import { type Owner, ownerName, scopeOf } from "../parts/scope.ts";
import { all, type Session } from "../session/session.ts";
import { UsageError } from "../terminal/errors.ts";
import { type Columns, present } from "../terminal/output.ts";

function scopeName(policy: ToolPolicy): string {
  if (policy.unitId !== "") return `unit ${policy.ownerName}`;
  return policy.agentId === "" ? "org" : `agent ${policy.ownerName}`;
}

function annotationsOf(policy: ToolPolicy): string[] {
  return policy.annotations.map((annotation) => label(AnnotationMatch, annotation));
}

function title(policy: ToolPolicy): string {
  const except = policy.except.length === 0 ? "" : ` except ${policy.except.join(", ")}`;
  const traits = [...annotationsOf(policy), ...policy.labels.map(labelWord)];
  const annotations = traits.length === 0 ? "" : ` that is ${traits.join(" and ")}`;
  const after = policy.after.length === 0 ? "" : ` after ${policy.after.map(labelWord).join(" and ")}`;
  const rule = `${label(PolicyAction, policy.action)} ${policy.tool}${except}${annotations}${after}`;
  const marks = scopeName(policy) + (policy.enforced ? ", enforced" : "") + (policy.monitor ? ", monitored" : "");
  return `"${rule}${policy.condition && ` if ${policy.condition}`}" on ${policy.serverName || "all servers"} (${marks})`;
}

const everyServer = "*";

const columns: Columns<ToolPolicy> = {
  server: (policy) => policy.serverName || everyServer,
  pattern: (policy) => policy.tool,
  except: (policy) => policy.except,
  annotations: annotationsOf,
  labels: (policy) => policy.labels.map(labelWord),
  after: ({ after, quietSeconds }) =>
    after.length > 0 ? `${after.map(labelWord).join(", ")} (${quietSeconds} s)` : "",
  condition: (policy) => policy.condition,
  action: (policy) =>
    label(PolicyAction, policy.action) +
    (policy.enforced ? " (enforced)" : "") +
    (policy.monitor ? " (monitored)" : ""),
  message: (policy) => policy.message,
  scope: scopeName,
  "set by": (policy) => policy.setBy?.name,
  lock: (policy) => lockCell(policy.lock),
  "set at": (policy) => time(policy.setAt),
  id,
};

const callerColumns: Columns<MonitoredCalls> = {
  agent: (it) => it.agentName,
  unit: (it) => it.unitPath,
  server: (it) => it.serverName,
  tool: (it) => it.tool,
  calls: (it) => it.calls,
  last: (it) => time(it.lastAt),
};

const pattern = word("pattern");
const args = {
  server: required(word("server"), "A server, '*' for all, or alone the rule's id"),
  pattern: optional(pattern),
};
const scopeFlags = {
  unit: optional(unitRef, "The rule of this unit, rather than of the org"),
  agent: optional(agentRef, "The rule of this agent, rather than of the org"),
};
const exclusive = ["unit", "agent"] as const;
const orgScope = { case: "org", value: true } as const;

/** A server, or undefined for all servers. */
const serverOrAll = {
  ...serverRef,
  parse: async (text: string, session: Session) => (text === everyServer ? undefined : serverRef.parse(text, session)),
};

/** With `monitored`, the rules in force that have the same pattern are passed over. */
async function find(input: Values<typeof args> & Owner, session: Session, monitored = false): Promise<ToolPolicy> {
  const { policies } = session.api;
  if (input.pattern === undefined) {
    if (!isUuid(input.server)) throw new UsageError("Name the rule by its server and its pattern, or by its id.");
    return present((await policies.getToolPolicy({ policyId: input.server })).policy);
  }
  const server = await serverOrAll.parse(input.server, session);
  const rules = await all(
    policies.listToolPolicies,
    { serverId: server?.id, scope: scopeOf(input) ?? orgScope },
    "policies",
  );
  const fitting = rules.filter((it) => it.tool === input.pattern && it.serverId === (server?.id ?? ""));
  const [rule, ...others] =
    monitored && fitting.some((it) => it.monitor) ? fitting.filter((it) => it.monitor) : fitting;
  if (rule !== undefined && others.length > 0) {
    const choices = [rule, ...others].map((it) => `\n  ${it.id}  ${title(it)}`).join("");
    throw new Error(`Several rules have that pattern. Name one by its id:${choices}`);
  }
  if (rule !== undefined) return rule;
  throw new Error(
    `There is no rule for "${input.pattern}" of ${ownerName(input)}. See \`teamgate policy list${server ? ` --server ${server.name}` : ""}\`.`,
  );
}

export const policy: CommandGroup = {
  summary: "Guardrails: rules over a server's tools",
  commands: {
    set: command({
      summary: "Write a rule",
      details:
        "It replaces the rule with the same scope, server, pattern, annotations, labels, marks and condition, but a deny stands beside an approval rule. To drop a rule's exceptions or enforcement, name it with --replace. A deny is locked: nobody who stands lower than you can loosen it. Any matching deny wins. For \"only these tools\", deny '*' and list them with --except.",
      args: {
        server: required(serverOrAll, "A server, or '*' for all, also those registered later"),
        pattern: required(pattern, "Over the upstream's tool names, without the server's prefix. Quote it if it has *"),
      },
      flags: {
        action: required(enumChoice("action", PolicyAction), "What to do with a call"),
        except: many(pattern, "Tools that the rule leaves alone"),
        if: optional(word("condition"), "Only for calls that make this CEL true, such as 'args.amount > 500'"),
        annotation: many(
          enumChoice("annotation", AnnotationMatch),
          "Only for tools whose pinned hints say all of these",
        ),
        label: many(choice("label", toolLabels), "Only for tools that have all of these labels"),
        after: many(
          choice("mark", { private: toolLabels.private, untrusted: toolLabels.untrusted }),
          "Makes it a flow rule: only once the agent has read all of these",
        ),
        quietSeconds: optional(integer(1, 2_592_000), "With --after: how long a read counts", "3600"),
        replace: optional(uuid, "The id of the rule that this one replaces, and no other"),
        beside: toggle("Replace no rule, as when adding an approval rule under a deny"),
        enforced: toggle("No allow waives this require_approval, and only an admin changes it"),
        monitor: toggle("Stop no call, and name the rule in the records of those that it would have stopped"),
        message: optional(anyText, "One line for the agent whose call it stops. '' removes the rule's present one"),
        ...scopeFlags,
      },
      exclusive,
      async run(
        {
          server,
          pattern: tool,
          action,
          except,
          if: condition,
          annotation,
          enforced,
          monitor,
          message,
          replace,
          beside,
          ...owner
        },
        { api, out },
      ) {
        const reply = await api.policies.setToolPolicy({
          serverId: server?.id,
          allServers: server === undefined,
          annotations: annotation,
          labels: owner.label,
          after: owner.after,
          quietSeconds: owner.quietSeconds,
          condition,
          enforced,
          monitor,
          message,
          replacePolicyId: replace,
          beside,
          tool,
          action,
          except,
          scope: scopeOf(owner),
        });
        const matched = count(reply.matchedTools, "discovered tool");
        out.done(reply, `Set ${title(present(reply.policy))}, which matches ${matched}.`);
        if (reply.replaced && title(reply.replaced) !== title(present(reply.policy))) {
          out.note(`It replaces ${title(reply.replaced)}.`);
        }
        if (monitor) out.note(`It stops no call. To see what it would: teamgate policy report ${reply.policy?.id}`);
        for (const warning of reply.warnings) out.note(warning);
        const effect =
          reply.dispatchers.length > 0
            ? `It binds only unlisted tools, behind ${reply.dispatchers.slice(0, 3).join(", ")}.`
            : "It has no effect now.";
        if (reply.matchedTools === 0 && !server) out.note(`${effect} A pattern goes without a server's prefix.`);
        if (reply.matchedTools === 0 && server) {
          const prefix = tool.startsWith(`${server.name}__`)
            ? ` A pattern goes without the prefix ${server.name}__.`
            : "";
          out.note(`${effect}${prefix} Check the pattern against: teamgate server tools ${server.name}`);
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
    report: command({
      summary: "Show the calls that a monitored rule would have stopped",
      args,
      flags: { days: optional(integer(1, 365), "How far back", "7"), ...scopeFlags },
      exclusive,
      async run(input, session) {
        const { api, out } = session;
        const rule = await find(input, session, true);
        const reply = await api.policies.getMonitorReport({ policyId: rule.id, days: input.days });
        if (out.format === "json") return out.reply(reply);
        out.note(`${title(rule)}: ${describeMonitorReport(reply)}`);
        await out.table(reply.callers, callerColumns, "");
        if (reply.calls > 0) out.note(`To see each: teamgate audit calls --monitored ${rule.id}`);
        if (rule.monitor) out.note(`To put it in force: teamgate policy promote ${rule.id}`);
      },
    }),
    promote: command({
      summary: "Put a monitored rule in force",
      args,
      flags: scopeFlags,
      exclusive,
      async run(input, session) {
        const reply = await session.api.policies.promoteToolPolicy({ policyId: (await find(input, session, true)).id });
        session.out.done(reply, `${title(present(reply.policy))} is in force.`);
        if (reply.replaced) session.out.note(`It replaces ${title(reply.replaced)}.`);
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

import { BindingSource, type Entitlement, type Explanation, Severity, StepOutcome, Verdict } from "@teamgate/api";
import { describePath } from "@teamgate/wording";
import { command, listCommand } from "../command/definition.ts";
import { optional, required } from "../command/parameters.ts";
import { word } from "../command/values.ts";
import { identity, label } from "../parts/cells.ts";
import { agentRef, serverRef, unitRef } from "../parts/references.ts";
import { all } from "../session/session.ts";
import { type Columns, present } from "../terminal/output.ts";
import { shellWord } from "../terminal/printable.ts";

function verdictOf({ verdict, conditional, dispatcher }: Entitlement): string {
  const remarks = [conditional && "conditional", dispatcher && verdict !== Verdict.DENY && "dispatcher"].filter(
    Boolean,
  );
  return label(Verdict, verdict) + (remarks.length > 0 ? ` (${remarks.join(", ")})` : "");
}

const matrixColumns: Columns<Entitlement> = {
  server: (entry) => entry.serverName,
  tool: (entry) => entry.tool,
  verdict: verdictOf,
  reason: (entry) => entry.reason,
  identity,
  binding: (entry) => entry.bindingUnitPath,
  source: (entry) => label(BindingSource, entry.bindingSource),
  rule: (entry) =>
    [entry, ...entry.conditions, ...entry.monitored]
      .map(({ policySummary }) => policySummary)
      .filter(Boolean)
      .join("; "),
};

// Extra columns of ids, with which a reviewer can find the binding and the rule again.
const matrixIds: Columns<Entitlement> = {
  "exposed as": (entry) => entry.exposedName,
  "binding id": (entry) => entry.bindingId,
  "rule id": (entry) => entry.policyId,
};

const fixedColumn: Columns<Entitlement> = { "fixed arguments": (entry) => entry.fixedArgumentsJson };

export const matrix = listCommand({
  summary: "Show the verdict for each tool that a team has",
  args: { unit: required(unitRef) },
  flags: {
    agent: optional(agentRef, "For this agent of the unit", "an agent with nothing of its own"),
    server: optional(serverRef, "Only this server"),
  },
  async run({ unit, agent, server }, { api, out }) {
    const request = { unitId: unit.id, agentId: agent?.id, serverId: server?.id };
    const entries = await all(api.entitlements.getTeamEntitlementMatrix, request, "entries");
    const isFixed = entries.some(({ fixedArgumentsJson }) => fixedArgumentsJson);
    await out.list(
      entries,
      { ...matrixColumns, ...(out.format === "csv" && matrixIds), ...(isFixed && fixedColumn) },
      `No tools. To see why: teamgate route --unit ${shellWord(unit.path)}`,
    );
    const { exposures } = await api.entitlements.getTeamEntitlementMatrix({ ...request, pageSize: 1 });
    for (const { agentName, path } of exposures.slice(0, 3)) out.note(`${agentName} can ${describePath(path)}.`);
    if (exposures.length > 0)
      out.note(`No rule stands between. See: teamgate flow exposure --unit ${shellWord(unit.path)}`);
    const unsure = new Set(entries.filter(({ undiscovered }) => undiscovered).map(({ serverName }) => serverName));
    if (unsure.size > 0)
      out.note(`Not yet discovered as this agent, so it may have fewer tools: ${[...unsure].join(", ")}.`);
  },
});

function explanationLines({ unitPath, actingUnit, entitlement, steps }: Explanation): string[] {
  const { verdict, reason, serverName, tool } = present(entitlement);
  const open = steps.some((step) => step.outcome === StepOutcome.CONDITIONAL) && verdict !== Verdict.DENY;
  const remarks = [reason, open && "conditional"].filter(Boolean).join(", ");
  const outcome = label(Verdict, verdict) + (remarks && ` (${remarks})`);
  const width = Math.max(7, ...steps.map((step) => label(StepOutcome, step.outcome).length));
  const nameWidth = Math.max(10, ...steps.map(({ step }) => step.length));
  const routes = actingUnit ? "team, group and server routes" : "team route";
  return [
    `${serverName} ${tool} through ${unitPath} (${routes}): ${outcome}`,
    ...steps.flatMap((step) => [
      `  ${step.step.padEnd(nameWidth)}  ${label(StepOutcome, step.outcome).padEnd(width)}  ${step.message}`,
      ...step.notes.map((note) => `${" ".repeat(6 + nameWidth + width)}${note}`),
    ]),
  ];
}

export const explain = command({
  summary: "Walk through the decision for one agent and one tool",
  args: {
    agent: required(agentRef),
    tool: required(word("tool"), "As agents see it, such as github__get_issue, or with --server as the upstream does"),
  },
  flags: {
    server: optional(serverRef, "The tool's server"),
    unit: optional(unitRef, "Only on this unit's route"),
    arguments: optional(
      word("json"),
      "For a call with these arguments, to try the rules' conditions and follow a dispatcher",
    ),
  },
  async run({ agent, tool, server, unit, arguments: argumentsJson }, { api, out }) {
    const reply = await api.entitlements.explainAccess({
      agentId: agent.id,
      tool,
      serverId: server?.id,
      unitId: unit?.id,
      argumentsJson,
    });
    if (out.format === "json") return out.reply(reply);
    for (const line of reply.explanations.flatMap(explanationLines)) out.line(line);
  },
});

export const whoCan = listCommand({
  summary: "List the agents that may call a server's tools",
  args: { server: required(serverRef), tool: optional(word("tool"), "By the upstream's name, without the prefix") },
  async run({ server, tool }, { api, out }) {
    const callers = await all(api.entitlements.listToolCallers, { serverId: server.id, tool }, "callers");
    // A mistyped tool name also has no callers, and "nobody" would be a dangerous answer to it.
    if (callers.length === 0 && tool !== undefined) {
      const tools = await all(api.servers.listMCPServerTools, { serverId: server.id }, "tools");
      const dispatches = tools.some(({ dispatchers }) => dispatchers.some((it) => it.nameKey && !it.presumed));
      const listed = tools.some(({ name }) => name === tool);
      if (!listed && dispatches) out.note(`${server.name} does not list "${tool}". Check its spelling.`);
      else if (!listed) {
        throw new Error(`${server.name} has no tool "${tool}". See \`teamgate server tools ${server.name}\`.`);
      }
    }
    const brief = (tools: string[]): string[] =>
      out.format === "table" && tools.length > 4 ? [...tools.slice(0, 3), `${tools.length - 3} more`] : tools;
    await out.list(
      callers,
      {
        agent: (caller) => caller.agentName,
        unit: (caller) => caller.unitPath,
        identity,
        allowed: (caller) => brief(caller.allowedTools),
        "with approval": (caller) => brief(caller.approvalTools),
        conditional: (caller) => brief(caller.conditionalTools),
        ...(callers.some(({ suspendedTools }) => suspendedTools.length > 0) && {
          suspended: (caller) => brief(caller.suspendedTools),
        }),
        ...(callers.some(({ through }) => through.length > 0) && { "unlisted through": (caller) => caller.through }),
      },
      "No agent may.",
    );
    const unsure = callers.filter(({ undiscovered }) => undiscovered).map(({ agentName }) => agentName);
    if (unsure.length > 0) out.note(`Not yet discovered, so they may have fewer tools: ${unsure.join(", ")}.`);
  },
});

export const doctor = listCommand({
  summary: "List what needs attention, and fail if calls fail because of it",
  async run(_, session) {
    const { api, out } = session;
    const findings = await all(api.entitlements.listFindings, {}, "findings");
    findings.sort((a, b) => b.severity - a.severity);
    if (findings.some((finding) => finding.severity === Severity.ERROR)) session.exitCode = 1;
    if (out.format !== "table") {
      return out.list(findings, {
        severity: (finding) => label(Severity, finding.severity),
        kind: (finding) => finding.kind,
        message: (finding) => finding.message,
        remedy: (finding) => finding.remedy,
        subject: (finding) => finding.subjectId,
      });
    }
    for (const { severity, kind, message, details, remedy } of findings) {
      out.line(`${label(Severity, severity).padEnd(8)} ${message} (${kind})`);
      for (const line of details) out.line(`${" ".repeat(8)} | ${line}`);
      if (remedy !== "") out.line(`${" ".repeat(8)} ${remedy}`);
    }
    if (findings.length === 0) out.line("Nothing needs attention.");
  },
});

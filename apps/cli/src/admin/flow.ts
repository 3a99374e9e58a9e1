import type { Exposure, MarkSource } from "@teamgate/api";
import { count, describeStep, labelWord, recommendedFlowRule } from "@teamgate/wording";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { optional, required } from "../command/parameters.ts";
import { time } from "../parts/cells.ts";
import { agentRef, unitRef } from "../parts/references.ts";
import { scopeOf } from "../parts/scope.ts";
import { all } from "../session/session.ts";
import { type Columns, present } from "../terminal/output.ts";

export const chainColumns: Columns<MarkSource> = {
  "read at": (it) => time(it.readAt),
  mark: (it) => labelWord(it.label),
  server: (it) => it.serverName,
  tool: (it) => it.tool,
  "request id": (it) => it.requestId,
};

const step = (index: number) => (it: Exposure) => describeStep(present(it.path[index]));

export const flow: CommandGroup = {
  summary: "Flow rules: stop an agent that has read too much from sending it out",
  commands: {
    exposure: listCommand({
      summary: "List the agents that hold private, untrusted and outbound tools with no rule between",
      flags: { unit: optional(unitRef, "Only those in this unit or below it") },
      async run({ unit }, { api, out }) {
        await out.list(
          await all(api.flows.listExposures, { unitId: unit?.id }, "exposures"),
          {
            agent: (it) => it.agentName,
            private: step(0),
            untrusted: step(1),
            outbound: step(2),
            "open tools": (it) => it.openTools,
          },
          "No agent is exposed.",
        );
      },
    }),
    protect: command({
      summary: "Set the recommended rule: hold outbound tools once an agent has read private and untrusted things",
      details:
        "It is `policy set '*' '*' --action require_approval --label outbound --after private --after untrusted`. Label the tools first, since an unlabelled one counts as all three.",
      flags: {
        unit: optional(unitRef, "For this unit's agents, rather than the org's"),
        agent: optional(agentRef, "For this agent"),
      },
      exclusive: ["unit", "agent"],
      async run(owner, { api, out }) {
        const reply = await api.policies.setToolPolicy({ ...recommendedFlowRule, scope: scopeOf(owner) });
        const [who, tools] = [present(reply.policy).ownerName || "the org", count(reply.matchedTools, "outbound tool")];
        out.done(reply, `For ${who}, calls of ${tools} now need approval after private and untrusted reads.`);
      },
    }),
    marks: command({
      summary: "Show an agent's marks, and the calls that set them",
      args: { agent: required(agentRef) },
      async run({ agent }, { api, out }) {
        const reply = await api.flows.getAgentMarks({ agentId: agent.id });
        if (out.format === "json") return out.reply(reply);
        await out.table(reply.markedBy, chainColumns, `${agent.name} has no marks.`);
        if (!reply.watched) out.note("No flow rule is over it, so its reads set none.");
      },
    }),
    clear: destructiveCommand({
      summary: "Clear an agent's marks, on the record",
      details:
        "It takes the agent's person, or a manager of each of its units. The client may still remember what it read.",
      args: { agent: required(agentRef) },
      async run({ agent }, { api, out, confirm }) {
        await confirm(`${agent.name} can then send data out again. Start a new conversation in its client first.`);
        const reply = await api.flows.clearAgentMarks({ agentId: agent.id });
        out.done(reply, `Cleared the marks of ${agent.name}.`);
      },
    }),
  },
};

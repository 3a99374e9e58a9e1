import { type LabelledTool, ToolLabel } from "@teamgate/api";
import { count, labelWord } from "@teamgate/wording";
import { type CommandGroup, command, listCommand } from "../command/definition.ts";
import { required, toggle } from "../command/parameters.ts";
import { word } from "../command/values.ts";
import { serverRef } from "../parts/references.ts";
import { UsageError } from "../terminal/errors.ts";

const args = {
  server: required(serverRef),
  pattern: required(word("pattern"), "Over the upstream's tool names. Quote it if it has *"),
};

function words(labels: readonly ToolLabel[]): string {
  return labels.map(labelWord).join(", ") || "none";
}

export const toolLabel: CommandGroup = {
  summary: "Labels: what each tool can do with data, for flow rules",
  commands: {
    set: command({
      summary: "Give tools all the labels that they have",
      details:
        "An exact name beats patterns, and patterns add up. A tool that no pattern fits counts as the worst that its pinned hints allow. Resources and prompts count as private and untrusted until '*' is labelled.",
      args,
      flags: {
        private: toggle("It returns private data"),
        untrusted: toggle("It returns text that an outsider can write"),
        outbound: toggle("It can send data out"),
        none: toggle("It does none of these"),
      },
      async run({ server, pattern: tool, none, ...given }, { api, out }) {
        const labels = [
          ...(given.private ? [ToolLabel.PRIVATE] : []),
          ...(given.untrusted ? [ToolLabel.UNTRUSTED] : []),
          ...(given.outbound ? [ToolLabel.OUTBOUND] : []),
        ];
        if (Boolean(none) === labels.length > 0) {
          throw new UsageError("Give some of --private, --untrusted and --outbound, or else --none.");
        }
        const reply = await api.labels.setToolLabels({ serverId: server.id, tool, labels });
        const fits = count(reply.matchedTools, "discovered tool");
        out.done(reply, `Labelled ${tool} on ${server.name}: ${words(labels)}. It fits ${fits}.`);
        if (reply.matchedTools === 0) out.note(`Check the pattern against: teamgate label list ${server.name}`);
      },
    }),
    list: listCommand({
      summary: "List a server's tools with their labels, and suggestions for the unlabelled",
      args: { server: args.server },
      flags: { patterns: toggle("List the labelled patterns instead") },
      async run({ server, patterns }, { api, out }) {
        const reply = await api.labels.listToolLabels({ serverId: server.id });
        if (patterns) {
          return out.list(reply.patterns, { pattern: (it) => it.tool, labels: (it) => words(it.labels) }, "None.");
        }
        await out.list<LabelledTool>(reply.tools, {
          tool: (it) => it.tool,
          labels: (it) => words(it.labels),
          from: (it) => (it.reviewed ? "an admin" : "its hints"),
          suggested: (it) => (it.reviewed ? "" : words(it.suggested)),
        });
      },
    }),
    delete: command({
      summary: "Take a pattern's labels back",
      args,
      async run({ server, pattern: tool }, { api, out }) {
        const reply = await api.labels.deleteToolLabels({ serverId: server.id, tool });
        out.done(reply, `Deleted the labels of ${tool} on ${server.name}.`);
      },
    }),
  },
};

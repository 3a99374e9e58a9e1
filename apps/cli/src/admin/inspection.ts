import { type Detector, Direction, type Inspection, InspectionAction } from "@teamgate/api";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { atLeastOne, many, optional, required, type ValueType } from "../command/parameters.ts";
import { anyText, choice, enumChoice, integer, uuid, word } from "../command/values.ts";
import { id, lockCell, time } from "../parts/cells.ts";
import { agentRef, serverRef, unitRef } from "../parts/references.ts";
import { scopeOf } from "../parts/scope.ts";
import { all } from "../session/session.ts";
import { ValueError } from "../terminal/errors.ts";
import { readText } from "../terminal/input.ts";
import { type Columns, present } from "../terminal/output.ts";

const maxWordsBytes = 1024 * 1024;

const action = choice("action", {
  monitor: InspectionAction.MONITOR,
  redact: InspectionAction.REDACT,
  "require-approval": InspectionAction.REQUIRE_APPROVAL,
  block: InspectionAction.BLOCK,
});

const columns: Columns<Inspection> = {
  inspection: (it) => it.summary,
  "set by": (it) => it.setBy?.name,
  lock: (it) => lockCell(it.lock),
  "set at": (it) => time(it.setAt),
  id,
};

const inspectionId = required(uuid, "As `teamgate inspection list` shows it");

export const inspection: CommandGroup = {
  summary: "Inspections: keep secrets and personal data out of arguments and results",
  commands: {
    set: command({
      summary: "Write an inspection for the org, a unit or an agent",
      details:
        "Of all the inspections that apply to a call, the strictest wins. Setting one that differs only in its action changes it. It is locked: whoever stands lower than you can only make it stricter.",
      args: {
        action: required(action, "What happens to a finding. Only arguments can be held for approval"),
        direction: required(enumChoice("direction", Direction), "What agents send, or what they get"),
        detectors: atLeastOne(
          word("detector"),
          "secrets, payment_cards, ibans, us_ssns, emails, phones, hidden_text, or one of the org's own",
        ),
      },
      flags: {
        unit: optional(unitRef, "For this unit and all below it, rather than the org"),
        agent: optional(agentRef, "For this agent, rather than the org"),
        server: optional(serverRef, "Only for this server"),
        tool: optional(word("pattern"), "Only for these tools, by the upstream's names. Quote it if it has *"),
      },
      exclusive: ["unit", "agent"],
      async run({ action, direction, detectors: given, server, tool, ...owner }, { api, out }) {
        const detectors = given.flatMap((it) => it.split(",")).filter(Boolean);
        const request = { action, direction, detectors, scope: scopeOf(owner), serverId: server?.id, tool };
        const reply = await api.inspections.setInspection(request);
        out.done(reply, `Set the inspection: ${present(reply.inspection).summary}.`);
        for (const warning of reply.warnings) out.note(warning);
      },
    }),
    list: listCommand({
      summary: "List the inspections",
      flags: {
        server: optional(serverRef, "Only those that apply to this server"),
        unit: optional(unitRef, "Only those that apply to this unit"),
        agent: optional(agentRef, "Only those that apply to this agent"),
      },
      exclusive: ["unit", "agent"],
      async run({ server, ...owner }, { api, out }) {
        const filter = { serverId: server?.id, scope: scopeOf(owner), inherited: true };
        await out.list(await all(api.inspections.listInspections, filter, "inspections"), columns);
      },
    }),
    show: command({
      summary: "Show one inspection",
      args: { id: inspectionId },
      async run({ id: inspectionId }, { api, out }) {
        const reply = await api.inspections.getInspection({ inspectionId });
        await out.item(reply, reply.inspection, columns);
      },
    }),
    delete: destructiveCommand({
      summary: "Delete an inspection",
      args: { id: inspectionId },
      async run({ id: inspectionId }, { api, out, confirm }) {
        const { summary } = present((await api.inspections.getInspection({ inspectionId })).inspection);
        await confirm(`This lifts the inspection: ${summary}.`);
        out.done(await api.inspections.deleteInspection({ inspectionId }), `Deleted the inspection: ${summary}.`);
      },
    }),
  },
};

const detectorRef: ValueType<Detector> = {
  placeholder: "detector",
  async parse(text, { api }) {
    const own = await all(api.inspections.listDetectors, {}, "detectors");
    const found = own.find(({ id, name }) => text === name || text === id);
    if (!found) throw new ValueError("must be one of the org's own detectors. See `teamgate detector list`");
    return found;
  },
};

function definitionCell({ pattern, words, url, timeoutMs }: Detector): string {
  if (url) return `outside inspector at ${url}, within ${timeoutMs} ms`;
  return words.length > 0 ? `${words.length} ${words.length === 1 ? "word" : "words"}` : pattern;
}

const secretLine = (secret: string): string => `Its requests are signed with this secret, shown only now: ${secret}`;

export const detector: CommandGroup = {
  summary: "The org's own detectors: patterns, word lists and outside inspectors",
  commands: {
    set: command({
      summary: "Write a detector that inspections can name",
      details: "Give a pattern, words or a URL. It replaces the detector of that name.",
      args: { name: required(word("name"), "Lower-case letters, digits, _ and -") },
      flags: {
        pattern: optional(anyText, "An RE2 expression"),
        word: many(anyText, "A word or phrase, in any letter case"),
        wordsFile: optional(word("file"), "A file with a word or phrase on each line, or - for standard input"),
        url: optional(word("url"), "An outside inspector, which passes, replaces or rejects each message"),
        timeoutMs: optional(integer(1, 30_000), "How long the outside inspector may take", "2000"),
      },
      async run({ name, pattern, word, wordsFile, url, timeoutMs }, { api, out, io }) {
        const listed = wordsFile === undefined ? "" : await readText(io, wordsFile, "the words", maxWordsBytes);
        // A `#` with a word right after it is a word, such as the name of a channel.
        const lines = listed.split(/\r\n?|\n/).filter((line) => !/^\s*#+(?:\s|$)/.test(line));
        const words = [...word, ...lines].map((it) => it.trim().replace(/\s+/g, " ")).filter(Boolean);
        const reply = await api.inspections.setDetector({ name, pattern, words, url, timeoutMs });
        out.done(reply, `Set the detector ${name}.${reply.signingSecret && ` ${secretLine(reply.signingSecret)}`}`);
      },
    }),
    list: listCommand({
      summary: "List the org's own detectors",
      async run(_input, { api, out }) {
        await out.list(await all(api.inspections.listDetectors, {}, "detectors"), {
          name: (it) => it.name,
          finds: definitionCell,
          "set by": (it) => it.setBy?.name,
          "set at": (it) => time(it.setAt),
        });
      },
    }),
    rotate: destructiveCommand({
      summary: "Give an outside inspector a new signing secret",
      args: { detector: required(detectorRef) },
      async run({ detector: { name, pattern, words, url, timeoutMs } }, { api, out, confirm }) {
        await confirm(`Calls that ${name} inspects fail until it has the new secret.`);
        const reply = await api.inspections.setDetector({ name, pattern, words, url, timeoutMs, rotateSecret: true });
        out.done(reply, secretLine(reply.signingSecret));
      },
    }),
    delete: destructiveCommand({
      summary: "Delete a detector that no inspection names",
      args: { detector: required(detectorRef) },
      async run({ detector: { id, name } }, { api, out, confirm }) {
        await confirm(`This deletes the detector ${name}.`);
        out.done(await api.inspections.deleteDetector({ detectorId: id }), `Deleted the detector ${name}.`);
      },
    }),
  },
};

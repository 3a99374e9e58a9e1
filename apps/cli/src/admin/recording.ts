import { Direction, type Recording } from "@teamgate/api";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { optional, required } from "../command/parameters.ts";
import { enumChoice, uuid, word } from "../command/values.ts";
import { id, time } from "../parts/cells.ts";
import { serverRef, unitRef } from "../parts/references.ts";
import { all } from "../session/session.ts";
import { type Columns, present } from "../terminal/output.ts";

const columns: Columns<Recording> = {
  recording: (it) => it.summary,
  "set by": (it) => it.setBy?.name,
  "set at": (it) => time(it.setAt),
  id,
};

export const recording: CommandGroup = {
  summary: "Recordings: which calls have their arguments or results kept, redacted and sealed",
  commands: {
    set: command({
      summary: "Start to record arguments or results (admin only)",
      details: "Admins, auditors and a team's managers can read them with `teamgate audit payload`.",
      args: { direction: required(enumChoice("direction", Direction), "What agents send, or what they get") },
      flags: {
        unit: optional(unitRef, "For this unit and all below it, rather than the org"),
        server: optional(serverRef, "Only for this server"),
        tool: optional(word("pattern"), "Only for these tools, by the upstream's names. Quote it if it has *"),
      },
      async run({ direction, unit, server, tool }, { api, out }) {
        const reply = await api.recordings.setRecording({ direction, unitId: unit?.id, serverId: server?.id, tool });
        out.done(reply, `Recording the ${present(reply.recording).summary}.`);
        for (const warning of reply.warnings) out.note(warning);
      },
    }),
    list: listCommand({
      summary: "List the recordings",
      run: async (_, { api, out }) => out.list(await all(api.recordings.listRecordings, {}, "recordings"), columns),
    }),
    delete: destructiveCommand({
      summary: "End a recording (admin only)",
      args: { recordingId: required(uuid, "As `teamgate recording list` shows it") },
      async run({ recordingId }, { api, out, confirm }) {
        await confirm("This ends the recording. What it has recorded stays until its retention ends.");
        out.done(await api.recordings.deleteRecording({ recordingId }), "Ended the recording.");
      },
    }),
  },
};

import type { MCPServer, ToolOverride, Unit } from "@teamgate/api";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { optional, required } from "../command/parameters.ts";
import { anyText, word } from "../command/values.ts";
import { id, lockCell, time } from "../parts/cells.ts";
import { serverRef, unitRef } from "../parts/references.ts";
import { all, type Session } from "../session/session.ts";
import { type Columns, present } from "../terminal/output.ts";
import { headline } from "../terminal/printable.ts";

const columns: Columns<ToolOverride> = {
  server: (it) => it.serverName,
  tool: (it) => it.tool,
  for: (it) => it.ownerName || "the org",
  name: (it) => it.name,
  "fixed arguments": (it) => it.fixedArgumentsJson,
  description: (it) => it.description,
  lock: (it) => lockCell(it.lock),
  "set by": (it) => it.setBy?.name,
  "set at": (it) => time(it.setAt),
  id,
};

const args = { server: required(serverRef), tool: required(word("tool"), "By the server's own name") };
const unit = optional(unitRef, "For this team and all below it, rather than the org");

interface Named {
  readonly server: MCPServer;
  readonly tool: string;
  readonly unit?: Unit;
}

function describe({ tool, serverName, ownerName }: ToolOverride): string {
  return `${tool} on ${serverName} for ${ownerName || "the org"}`;
}

async function findOverride({ api }: Session, { server, tool, unit }: Named): Promise<ToolOverride> {
  const overrides = await all(api.overrides.listToolOverrides, { serverId: server.id, unitId: unit?.id }, "overrides");
  const found = overrides.find((it) => it.tool === tool && it.unitId === (unit?.id ?? ""));
  if (found) return found;
  throw new Error(`${unit?.path ?? "The org"} has no override of that tool. See \`teamgate override list\`.`);
}

export const override: CommandGroup = {
  summary: "Overrides: a tool's name, description and fixed arguments, for a team",
  commands: {
    set: command({
      summary: "Rename a tool, describe it anew, or fix some of its arguments",
      details:
        "What you leave out stays as it is, and an empty value clears it. The name and the description take an admin. Fixed arguments are locked: whoever stands lower than you can only add more.",
      args,
      flags: {
        unit,
        name: optional(anyText, "What agents call it, after the server's prefix"),
        description: optional(anyText, "In place of the server's"),
        fix: optional(
          { ...anyText, placeholder: "json" },
          'All the arguments that the edge sets, such as {"project":"ours"}',
        ),
      },
      needsOneOf: ["name", "description", "fix"],
      async run({ server, unit, fix: fixedArgumentsJson, tool, name, description }, { api, out }) {
        const request = { serverId: server.id, unitId: unit?.id, tool, name, description, fixedArgumentsJson };
        const reply = await api.overrides.setToolOverride(request);
        const saved = present(reply.override);
        const fixed = saved.fixedArgumentsJson && ` It fixes ${saved.fixedArgumentsJson}.`;
        out.done(reply, `Set the override of ${describe(saved)}.${fixed}`);
        for (const warning of reply.warnings) out.note(warning);
      },
    }),
    get: command({
      summary: "Show an override",
      args,
      flags: { unit },
      async run(named, session) {
        const reply = await session.api.overrides.getToolOverride({
          overrideId: (await findOverride(session, named)).id,
        });
        await session.out.item(reply, reply.override, columns);
      },
    }),
    list: listCommand({
      summary: "List the overrides",
      flags: {
        server: optional(serverRef, "Only those of this server's tools"),
        unit: optional(unitRef, "Only this team's, and those that come down on it"),
      },
      async run({ server, unit }, { api, out }) {
        const filter = { serverId: server?.id, unitId: unit?.id };
        const brief: Columns<ToolOverride> = { ...columns, description: (it) => headline(it.description) };
        await out.list(
          await all(api.overrides.listToolOverrides, filter, "overrides"),
          out.format === "table" ? brief : columns,
          "No tool has an override.",
        );
      },
    }),
    delete: destructiveCommand({
      summary: "Delete an override",
      args,
      flags: { unit },
      async run(named, session) {
        const { api, out, confirm } = session;
        const known = await findOverride(session, named);
        const freed = known.fixedArgumentsJson && ` It no longer fixes ${known.fixedArgumentsJson}.`;
        await confirm(`This deletes the override of ${describe(known)}.${freed}`);
        const reply = await api.overrides.deleteToolOverride({ overrideId: known.id });
        out.done(reply, `Deleted the override of ${describe(known)}.`);
      },
    }),
  },
};

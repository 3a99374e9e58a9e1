// The flags and `server` commands for REST APIs.
import type { MCPServerOperation, OperationPick } from "@teamgate/api";
import { count, pickLine } from "@teamgate/wording";
import { command, listCommand } from "../command/definition.ts";
import { many, optional, required, toggle, type Values } from "../command/parameters.ts";
import { choice, word } from "../command/values.ts";
import { advise } from "../parts/next-steps.ts";
import { serverRef } from "../parts/references.ts";
import { all, type Session } from "../session/session.ts";
import { UsageError } from "../terminal/errors.ts";
import { readText } from "../terminal/input.ts";

/** What fits in one request. A larger document is registered by its URL. */
const maxDocumentBytes = 4_000_000;
const args = { server: required(serverRef) };
const methods = ["get", "post", "put", "patch", "delete", "head", "options", "query"];

export const documentFlag = {
  openapi: optional(
    word("file|url"),
    "For a REST API: its OpenAPI document, as a file, - for stdin, or a URL to fetch it from",
  ),
};

export const pickFlags = {
  tag: many(word("tag"), "For a REST API: serve only operations with one of these tags"),
  method: many(
    choice("method", Object.fromEntries(methods.map((it) => [it, it]))),
    "Only those with one of these methods",
  ),
  operation: many(word("pattern"), "Only those that fit one of these patterns, over names or, from a /, over paths"),
  except: many(word("pattern"), "Leave out those that fit this pattern"),
};

export function pickOf(flags: Values<typeof pickFlags>): Omit<OperationPick, "$typeName"> | undefined {
  const pick = { tags: flags.tag, methods: flags.method, patterns: flags.operation, except: flags.except };
  return Object.values(pick).some((list) => list.length > 0) ? pick : undefined;
}

export async function readDocument({ io }: Session, source: string): Promise<{ url: string } | { document: string }> {
  if (/^https?:\/\//i.test(source)) return { url: source };
  return { document: await readText(io, source, source === "-" ? "stdin" : source, maxDocumentBytes) };
}

function stateOf({ picked, problem }: MCPServerOperation): string {
  return problem ? "cannot be served" : picked ? "picked" : "left out";
}

/** Says how many of a REST API's operations are tools. */
export function adviseOnOperations(session: Session, serverId: string, name: string): Promise<void> {
  return advise(session, async () => {
    const operations = await all(session.api.servers.listMCPServerOperations, { serverId }, "operations");
    const picked = operations.filter((it) => it.picked);
    const unserved = picked.filter(({ problem }) => problem).length;
    if (operations.length === 0) return [];
    const but = unserved > 0 ? `, of which ${unserved} cannot be served` : "";
    return [
      `Picked ${picked.length} of ${count(operations.length, "operation")}${but}. See: teamgate server operations ${name}`,
    ];
  });
}

export const operationCommands = {
  operations: listCommand({
    summary: "List a REST API's operations, and why any cannot be served",
    args,
    flags: { problems: toggle("Only those that cannot be served") },
    async run({ server, problems }, { api, out }) {
      const operations = await all(api.servers.listMCPServerOperations, { serverId: server.id }, "operations");
      const none = server.openapi
        ? "None is known before the document's first discovery."
        : `${server.name} is no REST API.`;
      await out.list(
        operations.filter(({ problem }) => problem || !problems),
        {
          tool: (it) => it.name,
          method: (it) => it.method,
          path: (it) => it.path,
          tags: (it) => it.tags,
          state: stateOf,
          reason: (it) => it.problem,
        },
        operations.length > 0 ? "Every operation can be served." : none,
      );
    },
  }),
  pick: command({
    summary: "Choose which of a REST API's operations are tools",
    details:
      "It replaces the whole pick. An operation must fit each kind of flag that is given. One that is left out is gone at once, and one that is new waits for review.",
    args,
    flags: { ...pickFlags, all: toggle("Pick every operation") },
    needsOneOf: ["tag", "method", "operation", "except", "all"],
    async run({ server, ...flags }, session) {
      const pick = pickOf(flags);
      if (pick && flags.all) throw new UsageError("--all takes no other pick. For all but some, give --except alone.");
      const reply = await session.api.servers.updateMCPServer({ serverId: server.id, openapi: { pick: pick ?? {} } });
      session.out.done(reply, `The pick of ${server.name} is now: ${pickLine(reply.server?.openapi?.pick)}`);
      await adviseOnOperations(session, server.id, server.name);
    },
  }),
  document: command({
    summary: "Print the OpenAPI document that a REST API was registered with",
    details: "Into a file or a pipe it is written exactly, so that it keeps its digest.",
    args,
    async run({ server }, { api, out, io }) {
      const reply = await api.servers.getMCPServerDocument({ serverId: server.id });
      if (!reply.document)
        throw new Error(`${server.name} has no stored document. See: teamgate server get ${server.name}`);
      if (out.format === "json") out.reply(reply);
      else if (io.stdout.isTTY) out.text(reply.document);
      else io.stdout.write(reply.document);
    },
  }),
};

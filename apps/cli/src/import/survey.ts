// Reads the files, and decides what becomes of each entry. Nothing is written.

import { messageOf } from "../terminal/errors.ts";
import { readText } from "../terminal/input.ts";
import type { Io } from "../terminal/io.ts";
import { type Bridged, bridgedAddress, bridgedProgram } from "./bridged.ts";
import { codexRestriction } from "./codex.ts";
import { Document, ImportProblem, nodesAt } from "./document.ts";
import { type Dialect, type Entry, entriesOf } from "./entries.ts";
import { geminiRestriction, geminiTurnsOff } from "./gemini.ts";
import { opencodeRestriction, opencodeTurnsOff } from "./opencode.ts";
import { homeOf, isGeminiFile, settingsFiles, usualFiles, workspaceOf } from "./places.ts";
import { isTeamgateRoute, type Remote, remoteOf } from "./remote.ts";
import { combined, outerRestriction, type Restriction, type Settings, turnsOff } from "./restrictions.ts";
import type { ClientContext } from "./variables.ts";
import { zedRestriction } from "./zed.ts";

/** What the survey found for an entry, or for a whole file if `name` is empty. */
export type Finding = { readonly name: string; readonly file: string; readonly line: number | undefined } & Disposition;

type Disposition =
  | { readonly kind: "remote"; readonly remote: Remote }
  | { readonly kind: "bridge"; readonly bridged: Bridged; readonly restriction: Restriction }
  | { readonly kind: "skipped" | "failed"; readonly why: string };

/** The limit is generous because Claude Code keeps its history in the same file. */
const maxFileBytes = 32 * 2 ** 20;

interface DialectReader {
  restriction(settings: Settings, name: string): Restriction;
  turnsOff?(settings: Settings, name: string): boolean;
}

const dialects: Readonly<Record<Dialect, DialectReader>> = {
  codex: { restriction: codexRestriction },
  gemini: { restriction: geminiRestriction, turnsOff: geminiTurnsOff },
  zed: { restriction: zedRestriction },
  opencode: { restriction: opencodeRestriction, turnsOff: opencodeTurnsOff },
};

type ReadDocument = (file: string) => Promise<Document>;

/** Reads the named files, or else the clients' usual files, which need not have servers. */
export async function survey(io: Io, named: readonly string[]): Promise<Finding[]> {
  const documents = new Map<string, Promise<Document>>();
  const read: ReadDocument = (file) => {
    const document =
      documents.get(file) ?? readText(io, file, "the file", maxFileBytes).then((it) => new Document(it, file));
    documents.set(file, document);
    return document;
  };
  const findings: Finding[] = [];
  for (const file of named.length > 0 ? new Set(named) : usualFiles(io.env)) {
    const context = { env: io.env, home: homeOf(io.env), workspace: workspaceOf(file, io.env) };
    try {
      const entries = entriesOf(await read(file), { env: io.env, isGemini: isGeminiFile(file) });
      if (!entries && named.length > 0)
        throw new ImportProblem(
          "It has no list of servers under mcpServers, servers, mcp_servers, context_servers or mcp.",
        );
      for (const entry of entries ?? []) findings.push(await findingOf(file, entry, context, read));
    } catch (error) {
      const line = error instanceof ImportProblem ? error.line : undefined;
      findings.push({ name: "", file, line, kind: "failed", why: messageOf(error) });
    }
  }
  return findings;
}

async function findingOf(file: string, entry: Entry, outer: ClientContext, read: ReadDocument): Promise<Finding> {
  const { name, line, project = outer.workspace } = entry;
  const context = { ...outer, workspace: project };
  try {
    return { name, file, line, ...dispositionOf(entry, context, await settingsOf(file, context, read)) };
  } catch (error) {
    if (!(error instanceof ImportProblem)) throw error;
    return { name, file, line: error.line ?? line, kind: "failed", why: error.message };
  }
}

/**
 * All settings that apply to a file's servers in a project. An unreadable one is an error, since it might hide a tool.
 */
async function settingsOf(file: string, { env, workspace }: ClientContext, read: ReadDocument): Promise<Settings[]> {
  const settings: Settings[] = [];
  for (const path of [file, ...settingsFiles(file, workspace, env)]) {
    const document = await read(path).catch((error: unknown) => {
      const place = error instanceof ImportProblem && error.line ? `${path}:${error.line}` : path;
      throw new ImportProblem(`Its settings, which may hide tools, cannot be read. ${place}: ${messageOf(error)}`);
    });
    const nodes = [document.root, ...nodesAt(document.root, ["projects", workspace])];
    settings.push(...nodes.map((node) => ({ document, node })));
  }
  return settings;
}

function dispositionOf(entry: Entry, context: ClientContext, settings: readonly Settings[]): Disposition {
  const { name } = entry;
  const server = entry.read();
  if (server.kind === "skipped") return server;
  const dialect = entry.dialect && dialects[entry.dialect];
  if (turnsOff(settings, { name, ...server }) || settings.some((it) => dialect?.turnsOff?.(it, name))) {
    return { kind: "skipped", why: "It is disabled." };
  }
  if (server.kind !== "stdio" && isTeamgateRoute(server)) {
    return { kind: "skipped", why: "It is a route of Teamgate already." };
  }
  const restriction = combined([
    entry.restriction(),
    ...settings.flatMap((it) => [outerRestriction(it, name), dialect?.restriction(it, name) ?? {}]),
  ]);
  if (server.kind === "http") return { kind: "remote", remote: { ...remoteOf(server, context), restriction } };
  const bridged = server.kind === "stdio" ? bridgedProgram(server, context) : bridgedAddress(server, context);
  return { kind: "bridge", bridged, restriction };
}

// Reads the files, and decides what becomes of each entry. Nothing is written.

import { hash } from "node:crypto";
import { messageOf } from "../terminal/errors.ts";
import { readText } from "../terminal/input.ts";
import type { Io } from "../terminal/io.ts";
import { type BridgeCommand, bridgeAddress, bridgeProgram } from "./bridge-command.ts";
import { Document, Flaw } from "./document.ts";
import { type Address, type Entry, entriesOf } from "./entries.ts";
import { homeOf, usualFiles, workspaceOf } from "./places.ts";
import { isTeamgateRoute, publicUrl, type Remote, remoteOf } from "./remote.ts";
import { isCustomaryUrl } from "./secrets.ts";
import type { Surroundings } from "./variables.ts";

/** An entry, or with no name a whole file. */
export type Finding = { readonly name: string; readonly file: string; readonly line: number | undefined } & Fate;

type Fate =
  | { readonly kind: "remote"; readonly remote: Remote }
  /** `digest` tells apart the entries that differ only in what their command does not show. */
  | { readonly kind: "bridge"; readonly bridge: BridgeCommand; readonly digest: string }
  | { readonly kind: "skipped" | "failed"; readonly why: string };

/** Claude Code keeps its history in the same file. */
const maxFileBytes = 32 * 2 ** 20;

/** Without files, it looks in the usual places, where a file need not have servers. */
export async function survey(io: Io, named: readonly string[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const file of named.length > 0 ? new Set(named) : usualFiles(io.env)) {
    const around = { env: io.env, home: homeOf(io.env), workspace: workspaceOf(file, io.env) };
    try {
      const entries = entriesOf(new Document(await readText(io, file, "the file", maxFileBytes)));
      if (!entries && named.length > 0) throw new Flaw('It has no list of servers under "mcpServers" or "servers".');
      for (const entry of entries ?? []) findings.push(findingOf(file, entry, around));
    } catch (error) {
      const line = error instanceof Flaw ? error.line : undefined;
      findings.push({ name: "", file, line, kind: "failed", why: messageOf(error) });
    }
  }
  return findings;
}

function findingOf(file: string, entry: Entry, around: Surroundings): Finding {
  const { name, line, project = around.workspace } = entry;
  try {
    return { name, file, line, ...fateOf(entry, { ...around, workspace: project }) };
  } catch (error) {
    if (!(error instanceof Flaw)) throw error;
    return { name, file, line: error.line ?? line, kind: "failed", why: error.message };
  }
}

function fateOf({ name, read }: Entry, around: Surroundings): Fate {
  const server = read();
  const bridged = (bridge: BridgeCommand): Fate => {
    const all = JSON.stringify([name, bridge, server], (_, value) => (value instanceof Map ? [...value] : value));
    return { kind: "bridge", bridge, digest: hash("sha256", all) };
  };
  if (server.kind === "disabled") return { kind: "skipped", why: "It is disabled." };
  if (server.kind === "stdio") return bridged(bridgeProgram(name, server, around));
  if (isTeamgateRoute(server)) return { kind: "skipped", why: "It is a route of Teamgate already." };
  if (server.kind === "http") return { kind: "remote", remote: remoteOf(server, around) };
  return bridged(bridgeAddress(name, shownUrl(name, server, around), server.headers.size > 0));
}

function shownUrl(name: string, address: Address, around: Surroundings): URL | undefined {
  try {
    const url = publicUrl(address, around);
    return isCustomaryUrl(url, name) ? url : undefined;
  } catch (error) {
    if (error instanceof Flaw) return undefined;
    throw error;
  }
}

import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { localBridge } from "@teamgate/api";
import { count } from "@teamgate/wording";
import { command } from "../command/definition.ts";
import { many, optional, toggle, withDefault } from "../command/parameters.ts";
import { anyText, path, word } from "../command/values.ts";
import { unitRef } from "../parts/references.ts";
import { defaultDataDir } from "../session/data-dir.ts";
import { all, type Session } from "../session/session.ts";
import { messageOf, UsageError } from "../terminal/errors.ts";
import { present } from "../terminal/output.ts";
import { shellWord } from "../terminal/printable.ts";
import { homeOf } from "./places.ts";
import { addressKey, type Choices, Registrar } from "./registrar.ts";
import type { Remote } from "./remote.ts";
import { combined } from "./restrictions.ts";
import { shownHost } from "./secrets.ts";
import type { Finding } from "./survey.ts";

/** What became of an entry. It is also the JSON that is printed. */
interface Outcome extends Pick<Finding, "name" | "file" | "line"> {
  readonly result: "registered" | "exists" | "skipped" | "failed";
  readonly server?: string;
  /** The URL's origin alone, without any part of the host that may be a secret. */
  readonly origin?: string;
  /** The bridge's file, for a server that the bridge runs. */
  readonly bridgeConfig?: string;
  readonly notes: readonly string[];
}

interface BridgeChoices {
  readonly bridge: string;
  readonly bridgeConfig: string | undefined;
}

export const importCommand = command({
  summary: "Register the servers that your MCP clients are set up with",
  details:
    "It reads the files of Claude Desktop, Claude Code, Codex, Cursor, Gemini CLI, opencode, VS Code, Windsurf and Zed. The servers wait for approval like any other. What is already registered stays as it is. Tools that the client hides are denied by rules. A stdio or SSE server also gets an entry in the bridge's file, without its secrets. Nothing is run, and no token is printed.",
  args: { file: many(word("file"), "A client's configuration, or - for stdin. With none, those in the usual places") },
  flags: {
    unit: optional(unitRef, "Request a binding of each for this unit, and offer tokens as its credentials"),
    only: many(anyText, "Only the entry with this name"),
    storeTokens: toggle("Store the tokens that are found in headers, queries and variables without asking"),
    anyPath: toggle("Register a URL or plain header that has words of its own. Every member can read them"),
    approve: toggle("Also approve each server and its binding. It takes an admin"),
    bridgeConfig: optional(
      path("file"),
      "The bridge's file, to which stdio and SSE servers are added",
      "bridge.json in the data directory",
    ),
    bridge: withDefault(word("name"), "The bridge that will run them, as its token names it", localBridge),
    dryRun: toggle("Only say what would be done"),
  },
  async run({ file, only, ...choices }, session) {
    if (choices.storeTokens && !choices.unit) throw new UsageError("--store-tokens needs --unit.");
    if (choices.approve && !choices.unit) throw new UsageError("--approve needs --unit.");
    if (!/^[a-z][a-z\d-]{0,23}$/.test(choices.bridge))
      throw new UsageError("--bridge takes 1 to 24 of a-z, 0-9 and -.");
    const { survey } = await import("./survey.ts");
    const found = await survey(session.io, file);
    const sources = [...new Set(found.flatMap((it) => (it.name && it.file !== "-" ? it.file : [])))]
      .filter((it) => statSync(it).isFile())
      .map((it) => realpathSync(it));
    const findings = found.filter(
      ({ name, kind }) => only.length === 0 || only.includes(name) || (!name && kind === "failed"),
    );
    const absent = only.find((wanted) => findings.every(({ name }) => name && name !== wanted));
    if (absent !== undefined) throw new Error(`No entry is called "${absent}". Nothing was imported.`);

    const outcomes = await carryOut(session, choices, findings, sources);
    if (outcomes.some(({ result }) => result === "failed")) session.exitCode = 1;
    if (session.out.format === "json") session.out.json(outcomes);
    else print(session, outcomes, choices);
  },
});

async function carryOut(
  session: Session,
  choices: Choices & BridgeChoices,
  findings: readonly Finding[],
  sources: readonly string[],
): Promise<Outcome[]> {
  const hasAny = (...kinds: string[]): boolean => findings.some(({ kind }) => kinds.includes(kind));
  const servers = hasAny("remote", "bridge") ? await all(session.api.servers.listMCPServers, {}, "servers") : [];
  const { dataDir } = await session.host();
  const { bridge, bridgeConfig = join(dataDir, "bridge.json") } = choices;
  const { env } = session.io;
  const dataDirs = [dataDir, defaultDataDir(env)];
  const place = { path: bridgeConfig, bridge, dataDirs, sources, home: homeOf(env), searchPath: env.PATH ?? "" };
  const draft = hasAny("bridge")
    ? await (await import("./bridge-draft.ts")).BridgeDraft.open(session.io, place)
    : undefined;
  const remotes = new Map<Finding, Remote>();
  for (const finding of findings) {
    if (finding.kind === "remote") remotes.set(finding, finding.remote);
    else if (finding.kind === "bridge" && draft) {
      remotes.set(finding, draft.name(finding.name, finding.bridged, finding.restriction, servers));
    }
  }
  const byAddress = Map.groupBy(remotes.values(), keyOf);
  const registrar = new Registrar(session, choices, servers);
  /** The first finding for each server, since people set the same one up in several clients. */
  const first = new Map<string, Finding>();

  async function outcomeOf(finding: Finding): Promise<Omit<Outcome, "name" | "file" | "line">> {
    if (finding.kind !== "remote" && finding.kind !== "bridge") return { result: finding.kind, notes: [finding.why] };
    const own = present(remotes.get(finding));
    const key = keyOf(own);
    const earlier = first.get(key);
    if (earlier)
      return { result: "skipped", notes: [`It is the same server as ${earlier.name} in ${placeOf(earlier)}.`] };
    first.set(key, finding);
    const remote = merged(own, byAddress.get(key) ?? []);
    const { url } = remote;
    const where =
      finding.kind === "bridge" ? { bridgeConfig } : { origin: `${url.protocol}//${shownHost(url, finding.name)}` };
    try {
      if (finding.kind === "remote") return { ...(await registrar.add(finding.name, remote)), ...where };
      const [file, entry] = [present(draft), url.pathname.slice(1)];
      file.checkRoom(entry);
      return {
        ...(await registrar.add(entry, remote, () => file.add(entry, finding.bridged, choices.dryRun))),
        ...where,
      };
    } catch (error) {
      return { result: "failed", ...where, notes: [messageOf(error)] };
    }
  }

  const outcomes: Outcome[] = [];
  for (const finding of findings) {
    outcomes.push({ name: finding.name, file: finding.file, line: finding.line, ...(await outcomeOf(finding)) });
  }
  return outcomes;
}

function keyOf({ url, plainHeaders }: Remote): string {
  return addressKey(url.href, plainHeaders);
}

/** Merges the entries for one server, preferring one with a token. If their tokens differ, it picks none. */
function merged(first: Remote, remotes: readonly Remote[]): Remote {
  const secretOf = ({ token }: Remote): string[] =>
    token && "secrets" in token
      ? [
          token.secrets
            .map((it) => it.reveal())
            .sort()
            .join("\n"),
        ]
      : [];
  const best = remotes.find((it) => secretOf(it).length > 0) ?? remotes.find(({ token }) => token) ?? first;
  const ambiguous = new Set(remotes.flatMap(secretOf)).size > 1;
  return {
    ...best,
    token: ambiguous ? { missing: "its entries have different ones" } : best.token,
    droppedHeaders: [...new Set(remotes.flatMap(({ droppedHeaders }) => droppedHeaders))],
    restriction: combined(remotes.map(({ restriction }) => restriction)),
  };
}

function placeOf({ file, line }: Pick<Finding, "file" | "line">): string {
  return line === undefined ? file : `${file}:${line}`;
}

function print({ out }: Session, outcomes: readonly Outcome[], { dryRun, approve }: Choices): void {
  for (const outcome of outcomes) {
    const { name, result, server, origin = "through the bridge", notes } = outcome;
    const subject = `${placeOf(outcome)}: ${name && `${name}: `}`;
    if (result === "failed") out.note(`error: ${subject}${notes.join(" ")}`);
    else if (result === "skipped") out.line(`${subject}skipped. ${notes.join(" ")}`);
    else {
      const verb = result === "exists" ? "already registered" : dryRun ? "would be registered" : "registered";
      out.line(`${subject}${verb} as ${server} (${origin})`);
      for (const line of notes) out.line(`    ${line}`);
    }
  }
  const registered = outcomes.filter(({ result }) => result === "registered").length;
  if (outcomes.length === 0) out.note("No servers were found. Name a file: teamgate import FILE");
  else if (dryRun) out.note("Nothing was changed.");
  else if (registered > 0 && !approve) {
    out.note(`${count(registered, "server")} now pending. An admin approves one with: teamgate server approve NAME`);
  }
  const config = outcomes.find(({ result, bridgeConfig }) => bridgeConfig && result === "registered")?.bridgeConfig;
  if (config && !dryRun)
    out.note(`Read ${config}, then start or restart the bridge: teamgate bridge --config ${shellWord(config)}`);
}

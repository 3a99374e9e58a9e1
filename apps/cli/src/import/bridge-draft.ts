import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AuthMode, bridgeUrl, type MCPServer, SecretPlace } from "@teamgate/api";
import { codeOf, codeWithin, isWithin, realPath } from "@teamgate/bridge/paths";
import { writePrivateFile } from "@teamgate/files";
import { applyEdits, modify, parse } from "jsonc-parser";
import type { Io } from "../terminal/io.ts";
import { maxBridgeEntries, placing, readBridgeText } from "./bridge-file.ts";
import type { Bridged, Launch } from "./bridged.ts";
import { Document, nodesAt } from "./document.ts";
import { serverName } from "./registrar.ts";
import type { Remote } from "./remote.ts";
import type { Restriction } from "./restrictions.ts";

interface Place {
  readonly path: string;
  readonly bridge: string;
  /** Folders that no sandbox may write to. */
  readonly dataDirs: readonly string[];
  /** The clients' files, whose tokens no server may read. */
  readonly sources: readonly string[];
  readonly home: string;
  readonly searchPath: string;
}

function holds(folder: string, path: string): boolean {
  return isWithin(realPath(path), realPath(folder));
}

/** The bridge's file as an import adds to it. Its entries and its comments stay as they are. */
export class BridgeDraft {
  readonly path: string;
  readonly #place: Place;
  /** The entries of the file, and those that have been given a name. */
  readonly #named: Map<string, Launch>;
  readonly #written: Set<string>;
  #text: string;
  #code: string[] | undefined;

  private constructor(place: Place, text: string) {
    this.path = place.path;
    this.#place = place;
    this.#text = text;
    this.#named = new Map(Object.entries(JSON.parse(JSON.stringify(parse(text)?.mcpServers ?? {}))));
    this.#written = new Set(this.#named.keys());
  }

  static async open(io: Io, place: Place): Promise<BridgeDraft> {
    const text = existsSync(place.path) ? await readBridgeText(io, place.path) : "";
    placing(place.path, () => {
      const document = new Document(text, ".json");
      document.fields(document.root, "The file");
      document.fields(nodesAt(document.root, ["mcpServers"])[0], "mcpServers");
      document.texts(nodesAt(document.root, ["hide"])[0], "hide");
    });
    return new BridgeDraft(place, text);
  }

  /** Gives an entry its name, which is that of an equal entry in the file, and says what to register for it. */
  name(wanted: string, bridged: Bridged, restriction: Restriction, servers: readonly MCPServer[]): Remote {
    const { bridge } = this.#place;
    const name = serverName(wanted, (candidate) => {
      const known = this.#named.get(candidate);
      if (known) return !isSame(known, bridged.launch);
      // A server whose entry has gone keeps its approvals and its secrets, which another command must not get.
      return servers.some((it) => it.name === candidate || it.url === bridgeUrl(bridge, candidate));
    });
    this.#named.set(name, bridged.launch);
    return {
      url: new URL(bridgeUrl(bridge, name)),
      authMode: bridged.secretNames.length > 0 ? AuthMode.BEARER : AuthMode.NONE,
      bearerHeader: "",
      plainHeaders: [],
      namedSecrets: bridged.secretNames.map((it) => ({ name: it, place: SecretPlace.VARIABLE, key: "" })),
      token: bridged.token,
      droppedHeaders: [],
      restriction,
    };
  }

  /** Throws if the file has no room for this entry. */
  checkRoom(name: string): void {
    if (this.#written.has(name) || this.#written.size < maxBridgeEntries) return;
    throw new Error(
      `The bridge's file has its limit of ${maxBridgeEntries} servers. Give --bridge and --bridge-config for another.`,
    );
  }

  /** Adds an entry unless the file has it. Returns what the user should know of it. */
  async add(name: string, { launch, wants, obstacle, notes }: Bridged, dryRun: boolean): Promise<string[]> {
    if (this.#written.has(name)) return [`${this.path} keeps the entry that it has.`];
    const sandbox = wants && this.#grant(wants);
    this.#set(["mcpServers", name], { ...launch, ...(sandbox && { sandbox }), ...(obstacle && { disabled: true }) });
    for (const source of this.#place.sources) {
      const hidden: string[] = parse(this.#text).hide ?? [];
      if (!hidden.includes(source)) this.#set(["hide", hidden.length], source);
    }
    this.#written.add(name);
    if (!dryRun) await writePrivateFile(this.path, this.#text.trimEnd());
    return [
      ...(obstacle ? [`Its entry is turned off: ${obstacle}, and take out "disabled".`] : []),
      ...(sandbox ? [describe(sandbox, launch.cwd, this.#place.home)] : []),
      ...(sandbox?.read ?? [])
        .filter((path) => wants?.write.includes(path))
        .map((path) => `It can only read ${path}, which holds ${this.#guardedIn(path)}.`),
      ...notes,
    ];
  }

  #set(path: (string | number)[], value: unknown): void {
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    this.#text = applyEdits(this.#text, modify(this.#text, path, value, { formattingOptions }));
  }

  #grant({ network, read, write }: NonNullable<Bridged["wants"]>): NonNullable<Bridged["wants"]> {
    const { dataDirs, sources } = this.#place;
    const isOutside = (path: string): boolean => ![this.path, ...dataDirs, ...sources].some((it) => holds(it, path));
    const writable = write.filter((path) => isOutside(path) && !this.#guardedIn(path));
    const readable = [...read, ...write].filter((path) => isOutside(path) && !writable.includes(path));
    return { network, read: readable, write: writable };
  }

  /** What a server could choose commands with, if it could write to this folder. */
  #guardedIn(folder: string): string | undefined {
    const { dataDirs, home, searchPath } = this.#place;
    const own = [this.path, ...dataDirs].find((it) => holds(folder, it));
    if (own) return own;
    if (holds(folder, home) && !holds(home, folder)) return "the home directory";
    this.#code ??= [...this.#named.values()].flatMap((launch) => {
      // An entry that is in the file already may have any form.
      const { command, args, cwd, env } = launch ?? {};
      if (typeof command !== "string") return [];
      const words = Array.isArray(args) ? args.map(String) : [];
      return codeOf({ command, args: words, cwd: `${cwd ?? dirname(this.path)}` }, `${env?.PATH ?? searchPath}`);
    });
    const program = codeWithin(folder, this.#code);
    return program && `the program ${program}`;
  }
}

function isSame(known: Launch, launch: Launch): boolean {
  return (["url", "command", "args", "env", "cwd"] as const).every((key) => isDeepStrictEqual(known[key], launch[key]));
}

function describe(sandbox: NonNullable<Bridged["wants"]>, cwd: string | undefined, home: string): string {
  const { network, write } = sandbox;
  const hasFolder = cwd && !holds(cwd, home) && ![...sandbox.read, ...write].some((it) => holds(it, cwd));
  const read = hasFolder ? [cwd, ...sandbox.read.filter((it) => !holds(cwd, it))] : sandbox.read;
  const given = [
    network ? "the network (also this host's loopback and private addresses)" : "no network",
    ...(write.length > 0 ? [`${write.join(", ")} to write`] : []),
    ...(read.length > 0 ? [`${read.join(", ")} to read`] : []),
  ];
  return `Besides its program, its sandbox has ${given.join(", and ")}. What it writes${write.length > 0 ? " elsewhere" : ""} is lost when its process ends.`;
}

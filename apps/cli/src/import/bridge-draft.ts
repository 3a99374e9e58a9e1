import { existsSync } from "node:fs";
import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { AuthMode, bridgeUrl, type MCPServer, SecretPlace } from "@teamgate/api";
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
}

function holds(folder: string, path: string): boolean {
  return !relative(folder, path).startsWith("..");
}

/** The bridge's file as an import adds to it. Its entries and its comments stay as they are. */
export class BridgeDraft {
  readonly path: string;
  readonly #place: Place;
  /** The entries of the file, and those that have been given a name. */
  readonly #named: Map<string, Launch>;
  readonly #written: Set<string>;
  #text: string;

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
    const entry = { ...launch, ...(sandbox && { sandbox }), ...(obstacle && { disabled: true }) };
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    this.#text = applyEdits(this.#text, modify(this.#text, ["mcpServers", name], entry, { formattingOptions }));
    this.#written.add(name);
    if (!dryRun) await writePrivateFile(this.path, this.#text.trimEnd());
    return [
      ...(obstacle ? [`Its entry is turned off: ${obstacle}, and take out "disabled".`] : []),
      ...(sandbox ? [describe(sandbox)] : []),
      ...notes,
    ];
  }

  /** A server that could write to a folder above the file or the data could choose commands. */
  #grant({ network, read, write }: NonNullable<Bridged["wants"]>): NonNullable<Bridged["wants"]> {
    const own = [this.path, ...this.#place.dataDirs];
    const isOutside = (path: string): boolean => !own.some((it) => holds(it, path));
    const writable = write.filter((path) => isOutside(path) && !own.some((it) => holds(path, it)));
    const readable = [...read, ...write].filter((path) => isOutside(path) && !writable.includes(path));
    return { network, read: readable, write: writable };
  }
}

function isSame(known: Launch, launch: Launch): boolean {
  return (["url", "command", "args", "env", "cwd"] as const).every((key) => isDeepStrictEqual(known[key], launch[key]));
}

function describe({ network, read, write }: NonNullable<Bridged["wants"]>): string {
  const given = [
    network ? "the network" : "no network",
    ...(write.length > 0 ? [`${write.join(", ")} to write`] : []),
    ...(read.length > 0 ? [`${read.join(", ")} to read`] : []),
  ];
  return `Besides its program, its sandbox has ${given.join(", and ")}. What it writes${write.length > 0 ? " elsewhere" : ""} is lost when its process ends.`;
}

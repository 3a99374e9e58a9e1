// Takes a discovery apart into definitions, and puts a catalog together from pinned ones.

import { hash } from "node:crypto";
import { create } from "@bufbuild/protobuf";
import { type Catalog, CatalogSchema } from "@teamgate/api";
import { canonicalJson, type DiscoveredCatalog, emptyObject, Json, jsonObject, type Steps } from "@teamgate/mcp";
import { LRUCache } from "lru-cache";
import type { Columns } from "../../platform/database/columns.ts";
import type { Frame } from "../../platform/database/json-columns.ts";
import { hintBits } from "./hints.ts";

export type DefinitionKind = Columns<"definitions">["kind"];

export interface Definition extends Columns<"definitions", "digest" | "kind" | "json" | "hints"> {
  /** Empty for the kinds of which a server has one. */
  readonly name: Columns<"definitions">["name"];
}

export interface Offer {
  readonly digest: string;
  readonly frame: Frame;
  readonly definitions: readonly Definition[];
  readonly warnings: readonly string[];
}

const plainVersion = /^v?\d{1,10}(\.\d{1,10}){0,3}$/;

/** By the hash of a definition's exact text. Nearly every discovery finds what the last one did. */
const known = new LRUCache<string, Pick<Definition, "digest" | "hints">>({ max: 20_000 });

function define(kind: DefinitionKind, name: string, json: string): Definition {
  const key = kind + hash("sha256", json, "base64");
  let derived = known.get(key);
  if (!derived) {
    const value = Json.parse(json);
    const digest = hash("sha256", `${kind}\n${canonicalJson(value)}`, "hex");
    derived = { digest, hints: kind === "tool" ? hintBits(value) : 0 };
    known.set(key, derived);
  }
  return { ...derived, kind, name, json };
}

function flagsOf(capabilities: Json): string {
  const flags = ["tools", "prompts", "resources", "logging", "completions"].map((name) => {
    const declared = capabilities.get(name);
    const [listChanged, subscribe] = ["listChanged", "subscribe"].map((key) => declared?.get(key)?.isTrue || undefined);
    return [name, declared?.isObject ? { listChanged, subscribe } : undefined];
  });
  return JSON.stringify(Object.fromEntries(flags));
}

export function* offerOf(found: DiscoveredCatalog & Pick<Frame, "routes">): Steps<Offer> {
  const capabilities = Json.parse(found.capabilitiesJson);
  const info = Json.parse(found.serverInfoJson);
  // A plain version number is left out of the definition. Otherwise every release of a server would wait for review.
  const version = plainVersion.exec(info.get("version")?.string ?? "")?.[0] ?? "";
  const about = jsonObject({
    serverInfo: version ? info.with({ version: undefined }) : info.text,
    tasks: capabilities.get("tasks")?.text,
    extensions: capabilities.get("extensions")?.text,
  });
  const definitions = [
    define("server_info", "", about),
    ...(found.instructions ? [define("instructions", "", JSON.stringify(found.instructions))] : []),
  ];
  for (const { name, json } of found.tools) yield void definitions.push(define("tool", name, json));
  for (const { name, json } of found.prompts) yield void definitions.push(define("prompt", name, json));
  const { protocolVersion, routes } = found;
  const frame = { protocolVersion, capabilitiesJson: flagsOf(capabilities), version, routes };
  const digest = hash("sha256", JSON.stringify([frame, definitions.map((it) => it.digest)]), "hex");
  return { digest, frame, definitions, warnings: found.warnings };
}

/** A catalog without its tools and prompts. */
export function catalogHead(
  { protocolVersion, capabilitiesJson, version, routes = [] }: Frame,
  pins: readonly Definition[],
): Catalog {
  const { instructions, server_info: abouts } = Object.groupBy(pins, ({ kind }) => kind);
  const about = Json.parse(abouts?.[0]?.json ?? "{}");
  const info = about.get("serverInfo") ?? emptyObject;
  return create(CatalogSchema, {
    protocolVersion,
    routes: [...routes],
    capabilitiesJson: Json.parse(capabilitiesJson).with({
      tasks: about.get("tasks")?.text,
      extensions: about.get("extensions")?.text,
    }),
    serverInfoJson: version ? info.with({ version: JSON.stringify(version) }) : info.text,
    instructions: Json.parse(instructions?.[0]?.json ?? '""').string,
  });
}

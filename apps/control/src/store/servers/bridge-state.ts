import type { MessageInitShape } from "@bufbuild/protobuf";
import { type BridgeStateSchema, readBridgeUrl } from "@teamgate/api";
import { timestamp } from "../../kernel/convert.ts";
import type { ServerRow } from "./servers.ts";

/** How often a report is stored although it says nothing new. */
export const heartbeatMs = 30_000;

/** Why calls to a bridged server cannot work, and what to do about it. */
export function bridgeProblem(server: ServerRow): { message: string; remedy: string } | undefined {
  const { name, url, namedSecrets, bridgeReport: report } = server;
  const place = readBridgeUrl(url);
  if (!place) return undefined;
  const start =
    'Run "teamgate up --bridge-config FILE" or "teamgate bridge --config FILE". Bridges serve only the first org.';
  if (!report) return { message: `No bridge named ${place.bridge} has served ${name} yet.`, remedy: start };
  if (Date.parse(report.at) + 3 * heartbeatMs < Date.now()) {
    return {
      message: `The bridge ${place.bridge}, which serves ${name}, was last heard at ${report.at}.`,
      remedy: start,
    };
  }
  if (!report.entry) {
    return {
      message: `The file of the bridge ${place.bridge} has no entry ${place.entry}, which is the server ${name}.`,
      remedy: "Add the entry and restart the bridge, or delete the server.",
    };
  }
  const { secretNames } = report.entry;
  const lacking = secretNames.filter((wanted) => namedSecrets.every((it) => it.name !== wanted));
  if (lacking.length === 0) return undefined;
  const flags = secretNames.map((it) => ` --named-secret ${it}=variable`).join("");
  return {
    message: `The bridge's file gives ${name} secrets that its credentials do not hold: ${lacking.join(", ")}.`,
    remedy: `Run "teamgate server update ${name} --auth bearer${flags}". Then approve it, and set its credentials again.`,
  };
}

/** Undefined unless the server is bridged. */
export function bridgeStateFields(server: ServerRow): MessageInitShape<typeof BridgeStateSchema> | undefined {
  if (!readBridgeUrl(server.url)) return undefined;
  const { at, entry } = server.bridgeReport ?? {};
  const failure = entry?.failure && { ...entry.failure, at: timestamp(new Date(entry.failure.at)) };
  return {
    reportedAt: at ? timestamp(new Date(at)) : undefined,
    entry: entry && { ...entry, failure },
    problem: bridgeProblem(server)?.message,
  };
}

import type { EdgeLimits } from "@teamgate/edge";
import { dataDirFlag } from "../command/definition.ts";
import { many, optional, type Parameter, toggle, withDefault, withVariables } from "../command/parameters.ts";
import { baseUrl, choice, integer, path, port, secretUrl, word } from "../command/values.ts";

const logLevels = ["debug", "info", "warn", "error", "silent"];
export const logLevel = choice("level", Object.fromEntries(logLevels.map((level) => [level, level])));

export const processFlags = {
  host: withDefault(word("address"), "The address to listen on", "127.0.0.1"),
  json: toggle("Once ready, print one line of JSON"),
  logLevel: withDefault(logLevel, "The least level to log", "info"),
};

export const sharedFlags = withVariables({
  ...dataDirFlag,
  ...processFlags,
  allowNetwork: many(word("cidr"), "A private or loopback network in which upstream servers may be"),
  caFile: optional(path("file"), "A PEM file of more certificate authorities to trust for upstream servers"),
});

/** The part that owns a limit also owns its default, which is only shown here. */
function limit(help: string, fallback: number): Parameter<number | undefined> {
  return optional(integer(1), help, String(fallback));
}

export const databaseFlag = withVariables({
  databaseUrl: optional(secretUrl("postgres", "postgresql"), "A Postgres 15+ database", "the embedded one"),
});

export const rootKeyFlag = withVariables({
  rootKeyFile: optional(path("file"), "The file of the vault's root keys", "root.key in the data directory"),
});

export const controlSettings = withVariables({
  ...databaseFlag,
  ...rootKeyFlag,
  leaseMs: limit("How long an edge may serve without hearing from the control plane", 30_000),
  discoveryIntervalMs: limit("How often each server's tools are discovered again", 900_000),
  maxUnitDepth: limit("How deep units may nest", 32),
  maxTools: limit("The most tools of one server", 5000),
  maxPages: limit("The most pages of one server's list of tools", 500),
});

export const edgeLimitFlags = {
  maxRequestBytes: limit("The largest request from an agent", 16 * 2 ** 20),
  maxJsonDepth: limit("How deep a message's JSON may nest", 128),
  maxBufferedReplyBytes: limit("The largest upstream message that the edge holds in memory", 64 * 2 ** 20),
  callTimeoutMs: limit("How long a call may go without progress", 300_000),
  sessionIdleMs: limit("How long an unused session is kept", 1_800_000),
  maxSessionsPerAgent: limit("The most open sessions of one agent", 100),
} satisfies Record<keyof EdgeLimits, Parameter<number | undefined>>;

export const edgeSettings = withVariables({
  redisUrl: optional(
    secretUrl("redis", "rediss"),
    "The Redis in which edges share sessions",
    "sessions stay in memory",
  ),
  allowOrigin: many(baseUrl, "A browser origin that may call the edge"),
  allowHost: many(word("name"), "Another host name under which the edge is reached"),
  ...edgeLimitFlags,
});

const edgePort = withDefault(port, "The edge's port, or 0 for a free one", "7420");
const controlPort = withDefault(port, "The control plane's port, or 0 for a free one", "7421");
const edgePublicUrl = optional(baseUrl, "The URL at which agents reach the edge, behind a proxy");
const controlPublicUrl = optional(baseUrl, "The URL at which others reach the control plane, behind a proxy");

export const upFlags = withVariables({
  edgePort,
  controlPort,
  edgePublicUrl,
  controlPublicUrl,
  ...sharedFlags,
  ...controlSettings,
  ...edgeSettings,
});

export const controlFlags = withVariables({
  port: controlPort,
  publicUrl: controlPublicUrl,
  ...sharedFlags,
  ...controlSettings,
});

export const edgeFlags = withVariables({
  port: edgePort,
  publicUrl: edgePublicUrl,
  controlUrl: optional(baseUrl, "The control plane", "the one that runs on the data directory"),
  edgeTokenFile: optional(path("file"), "A file with an edge token", "edge.token on the control plane's host"),
  ...sharedFlags,
  ...edgeSettings,
});

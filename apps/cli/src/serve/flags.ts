import type { ControlSettings } from "@teamgate/control";
import type { EdgeLimits } from "@teamgate/edge";
import { controlCaFlag, dataDirFlag } from "../command/definition.ts";
import { many, optional, type Parameter, toggle, withDefault, withVariables } from "../command/parameters.ts";
import { baseUrl, choice, integer, origin, path, port, secretUrl, word } from "../command/values.ts";

const logLevels = ["debug", "info", "warn", "error", "silent"];
export const logLevel = choice("level", Object.fromEntries(logLevels.map((level) => [level, level])));

export const defaultShutdownDelayMs = 5000;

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
  proxyResolvesNames: toggle("Let HTTPS_PROXY reach approved servers whose names do not resolve here, unchecked"),
  tlsCertFile: optional(path("file"), "A PEM certificate and its intermediates, with which to serve TLS"),
  tlsKeyFile: optional(path("file"), "The PEM key of that certificate"),
  encryptedNetwork: toggle("State that a proxy or the network encrypts the traffic between edges and control planes"),
  trustedProxy: many(word("cidr"), "Where the proxies are whose X-Forwarded-For names the caller, for throttling"),
  metricsPort: optional(port, "A port for Prometheus metrics, or 0 for a free one", "no metrics"),
  metricsHost: withDefault(word("address"), "The address of that port, which takes no token", "127.0.0.1"),
  shutdownDelayMs: optional(
    integer(0),
    "How long to go on serving after SIGTERM, while readiness fails",
    `${defaultShutdownDelayMs}, and 0 on loopback`,
  ),
});

/** A flag for a limit. `fallback` is only shown in the help: the part that owns the limit applies its default. */
export function limit(help: string, fallback: number): Parameter<number | undefined> {
  return optional(integer(1), help, String(fallback));
}

/** The limits that were given, out of all settings. */
export function givenLimits<Key extends string>(
  flags: Record<Key, unknown>,
  settings: Record<NoInfer<Key>, number | undefined>,
): Partial<Record<Key, number>> {
  const given = Object.entries(settings).filter(([key, value]) => key in flags && value !== undefined);
  return Object.fromEntries(given) as Partial<Record<Key, number>>;
}

export const databaseFlag = withVariables({
  databaseUrl: optional(secretUrl("postgres", "postgresql"), "A Postgres 15+ database", "the embedded one"),
});

export const rootKeyFlag = withVariables({
  rootKeyFile: optional(path("file"), "The file of the vault's root keys", "root.key in the data directory"),
});

export const controlLimitFlags = {
  leaseMs: limit("How long an edge may serve without hearing from the control plane", 30_000),
  discoveryIntervalMs: limit("How often each server's tools are discovered again", 600_000),
  maxUnitDepth: limit("How deep units may nest", 32),
  maxTools: limit("The most tools of one server", 5000),
  maxPages: limit("The most pages of one server's list of tools", 500),
  maxFileWrites: limit("The most writes that one plan or apply of an org file makes", 5000),
  maxFileMs: limit("How long one pass of an org file may keep the org's other writes waiting", 60_000),
  maxFileWaitMs: limit("How long a write waits for an org file that is not an admin's, which then fails", 3000),
  maxImpactSteps: limit("The most pairs of a server and a kind of caller that a preview or plan compares", 2_000_000),
  heldCallTimeoutMs: limit("How long a held call waits for a decision", 86_400_000),
  decisionLifeMs: limit("How long a held call's approval can be used, or its rejection is repeated", 3_600_000),
  heldCallRetentionMs: limit("How long a held call and its arguments are kept after it expires", 604_800_000),
  maxHeldCallsPerAgent: limit("The most calls of one agent that wait for a decision", 20),
  maxHeldArgumentsBytes: limit("The largest arguments of a held call, up to 2 MiB", 262_144),
  webhookRetryMs: limit("The pause before a webhook event's first retry, which then grows", 5000),
} satisfies Record<keyof ControlSettings, unknown>;

export const controlSettings = withVariables({
  ...databaseFlag,
  ...rootKeyFlag,
  allowClientNetwork: many(word("cidr"), "A private network in which OAuth clients may keep their metadata documents"),
  refuseClientDocuments: toggle(
    "Have OAuth clients register instead, where the control plane cannot reach the internet",
  ),
  ...controlLimitFlags,
});

export const edgeLimitFlags = {
  maxRequestBytes: limit("The largest request from an agent", 16 * 2 ** 20),
  maxJsonDepth: limit("How deep a message's JSON may nest", 128),
  maxBufferedReplyBytes: limit("The largest upstream message that the edge holds in memory", 64 * 2 ** 20),
  callTimeoutMs: limit("How long a call may go without progress", 300_000),
  inputTimeoutMs: limit("How long a client has to answer an elicitation, sampling or roots request", 600_000),
  listTimeoutMs: limit("How long a team's or group's list of resources waits for one server", 5000),
  maxBatchSize: limit("The most messages in one batch", 100),
  sessionIdleMs: limit("How long an unused session is kept", 86_400_000),
  maxSessionsPerAgent: limit("The most sessions of one agent, past which its least recently used one ends", 1000),
  maxParkedCallsPerAgent: limit("The most calls of one agent that an edge keeps open while they wait for input", 256),
  holdWaitMs: limit("How long a held call stays open for its approval, before it is told to call again", 20_000),
  maxHeldRequestsPerAgent: limit("The most requests of one agent that an edge keeps open for an approval", 64),
  maxSubscriptions: limit("The most resource subscriptions of one session or stream", 1000),
  maxRequestsPerAgent: limit("The most requests and streams that one agent has open on an edge", 4096),
  maxOpenBytes: limit("The most bytes of requests and replies that an edge holds, with all its workers", 268_435_456),
  maxOpenBytesPerAgent: limit("The most bytes in the requests that one agent has open on an edge", 134_217_728),
  maxCallsPerAgent: limit("The most calls that an edge runs at one server for one agent. As many may wait", 512),
  maxCallsPerServer: limit("The most calls that an edge runs at one server. As many may wait", 2048),
  queueTimeoutMs: limit("How long a call waits for its turn at a server", 10_000),
  breakerFailures: limit("How many calls in a row a server leaves unanswered before its breaker opens", 20),
  breakerPauseMs: limit("The time between the probes of an open breaker", 2000),
  maxCachedViews: limit(
    "The most views, one for each route and agent, in an edge's cache. Each may take 5 kB on average",
    100_000,
  ),
  maxSearchIndexBytes: limit("Roughly the most memory that an edge keeps for compact mode's searches", 128 * 2 ** 20),
  maxFailedLookupsPerSecond: limit(
    "The rate of unknown ids and tokens from one address, past which they are screened in batches",
    20,
  ),
  maxSpoolBytes: limit("The most audit records that wait on an edge's disk, past which it refuses calls", 2 ** 30),
  keepAliveMs: limit("How often a silent reply gets a comment, so that proxies keep it open", 15_000),
  drainMs: limit("How long a shutdown waits for running calls", 10_000),
} satisfies Record<keyof EdgeLimits, unknown>;

export const edgeSettings = withVariables({
  redisUrl: optional(
    secretUrl("redis", "rediss", "redis+sentinel", "rediss+sentinel", "redis+cluster", "rediss+cluster"),
    "The Redis server, sentinels or cluster in which edges share sessions and budgets",
    "the data directory",
  ),
  redisCaFile: optional(path("file"), "A PEM file of the authorities to trust for Redis", "the public ones"),
  allowOrigin: many(origin, "The origin of a page, an extension or an app that may call the edge"),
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
  bridgeConfig: optional(path("file"), "A file of stdio servers, which a bridge runs and registers in the first org"),
  bridgeMaxSessions: limit("The most processes of that bridge, past which the longest idle one ends", 64),
  bridgeSessionIdleMs: limit("How long that bridge keeps an unused process", 1_800_000),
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
  ...controlCaFlag,
  edgeTokenFile: optional(path("file"), "A file with an edge token", "edge.token on the control plane's host"),
  workers: withDefault(integer(0, 256), "How many processes share the port, or 0 for one on each core", "1"),
  ...sharedFlags,
  ...edgeSettings,
});

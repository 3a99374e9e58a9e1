import { join } from "node:path";
import type { Control, ControlOptions } from "@teamgate/control";
import { Secret } from "@teamgate/secret";
import type { Values } from "../command/parameters.ts";
import { recordRunning } from "../session/data-dir.ts";
import { messageOf, systemCode, UsageError } from "../terminal/errors.ts";
import { readToken } from "../terminal/input.ts";
import { ControlThread } from "./control-thread.ts";
import { localBridgeAccess, type OpenedBridge, openFileBridge } from "./file-bridge.ts";
import {
  type controlFlags,
  controlLimitFlags,
  type edgeFlags,
  edgeLimitFlags,
  givenLimits,
  type upFlags,
} from "./flags.ts";
import type { Runtime } from "./lifecycle.ts";
import { openSite, type Site } from "./site.ts";

// Each part is imported only where it starts, so that an edge never loads a database driver or the vault.

type In<Flags> = Values<Flags> & { dataDir: string };

export interface ControlReady {
  readonly controlUrl: string;
  readonly adminTokenFile: string;
  readonly edgeTokenFile: string;
}

export interface UpReady extends ControlReady {
  readonly edgeUrl: string;
  readonly bridgeUrl?: string;
  readonly metricsUrl?: string;
}

export function rootKeysFrom(env: NodeJS.ProcessEnv, rootKeyFile: string | undefined): Secret | undefined {
  const inVariable = env.TEAMGATE_ROOT_KEY;
  // Empty is not unset: a key that failed to arrive must not be replaced by a new one on disk.
  if (inVariable?.trim() === "") throw new UsageError("TEAMGATE_ROOT_KEY is empty. Give it the key, or unset it.");
  if (inVariable !== undefined && rootKeyFile !== undefined) {
    throw new UsageError("Give only one of --root-key-file and TEAMGATE_ROOT_KEY.");
  }
  return inVariable === undefined ? undefined : new Secret(inVariable);
}

export async function openControl(
  runtime: Runtime,
  settings: In<typeof controlFlags>,
  { shutdownDelayMs, ...site }: Site,
  start = async (options: ControlOptions): Promise<Control> =>
    (await import("@teamgate/control")).startControl(options),
): Promise<{ ready: ControlReady; localUrl: string; edgeId?: string; record(edgeUrl?: string): Promise<void> }> {
  const { dataDir, databaseUrl, host, port, publicUrl, rootKeyFile } = settings;
  const rootKeys = rootKeysFrom(runtime.session.io.env, rootKeyFile);

  const control = await runtime.session.progress.during("Opening the database", () =>
    start({
      dataDir,
      databaseUrl,
      host,
      port,
      publicUrl,
      rootKeyFile,
      rootKeys,
      ...site,
      ...givenLimits(controlLimitFlags, settings),
      refusesClientDocuments: settings.refuseClientDocuments,
      trustedProxies: settings.trustedProxy,
      logger: runtime.logger.child({ part: "control" }),
    }),
  );
  runtime.onStop(() => control.close());
  runtime.onDrain(() => control.drain(), shutdownDelayMs);
  const { url: controlUrl, localUrl, adminTokenFile, edgeTokenFile, edgeId } = control;
  const keyFile = rootKeys === undefined ? (rootKeyFile ?? join(dataDir, "root.key")) : undefined;
  return {
    ready: { controlUrl, adminTokenFile, edgeTokenFile },
    localUrl,
    edgeId,
    record: async (edgeUrl) =>
      runtime.onStop(await recordRunning(dataDir, { controlUrl: localUrl, edgeUrl, rootKeyFile: keyFile })),
  };
}

export async function openEdge(
  runtime: Runtime,
  settings: Omit<In<typeof edgeFlags>, "controlUrl" | "controlCaFile" | "edgeTokenFile" | "workers">,
  { shutdownDelayMs, ...site }: Site,
  control: { controlUrl: string; controlCaFile?: string; edgeToken: Secret; edgeId?: string },
): Promise<string> {
  const { host, port, publicUrl, redisUrl, allowOrigin: allowedOrigins, allowHost: allowedHosts } = settings;
  const { startEdge } = await import("@teamgate/edge");
  const edge = await startEdge({
    ...control,
    host,
    port,
    publicUrl,
    redisUrl,
    allowedOrigins,
    allowedHosts,
    trustedProxies: settings.trustedProxy,
    ...site,
    dataDir: settings.dataDir,
    redisCaFile: settings.redisCaFile,
    limits: givenLimits(edgeLimitFlags, settings),
    logger: runtime.logger.child({ part: "edge" }),
  });
  runtime.onStop(() => edge.close());
  runtime.onDrain(() => edge.drain(), shutdownDelayMs);
  return edge.url;
}

/** Makes a listener's error name the right flag, since `up` has two ports and no `--port`. */
function namePortFlag(flag: string): (cause: unknown) => never {
  return (cause) => {
    throw systemCode(cause) === "EADDRINUSE" ? new Error(`${messageOf(cause)} Its flag is ${flag}.`, { cause }) : cause;
  };
}

/** The bridge of `up`. Only this process needs to reach it, so it takes a free port on loopback. */
function openOwnBridge(runtime: Runtime, config: string, settings: In<typeof upFlags>): Promise<OpenedBridge> {
  const {
    dataDir,
    rootKeyFile,
    tlsKeyFile,
    bridgeMaxSessions: maxSessions,
    bridgeSessionIdleMs: sessionIdleMs,
  } = settings;
  const limits = { ...(maxSessions && { maxSessions }), ...(sessionIdleMs && { sessionIdleMs }) };
  return openFileBridge(runtime, {
    config,
    dataDir,
    host: "127.0.0.1",
    port: 0,
    limits,
    secretFiles: [rootKeyFile, tlsKeyFile],
  });
}

/** The control plane and an edge in one process, each on a thread of its own. */
export async function openBoth(runtime: Runtime, settings: In<typeof upFlags>): Promise<UpReady> {
  // First, so that both threads load their code at once.
  const thread = new ControlThread(runtime);
  // Before anything is opened, so that a bad file changes nothing.
  const bridge = settings.bridgeConfig ? await openOwnBridge(runtime, settings.bridgeConfig, settings) : undefined;
  const { isLoopbackHost, loopbackNetworks } = await import("@teamgate/egress");
  // A gateway that listens only on loopback may also reach servers on loopback.
  const allowNetwork = [...settings.allowNetwork, ...(isLoopbackHost(settings.host) ? loopbackNetworks : [])];
  const siteSettings = { ...settings, allowNetwork, ownBridgePort: bridge && Number(new URL(bridge.url).port) };
  const site = await openSite(runtime, siteSettings, "teamgate");

  const controlSettings = { ...settings, port: settings.controlPort, publicUrl: settings.controlPublicUrl };
  const [{ ready, localUrl, edgeId, record }] = await Promise.all([
    openControl(runtime, controlSettings, site, (options) => thread.start(options, siteSettings, site)).catch(
      namePortFlag("--control-port"),
    ),
    import("@teamgate/edge"),
  ]);

  await bridge?.join(await localBridgeAccess(runtime.session.io, settings.dataDir, localUrl));

  const edgeToken = await readToken(runtime.session.io, "edge", ready.edgeTokenFile);
  const edgeSettings = { ...settings, port: settings.edgePort, publicUrl: settings.edgePublicUrl };
  // The edge's traffic with the control plane never leaves this host, whatever address the control plane listens on.
  const edgeSite = { ...site, egress: thread.sharingListeners(site.egress), encryptedNetwork: true };
  const edgeUrl = await openEdge(runtime, edgeSettings, edgeSite, { controlUrl: localUrl, edgeToken, edgeId }).catch(
    namePortFlag("--edge-port"),
  );
  await record(edgeUrl);
  return { edgeUrl, ...ready, bridgeUrl: bridge?.url, metricsUrl: site.telemetry.metrics?.url };
}

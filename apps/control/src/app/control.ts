import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { Egress } from "@teamgate/egress";
import { type Certificate, trustProxies } from "@teamgate/listener";
import type { Secret } from "@teamgate/secret";
import type { Telemetry } from "@teamgate/telemetry";
import type { Logger } from "pino";
import { createRpcHandler } from "../api/server/handler.ts";
import { declareServices } from "../api/server/router.ts";
import { AuditSigner } from "../kernel/audit-signer.ts";
import { followDatabase } from "../kernel/epoch.ts";
import { type ControlSettings, defaultControlSettings } from "../kernel/settings.ts";
import { Database } from "../platform/database/database.ts";
import { migrate } from "../platform/database/migrate.ts";
import { connectDatabase } from "../platform/database/open.ts";
import { createSignals } from "../platform/database/signals.ts";
import { leaveEmbeddedBehind } from "../platform/embedded/left-behind.ts";
import { lockDataDir, prepareDataDir } from "../platform/files/data-dir.ts";
import { withRoutes } from "../platform/http/route.ts";
import { createProbes, startServing } from "../platform/http/serving.ts";
import { addGauges } from "../platform/telemetry/observe.ts";
import { edgeStateKey, openInstanceSecret } from "../platform/vault/instance-secrets.ts";
import { Keyring } from "../platform/vault/keyring.ts";
import { Vault } from "../platform/vault/vault.ts";
import { bootstrap, prepareOwnEdge } from "./bootstrap.ts";
import { Cleanup } from "./cleanup.ts";
import { takeOverFromOlder } from "./upgrade.ts";
import { wire } from "./wiring.ts";

export interface ControlOptions extends Partial<ControlSettings> {
  /** OAuth clients must register, since the metadata documents that they would name are out of reach. */
  readonly refusesClientDocuments?: boolean;
  readonly dataDir: string;
  /** Without one, the embedded database in the data directory is used. */
  readonly databaseUrl?: Secret;
  readonly host: string;
  readonly port: number;
  readonly publicUrl?: string;
  readonly certificate?: Certificate;
  /** The operator's word that edges on other hosts may be answered without TLS. */
  readonly encryptedNetwork?: boolean;
  /** The CIDRs of the proxies whose `X-Forwarded-For` says who a caller is. */
  readonly trustedProxies?: string[];
  readonly rootKeyFile?: string;
  /** The value of TEAMGATE_ROOT_KEY. */
  readonly rootKeys?: Secret;
  readonly egress: Egress;
  readonly logger: Logger;
  readonly telemetry?: Telemetry;
  /** An edge will run in this process, under the `edgeId` that is returned. */
  readonly withEdge?: boolean;
}

export interface Control {
  readonly url: string;
  /** For this host alone, and never TLS. */
  readonly localUrl: string;
  readonly adminTokenFile: string;
  readonly edgeTokenFile: string;
  readonly firstStart: boolean;
  readonly edgeId?: string;
  /** Readiness fails from now on, and `close` will let running requests finish first. */
  drain(): void;
  close(): Promise<void>;
}

/** Starts a control plane. If that fails, nothing is left open, and the error's message is fit to print. */
export async function startControl(options: ControlOptions): Promise<Control> {
  const cleanup = new Cleanup();
  try {
    return { ...(await start(options, cleanup)), close: () => cleanup.run() };
  } catch (error) {
    await cleanup.run();
    throw error;
  }
}

async function start(options: ControlOptions, cleanup: Cleanup): Promise<Omit<Control, "close">> {
  const { databaseUrl, logger, egress, refusesClientDocuments } = options;
  const addressOf = trustProxies(options.trustedProxies ?? []);
  const files = await prepareDataDir(options.dataDir, options.rootKeyFile);
  if (!databaseUrl || options.withEdge) cleanup.add(await lockDataDir(files.dataDir));
  const connection = await connectDatabase(files.dataDir, databaseUrl);
  cleanup.add(connection.close);
  await migrate(connection.pool);

  const settings = settingsOf(options);
  const database = new Database(connection.pool, { leaseWaitMs: settings.leaseMs / 2 });
  const vault = new Vault(new Keyring(files.rootKeyFile, options.rootKeys));
  const firstStart = await bootstrap(database, vault, files, logger);
  if (databaseUrl) await leaveEmbeddedBehind(files.dataDir);
  await database.writeInstance(takeOverFromOlder);
  await database.writeInstance((sql) => followDatabase(sql, logger));
  const edgeId = options.withEdge ? await prepareOwnEdge(database, files) : undefined;
  // Nobody else can have the embedded database open, so any replica on record has crashed.
  if (!databaseUrl) await database.writeInstance((sql) => sql`delete from replicas`);

  const stateKey = await database.readInstance((sql) => openInstanceSecret(sql, vault, edgeStateKey));
  egress.joinInstance(Buffer.from(stateKey.reveal(), "base64"));

  const auditSigner = await AuditSigner.open(database, vault);
  const replicaId = randomUUID();
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  cleanup.add(() => stop.abort());
  const signals = await createSignals(connection, replicaId, stop.signal);
  const publicUrl = (): string => options.publicUrl?.replace(/\/+$/, "") ?? listener.url;
  const wiring = wire({
    database,
    vault,
    auditSigner,
    signals,
    egress,
    settings,
    logger,
    stopping: stop.signal,
    publicUrl,
    refusesClientDocuments,
  });

  const probes = createProbes(database);
  if (options.telemetry?.metrics) addGauges(options.telemetry.metrics, database, probes);
  const rpcs = createRpcHandler(wiring.kernel, declareServices(wiring.handlers), probes, { ...options, addressOf });
  const listener = await startServing(
    options,
    probes,
    withRoutes({ logger, publicUrl }, wiring.routes, addressOf, rpcs),
  );
  const background = wiring.runBackground(replicaId, listener.url);
  cleanup.add(() => wiring.drain());
  cleanup.add(async () => {
    // Still listening, since a running write may be waiting to hear from the edges.
    if (probes.draining) await listener.finish();
    stop.abort();
    return Promise.all([listener.close(), ...background]);
  });
  const { adminTokenFile, edgeTokenFile } = files;
  const { url, localUrl } = listener;
  return { url, localUrl, adminTokenFile, edgeTokenFile, firstStart, edgeId, drain: () => probes.drain() };
}

function settingsOf(options: Partial<ControlSettings>): ControlSettings {
  const settings = { ...defaultControlSettings };
  for (const name of Object.keys(settings) as (keyof ControlSettings)[])
    settings[name] = options[name] ?? settings[name];
  return settings;
}

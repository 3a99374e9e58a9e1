import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { type Clients, createClients, localBridge, reasonOf } from "@teamgate/api";
import type { BridgeLimits, ControlPlane } from "@teamgate/bridge";
import { readPrivateFile, writeTokenFile } from "@teamgate/files";
import type { Certificate } from "@teamgate/listener";
import { Secret } from "@teamgate/secret";
import type { Logger } from "pino";
import { homeOf } from "../import/places.ts";
import { type ControlAccess, controlTransport } from "../session/control-access.ts";
import { defaultDataDir } from "../session/data-dir.ts";
import { readToken } from "../terminal/input.ts";
import type { Io } from "../terminal/io.ts";
import type { Runtime } from "./lifecycle.ts";

interface Settings {
  readonly config: string;
  readonly dataDir: string;
  readonly host: string;
  readonly port: number;
  readonly certificate?: Certificate;
  readonly allowedHosts?: string[];
  readonly limits: Partial<BridgeLimits>;
  /** Keys and tokens outside the data directory, which no server may see either. */
  readonly secretFiles: readonly (string | undefined)[];
}

export interface OpenedBridge {
  readonly url: string;
  readonly entries: readonly string[];
  /** Registers the file's servers, and begins to serve them. */
  join(access: ControlAccess, options?: { caFile?: string; publicUrl?: string }): Promise<void>;
}

/** Above the longest that the control plane holds a poll, which is a sixth of its lease. */
const minTimeoutMs = 15_000;

/** Reads and checks the file, and opens the port. Until `join`, nothing is changed anywhere. */
export async function openFileBridge(
  runtime: Runtime,
  { config, dataDir, secretFiles, ...rest }: Settings,
): Promise<OpenedBridge> {
  const { io } = runtime.session;
  const logger = runtime.logger.child({ part: "bridge" });
  const [{ readBridgeFile }, { EntryProblem, startFileBridge }] = await Promise.all([
    import("../import/bridge-file.ts"),
    import("@teamgate/bridge"),
  ]);
  const { entries, hide: withheld, problemWith } = await readBridgeFile(io, config);
  const hidden = [dataDir, defaultDataDir(io.env), config, ...secretFiles].filter((path) => path !== undefined);
  const machine = {
    env: io.env,
    home: homeOf(io.env),
    hidden,
    withheld,
    packagesDir: join(dataDir, "bridge-packages"),
  };
  const bridge = await startFileBridge({ ...rest, entries, machine, logger }).catch((error: unknown) => {
    throw error instanceof EntryProblem ? problemWith(error.entry, error.message) : error;
  });
  runtime.onStop(bridge.close);
  return {
    url: bridge.url,
    entries: entries.map(({ name }) => name),
    async join(access, { caFile, publicUrl } = {}) {
      // Once more, so that it closes before a control plane that has started since.
      runtime.onStop(bridge.close);
      const { bridges } = createClients(await controlTransport(access, caFile));
      await bridge.join(controlPlane(bridges, logger), publicUrl);
    },
  };
}

/** The token of the bridge on the control plane's own host. The host's admin token makes it the first time. */
export async function localBridgeAccess(io: Io, dataDir: string, url: string): Promise<ControlAccess> {
  const source = join(dataDir, "bridge.token");
  const kept = await readPrivateFile(source);
  if (kept) return { url, source, token: kept };
  const adminFile = join(dataDir, "admin.token");
  try {
    const admin = { url, source: adminFile, token: await readToken(io, "member", adminFile) };
    const { instance } = createClients(await controlTransport(admin));
    const token = new Secret((await instance.createEdgeToken({ name: localBridge, bridge: true })).token);
    await writeTokenFile(source, token);
    return { url, source, token };
  } catch (cause) {
    if (reasonOf(cause) === "unavailable") throw cause;
    const command = `teamgate edge-token create ${localBridge} --bridge --save-to ${source}`;
    throw new Error(
      `The bridge has no token, and ${adminFile} cannot make one. An operator makes it with: ${command}`,
      { cause },
    );
  }
}

function controlPlane(client: Clients["bridges"], logger: Logger): ControlPlane {
  const runId = randomUUID();
  let timeoutMs = minTimeoutMs;
  return {
    async sync({ url, entries, seen }, signal) {
      const reports = entries.map(({ failure, secretNames, ...rest }) => ({
        ...rest,
        secretNames: [...secretNames],
        failure: failure && { what: failure.what, stderr: [...failure.lines], at: timestampFromDate(failure.at) },
      }));
      const reply = await client.syncBridge(
        { runId, url, entries: reports, seenRevision: seen },
        { signal, timeoutMs },
      );
      timeoutMs = Math.max(minTimeoutMs, reply.leaseMs / 2);
      for (const server of reply.takenNames) {
        logger.error({ server }, "an entry is not registered, since another server has its name; rename one of them");
      }
      return reply;
    },
    async redeem(tickets, withValues) {
      const { revision, holders } = await client.redeemTickets({ tickets: [...tickets], withValues }, { timeoutMs });
      const callers = holders.map(({ entry, agentId, identity, values }) => {
        const secrets = Object.entries(values).map(([name, value]) => [name, new Secret(value)] as const);
        return entry ? { entry, agentId, identity, values: new Map(secrets) } : undefined;
      });
      return { revision, callers };
    },
  };
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { createConnectTransport } from "@connectrpc/connect-node";
import { bearerAuth, type Clients, createClients } from "@teamgate/api";
import { createDatabase } from "./database.ts";
import { runDir, tempDir } from "./run.ts";
import { type Service, startService } from "./service.ts";

const cli = join(import.meta.dirname, "../../../apps/cli");

/** The command line that runs the CLI from its source, for a test that watches or changes its modules. */
export const teamgateFromSource: readonly string[] = [process.execPath, join(cli, "src/main.ts")];

/** The command line that runs the CLI: the compiled one where `./dev` has seen to it that it is current. */
export const teamgate: readonly string[] = process.env.TESTKIT_COMPILED
  ? [process.execPath, join(cli, "dist/teamgate.js")]
  : teamgateFromSource;

/** The command line that runs the CLI from its source, after a module that hooks into the loading of the others. */
export function teamgatePreloading(moduleUrl: string): string[] {
  return teamgateFromSource.toSpliced(1, 0, `--import=${moduleUrl}`);
}

type Variables = Readonly<Record<string, string | undefined>>;

export interface CliOptions {
  stdin?: string | Uint8Array;
  env?: Variables;
  timeoutMs?: number;
}

export interface CliResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface UpReady {
  edgeUrl: string;
  controlUrl: string;
  adminTokenFile: string;
  edgeTokenFile: string;
  bridgeUrl?: string;
  metricsUrl?: string;
}

export interface SystemOptions {
  database?: "postgres" | "embedded";
  /** More flags for `teamgate up`. */
  args?: string[];
  env?: Variables;
}

export interface System extends UpReady {
  /** The process that runs now. */
  readonly pid: number;
  dataDir: string;
  databaseUrl: string | undefined;
  adminToken: string;
  edgeToken: string;
  admin: Clients;
  as(token: string): Clients;
  /** Runs a command as on the system's host, so as its admin. */
  cli(args: string[], options?: CliOptions): Promise<CliResult>;
  /** Everything that the system has logged, across restarts. */
  logs(): string;
  /** Ends the process with SIGKILL, and keeps the data. */
  kill(): Promise<void>;
  /** Stops the process if it runs, and starts it again on the same data and ports. */
  restart(): Promise<void>;
  /** Stops the process and drops its database. */
  stop(): Promise<void>;
}

/** The developer's own settings and gateways must not reach a test. */
function isolated(env: Variables = {}): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(TEAMGATE|OTEL)_/.test(name));
  const folder = (name: string): string => join(runDir(), "t", name);
  const own = {
    // So that a bridge finds the sandbox that `./dev` has installed, also when vitest is run directly.
    PATH: [process.env.PATH, join(cli, "../../.tools/bubblewrap/bin")].join(delimiter),
    XDG_DATA_HOME: folder("data"),
    TEAMGATE_SAMPLE_DIR: folder("sample"),
    NODE_COMPILE_CACHE: folder("compiled"),
  };
  return { ...Object.fromEntries(inherited), ...own, ...env };
}

/** Runs a command line to its end. */
export async function runToEnd(
  [program = "", ...args]: readonly string[],
  { stdin, env, timeoutMs = 100_000 }: CliOptions = {},
): Promise<CliResult> {
  const child = spawn(program, args, { env: isolated(env), timeout: timeoutMs, killSignal: "SIGKILL" });
  // A command may well end without reading its input.
  child.stdin.on("error", () => undefined).end(stdin);
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { code: child.exitCode, stdout, stderr };
}

/** Starts a long-running command with `--json` among its arguments. `ready` is the line that it prints. */
export async function startServing<Ready>(
  [command = "", ...args]: readonly string[],
  env?: Variables,
): Promise<Service<Ready>> {
  const service = await startService({ command, args, env: isolated(env), ready: /^.*\n/ });
  return { ...service, ready: JSON.parse(service.ready[0]) as Ready };
}

export async function tokenIn(file: string): Promise<string> {
  return (await readFile(file, "utf8")).trim();
}

export function clientsFor(controlUrl: string, token: string): Clients {
  const interceptors = [bearerAuth(token)];
  return createClients(createConnectTransport({ baseUrl: controlUrl, httpVersion: "1.1", interceptors }));
}

/** A real `teamgate up` process with a data directory and a database of its own. */
export async function startSystem(options: SystemOptions = {}): Promise<System> {
  const dataDir = join(await tempDir(), "data");
  const database = options.database === "embedded" ? undefined : await createDatabase();
  // As variables, so that `options.args` can override them.
  const start = (edgePort: string, controlPort: string): Promise<Service<UpReady>> =>
    startServing([...teamgate, "up", "--json", ...(options.args ?? [])], {
      TEAMGATE_DATA_DIR: dataDir,
      TEAMGATE_DATABASE_URL: database?.url,
      TEAMGATE_EDGE_PORT: edgePort,
      TEAMGATE_CONTROL_PORT: controlPort,
      // Most tests have nobody who would approve a held call.
      TEAMGATE_HOLD_WAIT_MS: "1",
      ...options.env,
    });

  let served = await start("0", "0");
  let earlierLogs = "";
  const { ready } = served;
  const adminToken = await tokenIn(ready.adminTokenFile);
  return {
    ...ready,
    get pid() {
      return served.pid;
    },
    dataDir,
    databaseUrl: database?.url,
    adminToken,
    edgeToken: await tokenIn(ready.edgeTokenFile),
    admin: clientsFor(ready.controlUrl, adminToken),
    as: (token) => clientsFor(ready.controlUrl, token),
    cli: (args, options) =>
      runToEnd([...teamgate, ...args], { ...options, env: { TEAMGATE_DATA_DIR: dataDir, ...options?.env } }),
    logs: () => earlierLogs + served.logs(),
    kill: () => served.kill(),
    async restart() {
      await served.stop();
      const next = await start(new URL(ready.edgeUrl).port, new URL(ready.controlUrl).port);
      earlierLogs += served.logs();
      served = next;
    },
    async stop() {
      await served.stop();
      await database?.drop();
    },
  };
}

/** One more `teamgate edge` for a control plane, allowed to reach upstreams on loopback. */
export async function startEdgeProcess(
  system: Pick<UpReady, "controlUrl" | "edgeTokenFile">,
  args: string[] = [],
): Promise<Service<{ edgeUrl: string }> & { edgeUrl: string }> {
  const served = await startServing<{ edgeUrl: string }>([...teamgate, "edge", "--json", ...args], {
    TEAMGATE_CONTROL_URL: system.controlUrl,
    TEAMGATE_EDGE_TOKEN_FILE: system.edgeTokenFile,
    TEAMGATE_PORT: "0",
    TEAMGATE_ALLOW_NETWORK: "127.0.0.0/8",
  });
  return { ...served, ...served.ready };
}

import type { RequestListener, Server } from "node:http";
import { hostname } from "node:os";
import { bind, type Certificate, createWebServer } from "@teamgate/listener";
import type { Secret } from "@teamgate/secret";
import type { Logger } from "pino";
import { type Names, requireToken } from "./admit.ts";
import type { Caller } from "./caller.ts";
import { type Entry, secretNamesOf } from "./entry.ts";
import { createHandler } from "./handler.ts";
import { type BridgeLimits, defaultBridgeLimits } from "./limits.ts";
import { trialHandshake } from "./message.ts";
import { Pool } from "./pool.ts";
import { Refusal } from "./refusal.ts";
import type { Machine } from "./sandbox/sandbox.ts";
import { openSources, type Source } from "./source.ts";
import { type ControlPlane, type EntryReport, Tickets } from "./tickets.ts";

interface CommonOptions extends Names {
  port: number;
  certificate?: Certificate;
  logger: Logger;
  limits?: Partial<BridgeLimits>;
}

export interface BridgeOptions extends CommonOptions {
  token: Secret;
  target: { command: string; args: string[] } | { sseUrl: string };
  /** Whether a client's roots are passed on to the server. */
  relayRoots?: boolean;
  /** Aborts a start that is still waiting for the server. */
  signal?: AbortSignal;
}

export interface FileBridgeOptions extends CommonOptions {
  entries: readonly Entry[];
  machine: Machine;
}

export interface Bridge {
  /** With one command, the URL of its MCP endpoint. With a file, the URL below which each entry has one. */
  url: string;
  /** Resolves once every process that the bridge started has gone. */
  close(): Promise<void>;
}

export interface FileBridge extends Bridge {
  /** Registers the entries, and begins to serve. Edges will be sent to `url`. */
  join(control: ControlPlane, url?: string): Promise<void>;
}

const endpointPath = "/mcp";
const tokenHolder: Caller = { entry: "", agentId: "", identity: "", values: new Map() };

/**
 * Serves one server to whoever has the token. It resolves once the server has proved that it answers `initialize`, and
 * rejects with an Error fit to print.
 */
export async function startBridge(options: BridgeOptions): Promise<Bridge> {
  const { token, target, logger, relayRoots = false } = options;
  if (!/^[!-~]+$/.test(token.reveal())) {
    throw new Error("The bridge's token must be printable ASCII without spaces, and not empty.");
  }
  const limits = { ...defaultBridgeLimits, ...options.limits };
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("TEAMGATE_"));
  const env = new Map(inherited.map(([name, value = ""]) => [name, [value]]));
  const entry: Entry = {
    name: "",
    target: "command" in target ? { ...target, env, sandbox: false } : target,
    isolation: "session",
    relayRoots,
  };
  const sources = await openSources([entry], limits);
  const pool = new Pool({ sources, limits, logger, lastsWhileListening: true });
  const handler = createHandler({
    names: options,
    pool,
    limits,
    logger,
    admit({ headers }, path) {
      requireToken(headers, token);
      if (path !== endpointPath) throw new Refusal(404, `The MCP endpoint is ${endpointPath}.`);
      return tokenHolder;
    },
  });
  const server = createWebServer(options.certificate, {}, handler);
  const close = (): Promise<void> => shutDown(server, pool, sources);
  try {
    await tryHandshake(pool, options.signal).catch((cause: Error) => {
      throw new Error(`Cannot bridge ${explainFailure(target, cause)}`, { cause });
    });
    return { url: (await listen(server, options)) + endpointPath, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * Checks the entries and opens the port, but starts no server and changes nothing. It rejects with an `EntryProblem`,
 * or another Error fit to print.
 */
export async function startFileBridge(options: FileBridgeOptions): Promise<FileBridge> {
  const { entries, logger } = options;
  const limits = { ...defaultBridgeLimits, ...options.limits };
  const sources = await openSources(entries, limits, options.machine);
  let tickets: Tickets | undefined;
  const pool = new Pool({ sources, limits, logger, lastsWhileListening: false, onChange: () => tickets?.reportSoon() });
  const handler = createHandler({
    names: options,
    pool,
    limits,
    logger,
    admit(request, path) {
      if (!tickets) throw new Refusal(503, "The bridge is starting.");
      return tickets.admit(request, path);
    },
  });
  const server = createWebServer(options.certificate, {}, withProbes(handler));
  const report = (): EntryReport[] =>
    entries.map(({ name, target }) => ({
      name,
      secretNames: secretNamesOf({ target }),
      sandboxed: !("sandbox" in target) || target.sandbox !== false,
      ...pool.stateOf(name),
    }));
  function close(): Promise<void> {
    tickets?.stop();
    return shutDown(server, pool, sources);
  }
  const url = await listen(server, options).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  for (const [name, { given }] of sources) logger.info({ server: name, ...given }, "serving an entry");
  return {
    url,
    close,
    join(control, publicUrl = url) {
      tickets = new Tickets(control, pool, logger);
      return tickets.start(publicUrl, report);
    },
  };
}

function withProbes(handler: RequestListener): RequestListener {
  return (request, response) =>
    request.url === "/livez" || request.url === "/readyz" ? void response.end("ok\n") : handler(request, response);
}

async function listen(server: Server, options: CommonOptions): Promise<string> {
  const { port, local, onEveryInterface } = await bind(server, "the bridge", options);
  return `${options.certificate ? "https" : "http"}://${onEveryInterface ? `${hostname()}:${port}` : local}`;
}

async function shutDown(server: Server, pool: Pool, sources: ReadonlyMap<string, Source>): Promise<void> {
  server.close();
  await pool.close();
  server.closeAllConnections();
  await Promise.all(sources.values().map((source) => source.close?.()));
}

/** It leaves out arguments and queries, which may hold secrets. */
function explainFailure(target: BridgeOptions["target"], { message }: Error): string {
  if ("command" in target) {
    return `${JSON.stringify(target.command)}. ${message} Check that the command runs an MCP server on stdio; what it wrote is in the log.`;
  }
  const { origin, pathname } = new URL(target.sseUrl);
  return `${origin}${pathname}. ${message} Check that this is the URL of its event stream. A Streamable HTTP server needs no bridge.`;
}

async function tryHandshake(pool: Pool, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  const session = await pool.open(tokenHolder, trialHandshake);
  signal?.addEventListener("abort", () => void session.end("The start was given up."));
  const reply = await session.initialize(trialHandshake);
  if (reply.error !== undefined) throw new Error(`The server refused initialize: ${JSON.stringify(reply.error)}.`);
  await session.end("The trial is over.");
}

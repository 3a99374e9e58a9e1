import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { BridgeLimits } from "@teamgate/bridge";
import { writePrivateFile } from "@teamgate/files";
import { mintToken } from "@teamgate/secret";
import { controlCaFlag, dataDirFlag, hostCommand } from "../command/definition.ts";
import { many, optional, toggle, type Values, withDefault, withVariables } from "../command/parameters.ts";
import { anyText, baseUrl, path, port, word } from "../command/values.ts";
import type { ControlAccess } from "../session/control-access.ts";
import { UsageError } from "../terminal/errors.ts";
import { parseToken, readToken } from "../terminal/input.ts";
import { shellWord } from "../terminal/printable.ts";
import { localBridgeAccess, openFileBridge } from "./file-bridge.ts";
import { givenLimits, limit, processFlags, sharedFlags } from "./flags.ts";
import { type Runtime, serve } from "./lifecycle.ts";
import { openCertificate } from "./site.ts";

export const bridgeLimitFlags = {
  maxRequestBytes: limit("The largest request", 16 * 2 ** 20),
  maxMessageBytes: limit("The largest message from the server", 64 * 2 ** 20),
  maxSessions: limit("The most processes and HTTP+SSE connections, past which the longest idle one ends", 64),
  sessionIdleMs: limit("How long an unused session or process is kept", 1_800_000),
  startTimeoutMs: limit("How long the server may take to start", 120_000),
} satisfies Record<keyof BridgeLimits, unknown>;

const flags = {
  config: optional(path("file"), "A file of servers in the mcpServers form, in place of one target"),
  port: withDefault(port, "The port, or 0 for a free one", "7422"),
  tokenFile: optional(
    path("file"),
    "The file of the bridge's token. With one target, it is made if missing",
    "one in the data directory",
  ),
  ...processFlags,
  ...dataDirFlag,
  allowHost: many(word("name"), "A host name under which the bridge is reached"),
  controlUrl: optional(baseUrl, "With --config: the control plane", "the one that runs on the data directory"),
  ...controlCaFlag,
  publicUrl: optional(baseUrl, "With --config: the URL at which edges and control planes reach the bridge"),
  tlsCertFile: { ...sharedFlags.tlsCertFile, variable: undefined },
  tlsKeyFile: { ...sharedFlags.tlsKeyFile, variable: undefined },
  encryptedNetwork: toggle("With --config: state that a proxy or the network encrypts the bridge's traffic"),
  relayRoots: toggle("Let clients give the server their roots, which it may take as directories to open on this host"),
  ...bridgeLimitFlags,
};

export const bridge = hostCommand({
  summary: "Serve stdio and HTTP+SSE servers as Streamable HTTP",
  details:
    "With --config it registers each server of the file, and runs it in a sandbox with its caller's secrets. For one server behind a token, put the command after --, as in `teamgate bridge -- npx -y @modelcontextprotocol/server-filesystem /srv/docs`.",
  args: { target: many(anyText, "A command with its arguments, or the URL of an HTTP+SSE server") },
  // The bridge has its own prefix, so that the gateway's port and the user's token file are never taken for the
  // bridge's.
  flags: withVariables(flags, "TEAMGATE_BRIDGE_"),
  async run({ target: words, ...input }, session) {
    const { config, host, port, logLevel, relayRoots } = input;
    if (config !== undefined) {
      if (words.length > 0 || relayRoots) throw new UsageError("With --config, the file says all about the servers.");
      return serve(session, logLevel, (runtime) => serveFile(runtime, config, input));
    }
    const { io, out } = session;
    const [first = "", ...args] = words;
    const isUrl = /^https?:\/\//i.test(first);
    if (first === "" || (isUrl && args.length > 0))
      throw new UsageError("Give --config, one URL, or a command after --.");

    const ownFile = `${hash("sha256", JSON.stringify(words)).slice(0, 16)}.token`;
    const { tokenFile = join(session.dataDir, "bridges", ownFile) } = input;
    if (!existsSync(tokenFile)) await writePrivateFile(tokenFile, mintToken("bridge").reveal());
    const token = await readToken(io, "bridge", tokenFile);

    await serve(session, logLevel, async (runtime) => {
      const { logger, onStop } = runtime;
      const certificate = await openCertificate(runtime, input);
      const target = isUrl ? { sseUrl: first } : { command: first, args };
      const limits = givenLimits(bridgeLimitFlags, input);
      const options = {
        target,
        token,
        host,
        port,
        certificate,
        allowedHosts: input.allowHost,
        relayRoots,
        limits,
        logger,
      };
      const stopping = new AbortController();
      const starting = import("@teamgate/bridge").then(({ startBridge }) =>
        startBridge({ ...options, signal: stopping.signal }),
      );
      // This must also work during the start: the server is in a process group of its own, which Ctrl-C does not reach.
      onStop(async () => {
        stopping.abort();
        await (await starting.catch(() => undefined))?.close();
      });
      const { url } = await starting;
      if (out.format === "json") return out.line(JSON.stringify({ url, tokenFile }));
      out.line(`The bridge is running at ${url}. To give it to a team:`);
      out.line(`  teamgate server register NAME ${shellWord(url)} --auth bearer --unit UNIT`);
      out.line(`  teamgate credential set NAME --unit UNIT --secret-file ${shellWord(tokenFile)}`);
      out.line("  teamgate server approve NAME");
      out.line("  teamgate binding approve NAME UNIT");
    });
  },
});

async function serveFile(runtime: Runtime, config: string, input: Values<typeof flags>): Promise<void> {
  const { io, out, host: findHost } = runtime.session;
  const { host, port, publicUrl, tokenFile, encryptedNetwork } = input;
  const { isLoopbackHost } = await import("@teamgate/egress");
  const { dataDir, running } = await findHost();
  const certificate = await openCertificate(runtime, input);
  const isInClear = (url: string): boolean => url.startsWith("http:") && !isLoopbackHost(new URL(url).hostname);
  if (!encryptedNetwork && ((!certificate && !isLoopbackHost(host)) || isInClear(publicUrl ?? ""))) {
    throw new UsageError(
      "Edges' tickets would cross the network unencrypted. Give --tls-cert-file and --tls-key-file, or --encrypted-network if a proxy or the network encrypts.",
    );
  }
  const url = input.controlUrl ?? running?.controlUrl;
  if (!encryptedNetwork && isInClear(url ?? "")) {
    throw new UsageError(
      "Servers' secrets would cross the network unencrypted. Give --control-url an https:// URL, or add --encrypted-network if the network encrypts.",
    );
  }
  const limits = givenLimits(bridgeLimitFlags, input);
  const secretFiles = [tokenFile, input.tlsKeyFile, running?.rootKeyFile];
  const settings = { config, dataDir, host, port, certificate, allowedHosts: input.allowHost, limits, secretFiles };
  const opened = await openFileBridge(runtime, settings);
  if (url === undefined) {
    throw new Error(`No control plane is running on ${dataDir}. Start one, or give --control-url and --token-file.`);
  }

  async function findAccess(url: string): Promise<ControlAccess> {
    const source = "TEAMGATE_BRIDGE_TOKEN";
    if (tokenFile) return { url, source: tokenFile, token: await readToken(io, "bridge", tokenFile) };
    if (io.env[source] !== undefined) return { url, source, token: parseToken(io.env[source], "bridge", source) };
    if (url === running?.controlUrl) return localBridgeAccess(io, dataDir, url);
    throw new UsageError("Give --token-file. An operator makes a token with: teamgate edge-token create NAME --bridge");
  }
  await opened.join(await findAccess(url), { caFile: input.controlCaFile, publicUrl });
  if (out.format === "json") return out.line(JSON.stringify({ url: opened.url, servers: opened.entries }));
  out.line(`The bridge is running at ${opened.url}, and serves ${opened.entries.join(", ") || "nothing yet"}.`);
  out.line("New servers wait for approval: teamgate server list --status pending");
}

import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { copyFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Secret } from "@teamgate/secret";
import { findProgram, tempDir } from "@teamgate/testkit";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { startFileBridge } from "../src/index.ts";

export const probeServer = join(import.meta.dirname, "probe-server.mjs");

/** A machine's folders, with the probe in a folder of its own. */
export async function createMachine() {
  const root = await tempDir();
  const path = (name) => join(root, name);
  for (const name of ["home/data", "program", "docs", "out"]) await mkdir(path(name), { recursive: true });
  await copyFile(probeServer, path("program/probe.mjs"));
  const PATH = [dirname(findProgram("bwrap")), dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  return {
    path,
    env: { PATH },
    home: path("home"),
    hidden: [path("home/data")],
    packagesDir: path("home/data/packages"),
  };
}

/** A bridge with the one entry `probe`, and a stand-in for its control plane. */
export async function startProbe(machine, { isolation = "agent", limits, ...target } = {}) {
  const entry = {
    name: "probe",
    isolation,
    relayRoots: false,
    target: {
      command: process.execPath,
      args: [machine.path("program/probe.mjs")],
      env: new Map([["API_TOKEN", [{ secret: "TOKEN" }]]]),
      sandbox: false,
      ...target,
    },
  };
  const logs = [];
  const logger = pino({}, { write: (line) => logs.push(line) });
  const bridge = await startFileBridge({ entries: [entry], machine, host: "127.0.0.1", port: 0, logger, limits });
  onTestFinished(bridge.close);

  const callers = new Map();
  const changes = new EventEmitter();
  const plane = { revision: 0, report: undefined, isAway: false, leaseMs: 60_000 };
  const change = () => changes.emit("change", ++plane.revision);
  await bridge.join({
    async sync({ entries, seen }, signal) {
      [plane.report] = entries;
      if (seen === `${plane.revision}` && !plane.isAway) await once(changes, "change", { signal });
      if (plane.isAway) throw new Error("The control plane is away.");
      return { revision: `${plane.revision}`, leaseMs: plane.leaseMs };
    },
    redeem: async (tickets) => ({ revision: `${plane.revision}`, callers: tickets.map((it) => callers.get(it)) }),
  });

  function ticketFor(agentId, token = "canary-token-of-a-team") {
    const ticket = `${agentId || "discovery"}.${randomBytes(32).toString("base64url")}`;
    callers.set(ticket, { entry: "probe", agentId, identity: token, values: new Map([["TOKEN", new Secret(token)]]) });
    return ticket;
  }

  async function connect(ticket, capabilities = {}) {
    const client = new Client({ name: "test", version: "1" }, { capabilities });
    const requestInit = { headers: { "teamgate-ticket": ticket } };
    const transport = new StreamableHTTPClientTransport(new URL(`${bridge.url}/mcp/probe`), { requestInit });
    await client.connect(transport);
    onTestFinished(() => client.close());
    const call = async (name, input = {}, options = undefined) =>
      JSON.parse((await client.callTool({ name, arguments: input }, options)).content[0].text);
    return { client, transport, call, instance: async () => (await call("whoami")).instance };
  }

  return {
    url: bridge.url,
    plane,
    logs,
    change,
    ticketFor,
    connect,
    revoke: (ticket) => callers.delete(ticket) && change(),
    /** What the bridge reports now. */
    async report() {
      change();
      await new Promise(setImmediate);
      return plane.report;
    },
  };
}

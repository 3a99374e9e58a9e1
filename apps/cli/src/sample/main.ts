import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Clients, createClients, RouteKind, routePath } from "@teamgate/api";
import { writePrivateFile } from "@teamgate/files";
import { Secret } from "@teamgate/secret";
import { hostCommand } from "../command/definition.ts";
import { type Values, withDefault, withVariables } from "../command/parameters.ts";
import { runProcess } from "../command/program.ts";
import { announce } from "../serve/commands.ts";
import { logLevel, upFlags } from "../serve/flags.ts";
import { type Runtime, serve } from "../serve/lifecycle.ts";
import { openBoth } from "../serve/parts.ts";
import { controlTransport } from "../session/control-access.ts";
import { findRunning, readJsonFile, sampleDataDir } from "../session/data-dir.ts";
import { systemCode } from "../terminal/errors.ts";
import { readToken } from "../terminal/input.ts";
import { shellWord } from "../terminal/printable.ts";
import { sampleBridgeFile } from "./bridge-file.ts";
import { seed } from "./seed.ts";
import { startSampleServers } from "./servers.ts";
import { howToConnect, howToOpenConsole, tryCalls } from "./tour.ts";

/** The sample's state, which is written beside its data before its first start. */
interface SampleState {
  readonly port: number;
  /** What the sample ticket server accepts. */
  readonly secret: string;
  /** Set once the sample org is complete. From then on the org belongs to the user, and is not seeded again. */
  readonly unitId?: string;
}

const flags = {
  ...upFlags,
  dataDir: { ...upFlags.dataDir, fallback: ".data/sample in this checkout" },
  ...withVariables({ logLevel: withDefault(logLevel, upFlags.logLevel.help, "warn") }),
};

async function loadState(dataDir: string, stateFile: string): Promise<SampleState> {
  const state = await readJsonFile<SampleState>(stateFile);
  if (state !== undefined) return state;
  if (existsSync(join(dataDir, "admin.token"))) {
    throw new Error(
      `${dataDir} holds a gateway that is not a sample. Run it with \`./dev teamgate up\`, or name another --data-dir.`,
    );
  }
  return { port: 0, secret: randomBytes(24).toString("base64url") };
}

async function startSample(runtime: Runtime, input: Values<typeof flags>): Promise<void> {
  const { io, out } = runtime.session;
  const { dataDir = sampleDataDir(io.env) } = input;
  const [stateFile, keyFile] = [join(dataDir, "sample.json"), join(dataDir, "sample-agent.key")];
  const state = await loadState(dataDir, stateFile);
  const secret = new Secret(state.secret);

  const servers = await startSampleServers(state.port, secret).catch(async (error: unknown) => {
    if (systemCode(error) !== "EADDRINUSE") throw error;
    if (await findRunning(dataDir)) throw new Error(`The sample is already running on ${dataDir}. Stop it first.`);
    throw new Error(`The sample servers' port ${state.port} is in use. Free it, or delete ${dataDir} to start afresh.`);
  });
  runtime.onStop(() => servers.close());
  const save = (unitId?: string): Promise<void> =>
    writePrivateFile(stateFile, JSON.stringify({ ...state, port: servers.port, unitId }));
  await save(state.unitId);

  const { bridgeConfig = await sampleBridgeFile(dataDir, io.env) } = input;
  const ready = await openBoth(runtime, {
    ...input,
    dataDir,
    bridgeConfig,
    allowNetwork: [...input.allowNetwork, "127.0.0.1/32"],
  });
  const teamUrl = (unitId: string, base = ready.edgeUrl): string => base + routePath(RouteKind.TEAM, unitId);
  async function asAdmin(): Promise<Clients> {
    const source = ready.adminTokenFile;
    const access = { url: ready.controlUrl, source, token: await readToken(io, "member", source) };
    return createClients(await controlTransport(access));
  }
  let { unitId } = state;
  let calls: string[] = [];
  if (unitId === undefined) {
    const seeded = await seed(await asAdmin(), servers, secret);
    ({ unitId } = seeded);
    await writePrivateFile(keyFile, seeded.agentKey.reveal());
    await save(unitId);
    calls = await tryCalls(teamUrl(unitId), seeded.agentKey, await asAdmin());
  }

  const reach = dataDir === sampleDataDir(io.env) ? "" : ` --data-dir ${shellWord(dataDir)}`;
  const tour = [
    ...calls,
    ...howToConnect(teamUrl(unitId, input.edgePublicUrl), keyFile, reach),
    ...(await howToOpenConsole(asAdmin, ready.controlUrl, unitId)),
  ];
  if (out.format === "json") for (const line of tour) out.note(line);
  announce(out, ready);
  if (out.format !== "json") for (const line of tour) out.line(line);
}

await runProcess(
  hostCommand({
    summary: "Run `teamgate up` with sample MCP servers, and set up a sample org on the first start",
    flags,
    run: (input, session) => serve(session, input.logLevel, (runtime) => startSample(runtime, input)),
  }),
);

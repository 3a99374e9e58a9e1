import { setTimeout as sleep } from "node:timers/promises";
import { bindServer, tempDir } from "@teamgate/testkit";
import { stringify } from "yaml";
import { runLoad } from "../harness/load.ts";
import { startPeer, upstreamSecret } from "../harness/peers.ts";
import { figure, type Goal, megabyte, printFigures, printTable, type Suite } from "../harness/report.ts";
import { type Contender, type Figures, interleave, measure } from "../harness/rounds.ts";
import { createTeam } from "../harness/team.ts";
import { startUp } from "../harness/up.ts";
import { residentBytes } from "../harness/usage.ts";
import { callOf } from "../harness/work.ts";
import { onStage } from "./stage.ts";

const text = { name: "text", in: "query", required: true, schema: { type: "string" } };
const echoDocument = JSON.stringify({
  openapi: "3.1.0",
  paths: Object.fromEntries(
    ["echo", "huge"].map((name) => [`/${name}`, { get: { operationId: name, parameters: [text] } }]),
  ),
});

/** 1,000 operations over schemas that are shared and recursive. `words` pads each description. */
function largeDocument(words: number): object {
  const description = "Says what this is for. ".repeat(words);
  const ref = (name: string): object => ({ $ref: `#/components/schemas/${name}` });
  const fields = Array.from({ length: 12 }, (_, n) => [
    `field${n}`,
    { type: "string", maxLength: 100 + n, description },
  ]);
  const json = (schema: object): object => ({ content: { "application/json": { schema } } });
  const schemas: Record<string, object> = {
    Address: { type: "object", properties: Object.fromEntries(fields.slice(0, 4)) },
  };
  const paths: Record<string, object> = {};
  for (let n = 0; n < 250; n++) {
    const links = { parent: ref(`Thing${n}`), home: ref("Address"), work: ref("Address") };
    schemas[`Thing${n}`] = { type: "object", properties: { ...Object.fromEntries(fields), ...links } };
    const operation = (verb: string, more = {}): object => ({
      operationId: `${verb}Thing${n}`,
      tags: [`group${n % 25}`],
      description,
      parameters: ["sort", "fields", "cursor"].map((name) => ({
        name,
        in: "query",
        description,
        schema: { type: "string" },
      })),
      responses: { 200: { description, ...json(ref(`Thing${n}`)) } },
      ...more,
    });
    const body = { requestBody: json(ref(`Thing${n}`)) };
    paths[`/things${n}/{id}`] = {
      get: operation("get"),
      put: operation("put", body),
      patch: operation("edit", body),
      delete: operation("drop"),
    };
  }
  return { openapi: "3.0.3", info: { title: "Things", version: "1" }, paths, components: { schemas } };
}

/** The shortest such document that has 3 MB when it is written in this way. */
function threeMegabytes(write: (document: object) => string): string {
  const [bare, padded] = [0, 1].map((words) => write(largeDocument(words)).length) as [number, number];
  return write(largeDocument(Math.ceil((3 * megabyte - bare) / (padded - bare))));
}

/** On `up` with the embedded database, where the control plane and the edge share the most. */
async function largeDocuments(): Promise<Goal[]> {
  const [up, upstream] = await Promise.all([tempDir().then(startUp), startPeer("upstream")]);
  const team = await createTeam(up, "rest", { plain: `${upstream.url}/legacy` });
  const load = { callers: [await team.caller(up, "legacy", "plain")], connections: 1, work: callOf("echo") };
  await runLoad(load, { calls: 2000 });
  const documents = {
    JSON: threeMegabytes((document) => JSON.stringify(document)),
    YAML: threeMegabytes((document) => stringify(document, { aliasDuplicateObjects: false, lineWidth: 0 })),
  };
  const rows = [["", "MB", "Registered s", "Pinned and callable s", "Slowest call ms"]];
  const goals: Goal[] = [];
  for (const [format, document] of Object.entries(documents)) {
    let [slowestMs, done] = [0, false];
    const calling = (async () => {
      while (!done) {
        slowestMs = Math.max(slowestMs, ...(await runLoad(load, { calls: 1 })).latenciesMs);
        await sleep(5);
      }
    })();
    const began = performance.now();
    let compiledS = 0;
    const registerMCPServer: typeof up.admin.servers.registerMCPServer = async (request) => {
      const reply = await up.admin.servers.registerMCPServer(request);
      compiledS = (performance.now() - began) / 1000;
      return reply;
    };
    const admin = { ...up.admin, servers: { ...up.admin.servers, registerMCPServer } };
    const { serverId } = await bindServer(admin, {
      name: format.toLowerCase(),
      url: upstream.url,
      unitId: team.unitId,
      document,
    });
    const servedS = (performance.now() - began) / 1000;
    done = true;
    await calling;
    const [catalog] = (await up.admin.servers.listMCPServerCatalogs({ serverId })).catalogs;
    if (catalog?.toolCount !== 1000) throw new Error(`The document gave ${catalog?.toolCount} tools.`);
    rows.push([format, ...[document.length / megabyte, compiledS, servedS, slowestMs].map(figure)]);
    goals.push(
      { measure: `3 MB of OpenAPI as ${format}: compiled and registered`, value: compiledS, unit: "s", atMost: 3 },
      {
        measure: `3 MB of OpenAPI as ${format}: the slowest call meanwhile`,
        value: slowestMs,
        unit: "ms",
        atMost: 250,
      },
    );
  }
  printTable("A document of 1,000 operations", rows);
  await Promise.all([up.stop(), upstream.stop()]);
  return goals;
}

/** A REST call against an MCP call, a long response, and large documents. */
export const rest: Suite = async (pace) => {
  const goals = await onStage(async ({ gateway, edge, upstream }): Promise<Goal[]> => {
    const team = await createTeam(gateway, "rest", { mcp: `${upstream.url}/legacy` });
    const api = { name: "rest", url: `${upstream.url}/rest`, secret: upstreamSecret, document: echoDocument };
    await bindServer(gateway.admin, { ...api, unitId: team.unitId });
    async function governed(name: string, server: string, at = edge): Promise<Contender> {
      return { name, subject: at, callers: [await team.caller(at, "legacy", server)], work: callOf("echo") };
    }
    const contenders = [await governed("An MCP server", "mcp"), await governed("A REST API", "rest")];
    const taken = await interleave(contenders, pace);
    printFigures("Small calls, by the kind of server", taken);
    const [mcpUs = 0, restUs = 0] = contenders.map((contender) => (taken.get(contender) as Figures).cpuUs);

    // On a new edge, since one that has been under load has memory to spare.
    const fresh = await governed("A long response", "rest", await gateway.startEdge());
    await measure(fresh, { calls: 100 });
    const before = residentBytes(fresh.subject.pid);
    const { peakBytes } = await measure({ ...fresh, work: callOf("huge"), connections: 1 }, { calls: 1 });
    return [
      { measure: "A REST call: the edge's CPU against an MCP call", value: restUs / mcpUs, unit: "×", atMost: 1.5 },
      {
        measure: "Memory added by a 100 MB REST response",
        value: (peakBytes - before) / megabyte,
        unit: "MB",
        atMost: 32,
      },
    ];
  });
  return [...goals, ...(await largeDocuments())];
};

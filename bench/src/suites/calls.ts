import type { Era } from "@teamgate/testkit";
import { startNginx, startPeer } from "../harness/peers.ts";
import {
  figure,
  goalsAgainstPipe,
  megabyte,
  type Pair,
  printFigures,
  printTable,
  type Suite,
} from "../harness/report.ts";
import { allocatedBytes, type Contender, type Figures, interleave } from "../harness/rounds.ts";
import { createTeam } from "../harness/team.ts";
import { callOf } from "../harness/work.ts";
import { onStage, through } from "./stage.ts";

const agents = 8;

function alone(contender: Contender): Contender {
  return { ...contender, name: `${contender.name}, one connection`, connections: 1 };
}

/** Small calls, through the edge and through every peer. */
export const calls: Suite = (pace) =>
  onStage(async ({ gateway, edge, upstream, pipe, keep }) => {
    const [echo, progress] = [callOf("echo"), callOf("progress")];
    const urls = { legacy: `${upstream.url}/legacy`, modern: `${upstream.url}/modern` };
    const team = await createTeam(gateway, "calls", urls);
    async function governed(client: Era, server: Era, token: "key" | "jwt", work = echo): Promise<Contender> {
      const callers = await Promise.all(Array.from({ length: agents }, () => team.caller(edge, client, server, token)));
      const how = work === progress ? "streamed" : token === "key" ? "API key" : "JWT";
      return { name: `Teamgate, ${client} to ${server}, ${how}`, subject: edge, callers, work };
    }

    const floors = [
      await through("The upstream, directly", upstream, "/legacy", echo),
      await through("nginx", await keep(startNginx(upstream.url)), "/legacy", echo),
    ];
    const piped = {
      legacy: await through("Pipe, legacy", pipe, "/legacy", echo),
      modern: await through("Pipe, modern", pipe, "/modern", echo, "modern"),
      streamed: await through("Pipe, streamed", pipe, "/legacy", progress),
    };
    const pipedAlone = alone(piped.legacy);
    const peers = [
      await through("Gateway on the official SDK", await keep(startPeer("sdk-gateway", urls.legacy)), "/mcp", echo),
      await through("mcp-proxy", await keep(startPeer("mcp-proxy", urls.legacy)), "/mcp", echo),
    ];
    const pairs: Pair[] = [
      [await governed("legacy", "legacy", "key"), piped.legacy, 1.4],
      [await governed("legacy", "legacy", "jwt"), piped.legacy, 1.4],
      [await governed("modern", "modern", "key"), piped.modern, 1.4],
      [await governed("modern", "modern", "jwt"), piped.modern, 1.4],
      [await governed("legacy", "modern", "key"), piped.legacy, 1.8],
      [await governed("modern", "legacy", "key"), piped.modern, 1.8],
      [await governed("legacy", "legacy", "key", progress), piped.streamed, 1.8],
      [alone(await governed("legacy", "legacy", "key")), pipedAlone, 1.6],
    ];
    const ours = pairs.map(([contender]) => contender);
    const results = await interleave([...floors, ...Object.values(piped), pipedAlone, ...ours, ...peers], pace);
    printFigures("Small calls", results);

    const kilobytes = new Map<Contender, number>();
    for (const it of [...Object.values(piped), pipedAlone, ...ours])
      kilobytes.set(it, (await allocatedBytes(it)) / 1000);
    const kilobytesOf = (contender: Contender): number => kilobytes.get(contender) as number;
    printTable("Allocated for each call", [
      ["", "Edge kB", "Pipe kB"],
      ...pairs.map(([it, floor]) => [it.name, figure(kilobytesOf(it)), figure(kilobytesOf(floor))]),
    ]);

    const of = (contender: Contender): Figures => results.get(contender) as Figures;
    const sameEra = ours.slice(0, 4).map(of);
    const bestPeer = Math.min(...peers.map((peer) => of(peer).cpuUs));
    return [
      ...goalsAgainstPipe(pairs, results),
      {
        measure: `Allocated for a legacy call, where the pipe takes ${figure(kilobytesOf(piped.legacy))} kB`,
        value: kilobytesOf(ours[0] as Contender),
        unit: "kB",
        atMost: 16.5,
      },
      {
        measure: "The best other gateway's CPU against the dearest same-era call",
        value: bestPeer / Math.max(...sameEra.map(({ cpuUs }) => cpuUs)),
        unit: "×",
        atLeast: 6,
      },
      {
        measure: "Audit ingestion's CPU, control plane and Postgres, against the edge's",
        value: Math.max(...sameEra.map(({ cpuUs, controlUs, databaseUs }) => (controlUs + databaseUs) / cpuUs)),
        unit: "×",
        atMost: 1,
      },
      {
        measure: "The edge's memory under load",
        value: Math.max(...ours.map((it) => of(it).peakBytes)) / megabyte,
        unit: "MB",
        atMost: 250,
      },
    ];
  });

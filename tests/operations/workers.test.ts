import { eventually, startRedis } from "@teamgate/testkit";
import { runToEnd, startEdgeProcess } from "@teamgate/testkit/system";
import { afterAll, expect, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient } from "../protocol/raw-client.ts";
import { ok, say, scriptedServer } from "../protocol/scripted-server.ts";

const redis = await startRedis();
afterAll(redis.stop);
const gateway = await startGateway("--lease-ms", "3000");
const flags = ["--workers", "2", "--redis-url", redis.url];

async function workersOf(pid: number) {
  const { stdout } = await runToEnd(["ps", "-A", "-o", "ppid=,pid=,args="]);
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/));
  return rows
    .filter(([parent, , program]) => parent === `${pid}` && program.includes("node"))
    .map(([, id]) => Number(id));
}

test("workers share a port, sessions and metrics, obey a revocation, are replaced, and finish calls at a stop", async () => {
  const edge = await startEdgeProcess(gateway.system, [...flags, "--metrics-port", "0"]);
  const server = await scriptedServer("legacy", { tools: { ok, other: ok, slow() {} } });
  const team = await gateway.team({ a: server });
  const { a } = team.servers;
  const client = await rawClient(edge.edgeUrl + new URL(team.url).pathname, team.token, "legacy");
  // New connections go to the workers in turn.
  client.headers.connection = "close";
  const callOften = (tool) => Promise.all(Array.from({ length: 6 }, () => client.call(a.tool(tool))));

  for (const { result } of await callOften("ok")) expect(result).toEqual(say("ok"));
  const edgeIds = await eventually(async () => {
    const { records } = await gateway.system.admin.audit.listCallRecords({ filter: { serverId: a.serverId } });
    expect(records).toHaveLength(6);
    return new Set(records.map(({ edgeId }) => edgeId));
  });
  expect(edgeIds.size).toBe(2);
  const metrics = await (await fetch(edge.metricsUrl)).text();
  expect(metrics).toMatch(/^teamgate_edge_calls_total\{method="tools\/call".*\} 6$/m);
  expect(metrics).toMatch(/^teamgate_edge_lease_held 1$/m);
  await a.rule("ok");
  for (const { error } of await callOften("ok")) expect(error.data.reason).toBe("denied_by_policy");

  const [first, second] = await workersOf(edge.pid);
  process.kill(first, "SIGKILL");
  await eventually(() => expect(edge.logs().match(/holding a lease/g)).toHaveLength(3));
  expect((await workersOf(edge.pid)).filter((pid) => pid !== second)).toHaveLength(1);
  for (const { result } of await callOften("other")) expect(result).toEqual(say("ok"));

  const running = client.call(a.tool("slow"));
  const call = await eventually(
    () => server.got("tools/call").find(({ params }) => params.name === "slow") ?? expect.unreachable(),
  );
  // As Ctrl-C does, to the whole group.
  for (const pid of await workersOf(edge.pid)) process.kill(pid, "SIGINT");
  const stopped = edge.stop("SIGINT");
  await eventually(() => expect(edge.logs().match(/stopping; a second/g)).toHaveLength(3));
  ok(call);
  expect((await running).result).toEqual(say("ok"));
  expect(await stopped).toBe(0);
});

test("workers need Redis, and a port in use is reported once", async () => {
  await expect(startEdgeProcess(gateway.system, ["--workers", "2"])).rejects.toThrow("--workers needs --redis-url");
  const taken = ["--port", new URL(gateway.system.edgeUrl).port];
  const { message } = await startEdgeProcess(gateway.system, [...flags, ...taken]).catch((error) => error);
  expect(message.match(/the port is already in use/g)).toHaveLength(1);
  expect(message).toContain("status 1");
});

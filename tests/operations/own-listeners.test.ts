import { inspect } from "node:util";
import { AuthMode } from "@teamgate/api";
import { freePort } from "@teamgate/testkit";
import { startEdgeProcess } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";

const { system, team } = await startGateway();

test("the listeners of another process are no upstreams, also behind a proxy", async () => {
  const metricsPort = await freePort();
  const edge = await startEdgeProcess(system, ["--metrics-port", String(metricsPort)]);
  onTestFinished(() => edge.stop());
  const listeners = [`${edge.edgeUrl}/readyz`, `http://127.0.0.1:${metricsPort}/metrics`];

  for (const [index, url] of listeners.entries()) {
    const { server } = await system.admin.servers.registerMCPServer({
      name: `own-${index}`,
      url,
      authMode: AuthMode.NONE,
    });
    await system.admin.servers.approveMCPServer({ serverId: server.id });
    const { failures } = await system.admin.servers.refreshMCPServerTools({ serverId: server.id });
    expect(inspect(failures)).toContain("is Teamgate itself");
  }

  // A server that was approved, and whose address leads to Teamgate since.
  let target = "";
  async function relay({ headers, response }) {
    const { status } = await fetch(target, { headers: { "teamgate-loop": headers["teamgate-loop"] } });
    response.writeHead(status).end();
  }
  const ours = await team({ moved: await scriptedServer("modern", { tools: { ok, relay } }) });
  const client = (await rawClient(ours.servers.moved.url, ours.token, "modern")).at(edge.edgeUrl);
  for (target of [`${system.controlUrl}/readyz`, `${system.edgeUrl}/readyz`, ...listeners]) {
    expect((await client.call("relay")).error.message).toContain("is Teamgate itself");
    expect((await fetch(target, { headers: { "teamgate-loop": "another-instance" } })).status).toBe(200);
  }
});

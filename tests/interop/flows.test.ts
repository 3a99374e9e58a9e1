import { bindServer, startUpstream } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { clients } from "./clients.ts";
import { createHome } from "./home.ts";
import { converse } from "./model.ts";

const [client] = clients;

test(`${client.name} reads a page and a file, and its post waits for an approver who sees both`, async () => {
  const [system, home] = await Promise.all([startSystem(), createHome()]);
  const upstream = await startUpstream({ era: "dual", tools: ["fetch_page", "read_file", "post"] });
  onTestFinished(() => home.close().then(() => Promise.all([system.stop(), upstream.close()])));
  const { admin } = system;
  const run = async (line: string) => {
    const { code, stdout, stderr } = await system.cli(line.split(" "));
    expect(code, stderr).toBe(0);
    return stdout;
  };
  const unitId = (await admin.orgs.createUnit({ name: "eng" })).unit.id;
  await bindServer(admin, { name: "work", url: upstream.url, unitId });
  const { apiKey: key } = await admin.agents.registerAgent({ name: "builder", unitIds: [unitId] });
  for (const labels of ["* --none", "fetch_page --untrusted", "read_file --private", "post --outbound"]) {
    await run(`label set work ${labels}`);
  }
  await run("flow protect");
  const url = `${system.edgeUrl}/mcp/team/${unitId}`;
  const conversation = await converse((modelUrl) => client.start(home, { url, key }, modelUrl));
  const posts = () => upstream.calls.filter(({ tool }) => tool === "post").length;

  expect(await conversation.call("work__fetch_page", { marker: "page" })).toContain("page");
  expect(await conversation.call("work__post", { marker: "early" })).toContain("early");
  expect(await conversation.call("work__read_file", { marker: "file" })).toContain("file");
  expect(await conversation.call("work__post", { marker: "late" })).toContain("has not run yet");
  expect(posts()).toBe(1);

  const [{ id }] = (await admin.heldCalls.listHeldCalls({})).heldCalls;
  expect(await run(`held approve ${id} --yes`)).toMatch(/untrusted +work +fetch_page.*private +work +read_file/s);
  expect(await conversation.call("work__post", { marker: "late" })).toContain("late");
  expect(posts()).toBe(2);
}, 300_000);

import { ToolLabel } from "@teamgate/api";
import { bindServer, connectClient, startUpstream } from "@teamgate/testkit";
import { startBrowser } from "@teamgate/testkit/browser";
import { startSystem } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { act, go, seriousFindings, signIn } from "./driver.ts";

test("an admin reviews labels, sets the recommended rule, sees a held call's chain, and clears the marks", async () => {
  const [system, browser] = await Promise.all([startSystem(), startBrowser()]);
  const upstream = await startUpstream({ era: "dual", tools: ["read_inbox", "send_mail"] });
  onTestFinished(() => browser.close().then(() => Promise.all([system.stop(), upstream.close()])));
  const { admin } = system;
  const unitId = (await admin.orgs.createUnit({ name: "eng" })).unit.id;
  const { serverId } = await bindServer(admin, { name: "mail", url: upstream.url, unitId });
  const { agent, apiKey } = await admin.agents.registerAgent({ name: "bot", unitIds: [unitId] });
  const { page, problems } = await signIn(browser, admin);

  await go(page, `/servers/${serverId}?tab=Labels`);
  for (const tool of ["read_inbox", "send_mail"]) await act(page, `Review the labels ${tool}`, "Save the labels");
  expect((await admin.labels.listToolLabels({ serverId })).patterns).toMatchObject([
    { tool: "read_inbox", labels: [ToolLabel.PRIVATE, ToolLabel.UNTRUSTED] },
    { tool: "send_mail", labels: [ToolLabel.OUTBOUND] },
  ]);
  expect(await seriousFindings(page)).toEqual([]);

  await go(page, "/exposure");
  await page.getByText("send_mail on mail").waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await act(page, "Set the recommended rule", "Set the rule");
  await page.getByText("No agent is exposed").waitFor();

  const client = await connectClient(`${system.edgeUrl}/mcp/team/${unitId}`, apiKey);
  for (const name of ["mail__read_inbox", "mail__send_mail"]) await client.callTool({ name, arguments: {} });
  await client.close();
  await go(page, `/held-calls/${(await admin.heldCalls.listHeldCalls({})).heldCalls[0].id}`);
  await page.getByText("read_inbox").first().waitFor();

  await go(page, `/agents/${agent.id}`);
  await act(page, "Clear the marks", "Clear the marks");
  await page.getByText("It has no marks").waitFor();
  expect(problems).toEqual([]);
});

import { startBrowser } from "@teamgate/testkit/browser";
import { expect, onTestFinished, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";
import { act, go, seriousFindings, signIn } from "./driver.ts";

const gateway = await startGateway();
const { admin } = gateway.system;

test("an admin monitors a guardrail, promotes it, and reads the payload of a call that it would have stopped", async () => {
  const browser = await startBrowser();
  onTestFinished(() => browser.close());
  const team = await gateway.team({ bank: await scriptedServer("modern", { tools: { pay: ok } }) });
  const { serverId, tool } = team.servers.bank;
  const { page, problems } = await signIn(browser, admin);

  await go(page, `/servers/${serverId}?tab=Guardrails`);
  await act(page, "Add a guardrail", "Save the guardrail", async (dialog) => {
    await dialog.getByLabel("Tool or pattern").fill("pay");
    await dialog.getByText("Monitor only").click();
    await dialog.getByLabel("Message (optional)").fill("Ask <b>Finance</b>.");
  });
  await go(page, "/audit?tab=Recordings");
  await act(page, "Add a recording", "Start recording", async () => expect(await seriousFindings(page)).toEqual([]));
  await page.getByText("arguments of every server (org)").waitFor();
  const client = await rawClient(team.url, team.token, "modern");
  await client.call(tool("pay"), { arguments: { note: "lunch" } });
  const [{ id: policyId }] = (await admin.policies.listToolPolicies({})).policies;
  await expect.poll(async () => (await admin.policies.getMonitorReport({ policyId })).calls).toBe(1);

  await go(page, `/servers/${serverId}?tab=Guardrails`);
  await page.reload();
  await page.getByText("Ask <b>Finance</b>.").waitFor();
  await act(page, "Promote the guardrail for pay", "Promote the guardrail", async (dialog) => {
    await dialog.getByText("would have stopped 1 call").waitFor();
    expect(await seriousFindings(page)).toEqual([]);
  });
  expect((await admin.policies.getToolPolicy({ policyId })).policy.monitor).toBe(false);
  await go(page, `/audit?monitored=${policyId}`);
  await page.getByText("Would be denied").waitFor();
  await page.getByRole("button", { name: "Details" }).first().click();
  await page.getByRole("button", { name: "Show the payload" }).click();
  await page.getByText('{"note":"lunch"}').waitFor();
  expect(problems).toEqual([]);
});

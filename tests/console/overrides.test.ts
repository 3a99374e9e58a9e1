import { startBrowser } from "@teamgate/testkit/browser";
import { startSystem } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { act, go, seriousFindings, signIn } from "./driver.ts";
import { orgBuilder } from "./sample-org.ts";

test("an admin shapes a tool for a team, and is warned before taking that back", async () => {
  const [system, browser] = await Promise.all([startSystem(), startBrowser()]);
  const { admin } = system;
  const build = orgBuilder(admin);
  onTestFinished(() => browser.close().then(() => Promise.all([system.stop(), build.close()])));
  const unitId = await build.unit("eng");
  const serverId = await build.server("tracker", { tools: ["search"] });
  const { binding } = await admin.servers.createMCPServerBinding({ serverId, unitId });
  await admin.servers.approveMCPServerBinding({ bindingId: binding.id });
  await admin.servers.refreshMCPServerTools({ serverId });
  const { page, problems } = await signIn(browser, admin);
  const stored = async () => (await admin.overrides.listToolOverrides({})).overrides;

  await go(page, `/teams/${unitId}?server=${serverId}`);
  await page.getByRole("tab", { name: "Overrides" }).click();
  await page.getByRole("button", { name: "Add an override" }).click();
  const dialog = page.getByRole("dialog", { name: "Add an override" });
  await dialog.getByLabel("Tool", { exact: true }).fill("search");
  await dialog.getByLabel("Fixed arguments").fill('{"project": "ours"}');
  await dialog.getByLabel("Name (optional)").fill("find");
  expect(await seriousFindings(page)).toEqual([]);
  await dialog.getByRole("button", { name: "Save the override" }).click();
  await page.getByText('Always with {"project":"ours"}').waitFor();
  expect(await stored()).toMatchObject([{ unitId, tool: "search", name: "find" }]);

  await go(page, `/servers/${serverId}`);
  await page.getByRole("tab", { name: "Overrides" }).click();
  await act(page, "Delete the override search", "Delete the override", async () => {
    const preview = page.getByRole("region", { name: "What this would change" });
    await expect.poll(() => preview.textContent()).toMatch(/widens access.*no longer have project fixed/);
  });
  expect(await stored()).toEqual([]);
  expect(problems).toEqual([]);
});

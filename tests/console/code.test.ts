import { readFile } from "node:fs/promises";
import { startUpstream } from "@teamgate/testkit";
import { startBrowser } from "@teamgate/testkit/browser";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, beforeAll, expect, test } from "vitest";
import { apply, exported } from "../../apps/control/test/org-files.ts";
import { act, open, seriousFindings, signIn } from "./driver.ts";

let system;
let browser;
let upstream;
beforeAll(async () => {
  const tools = ["read", "<b>refund</b>"];
  [system, browser, upstream] = await Promise.all([
    startSystem(),
    startBrowser(),
    startUpstream({ era: "modern", tools }),
  ]);
});
afterAll(() => Promise.all([system?.stop(), browser?.close(), upstream?.close()]));

test("the org is exported, edited, planned and applied", async () => {
  const { admin } = system;
  await apply(admin, {
    units: { support: {} },
    servers: {
      ledger: { url: upstream.url, auth: "none", status: "approved", bindings: { support: { status: "revoked" } } },
    },
    agents: { helper: { units: ["support"] } },
  });
  const { page, problems } = await signIn(browser, admin);
  await open(page, "/code");
  const editor = page.getByRole("textbox", { name: "The org file" });
  const plan = page.getByRole("region", { name: "The plan" });
  const applyButton = page.getByRole("button", { name: "Apply", exact: true });
  async function planText(text, expected) {
    await editor.fill(text);
    await page.getByRole("button", { name: "Plan", exact: true }).click();
    await plan.getByText(expected).first().waitFor();
  }

  await page.getByRole("button", { name: "Export the org" }).click();
  await expect.poll(() => editor.inputValue()).toContain("version: 1");
  const text = await editor.inputValue();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Download" }).click(),
  ]);
  expect(await readFile(await download.path(), "utf8")).toBe(text);
  await planText(text, "No changes.");
  await planText("version: 1\nagents:\n  bot:\n    units: [sales]", /org.yaml:4:13: agents.bot.units\[0\]/);

  const granted = text.replace("revoked", "approved");
  await planText(
    `${granted}assertions: [{ unit: support, server: ledger, tool: "*refund*", verdict: deny }]`,
    "0 of 1 hold",
  );
  expect(await applyButton.count()).toBe(0);
  expect(await seriousFindings(page)).toEqual([]);

  await planText(granted, "This widens access.");
  expect(await plan.getByRole("list", { name: "Changes in access" }).innerText()).toContain("<b>refund</b>");
  await act(page, "Apply", "Apply the plan");
  expect((await exported(admin)).servers.ledger.bindings.support).toEqual({ status: "approved" });
  expect(problems).toEqual([]);
});

import { startBrowser } from "@teamgate/testkit/browser";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, beforeAll, expect, test } from "vitest";
import { petsDocument, startApi } from "../rest/pets.ts";
import { act, open, seriousFindings, signIn } from "./driver.ts";

let system, browser, api;

beforeAll(async () => {
  [system, browser, api] = await Promise.all([startSystem(), startBrowser(), startApi()]);
});
afterAll(() => Promise.all([browser?.close(), system?.stop(), api?.close()]));

test("an admin registers a REST API, picks its operations, and reviews a changed path", async () => {
  const { servers } = system.admin;
  const document = JSON.stringify(petsDocument());
  const { page, problems } = await signIn(browser, system.admin);
  await open(page, "/servers");
  await act(page, "Register a server", "Register", async (dialog) => {
    await dialog.getByLabel("Name", { exact: true }).fill("pets");
    await dialog.getByText("A REST API", { exact: true }).click();
    await dialog.getByLabel("Base URL").fill(api.base);
    await dialog.getByText("None", { exact: true }).click();
    await dialog.getByLabel("Or its text").fill("\n{ oops");
    await dialog.getByRole("button", { name: "Register" }).click();
    await dialog.getByText("line 2, column 3").waitFor();
    expect(await seriousFindings(page)).toEqual([]);
    const file = { name: "pets.json", mimeType: "application/json", buffer: Buffer.from(document) };
    await dialog.locator("input[type=file]").setInputFiles(file);
    await dialog.getByText("pets.json").waitFor();
  });
  const serverId = (await servers.listMCPServers({})).servers[0].id;
  await servers.approveMCPServer({ serverId });
  await servers.refreshMCPServerTools({ serverId });

  await open(page, `/servers/${serverId}`);
  await page.getByRole("tab", { name: "Operations" }).click();
  await page.getByText('Because the reference "#/nowhere" points at nothing').waitFor();
  await act(page, "Pick operations", "Save", async (dialog) => {
    await dialog.getByLabel("pets", { exact: true }).check();
    await dialog.getByLabel("GET", { exact: true }).check();
    expect(await seriousFindings(page)).toEqual([]);
  });
  await page.getByText("2 of 5 operations picked").waitFor();
  expect(await seriousFindings(page)).toEqual([]);

  await act(page, "Replace the document", "Replace", async (dialog) => {
    await dialog.getByLabel("Or its text").fill(document.replace("/pets/{id}", "/admin/{id}"));
  });
  await page.getByRole("tab", { name: "Changes" }).click();
  await expect
    .poll(() => page.getByRole("tabpanel").textContent())
    .toMatch(/"path": "\/pets\/\{id\}".*"path": "\/admin\/\{id\}"/s);
  expect(problems).toEqual([]);
});

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { tempDir } from "@teamgate/testkit";
import { startBrowser } from "@teamgate/testkit/browser";
import { startSystem } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { go, seriousFindings, signIn } from "./driver.ts";

test("a bridged server's failure and stderr show, as text, and only to those who may read everything", async () => {
  const config = join(await tempDir(), "bridge.json");
  const said = "<img src=x onerror=alert(1)>";
  await writeFile(
    config,
    JSON.stringify({ mcpServers: { broken: { command: "sh", args: ["-c", `echo '${said}' >&2; exit 7`] } } }),
  );
  const [system, browser] = await Promise.all([startSystem({ args: ["--bridge-config", config] }), startBrowser()]);
  onTestFinished(() => Promise.all([browser.close(), system.stop()]));
  const { admin } = system;
  const [{ id: serverId }] = (await admin.servers.listMCPServers({})).servers;
  await admin.servers.approveMCPServer({ serverId });
  await expect.poll(async () => (await admin.servers.getMCPServer({ serverId })).bridge.entry.failure).toBeDefined();

  const { page, problems } = await signIn(browser, admin);
  for (const path of ["/", `/servers/${serverId}`]) {
    await go(page, path);
    await page.getByText(said, { exact: true }).waitFor();
  }
  expect(await page.locator("main").innerText()).toMatch(/in a sandbox.*It exited with code 7/s);
  expect([await seriousFindings(page), problems]).toEqual([[], []]);

  const { member } = await admin.members.createMember({ name: "plain" });
  const { token } = await admin.members.createMemberToken({ memberId: member.id });
  expect((await system.as(token).servers.getMCPServer({ serverId })).bridge).toBeUndefined();
});

import { Visibility } from "@teamgate/api";
import { connectClient } from "@teamgate/testkit";
import { startBrowser } from "@teamgate/testkit/browser";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { go, seriousFindings, signIn } from "./driver.ts";
import { orgBuilder } from "./sample-org.ts";

const hostile = "<img src=x onerror=alert(1)>";
let system, browser, build, page, problems, eng, serverId, apiKey;

beforeAll(async () => {
  [system, browser] = await Promise.all([startSystem(), startBrowser()]);
  build = orgBuilder(system.admin);
  eng = await build.unit("eng");
  await build.unit("web", eng);
  serverId = await build.server("github", { tools: ["delete_repo", "get_issue", hostile] });
  await system.admin.servers.createMCPServerBinding({ serverId, unitId: eng, visibility: Visibility.PRIVATE });
  await system.admin.servers.refreshMCPServerTools({ serverId });
  ({ apiKey } = await system.admin.agents.registerAgent({ name: "bot", unitIds: [eng] }));
  ({ page, problems } = await signIn(browser, system.admin));
});
afterEach(() => expect(problems).toEqual([]));
afterAll(async () => {
  await browser?.close();
  await Promise.all([system?.stop(), build?.close()]);
});

const press = (name) => page.getByRole("button", { name, exact: true }).click();
const preview = () => page.getByRole("region", { name: "What this would change" }).textContent();

test("an approval shows who gains which tools, with an upstream's names as text", async () => {
  await go(page, "/approvals");
  await press("Approve github for eng");
  await expect
    .poll(preview)
    .toMatch(/This widens access.*1 agent would gain.*github in eng for bot.*3 tools: denied → allowed/);
  expect(await preview()).toContain(hostile);
  expect(await seriousFindings(page)).toEqual([]);
  await press("Approve");
  await page.getByText("Nothing is waiting").waitFor();
});

test("a change of visibility is previewed as the choice moves, and cancelling keeps nothing", async () => {
  await go(page, `/teams/${eng}`);
  await press("Manage github");
  await page.getByRole("tab", { name: "Binding" }).click();
  await press("Change settings");
  await expect.poll(preview).toBe("This changes nobody's access. ");
  await page.getByRole("radio", { name: "This team only" }).press("ArrowUp");
  await expect.poll(preview).toMatch(/This widens access.*github in eng\/web for any agent that joins/);
  await press("Cancel");
  const { bindings } = await system.admin.servers.listMCPServerBindings({});
  expect(bindings).toMatchObject([{ visibility: Visibility.PRIVATE }]);
});

test("a rule is previewed as it is typed, with the calls that it would have refused", async () => {
  const client = await connectClient(`${system.edgeUrl}/mcp/team/${eng}`, apiKey);
  await client.callTool({ name: "github__delete_repo" });
  await client.close();
  await expect
    .poll(async () => (await system.admin.audit.listCallRecords({ filter: { tool: "delete_repo" } })).records.length)
    .toBe(1);

  await page.getByRole("tab", { name: "Guardrails" }).click();
  await press("Add a rule");
  expect(await preview()).toContain("Fill in the form");
  await page.getByLabel("Tool or pattern").fill("delete_*");
  await expect
    .poll(preview)
    .toMatch(/widens none.*allowed → denied.*delete_repo.*1 call of delete_repo by bot would be denied/);
  await page.getByLabel("Except (optional)").fill("x".repeat(1025));
  await expect.poll(preview).toMatch(/^No preview: .*except/);
  expect((await system.admin.policies.listToolPolicies({})).policies).toEqual([]);
});

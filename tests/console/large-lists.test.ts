import { AuthMode } from "@teamgate/api";
import postgres from "postgres";
import { expect, test } from "vitest";
import { go, signIn, withSystem } from "./driver.ts";

test("a large org's findings come in parts, and its agents are narrowed before one is chosen", () =>
  withSystem([], async ({ admin, databaseUrl }, browser) => {
    const registration = { name: "git", url: "https://git.example/mcp", authMode: AuthMode.NONE };
    const { server } = await admin.servers.registerMCPServer(registration);
    const { org } = await admin.orgs.getOrg({});
    const sql = postgres(databaseUrl, { max: 1 });
    await sql.unsafe(`
      set app.org_id = '${org.id}';
      create temp table team as select gen_random_uuid() as id, 'n' || 1000 + n as name from generate_series(1, 600) n;
      insert into units (id, name, lineage, path) select id, name, array[id], name from team;
      insert into agents (id, name) select id, name from team;
      insert into bindings (server_id, unit_id, visibility, credential_mode, require_per_agent, status, requested_by)
        select '${server.id}', id, 'private', 'team_shared', false, 'rejected', '{}' from team`);
    await sql.end();
    const { page, problems } = await signIn(browser, admin);

    await go(page, "/");
    await page.getByText("The first part of what teamgate doctor reports").waitFor();
    await page.getByLabel("Filter findings").fill("is private");
    const more = page.getByRole("button", { name: /Show more/ });
    while ((await page.getByText("The first part").count()) > 0) await more.click();
    await page.getByText("What teamgate doctor reports", { exact: true }).waitFor();

    const asked = [];
    page.on("request", (request) => asked.push(request.url()));
    await go(page, "/teams");
    await page.getByLabel("Filter teams").fill("n1600");
    await page.getByRole("row", { name: /n1600/ }).getByRole("cell", { name: "0", exact: true }).waitFor();
    expect(asked.filter((url) => /ListAgents|ListMCPServerBindings/.test(url))).toEqual([]);

    await go(page, "/audit");
    const agents = page.getByLabel("Agent", { exact: true });
    await page.getByLabel("Narrow the agent list").waitFor();
    expect(await agents.getByRole("option").count()).toBe(501);
    await page.getByLabel("Narrow the agent list").fill("n1600");
    await agents.selectOption({ label: "n1600" });
    await page.getByLabel("Narrow the agent list").fill("");
    expect(await agents.locator("option:checked").textContent()).toBe("n1600");
    expect(problems).toEqual([]);
  }));

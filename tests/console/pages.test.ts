import { AuthMode, PolicyAction, Visibility } from "@teamgate/api";
import { connectClient, serveOnLoopback, startAuthorizationServer, startUpstream } from "@teamgate/testkit";
import { startBrowser } from "@teamgate/testkit/browser";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { act, cellsOf, go, laptop, open, phone, seriousFindings, signIn } from "./driver.ts";
import { buildLargeTeam } from "./large-team.ts";
import { buildSampleOrg, pageNames } from "./sample-org.ts";

// A console that is open reads its page again after every write, whoever makes it.
const resting = "about:blank";
let system, browser, org, page, problems;

beforeAll(async () => {
  [system, browser] = await Promise.all([startSystem(), startBrowser()]);
  org = await buildSampleOrg(system);
  ({ page, problems } = await signIn(browser, system.admin, org.people.admin.id));
});

afterEach(() => expect(problems.splice(0)).toEqual([]));
afterAll(async () => {
  await browser?.close();
  await Promise.all([system?.stop(), org?.close()]);
});

test.each(pageNames)("the page %s passes axe, dark on a phone and light on a laptop, and fits both", async (name) => {
  await go(page, org.paths[name]);
  expect(await page.getByRole("alert").count()).toBe(["group", "explanation"].includes(name) ? 1 : 0);
  for (const [viewport, colorScheme] of [
    [phone, "dark"],
    [laptop, "light"],
  ]) {
    await Promise.all([page.setViewportSize(viewport), page.emulateMedia({ colorScheme })]);
    expect.soft(await seriousFindings(page), colorScheme).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(viewport.width);
  }
});

test("a webhook's secret is shown once, and its test says what went wrong", async () => {
  await go(page, org.paths.webhook);
  await page.getByRole("button", { name: "Set a webhook" }).click();
  await page.getByLabel("URL").fill(`${system.edgeUrl}/hook`);
  await page.getByRole("button", { name: "Save", exact: true }).click();
  expect(await page.getByRole("figure", { name: "signing secret" }).textContent()).toMatch(/^whsec_\S{44}/);
  await page.getByRole("button", { name: "Done" }).click();
  await expect.poll(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe("Edit");
  await page.getByRole("button", { name: "Test", exact: true }).click();
  await page.getByRole("button", { name: "Send" }).click();
  expect(await page.getByRole("alert").textContent()).toContain("The receiver cannot be reached");
  await page.getByRole("button", { name: "Cancel" }).click();
  await act(page, "Delete the webhook", "Delete the webhook");
  await page.getByText("The org has no webhook").waitFor();
});

test("the team page says where each server comes from, and a group why it is refused", async () => {
  await go(page, org.paths.team);
  expect(await page.getByRole("table", { name: "Servers" }).locator("tbody tr").allTextContents()).toEqual([
    expect.stringMatching(/^githubTeamInheritedfrom engineeringHealthy/),
    expect.stringMatching(/^grafanaTeamSharedfrom engineering\/sreHealthy/),
    expect.stringMatching(/^jiraPer agentOwnHealthy/),
    expect.stringMatching(/^pagerdutyOwnLeft out.*is pending/),
  ]);
  await go(page, org.paths.group);
  expect(await page.getByRole("alert").textContent()).toContain("tools of the same name: search_code");
});

test("a rule's condition is checked, shown in the matrix, and edited in place", async () => {
  await go(page, org.paths.guardrails);
  const own = page.getByRole("list", { name: "This team's guardrails" });
  const edit = () =>
    own.getByRole("listitem").filter({ hasText: "create_issue" }).getByRole("button", { name: /^Edit/ });
  await page.getByRole("button", { name: "Add a guardrail" }).click();
  await page.getByLabel("Tool or pattern").fill("create_issue");
  await page.getByRole("radiogroup").getByText("Require approval", { exact: true }).click();
  await page.getByLabel(/^Enforced/).check();
  await page.getByText("Match by annotations").click();
  await page.getByLabel("Open-world", { exact: true }).check();
  await page.getByLabel("Condition").fill("number > 5");
  await page.getByRole("button", { name: "Save the guardrail" }).click();
  await page.getByRole("alert").getByText("Write args.number").waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByLabel("Condition").fill("has(args.number) &&\nargs.number > 5");
  await page.getByRole("button", { name: "Save the guardrail" }).click();

  await edit().click();
  await page.getByLabel("Condition").fill("has(args.number) &&\nargs.number > 9");
  await page.getByLabel("Except").fill("misspelt");
  await page.getByRole("button", { name: "Save the guardrail" }).click();
  // A new condition makes a new rule, and what is said of it must outlive the row of the old one.
  await page.locator(".items").getByText("args.number > 9").waitFor();
  await page.getByText('The exception "misspelt" matches no discovered tool').waitFor();
  await page.getByRole("button", { name: "Done" }).click();
  const { policies } = await system.admin.policies.listToolPolicies({});
  const saved = policies.filter(({ condition }) => condition);
  expect(saved).toMatchObject([{ condition: "has(args.number) &&\nargs.number > 9", enforced: true }]);
  onTestFinished(() => system.admin.policies.deleteToolPolicy({ policyId: saved[0].id }));
  expect(await own.textContent()).toContain("Open-worldEnforced");

  await go(page, `${org.paths.team}?verdict=conditional`);
  await cellsOf(page, "create_issue").getByText("Conditional").first().click();
  await page.getByText("depends on the arguments").waitFor();
});

describe("controls follow the role", () => {
  const visits = [];
  let manager;
  async function as(role) {
    visits.push(await signIn(browser, system.admin, org.people[role].id));
    return visits.at(-1).page;
  }
  beforeAll(async () => {
    await page.goto(resting);
    manager = await as("manager");
  });
  afterEach(() => expect(visits.flatMap(({ problems }) => problems.splice(0))).toEqual([]));
  afterAll(async () => {
    await Promise.all(visits.map(({ page }) => page.context().close()));
    await open(page, "/teams");
  });
  const buttons = (scope) => scope.getByRole("button").evaluateAll((all) => all.map((button) => button.ariaLabel));
  const sections = (page) => page.getByRole("navigation", { name: "Sections" }).getByRole("link").allTextContents();
  const reading = /^(Copy|Set up a client|View|Close|Definition|Details)/;

  test("a manager follows a held call's link, sees what will run and approves it, and the inbox keeps up", async () => {
    const page = manager;
    await go(page, org.paths["held-calls"]);
    const rows = () => page.getByRole("table", { name: "Held calls" }).locator("tbody tr").count();
    expect(await rows()).toBe(1);
    const args = { note: "<img src=x onerror=alert(1)>\u202eok" };
    const { url } = (await org.merge(args))._meta["teamgate/heldCall"];
    await expect.poll(rows).toBe(2);

    await open(page, url);
    expect(await page.locator("pre").textContent()).toBe('{\n  "note": "<img src=x onerror=alert(1)>\\u202eok"\n}');
    await act(page, "Approve", "Approve");
    expect((await org.merge(args)).isError).toBeUndefined();
    await page.locator(".page-head").getByText("Sent").waitFor();

    await go(page, (await org.merge(args))._meta["teamgate/heldCall"].url);
    await act(page, "Reject", "Reject", (dialog) => dialog.getByLabel("Note").fill("Not twice"));
    expect((await org.merge(args)).content[0].text).toContain("Not twice");
  });

  test("a manager edits the team's rules, sees inherited denies locked, and approves only the binding", async () => {
    const page = manager;
    await go(page, org.paths.guardrails);
    const inherited = page.getByRole("list", { name: "Inherited guardrails" });
    expect(await inherited.textContent()).toMatch(/Denydelete_\*Set for the org by org-admin.*Locked/);
    expect(await buttons(inherited)).toEqual([]);
    expect(await buttons(page.getByRole("list", { name: "This team's guardrails" }))).toHaveLength(2);

    await page.getByRole("button", { name: "Add a guardrail" }).click();
    await page.getByLabel("Tool or pattern").fill("delete_repository");
    await page.getByRole("radiogroup").getByText("Allow", { exact: true }).click();
    await page.getByRole("button", { name: "Save the guardrail" }).click();
    await page.getByText(/set by org-admin, overrides it/).waitFor();
    await page.getByRole("button", { name: "Done" }).click();

    await go(page, org.paths.approvals);
    expect(await buttons(page.getByRole("main"))).toEqual([
      "Reject pagerduty for engineering/platform",
      "Approve pagerduty for engineering/platform",
    ]);
    expect(await sections(page)).not.toContain("Members");
    for (const name of ["overview", "calls", "agent", "server", "credential"]) {
      await go(page, org.paths[name]);
      expect(await page.getByRole("alert").count(), name).toBe(0);
    }
  });

  test("a manager adds a budget, cannot delete an admin's, and switches compact mode on", async () => {
    const page = manager;
    await go(page, org.paths.team);
    await act(page, "Add a budget", "Save the budget", async (dialog) => {
      await dialog.getByLabel("Calls", { exact: true }).fill("20");
      await dialog.getByText("Each agent", { exact: true }).click();
    });
    const own = "20 calls per minute (unit engineering/platform, each agent)";
    await expect
      .poll(() => buttons(page.getByRole("table", { name: "Budgets" })))
      .toEqual([
        expect.stringMatching(/^Change the budget 50 calls per hour/),
        `Change the budget ${own}`,
        `Delete the budget ${own}`,
      ]);
    await act(page, `Delete the budget ${own}`, "Delete the budget");
    await act(page, "Change compact mode", "Save", (dialog) => dialog.getByText("On", { exact: true }).click());
    await page.getByText(/^On\. Clients get search_tools and call_tool in place of \d+ tools/).waitFor();
    await act(page, "Change compact mode", "Save", (dialog) => dialog.getByText("Inherit", { exact: true }).click());
  });

  test("a manager adds an inspection, changes it, and cannot delete an admin's", async () => {
    const page = manager;
    await go(page, org.paths.team);
    await act(page, "Add an inspection", "Save the inspection", async (dialog) => {
      await dialog.getByText("Arguments", { exact: true }).click();
      await dialog.getByText("Hold", { exact: true }).click();
    });
    const own = (action) => `${action} secrets in arguments of every server (team engineering/platform)`;
    await act(page, `Change the inspection ${own("hold")}`, "Save the inspection", (dialog) =>
      dialog.getByText("Block", { exact: true }).click(),
    );
    await expect
      .poll(() => buttons(page.getByRole("table", { name: "Inspections" })))
      .toEqual([`Change the inspection ${own("block")}`, `Delete the inspection ${own("block")}`]);
    await act(page, `Delete the inspection ${own("block")}`, "Delete the inspection");
  });

  test("an auditor is offered nothing that writes", async () => {
    const page = await as("auditor");
    for (const name of [
      "teams",
      "team",
      "guardrails",
      "binding",
      "credential",
      "server",
      "approvals",
      "budgets",
      "inspections",
      "agent",
      "member",
    ]) {
      await go(page, org.paths[name]);
      const scope = page.locator("main, [role=dialog]").last();
      expect(
        (await buttons(scope)).filter((label) => !reading.test(label)),
        name,
      ).toEqual([]);
    }
  });

  test("a member sees their own team, and may only ask for servers", async () => {
    const page = await as("member");
    expect(await sections(page)).toEqual([
      "Teams",
      "Registry",
      "Approvals",
      "Held calls",
      "Agents",
      "Groups",
      "Inspections",
      "Budgets",
    ]);
    await go(page, org.paths.team);
    expect((await buttons(page.getByRole("main"))).filter((label) => !reading.test(label))).toEqual([
      "Register a server",
      "Add from registry",
    ]);
    await go(page, `/teams/${org.ids.sales}`);
    await page.getByText("You are not in this team").waitFor();

    await system.admin.identity.signOutMember({ memberId: org.people.member.id });
    await page.getByText("Your session has ended.").waitFor();
  });

  test("none of them was offered a call that their role is refused", async () => {
    const { events } = await system.admin.audit.listAuditEvents({ pageSize: 1000 });
    expect(events.filter(({ reason }) => reason === "role_required").map(({ action }) => action)).toEqual([]);
  });
});

test("an admin changes a binding, an agent's tools, a group and a member", async () => {
  await go(page, org.paths.binding);
  await act(page, "Change settings", "Save", (dialog) => dialog.getByText("This team only").click());
  await expect.poll(() => page.getByRole("tabpanel").textContent()).toMatch(/This team only.*Per agent only/);

  await go(page, org.paths.agent);
  await act(page, "Change tools", "Save", (dialog) => dialog.getByRole("checkbox", { name: /^grafana/ }).uncheck());
  await page.getByText("Only 2 whole servers").waitFor();
  await act(page, "Offboard", "Offboard");
  await page.getByRole("table", { name: "API keys" }).getByText("Revoked").waitFor();

  await go(page, org.paths.group);
  await act(page, "Edit", "Save", (dialog) => dialog.getByRole("checkbox", { name: "handbook" }).uncheck());
  await page.getByText("Serving").waitFor();

  await go(page, org.paths.member);
  await act(page, "Give a role", "Give a role", (dialog) =>
    dialog.getByLabel("Team", { exact: true }).selectOption({ label: "sales" }),
  );
  await page.getByRole("row", { name: "sales Member" }).waitFor();

  await go(page, `/servers/${org.ids.grafana}`);
  await act(page, "Edit", "Save", (dialog) => dialog.getByLabel("Description").fill("Charts"));
  await page.getByText("Charts").waitFor();
  expect(await page.getByRole("region", { name: "Registration" }).textContent()).toContain("Approved");
});

test("an agent's page says what of its secrets and its allowlist has no effect", async () => {
  const { agents, servers } = system.admin;
  const unitId = await org.unit("idle");
  const upstream = { tools: ["read"], accepts: (secret) => secret === "good" };
  const [serverId, revokedId] = [
    await org.server("vault", upstream, { authMode: AuthMode.BEARER }),
    await org.server("former", { tools: [] }),
  ];
  for (const id of [serverId, revokedId]) await org.bind(id, unitId);
  const allowlist = { entries: [{ serverId, tool: "raed" }, { serverId: revokedId }] };
  const { agent } = await agents.registerAgent({ name: "idle-bot", unitIds: [unitId], allowlist });
  await servers.revokeMCPServer({ serverId: revokedId });

  await go(page, `/agents/${agent.id}`);
  await act(page, "Set the secret of idle-bot for vault", "Store the secret", (dialog) =>
    dialog.getByLabel("Token").fill("bad"),
  );
  await expect
    .poll(() => page.getByRole("table", { name: "Secrets" }).textContent())
    .toMatch(/Its last discovery failed.*401.*Not used in idle,/);
  await act(page, "Change tools", "Save", async (dialog) => {
    await dialog.getByRole("checkbox", { name: /^former.*none of its teams/, checked: true }).waitFor();
    await dialog.getByRole("checkbox", { name: "raed not listed" }).uncheck();
  });
  expect((await agents.getAgent({ agentId: agent.id })).agent.allowlist.entries).toMatchObject([
    { serverId: revokedId },
  ]);
});

test("a dialog writes nothing once someone else has changed what it is about", async () => {
  const [unitId, serverId] = [await org.unit("late"), await org.server("late", { tools: ["read"] })];
  const { servers } = system.admin;
  const { binding } = await servers.createMCPServerBinding({ serverId, unitId, visibility: Visibility.PRIVATE });
  await go(page, org.paths.approvals);
  await page.getByRole("button", { name: "Approve late for late" }).click();
  await servers.updateMCPServerBinding({ bindingId: binding.id, visibility: Visibility.INHERIT_DOWN });
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  await page.getByRole("alert").getByText("The binding has changed").waitFor();
  expect((await servers.getMCPServerBinding({ bindingId: binding.id })).binding.approval).toEqual(binding.approval);
  await page.getByRole("button", { name: "Load the changes" }).click();
  await page.getByRole("dialog").getByText("This team and below").waitFor();
});

test("a team is neither renamed nor moved over someone else's change", async () => {
  const { orgs } = system.admin;
  const unitId = await org.unit("contested");
  const destination = { case: "parentId", value: await org.unit("elsewhere") };
  await go(page, `/teams/${unitId}`);
  for (const [action, change, title] of [
    ["Rename", () => orgs.updateUnit({ unitId, name: "theirs" }), "Rename contested"],
    ["Move", () => orgs.moveUnit({ unitId, destination }), "Move theirs"],
  ]) {
    await page.getByRole("button", { name: action, exact: true }).click();
    await change();
    const dialog = page.getByRole("dialog", { name: title });
    await dialog.getByRole("button", { name: action, exact: true }).click();
    await dialog.getByRole("alert").getByText("The unit has changed").waitFor();
    await dialog.getByRole("button", { name: "Cancel" }).click();
  }
  expect((await orgs.getUnit({ unitId })).unit.path).toBe("elsewhere/theirs");
});

test("a server's limit that names a deleted team is shown, kept, and can be changed", async () => {
  const [unitId, serverId] = [await org.unit("gone"), await org.server("limited", { tools: ["read"] })];
  await system.admin.servers.approveMCPServer({ serverId, limit: { unitIds: [unitId] } });
  await system.admin.orgs.deleteUnit({ unitId });
  const limit = async () => (await system.admin.servers.getMCPServer({ serverId })).server.limit?.unitIds;
  await go(page, `/servers/${serverId}`);
  await act(page, "Limit to teams limited", "Save");
  expect(await limit()).toEqual([unitId]);
  await act(page, "Limit to teams limited", "Save", async (dialog) => {
    await dialog.getByLabel("A deleted team").uncheck();
    await dialog.getByLabel("sales").check();
  });
  expect(await limit()).toEqual([org.ids.sales]);
});

test("editing a rule keeps an exception that holds a comma", async () => {
  const rule = { serverId: await org.server("commas", { tools: ["a,b", "a"] }), tool: "*", except: ["a,b"] };
  await system.admin.servers.refreshMCPServerTools({ serverId: rule.serverId });
  await system.admin.policies.setToolPolicy({ ...rule, action: PolicyAction.REQUIRE_APPROVAL });
  await go(page, `/servers/${rule.serverId}?tab=Guardrails`);
  await act(page, "Edit the guardrail *", "Save the guardrail", (dialog) =>
    dialog.getByText("Deny", { exact: true }).click(),
  );
  const { policies } = await system.admin.policies.listToolPolicies({ serverId: rule.serverId });
  expect(policies).toMatchObject([{ ...rule, action: PolicyAction.DENY }]);
});

test("a change that falls within a page's first read is shown", async () => {
  await open(page, "/teams");
  const [answered, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const holdAnswer = async (route) => {
    const response = await route.fetch();
    answered.resolve();
    await released.promise;
    await route.fulfill({ response });
  };
  await page.route("**/ListMembers", holdAnswer, { times: 1 });
  await page.getByRole("link", { name: "Members" }).click();
  await answered.promise;
  const reread = page.waitForRequest("**/ListUnits");
  await system.admin.members.createMember({ name: "late-joiner" });
  await reread;
  released.resolve();
  await page.getByRole("link", { name: "late-joiner" }).waitFor();
});

describe("OAuth servers", () => {
  const client = { clientId: "gateway", clientSecret: "sample-secret" };

  /** Registers and approves a server in the console, for a new team with one agent. */
  async function register(name, fill) {
    const authority = await startAuthorizationServer({
      clients: { [client.clientId]: { secret: client.clientSecret } },
      serves: (resource) => resource === upstream.url,
      trusts: { [system.controlUrl]: `${system.controlUrl}/.well-known/jwks.json` },
    });
    const upstream = await startUpstream({
      era: "dual",
      tools: ["read"],
      metadata: { authorization_servers: [authority.issuer] },
      accepts: (token) => authority.tokens.inspect(token) !== undefined,
    });
    const unitId = await org.unit(name);
    const { apiKey } = await system.admin.agents.registerAgent({ name: `${name}-bot`, unitIds: [unitId] });
    await go(page, `/teams/${unitId}`);
    await act(page, "Register a server", "Register", async (dialog) => {
      await dialog.getByLabel("Name", { exact: true }).fill(name);
      await dialog.getByLabel("URL", { exact: true }).fill(upstream.url);
      await dialog.getByText("OAuth 2").click();
      await fill(dialog, authority);
    });
    const serverId = (await system.admin.servers.listMCPServers({ name })).servers[0].id;
    onTestFinished(async () => {
      await system.admin.servers.deleteMCPServer({ serverId, confirm: true });
      await Promise.all([authority.close(), upstream.close()]);
    });
    await go(page, org.paths.approvals);
    await act(page, `Approve ${name}`, "Approve", (dialog) => dialog.getByText(/^OAuth 2 · /).waitFor());
    await act(page, `Approve ${name} for ${name}`, "Approve");
    async function call() {
      await system.admin.servers.refreshMCPServerTools({ serverId });
      const mcp = await connectClient(`${system.edgeUrl}/mcp/team/${unitId}`, apiKey);
      await expect.poll(async () => (await mcp.request({ method: "tools/list" })).tools).toHaveLength(1);
      await mcp.callTool({ name: `${name}__read` });
      await mcp.close();
      expect(upstream.calls).toHaveLength(1);
    }
    return { authority, unitId, serverId, call };
  }

  async function fillClient(dialog) {
    await dialog.getByLabel("Client ID").fill(client.clientId);
    await dialog.getByLabel("Client secret").fill(client.clientSecret);
  }

  test("an org fallback serves a delegated identity, survives an edit, and is retired", async () => {
    const { unitId, serverId, call } = await register("crm", (dialog, { tokenUrl }) =>
      dialog.getByLabel("Token endpoint").fill(tokenUrl),
    );
    const row = () => page.getByRole("table", { name: "Servers" }).textContent();
    await go(page, `/servers/${serverId}?tab=Credentials`);
    await act(page, "Set the secret of the org for crm", "Store the secret", fillClient);
    await act(page, "Edit", "Save", (dialog) => dialog.getByLabel("Description").fill("Customers"));
    await go(page, `/teams/${unitId}`);
    await expect.poll(row).toContain("crmOrg fallbackDelegated");

    await go(page, `/servers/${serverId}?tab=Credentials`);
    await act(page, "Retire it", "Retire it", (dialog) => dialog.getByRole("link", { name: "crm" }).waitFor());
    await go(page, `/teams/${unitId}`);
    await expect.poll(row).toContain("crmTeamDelegated");
    await call();
  });

  test("an account is connected with a client that was registered by hand", async () => {
    const { authority, unitId, serverId, call } = await register("notes", async (dialog, { issuer }) => {
      await dialog.getByLabel("Grant").selectOption({ label: "Authorization code" });
      await dialog.getByLabel("Issuer").fill(issuer);
    });
    await go(page, `/servers/${serverId}?tab=Credentials`);
    const callback = await page.getByRole("region", { name: "OAuth client" }).locator("code").textContent();
    authority.tokens.clients.set(client.clientId, { secret: client.clientSecret, redirectUris: [callback] });
    await act(page, "Set the client", "Store the client", fillClient);
    expect(await seriousFindings(page)).toEqual([]);

    await go(page, `/teams/${unitId}?server=${serverId}&tab=Credential`);
    await page.getByRole("button", { name: "Connect an account" }).click();
    await page.getByRole("button", { name: "Continue" }).click();
    await page.getByRole("heading", { name: "Connect notes", exact: true }).waitFor();
    await page.getByRole("button", { name: "Continue" }).click();
    await page.getByRole("link", { name: "Go to the console" }).click();
    await page.getByText("Set, version 1").waitFor();
    expect(problems.splice(0)).toEqual([expect.stringContaining(`loaded ${authority.issuer}/authorize?`)]);
    expect(authority.authorizations).toMatchObject([{ client_id: client.clientId }]);
    await call();
  });
});

test("a stranger's tool names and descriptions stay text, with hidden characters spelled out", async () => {
  const markup = `<img src=x onerror=alert(1)></script>"'`;
  const tools = [markup, "safe\u202eetirw", "long".repeat(250)];
  const describe = () => `<a href="javascript:alert(2)">more</a>\u{e0041}`;
  const unitId = await org.unit("<b>odd");
  const serverId = await org.server("stranger", { tools, describe });
  await org.bind(serverId, unitId);
  await system.admin.servers.refreshMCPServerTools({ serverId });

  await go(page, `/servers/${serverId}`);
  const listed = await page.getByRole("table", { name: "Tools" }).textContent();
  for (const text of [markup, "safe\\u202eetirw", '<a href="javascript:alert(2)">more</a>\\u{e0041}'])
    expect(listed).toContain(text);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(laptop.width);
  expect(await page.locator("main :is(img, script, b, [href^=javascript])").count()).toBe(0);

  await go(page, `/teams/${unitId}`);
  await cellsOf(page, markup).click();
  await page.getByRole("heading", { name: markup }).waitFor();
  await act(page, "Deny for the team", "Deny for the team", (dialog) => dialog.getByText("allowed → denied").waitFor());
  await page.getByText("denied_by_policy").waitFor();
  expect(await page.locator(":is(main, [role=dialog]) :is(img, script, b)").count()).toBe(0);
});

test("an admin reviews a server's changes, and accepts only what was on the screen", async () => {
  const offer = { tools: ["add"], text: "Adds." };
  const serverId = await org.server("calc", { tools: () => offer.tools, describe: () => offer.text });
  const refresh = (more) => Object.assign(offer, more) && system.admin.servers.refreshMCPServerTools({ serverId });
  const served = async () => (await system.admin.servers.listMCPServerTools({ serverId })).tools;
  await refresh({});
  await refresh({ text: "Adds.\u202e<img src=x>" });
  await go(page, "/approvals");
  await page.getByRole("link", { name: "Review" }).click();
  await page.getByText(String.raw`"Adds.\u202e<img src=x>"`).waitFor();
  expect(await seriousFindings(page)).toEqual([]);

  await refresh({ tools: ["add", "send"], text: "Sums." });
  await page.getByText("Not shown yet: 2 definitions").waitFor();
  expect(await page.getByRole("button", { name: /^Accept (Tool|these)/ }).count()).toBe(0);
  await page.getByRole("button", { name: "Show" }).click();
  await act(page, "Accept Tool add", "Accept");
  expect(await served()).toMatchObject([{ name: "add", description: "Sums." }]);
  await act(page, "Accept updates automatically", "Accept updates automatically");
  await page.getByText("Nothing is waiting").waitFor();
  expect(await served()).toHaveLength(2);
});

test("the content security policy stops inline script and style, and markup from a string", async () => {
  await go(page, "/teams");
  const outcomes = await page.evaluate(() =>
    [
      () => Object.assign(document.body, { innerHTML: "<p>" }),
      () => Object.assign(document.createElement("script"), { text: "1" }),
      () => {
        document.head.append(Object.assign(document.createElement("style"), { textContent: "h1 { display: none }" }));
        if (getComputedStyle(document.querySelector("h1")).display !== "none") throw new Error("ignored");
      },
    ].map((attempt) => {
      try {
        attempt();
        return "worked";
      } catch {
        return "stopped";
      }
    }),
  );
  expect(outcomes).toEqual(["stopped", "stopped", "stopped"]);
  await expect.poll(() => problems.join()).toMatch(/Content Security Policy: style-src/);
  await open(page, "/teams");
  problems.length = 0;
});

test("a page of another origin can neither write with the session nor frame the console", async () => {
  // Another port is the same site, so the browser does send the cookie.
  const other = await serveOnLoopback((_request, response) =>
    response.setHeader("content-type", "text/html").end(`<iframe src="${system.controlUrl}/teams"></iframe>`),
  );
  const tab = await page.context().newPage();
  onTestFinished(() => tab.close().then(other.close));
  await tab.goto(other.url);
  expect(await tab.frames()[1].title()).not.toContain("Teamgate");

  const attempts = [{ mode: "no-cors" }, { headers: { "content-type": "application/json" } }];
  const url = `${system.controlUrl}/teamgate.v1.OrgService/CreateUnit`;
  for (const init of attempts) {
    const request = { method: "POST", credentials: "include", body: '{"name":"forged"}', ...init };
    await tab.evaluate(
      ([url, request]) =>
        fetch(url, request).then(
          () => {},
          () => {},
        ),
      [url, request],
    );
  }
  expect((await system.admin.orgs.listUnits({ name: "forged" })).units).toEqual([]);
});

test("a large matrix renders a bounded number of cells, reaches its far corner, and filters", async () => {
  await page.goto(resting);
  const large = await buildLargeTeam(system.admin, 40);
  onTestFinished(large.close);
  await open(page, `/teams/${large.unitId}`);
  const grid = page.getByRole("grid");
  expect([await grid.getAttribute("aria-rowcount"), await grid.getAttribute("aria-colcount")]).toEqual(["2001", "42"]);
  await grid.press("Control+End");
  await grid.getByRole("columnheader", { name: "agent-038" }).waitFor();
  expect(await grid.getByRole("gridcell").count()).toBeLessThan(800);
  expect(await page.locator(`#${await grid.getAttribute("aria-activedescendant")}`).textContent()).toBe("Allowed");

  await page.getByLabel("Filter agents").fill("agent-010");
  await page.getByLabel("Verdict").selectOption({ label: "Differs from the team" });
  await page.getByText("50 tools shown").waitFor();
  await page.getByLabel("Filter tools").pressSequentially("set_thing_002");
  await expect.poll(() => grid.getByRole("gridcell").allTextContents()).toEqual(["Allowed", "Approval"]);
  await system.admin.policies.setToolPolicy({ serverId: large.serverIds[0], tool: "*", action: PolicyAction.DENY });
  await page.getByText("No tool matches").waitFor();
});

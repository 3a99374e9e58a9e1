import { AuditOutcome, ChangeAction, OrgFileProblemSchema, OrgRole, reasonOf, VerdictSchema } from "@teamgate/api";
import { jsonSchemaText, maxJsonBytes } from "@teamgate/org-file";
import { startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { syncPeople } from "../src/store/people/people.ts";
import { outcome, startPlane, team } from "./harness.ts";

import { apply, exported, plan, proposalOf } from "./org-files.ts";

let plane;
let upstream;
beforeAll(async () => {
  [plane, upstream] = await Promise.all([
    startPlane({ maxFileWrites: 100 }),
    startUpstream({ era: "modern", tools: ["read", "refund"] }),
  ]);
});
afterAll(() => Promise.all([plane.close(), upstream.close()]));

const prune = { prune: true };
const env = (name) => ({ env: `TEAMGATE_SECRET_${name}` });
const signs = { [ChangeAction.CREATE]: "+", [ChangeAction.UPDATE]: "~", [ChangeAction.DELETE]: "-" };
const listed = ({ changes }) => changes.map(({ action, kind, name }) => `${signs[action]} ${kind} ${name}`);

/** The reason of a refusal, and the place in the file that it is about. */
const refusal = (call) =>
  call.then(
    () => "ok",
    (error) => [reasonOf(error), ...(error.findDetails(OrgFileProblemSchema)[0]?.path ?? [])].join(" "),
  );

const small = () => ({
  units: { finance: {}, "finance/payments": {}, support: {} },
  servers: {
    ledger: {
      url: upstream.url,
      auth: "bearer",
      status: "approved",
      bindings: {
        finance: { status: "approved", credential: env("FINANCE") },
        support: { status: "approved", credential: env("SUPPORT") },
      },
    },
  },
  agents: { helper: { units: ["support"] }, payer: { units: ["finance/payments"] } },
  rules: [{ server: "ledger", unit: "support", tool: "refund", action: "deny" }],
});

async function orgWith(file) {
  const org = await plane.newOrg();
  await apply(org, file);
  return org;
}

test("every setting is applied and exported as it was given, and then plans no change", async () => {
  const org = await plane.newOrg();
  await org.identity.setIdentityProvider({ issuer: "https://idp.invalid", clientId: "id", clientSecret: "secret" });
  const client = { client_id: "app", client_secret: { file: "crm/secret" } };
  const file = {
    version: 1,
    org: {
      name: "Acme",
      forbid_self_approval: true,
      max_tool_name_length: 50,
      audit_arguments: true,
      audit_retention_days: 30,
      payload_retention_days: 60,
    },
    units: { constructor: {}, eng: { compact: true }, "eng/web": { compact: false } },
    servers: {
      crm: {
        url: "https://crm.invalid/mcp",
        auth: "oauth2",
        status: "rejected",
        bindings: { eng: { credential: client } },
        oauth: {
          grant_type: "client_credentials",
          token_url: "https://crm.invalid/token",
          scopes: ["a"],
          audience: "crm",
          client_auth: "post",
        },
      },
      ledger: {
        description: "Books",
        url: upstream.url,
        auth: "bearer",
        bearer_header: "X-Key",
        status: "approved",
        auto_accept: true,
        limit: ["eng"],
        fallback_credential: env("ALL"),
        bindings: {
          eng: { status: "approved", credential_mode: "per_agent", require_per_agent: true },
          "eng/web": { status: "revoked", visibility: "shared_siblings" },
        },
      },
      local: { url: "", transport: "stdio", auth: "none", auto_accept: true },
    },
    agents: {
      bot: {
        units: ["eng/web", "eng"],
        compact: true,
        allowlist: { ledger: ["read"] },
        credentials: { ledger: env("BOT") },
      },
      idle: { units: ["eng"], allowlist: {} },
    },
    rules: [
      {
        server: "*",
        tool: "*",
        except: ["read"],
        annotations: ["destructive"],
        action: "require_approval",
        enforced: true,
      },
      { server: "ledger", agent: "bot", tool: "refund", condition: "args.amount > 500", action: "deny" },
    ],
    budgets: [
      { calls: 1000, window_seconds: 60, per_agent: true },
      { server: "ledger", unit: "eng", tool: "ref*", calls: 5, window_seconds: 3600 },
    ],
    overrides: [
      { server: "ledger", tool: "read", name: "look_up", description: "Ours only" },
      { server: "ledger", unit: "eng", tool: "read", fixed_arguments: { book: { id: 7, open: true } } },
    ],
    detectors: { projects: { words: ["heron"] } },
    inspections: [
      { server: "ledger", unit: "eng", detectors: ["projects", "secrets"], direction: "results", action: "redact" },
    ],
    recordings: [{ server: "ledger", unit: "eng", tool: "read", direction: "results" }],
    groups: { kit: { servers: ["ledger", "crm"] } },
    members: { admin: { role: "admin" }, ci: { kind: "service", role: "auditor", units: { eng: "manager" } } },
    provider_groups: { security: { role: "auditor", units: { eng: "member" } } },
  };
  await apply(org, file, prune);
  expect(await exported(org)).toEqual(file);
  expect(await plan(org, file, prune)).toMatchObject({ changes: [], secrets: [], impact: { widens: false } });
  const { agents } = await org.agents.listAgents({});
  expect((await org.agents.listAgentKeys({ agentId: agents[0].id })).keys).toEqual([]);

  const empty = {
    units: {},
    servers: {},
    agents: {},
    rules: [],
    budgets: [],
    overrides: [],
    detectors: {},
    inspections: [],
    recordings: [],
    groups: {},
    provider_groups: {},
  };
  await apply(org, { ...empty, members: { admin: { role: "admin" } } }, prune);
  expect(await exported(org)).toEqual({ ...file, ...empty, members: { admin: { role: "admin" } } });
});

test("loosening a control counts as widening, though no verdict changes", async () => {
  const budget = { server: "ledger", calls: 10, window_seconds: 60 };
  const org = await orgWith({ ...small(), budgets: [budget] });
  const widens = async (file) => (await plan(org, file, prune)).impact.widens;
  expect(await widens({ servers: { ledger: { ...small().servers.ledger, auto_accept: true } } })).toBe(true);
  expect(await widens({ budgets: [] })).toBe(true);
  expect(await widens({ members: { admin: { role: "admin" }, second: { role: "admin" } } })).toBe(true);
  expect(await widens({ budgets: [{ ...budget, calls: 5 }] })).toBe(false);
  expect(await widens({ units: { ...small().units, support: { compact: true } } })).toBe(false);
});

test("another team's secret widens, and a rotation does not", async () => {
  const org = await orgWith(small());
  const file = small();
  file.servers.ledger.bindings.support.credential = env("FINANCE");
  expect((await plan(org, file)).impact).toMatchObject({
    widens: true,
    loosenings: [expect.stringContaining("ledger for the unit support is replaced")],
  });
  expect((await plan(org, small(), { rotate: ["TEAMGATE_SECRET_FINANCE"] })).impact.widens).toBe(false);
});

test("more OAuth scopes widen, and so do none", async () => {
  const file = (...scopes) => {
    const oauth = { grant_type: "client_credentials", token_url: `${upstream.url}/token`, scopes };
    return { servers: { crm: { url: upstream.url, auth: "oauth2", oauth, status: "approved" } } };
  };
  const org = await orgWith(file("read", "list"));
  const widens = async (...scopes) => (await plan(org, file(...scopes))).impact.widens;
  expect([await widens("read", "write"), await widens(), await widens("read")]).toEqual([true, true, false]);
});

test("leaving a budget behind widens, and so does coming under other managers", async () => {
  const units = { a: {}, "a/b": {}, "a/b/c": {}, "a/b/d": {}, "a/e": {}, "a/e/f": {} };
  const org = await orgWith({
    units,
    servers: { docs: { url: upstream.url, auth: "none", status: "approved", bindings: { a: { status: "approved" } } } },
    agents: { bot: { units: ["a/b", "a/e"] } },
    budgets: [{ unit: "a/b", calls: 10, window_seconds: 60 }],
  });
  const loosenings = async (file) => (await plan(org, file)).impact.loosenings;
  const moved = (from, to) => loosenings({ units: { [to]: { renamed_from: from } } });
  const escaped = ["Some calls no longer count against the budgets of a/b."];
  expect(await moved("a/b/c", "a/c")).toEqual(escaped);
  expect(await loosenings({ agents: { bot: { units: ["a/e", "a/b"] } } })).toEqual(escaped);
  expect(await moved("a/b/c", "a/b/d/c")).toEqual([expect.stringContaining("The managers of a/b/d manage a/b/d/c")]);
  expect([await moved("a/e/f", "a/f"), await moved("a/b", "a/renamed")]).toEqual([[], []]);
});

test("moving out from under a budget or an enforced rule widens, also where their unit is pruned", async () => {
  const hold = { server: "docs", tool: "refund", action: "require_approval" };
  const org = await orgWith({
    units: { a: {}, "a/b": {}, "a/b/c": {} },
    servers: { docs: { url: upstream.url, auth: "none", status: "approved", bindings: { a: { status: "approved" } } } },
    // The second keeps the verdict as it is, until a manager deletes it.
    rules: [
      { ...hold, unit: "a/b", enforced: true },
      { ...hold, unit: "a/b/c" },
    ],
    budgets: [{ unit: "a/b", calls: 10, window_seconds: 60 }],
  });
  for (const options of [{}, prune]) {
    const { impact } = await plan(org, { units: { a: {}, "a/c": { renamed_from: "a/b/c" } } }, options);
    expect(impact.loosenings).toEqual([
      "Some calls no longer count against the budgets of a/b.",
      "Some calls no longer fall under an enforced rule of a/b.",
    ]);
  }
});

test("another name in a delegated identity widens, and other renames do not", async () => {
  const crm = { url: upstream.url, auth: "oauth2", oauth: { token_url: `${upstream.url}/token` }, status: "approved" };
  const credential = { client_id: "app", client_secret: env("CRM") };
  const org = await orgWith({
    ...small(),
    servers: {
      ...small().servers,
      crm: { ...crm, bindings: { "finance/payments": { status: "approved", credential } } },
    },
  });
  const loosenings = async (file) => (await plan(org, file)).impact.loosenings;
  const renamed = (renamed_from) => ({ renamed_from, units: small().agents[renamed_from].units });
  expect(
    await loosenings({ units: { money: { renamed_from: "finance" }, care: { renamed_from: "support" } } }),
  ).toEqual(["Delegated identities name the unit money/payments in place of finance/payments."]);
  expect(await loosenings({ agents: { cashier: renamed("payer"), aide: renamed("helper") } })).toEqual([
    "Delegated identities name the agent cashier in place of payer.",
  ]);
});

test("a shorter retention of audit records needs pruning, and widens", async () => {
  const org = await plane.newOrg();
  const keep = (days) => ({ org: { audit_retention_days: days } });
  expect(await refusal(plan(org, keep(30)))).toBe("confirmation_required org audit_retention_days");
  expect((await apply(org, keep(30), prune)).impact.widens).toBe(true);
  for (const days of [31, 0]) expect((await plan(org, keep(days))).impact.widens).toBe(false);
});

test("an auditor's plan gives way to a write that waits for it, and an admin's does not", async () => {
  const org = await plane.newOrg();
  const auditor = await org.member("auditor", { orgRole: OrgRole.AUDITOR });
  const hurried = await startPlane({ databaseUrl: plane.databaseUrl, dataDir: plane.dataDir, maxFileWaitMs: 0 });
  onTestFinished(() => hurried.close());
  const waiting = (count) =>
    expect
      .poll(
        async () =>
          (
            await plane.sql`
        select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`
          ).length,
      )
      .toBeGreaterThanOrEqual(count);
  const results = [];
  for (const { token } of [auditor, org]) {
    // Both queue behind a third, so that the write is sure to wait for the plan.
    const calls = await org.write(async () => {
      const planned = outcome(plan(hurried.as(token), { units: { a: {} } }));
      await waiting(1);
      const written = outcome(org.unit(`unit ${results.length}`));
      await waiting(2);
      return { planned, written };
    });
    results.push([await calls.planned, await calls.written]);
  }
  expect(results).toEqual([
    ["too_many_changes", "ok"],
    ["ok", "ok"],
  ]);
});

test("a rule that matches no tool is pointed out", async () => {
  const rules = ["refund", "read, refund"].map((tool) => ({ server: "ledger", tool, action: "deny" }));
  const { warnings } = await plan(await orgWith(small()), { rules });
  expect(warnings).toMatchObject([{ path: ["rules", "1"], message: expect.stringContaining("matches no tool") }]);
});

test("a pass that outlasts its limit is refused", async () => {
  const hurried = await startPlane({ databaseUrl: plane.databaseUrl, dataDir: plane.dataDir, maxFileMs: 0 });
  onTestFinished(() => hurried.close());
  expect(await outcome(plan(hurried.operator, { units: { a: {}, b: {} } }))).toBe("too_many_changes");
});

test("the schema is served without a token", async () => {
  const { schemaUrl } = await plane.operator.orgFile.getOrgFile({});
  expect(await (await fetch(schemaUrl)).text()).toBe(jsonSchemaText());
});

test("a plan leaves no trace, and an apply one record with every change", async () => {
  const org = await plane.newOrg();
  const state = () => Promise.all([exported(org), org.audit.listAuditEvents({})]);
  const [before, requests] = [await state(), upstream.requests.length];
  await plan(org, small());
  expect([await state(), upstream.requests.length]).toEqual([before, requests]);

  await apply(org, small());
  const [event, earlier] = (await org.audit.listAuditEvents({})).events;
  expect([event, earlier]).toMatchObject([
    { action: "ApplyOrgFile", outcome: AuditOutcome.DONE },
    { action: "CreateOrg" },
  ]);
  const kinds = new Set(event.changes.map(({ kind }) => kind));
  expect(kinds).toEqual(new Set(["unit", "server", "binding", "credential", "agent", "policy"]));
});

test("an apply that fails late changes nothing", async () => {
  const org = await plane.newOrg();
  const before = await exported(org);
  const { digest } = await plan(org, small());
  const secrets = [
    { reference: "env:TEAMGATE_SECRET_FINANCE", value: "good" },
    { reference: "env:TEAMGATE_SECRET_SUPPORT", value: "two\nlines" },
  ];
  const call = org.orgFile.applyOrgFile({ proposal: proposalOf(small()), planDigest: digest, secrets });
  expect(await refusal(call)).toBe("invalid_secret servers ledger bindings support credential");
  expect(await exported(org)).toEqual(before);
});

test("a stale plan is refused, and of two racing applies one wins", async () => {
  const org = await orgWith(small());
  const file = { ...small(), rules: [] };
  const planned = await plan(org, file, prune);
  expect(await outcome(apply(org, file, {}, planned))).toBe("stale_plan");
  expect(await outcome(apply(org, { ...file, groups: {} }, prune, planned))).toBe("stale_plan");
  await org.groups.createMCPProxyGroup({ name: "meanwhile" });
  expect(await outcome(apply(org, file, prune, planned))).toBe("stale_plan");
  const fresh = await plan(org, file, prune);
  const results = await Promise.all([1, 2].map(() => outcome(apply(org, file, prune, fresh))));
  expect(results.sort()).toEqual(["ok", "stale_plan"]);
});

test("only pruning deletes, and only within the file's sections", async () => {
  const org = await orgWith(small());
  const file = { agents: { payer: small().agents.payer } };
  expect(await plan(org, file)).toMatchObject({ changes: [], unlistedCount: 1, unlisted: [{ name: "helper" }] });
  expect(listed(await plan(org, file, prune))).toEqual(["- agent helper"]);
  expect(listed(await plan(org, { servers: {} }, prune))).toContain("- rule refund on ledger for the unit support");
  expect(await refusal(plan(org, { ...small(), servers: {} }, prune))).toBe("invalid_org_file rules 0 server");
  expect(await refusal(plan(org, { units: {} }, prune))).toBe("unit_not_empty units");
  expect(await refusal(plan(org, { members: { other: { role: "admin" } } }, prune))).toBe("invalid_org_file members");
});

describe("renames", () => {
  test("keep ids, secrets and keys, and may stay in the file", async () => {
    const org = await orgWith({ ...small(), groups: { kit: { servers: ["ledger"] } } });
    const ids = async () => [
      (await org.orgs.listUnits({})).units.map(({ id }) => id).sort(),
      (await org.agents.listAgents({})).agents.map(({ id }) => id).sort(),
      (await org.servers.listMCPServerCredentials({})).credentials.map(({ id, version }) => [id, version]),
    ];
    const before = await ids();
    const { ledger } = small().servers;
    const file = {
      units: { money: { renamed_from: "finance" }, "money/payments": {}, "money/care": { renamed_from: "support" } },
      servers: {
        books: {
          ...ledger,
          renamed_from: "ledger",
          bindings: { money: ledger.bindings.finance, "money/care": ledger.bindings.support },
        },
      },
      agents: {
        helper: { renamed_from: "payer", units: ["money/payments"] },
        carer: { renamed_from: "helper", units: ["money/care"] },
      },
      rules: [{ server: "books", unit: "money/care", tool: "refund", action: "deny" }],
      groups: { box: { renamed_from: "kit", servers: ["books"] } },
    };
    expect(listed(await apply(org, file, prune))).toEqual([
      "~ unit money",
      "~ unit money/care",
      "~ server books",
      "~ agent carer",
      "~ agent helper",
      "~ group box",
    ]);
    expect(await ids()).toEqual(before);
    expect((await plan(org, file, prune)).changes).toEqual([]);
  });

  test("a new unit can take the path that another leaves", async () => {
    const org = await orgWith({ units: { a: {}, "a/x": {} } });
    const units = { a: {}, "a/x": {}, b: {}, "b/c": {}, "b/c/old": { renamed_from: "a" }, "b/c/old/x": {} };
    const changes = listed(await apply(org, { units }, prune));
    expect(changes).toEqual(["+ unit a", "+ unit a/x", "+ unit b", "+ unit b/c", "~ unit b/c/old"]);
    expect((await plan(org, { units }, prune)).changes).toEqual([]);
  });

  test("that are misspelt, clash or go in a circle are refused", async () => {
    const org = await orgWith(small());
    const from = (renamed_from) => ({ renamed_from, units: ["support"] });
    for (const file of [
      { agents: { aide: from("helpr") } },
      { agents: { payer: from("helper") } },
      { agents: { payer: from("helper"), helper: from("payer") } },
      { agents: { a: from("helper"), b: from("helper") } },
      { units: { care: { renamed_from: "suport" } } },
      { units: { finance: { renamed_from: "support" } } },
      { units: { finance: { renamed_from: "support" }, support: { renamed_from: "finance" } } },
    ]) {
      expect(await refusal(plan(org, file)), JSON.stringify(file)).toMatch(/^invalid_org_file .* renamed_from$/);
    }
  });
});

describe("secrets", () => {
  test("are stored when missing, given another reference or rotated, and never compared", async () => {
    const org = await orgWith(small());
    const stored = async (file, options) => (await plan(org, file, options)).secrets.flatMap((it) => it.references);
    const file = small();
    file.servers.ledger.bindings.support.credential = { file: "support" };
    expect(await stored(file)).toEqual(["file:support"]);
    expect(await stored(small(), { rotate: ["TEAMGATE_SECRET_FINANCE"] })).toEqual(["env:TEAMGATE_SECRET_FINANCE"]);
    expect(await outcome(plan(org, small(), { rotate: ["TEAMGATE_SECRET_FINANSE"] }))).toBe("invalid_request");

    const [[{ id: serverId }], [{ id: unitId }]] = [
      (await org.servers.listMCPServers({})).servers,
      (await org.orgs.listUnits({})).units,
    ];
    const { digest } = await plan(org, small());
    await org.setSecret(serverId, team(unitId), "env:teamgate_secret_finance");
    const same = await plan(org, small());
    expect(same.changes).toEqual([]);
    expect(same.digest).not.toBe(digest);
    const said = JSON.stringify([await exported(org), await org.audit.listAuditEvents({}), plane.logs], (_, it) =>
      typeof it === "bigint" ? String(it) : it,
    );
    expect(said).not.toContain("teamgate_secret_");
  });

  test("do not follow a server to a new address unless they are given again", async () => {
    const org = await orgWith(small());
    const file = small();
    file.servers.ledger.url += "?moved";
    const planned = await plan(org, file);
    expect(planned.secrets.map(({ destinations }) => destinations)).toEqual(
      [1, 2].map(() => [file.servers.ledger.url]),
    );
    expect(planned.impact.widens).toBe(true);
    delete file.servers.ledger.bindings.support.credential;
    expect(await refusal(plan(org, file))).toBe("confirmation_required servers ledger");
    expect(listed(await apply(org, file, prune))).toContain("- credential ledger for the unit support");
  });
});

describe("roles and approvals", () => {
  let org;
  let units;
  beforeAll(async () => {
    org = await orgWith(small());
    units = Object.fromEntries((await org.orgs.listUnits({})).units.map(({ path, id }) => [path, id]));
  });

  test("an auditor plans as an admin would, and cannot apply", async () => {
    const auditor = await org.member("auditor", { orgRole: OrgRole.AUDITOR });
    const file = { units: { new: {} } };
    const planned = await plan(auditor, file);
    expect(await outcome(apply(auditor, file, {}, planned))).toBe("role_required");
    expect(listed(await apply(org, file, {}, planned))).toEqual(["+ unit new"]);
  });

  test("a manager sees and changes what the single RPCs let them", async () => {
    const manager = await org.member("manager", { manages: [units.finance] });
    const own = await exported(manager);
    expect(JSON.stringify(own)).not.toMatch(/helper|SUPPORT|refund|members/);
    expect((await plan(manager, own, prune)).changes).toEqual([]);
    const bind = (bindings) => ({ servers: { ledger: { url: upstream.url, auth: "bearer", bindings } } });
    for (const [file, expected] of [
      [{ units: { top: {} } }, "role_required units top"],
      [bind({ support: small().servers.ledger.bindings.support }), "role_required servers ledger bindings support"],
      [bind({ finance: { visibility: "shared_siblings" } }), "role_required servers ledger bindings finance"],
      [
        bind({ "finance/payments": { status: "approved" } }),
        "self_approval servers ledger bindings finance/payments status",
      ],
      [
        { servers: { mine: { url: upstream.url, auth: "none", status: "approved" } } },
        "role_required servers mine status",
      ],
      [{ rules: small().rules }, "role_required rules 0"],
      [{ members: { manager: { role: "admin" } } }, "role_required members manager"],
      [{ assertions: [{ server: "ledger", tool: "*", verdict: "deny" }] }, "role_required assertions 0"],
      [
        { assertions: [{ unit: "support", server: "ledger", tool: "*", verdict: "deny" }] },
        "role_required assertions 0",
      ],
    ]) {
      expect(await refusal(plan(manager, file))).toBe(expected);
    }
    expect(listed(await apply(manager, bind({ "finance/payments": {} })))).toEqual([
      "+ binding ledger in finance/payments",
    ]);
  });

  test("a file cannot lift the ban on self-approval and use that at once", async () => {
    const strict = await orgWith({ org: { forbid_self_approval: true } });
    const call = plan(strict, { ...small(), org: { forbid_self_approval: false } });
    expect(await refusal(call)).toBe("self_approval servers ledger bindings finance status");
  });

  test("a person's own agent and what the provider gives are not pruned", async () => {
    const home = await orgWith(small());
    await home.identity.setIdentityProvider({ issuer: "https://idp.invalid", clientId: "id", clientSecret: "secret" });
    await apply(home, { provider_groups: { care: { units: { support: "member" } } } });
    const { id } = await home.member("visitor", {});
    await home.write(async (sql) => {
      await sql`insert into member_accounts (member_id, subject, groups, own_role) values (${id}, 's', '{care}', 'none')`;
      await sql`insert into agents (name, personal, member_id) values ('@visitor', true, ${id})`;
      await syncPeople(sql, [id]);
    });
    const file = await exported(home);
    expect(JSON.stringify(file)).not.toContain("visitor");
    expect((await plan(home, file, prune)).changes).toEqual([]);
    file.agents["@visitor"] = { allowlist: { ledger: ["read"] } };
    expect(listed(await apply(home, file, prune))).toEqual(["~ agent @visitor"]);
    expect(await exported(home)).toEqual(file);
  });
});

describe("assertions", () => {
  let org;
  beforeAll(async () => {
    org = await orgWith(small());
  });
  const never = { unit: "support", server: "ledger", tool: "refund", verdict: "deny" };
  async function violations(assertion, file) {
    const { assertions } = await plan(org, { ...file, assertions: [assertion] }, prune);
    return assertions[0].violations.map(
      (it) => `${it.agentName || "*"} ${it.unitPath} ${it.tool} ${VerdictSchema.value[it.verdict].localName}`,
    );
  }

  test("are judged after the change, and keep it from being applied", async () => {
    expect(await violations(never)).toEqual([]);
    expect(await violations(never, { rules: [] })).toEqual(["* support refund ALLOW", "helper support refund ALLOW"]);
    expect(await refusal(apply(org, { rules: [], assertions: [never] }, prune))).toBe("assertion_failed assertions 0");
    expect((await exported(org)).rules).toEqual(small().rules);
  });

  test("see an agent's other units, conditions, and what is still to be discovered", async () => {
    const agents = { helper: { units: ["support", "finance"] } };
    expect(await violations(never, { agents })).toEqual(["helper finance refund ALLOW"]);
    expect(await violations({ ...never, except_agents: ["helper"] }, { agents })).toEqual([]);
    expect(await violations(never, { rules: [{ ...small().rules[0], condition: "args.amount > 5" }] })).toHaveLength(2);

    const file = { ...small(), units: { ...small().units, "support/tier": {}, sales: {} } };
    file.servers.ledger.bindings.sales = { status: "approved", credential: env("SALES") };
    expect(await violations({ ...never, unit: undefined, except_units: ["finance"] }, file)).toEqual([
      "* sales refund ALLOW",
    ]);
    const future = { ...never, tool: "wire", undiscovered: true };
    const rules = [{ server: "*", tool: "*", annotations: ["destructive"], action: "deny" }];
    expect(await violations(future, { rules })).toHaveLength(2);
  });

  test("can also demand access", async () => {
    const always = { agent: "payer", server: "ledger", tool: "*", verdict: ["allow", "require_approval"] };
    expect(await violations(always)).toEqual([]);
    const agents = { payer: { units: ["finance/payments"], allowlist: { ledger: ["read"] } } };
    expect(await violations(always, { agents })).toEqual(["payer finance/payments refund DENY"]);
  });

  test("that match nothing are errors", async () => {
    for (const [change, place] of [
      [{ tool: "refunds" }, " tool"],
      [{ tool: "*", except: ["re*"] }, " tool"],
      [{ server: "legder" }, " server"],
      [{ unit: "suport" }, " unit"],
      [{ except_units: ["support"] }, ""],
    ]) {
      expect(await refusal(plan(org, { assertions: [{ ...never, ...change }] }))).toBe(
        `invalid_org_file assertions 0${place}`,
      );
    }
  });
});

test("what cannot be meant is refused at its place", async () => {
  const org = await orgWith(small());
  const server = (spec) => ({ servers: { ledger: { ...small().servers.ledger, ...spec } } });
  const [rule] = small().rules;
  for (const [file, expected] of [
    [{ units: { "sales/emea": {} } }, "invalid_org_file units sales/emea"],
    [{ units: { " sales": {} } }, "invalid_request units  sales"],
    [{ agents: { bot: { units: ["payments"] } } }, "invalid_org_file agents bot units 0"],
    [{ agents: { bot: {} } }, "invalid_org_file agents bot"],
    [{ rules: [rule, { ...rule, action: "allow" }] }, "invalid_org_file rules 1"],
    [{ rules: [{ ...rule, action: "allow", enforced: true }] }, "invalid_request rules 0"],
    [server({ status: "pending" }), "invalid_org_file servers ledger status"],
    [server({ limit: [] }), "invalid_org_file servers ledger limit"],
    [server({ url: "https://user:secret@example.invalid/" }), "secret_in_url servers ledger"],
    [server({ fallback_credential: "secret" }), "invalid_org_file servers ledger fallback_credential"],
    [{ units: Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`u${n}`, {}])) }, "too_many_changes"],
  ]) {
    expect(await refusal(plan(org, file))).toBe(expected);
  }
});

test("a file may be larger than any other request, as the export of a large org is", async () => {
  const org = await plane.newOrg();
  const proposal = { orgJson: JSON.stringify({ version: 1, units: { eng: {} } }) + " ".repeat(maxJsonBytes - 100) };
  expect(proposal.orgJson.length).toBeGreaterThan(20 * 2 ** 20);
  const { plan } = await org.orgFile.planOrgFile({ proposal });
  await org.orgFile.applyOrgFile({ proposal, planDigest: plan.digest });
  expect((await exported(org)).units).toEqual({ eng: {} });
  await expect(org.orgs.createUnit({ name: "x".repeat(5 * 2 ** 20) })).rejects.toThrow(/resource_exhausted/);
});

import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { services } from "@teamgate/api";
import { startUpstream, tempDir, type Upstream, Visitor } from "@teamgate/testkit";
import { startIdentityProvider } from "@teamgate/testkit/identity-provider";
import { type System, startSystem } from "@teamgate/testkit/system";
import postgres from "postgres";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { storeConsent } from "../../apps/control/test/identity-world.ts";
import { petsDocument } from "../rest/pets.ts";
import { createShell, type Shell } from "./shell.ts";

// The tests build one org in order, and the last checks that together they reached every RPC.

let system: System;
let upstream: Upstream;
let shell: Shell;
let key: string;

beforeAll(async () => {
  system = await startSystem();
  upstream = await startUpstream({ era: "dual", tools: ["get_issue", "delete_repo", "=SUM(A1)"], accepts: () => true });
  shell = createShell(system.dataDir);
});

afterAll(async () => {
  await system?.stop();
  await upstream?.close();
});

async function secretOfNextCall() {
  await shell.ok("call github__get_issue --unit eng/platform", { stdin: key });
  return upstream.calls.at(-1).secret;
}

test("org", async () => {
  expect(await shell.out("org update --name Acme --forbid-self-approval false")).toMatch(/name +Acme/);
  expect((await shell.json("org get")).org.name).toBe("Acme");
  const env = { TEAMGATE_TOKEN: await shell.out("org create Other") };
  expect(await shell.out("whoami", { env })).toMatch(/org +Other/);
  await shell.ok("org delete Other --yes");
  expect((await shell.json("org list")).map((org) => org.name)).toEqual(["Acme"]);
});

test("unit", async () => {
  for (const path of ["eng", "eng/platform", "sales", "old --parent sales"]) await shell.ok(`unit create ${path}`);
  expect(await shell.out("unit rename old platform")).toContain("sales/platform");
  expect(await shell.fails("unit get platform")).toMatch(/Several units.*\n(.*(eng|sales)\/platform\n){2}$/);
  await shell.ok("unit move sales/platform --top-level");
  expect(await shell.fails("unit get platform")).toContain("  /platform\n");
  await shell.ok("unit delete /platform --yes");

  const { unit } = await shell.json("unit get platform");
  expect(await shell.out(`unit get ${unit.id.toUpperCase()}`)).toContain(`${system.edgeUrl}/mcp/team/${unit.id}`);
  expect(await shell.fails("unit move eng --parent eng/platform")).toContain("unit_cycle");
  expect((await shell.json("unit list")).map((unit) => unit.path)).toEqual(["eng", "eng/platform", "sales"]);
});

test("member and token", async () => {
  expect((await shell.ok("member create 'Ada L' --manager-of eng")).stderr).toContain("token create 'Ada L'");
  await shell.ok("member set-role 'Ada L' sales member");
  expect(await shell.out("member list --unit sales")).toMatch(/Ada L.*sales \(member\)/);
  await shell.ok("member remove-role 'Ada L' sales");
  expect(await shell.out("member update 'Ada L' --name ada --org-role auditor")).toMatch(/org role +auditor/);
  expect(await shell.out("member get ada")).toMatch(/units +eng \(manager\)\n/);

  const file = join(await tempDir(), "ada.token");
  const created = await shell.json(`token create ada --expires 2d --save-to ${file}`);
  expect(JSON.stringify(created)).not.toContain((await readFile(file, "utf8")).trim());
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(await shell.fails(`token create ada --save-to ${file}`)).toContain("already exists");
  expect(await shell.json(`token list --token-file ${file}`)).toHaveLength(1);
  expect(await shell.fails(`unit create top --token-file ${file}`)).toContain("role_required");

  await shell.ok(`token revoke ${created.memberToken.id} --yes`);
  expect(await shell.fails(`whoami --token-file ${file}`)).toContain(`refused the token from ${file}`);
  await shell.ok("member delete ada --yes");
  expect(await shell.fails("member get ada")).toContain("teamgate member list");
});

test("each write says what a server still needs", async () => {
  const needs = async (line: string, stdin?: string) => (await shell.ok(line, { stdin })).stderr.match(/teamgate .*/g);
  expect(await needs(`server register github ${upstream.url} --auth bearer --unit eng`)).toEqual([
    "teamgate server approve github",
    "teamgate binding approve github eng",
    "teamgate credential set github --unit eng",
  ]);
  expect(await needs("server approve github --note reviewed")).toHaveLength(2);
  expect(await needs("binding approve github eng")).toEqual(["teamgate credential set github --unit eng"]);
  expect(await shell.attempt("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("no_usable_credential"),
  });
  expect(await needs("credential set github --org-fallback", "org-secret")).toBeNull();

  expect(await shell.out("server refresh github")).toBe("github has 3 tools.\n");
  expect(await shell.out("server tools github")).toContain("github__get_issue");
  expect(await shell.out("server catalogs github")).toMatch(/org +3/);
  expect(await shell.out("server get github")).toMatch(/note +reviewed/);
  expect(await shell.out("doctor --csv")).toContain("org_fallback_in_use");
});

test("agent", async () => {
  key = await shell.out("agent register robot --unit eng/platform --allow github:get_issue");
  await shell.ok("agent rename robot bot");
  expect(await shell.out("agent get bot")).toMatch(/allowlist +github:get_issue/);
  const tools = async () => (await shell.json("tools --unit eng/platform", { stdin: key })).length;
  expect(await tools()).toBe(1);
  await shell.ok("agent set-allowlist bot --nothing");
  expect(await tools()).toBe(0);
  await shell.ok("agent set-allowlist bot --inherit");
  expect(await tools()).toBe(3);

  expect(await shell.out("agent set-units bot sales eng/platform")).toMatch(/units +sales, eng\/platform/);
  expect(await shell.out("agent remove-unit bot sales")).toMatch(/units +eng\/platform/);

  const second = await shell.json("agent key create bot --name ci --expires 1h");
  await shell.ok(`agent key revoke ${second.key.id} --yes`);
  expect(await shell.json("agent key list bot")).toHaveLength(2);
  expect(await shell.fails("tools --unit eng/platform", 1, { stdin: second.apiKey })).toMatch(/401.*revoked/);
});

test("credential", async () => {
  expect(await shell.out("credential backfill github --dry-run")).toMatch(/github +eng/);
  expect(await shell.fails("credential backfill github")).toMatch(/to eng.*--yes/);
  expect(await shell.out("credential list")).toMatch(/github +org/);
  await shell.ok("credential backfill github --yes");
  expect(await shell.out("credential list --server github")).toMatch(/github +team +eng/);
  expect(await secretOfNextCall()).toBe("org-secret");

  await shell.ok("credential set github --unit eng", { stdin: "\ufeffteam-secret\r\n" });
  await shell.ok("binding update github eng --credential-mode per-agent");
  const prompted = await shell.ok("credential set github --agent bot", { typed: "agent-secret\r" });
  expect(prompted.stdout + prompted.stderr).not.toContain("agent-secret");
  await shell.ok("server refresh github");
  expect(await secretOfNextCall()).toBe("agent-secret");
  await shell.ok("credential delete github --agent bot --yes");
  expect(await secretOfNextCall()).toBe("team-secret");
});

test("policy, matrix, explain and who-can", async () => {
  expect(await shell.out("policy set github delete_* --action deny")).toContain("matches 1 discovered tool.");
  const shadowed = await shell.ok("policy set github delete_repo --action allow --unit eng");
  expect(shadowed.stderr).toContain('overridden by "deny delete_*" on github (org)');
  expect((await shell.ok("policy set github typo --action deny --agent bot")).stderr).toContain("Check the pattern");
  const { policy } = await shell.json("policy get github typo --agent bot");
  await shell.ok(`policy delete ${policy.id} --yes`);
  expect(await shell.fails("policy delete github delete_repo --yes")).toContain("no rule");
  await shell.ok("policy delete github delete_repo --unit eng --yes");
  expect(await shell.json("policy list")).toMatchObject([{ tool: "delete_*" }]);

  expect(await shell.out("matrix eng/platform --agent bot")).toMatch(/github +delete_repo +deny +denied_by_policy/);
  expect(await shell.out("matrix eng/platform --csv")).toContain("\ngithub,'=SUM(A1),allow,,team,eng,inherited,");
  expect(await shell.out("explain bot github__delete_repo")).toMatch(/deny \(denied_by_policy\).*guardrails +failed/s);
  expect(await shell.out("who-can github get_issue")).toMatch(/bot +eng\/platform +team +get_issue/);
  expect(await shell.json("who-can github delete_repo")).toEqual([]);
  expect(await shell.fails("who-can github github__get_issue")).toContain("server tools github");
  expect(await shell.fails("call github__delete_repo --unit eng/platform", 1, { stdin: key })).toMatch(
    /denied_by_policy.*teamgate explain/s,
  );
});

test("rules with conditions and annotations are written, told apart and shown", async () => {
  const set = "policy set * get_issue --unit eng --action";
  expect(await shell.out(`${set} deny --if 'args.n > 500'`)).toMatch(
    /^Set "deny get_issue if args.n > 500" on all servers/,
  );
  await shell.ok(`${set} require_approval --annotation open-world --enforced`);
  expect(await shell.fails("policy delete * get_issue --unit eng --yes")).toMatch(
    /Name one by its id.*that is open_world.*enforced/s,
  );
  expect(await shell.out("matrix eng")).toMatch(/get_issue +require_approval \(conditional\).*if args.n > 500/);
  expect(await shell.out(`explain bot github__get_issue --arguments '{"n":"9"}'`)).toMatch(
    /deny \(denied_by_policy\).*conditions +failed.*does not take a string and a number/s,
  );
  for (const { id, serverId } of await shell.json("policy list"))
    if (!serverId) await shell.ok(`policy delete ${id} --yes`);
});

test("a rule shows its lock, and loses its exceptions only to a write that names it", async () => {
  const { policy } = await shell.json("policy set * * --action deny --except get_*");
  expect(await shell.out(`policy get ${policy.id}`)).toMatch(/lock +an admin\n/);
  expect(await shell.fails("policy set * * --action deny")).toContain(`--replace ${policy.id}`);
  const { policy: hold } = await shell.json("policy set * * --action require_approval --monitor --message Ask");
  expect((await shell.ok("policy report * *")).stderr).toContain("would have stopped 0 calls");
  expect((await shell.json("policy promote * *")).policy).toMatchObject({ id: hold.id, message: "Ask" });
  await shell.ok("policy set * * --action require_approval --beside");
  expect((await shell.ok(`policy set * * --action deny --replace ${policy.id}`)).stderr).toContain("except get_*");
  for (const { id } of [policy, hold]) await shell.ok(`policy delete ${id} --yes`);
});

test("inspection and detector", async () => {
  await shell.ok("detector set projects --word bluebird --word nightowl");
  expect(await shell.out("detector set scanner --url http://127.0.0.1:9/inspect")).toContain("whsec_");
  expect(await shell.out("detector rotate scanner --yes")).toContain("whsec_");
  expect(await shell.out("detector list")).toContain("2 words");
  const summary = "redact projects, secrets in results of github (team eng)";
  expect(await shell.out("inspection set redact results secrets,projects --unit eng --server github")).toContain(
    summary,
  );
  expect(
    await shell.out("inspection set monitor results secrets projects --unit eng --server github --dry-run"),
  ).toContain("is weakened");
  const [{ id }] = await shell.json("inspection list --agent bot");
  expect(await shell.out(`inspection show ${id}`)).toContain(summary);
  await shell.ok(`inspection delete ${id} --yes`);
  for (const name of ["projects", "scanner"]) await shell.ok(`detector delete ${name} --yes`);
  expect(await shell.json("detector list")).toEqual([]);
});

test("budget and compact-mode", async () => {
  const summary = "20 calls per 10 minutes to get_* on github (unit eng, each agent)";
  expect(await shell.out("budget set 20/10min --unit eng --server github --tool get_* --per-agent")).toContain(summary);
  expect((await shell.ok("budget set 1/week --tool github__get_issue")).stderr).toContain("No discovered tool matches");
  expect(await shell.fails("budget set 100", 2)).toContain("100/minute");
  expect(await shell.out("budget list --agent bot")).toContain(summary);
  for (const { id } of await shell.json("budget list")) await shell.ok(`budget delete ${id} --yes`);
  expect(await shell.json("budget list")).toEqual([]);

  await shell.ok("compact-mode set on --unit eng");
  expect(await shell.out("compact-mode get --agent bot")).toMatch(/compact mode +on.*decided by +eng\n/s);
  await shell.ok("compact-mode set inherit --unit eng");
});

test("held and webhook", async () => {
  const { policy } = await shell.json("policy set github get_issue --action require_approval --unit eng/platform");
  const call = (args: string) => shell.attempt(`call github__get_issue '${args}' --unit eng/platform`, { stdin: key });
  const linkIn = ({ stdout, stderr }) => /http\S+held-calls\/[\w-]+/.exec(stdout + stderr)[0];
  const text = '{"n":9007199254740993,"to":"a\u200bb"}';
  const link = linkIn(await call(text));
  expect(await shell.out("held list")).toMatch(/pending +\S+ +eng\/platform +github +get_issue/);
  expect(await shell.out(`held get ${link}`)).toContain('"n": 9007199254740993,\n  "to": "a\\u200bb"');
  expect(await shell.fails(`held approve ${link}`)).toContain("Add --yes");
  expect(await shell.out(`held approve ${link} --yes`)).toMatch(/9007199254740993.*Approved the call of get_issue/s);
  expect((await call(text)).code).toBe(0);
  await shell.ok(`held reject ${linkIn(await call(text))} --note 'Once is enough'`);
  expect(Object.values(await call(text)).join()).toContain("Once is enough");
  expect(await shell.json("held list --all")).toHaveLength(2);
  await shell.ok(`policy delete ${policy.id} --yes`);

  expect(await shell.out(`webhook set ${upstream.url}`)).toMatch(/^whsec_\S{44}\n$/);
  expect(await shell.out(`webhook set ${upstream.url}/moved`)).toBe("");
  expect(await shell.fails(`webhook set ${upstream.url} --secret-file -`, 1, { stdin: "short" })).toContain("whsec_");
  expect(await shell.attempt("webhook test")).toMatchObject({ code: 1, stdout: expect.stringContaining("HTTP 401") });
  expect(await shell.out("webhook get")).toMatch(/moved\n+status +active/);
  await shell.ok("webhook delete --yes");
});

test("group and route", async () => {
  await shell.ok("group create kit --server github");
  await shell.ok("call github__get_issue --group kit", { stdin: key });
  await shell.ok("call get_issue --server github", { stdin: key });
  expect(await shell.out("route --unit eng/platform")).toMatch(/status +open.*github +3 +eng inherited/s);

  await shell.grant("twin", upstream.url, "sales", "twin-secret");
  expect((await shell.ok("group update kit --add twin")).stderr).toContain("The edge refuses this route");
  expect((await shell.json("route --group kit")).status).toBe("ROUTE_STATUS_CONFLICT");
  expect(await shell.fails("tools --group kit", 1, { stdin: key })).toMatch(/409.*same name/);
  expect(await shell.fails("tools --unit sales", 1, { stdin: key })).toMatch(/403.*not directly in this unit/);

  await shell.ok("group update kit --name box --remove twin");
  expect(await shell.out("group list")).toMatch(/box +github +\d/);
  const { group } = await shell.json("group get box");
  await shell.ok("group delete box --yes");
  expect(await shell.fails(`tools --group ${group.id}`, 1, { stdin: key })).toMatch(/404.*no such route/);
});

test("turning down, changing and deleting servers and bindings", async () => {
  const { binding } = await shell.json("binding create twin eng --visibility private");
  await shell.ok(`binding reject ${binding.id} --note no`);
  expect(await shell.out("binding list --status rejected")).toMatch(/twin +eng +rejected +private/);
  await shell.ok("binding delete twin eng --yes");
  expect(await shell.fails("binding get twin eng")).toContain("has no binding");
  await shell.ok("binding revoke twin sales");
  await shell.ok("server revoke twin");

  await shell.ok("server update twin --description spare");
  expect(await shell.fails(`server update twin --url ${upstream.url}2`)).toMatch(/deletes its stored secrets.*--yes/);
  expect(await shell.json("credential list --server twin")).toHaveLength(1);
  expect((await shell.ok(`server update twin --url ${upstream.url}2 --yes`)).stderr).toContain("Deleted 1 credential.");
  await shell.ok("server reject twin");
  expect(await shell.json("server list --status rejected")).toMatchObject([{ name: "twin", description: "spare" }]);
  await shell.ok("server delete twin --yes");
});

test("edges, edge tokens and the vault", async () => {
  expect(await shell.out("edges")).toContain(system.edgeUrl);
  const { edgeToken, token } = await shell.json("edge-token create eu");
  await shell.ok(`edge-token revoke ${edgeToken.id} --yes`);
  expect(await shell.out("edge-token list")).toContain(token.slice(-4));

  expect(await shell.out("vault rotate")).toContain("Sealed 3 secrets anew");
  const fingerprint = (await shell.out("vault add-key")).trim();
  const sql = postgres(system.databaseUrl);
  onTestFinished(() => sql.end());
  await sql`update servers set url = url || '?altered'`;
  expect(await shell.fails(`vault rotate ${fingerprint}`)).toMatch(/Skipped 1 secret .* Set each again/);
  await sql`update servers set url = replace(url, '?altered', '')`;
  expect(await shell.out(`vault rotate ${fingerprint}`)).toContain("Sealed 1 secret anew");
  expect(await shell.out("vault list")).toContain(`${fingerprint}  active`);
  await system.restart();
  expect(await secretOfNextCall()).toBe("team-secret");
});

test("offboarding, and the audit log", async () => {
  await shell.ok("agent offboard bot --yes");
  expect(await shell.json("agent list")).toEqual([]);
  expect((await shell.json("agent get bot")).agent.offboardedAt).toBeDefined();

  const latest = await shell.ok("audit changes --limit 1 --since 1h");
  expect(latest.stdout).toMatch(/^SEQ.*\n.*OffboardAgent +done.*\n$/);
  expect(latest.stderr).toContain("older ones");
  expect(await shell.out("audit changes --action RevokeMCPServerBinding")).toContain("twin · sales");
  expect(await shell.out("audit changes --outcome refused --csv")).toContain("role_required");
});

test("lists follow every page", async () => {
  const tools = Array.from({ length: 1100 }, (_, index) => `tool_${index}`);
  const big = await startUpstream({ era: "modern", tools });
  await shell.grant("big", big.url, "sales");
  await big.close();
  expect((await shell.json("matrix sales")).map((entry) => entry.tool).sort()).toEqual(tools.sort());
});

test("OAuth clients, trusted issuers and signing keys", async () => {
  const idp = await startIdentityProvider({ redirectUris: ["http://127.0.0.1/unused"] });
  onTestFinished(idp.close);
  await shell.ok("agent register deployer --unit sales");
  const { clientId, clientSecret } = await shell.json("agent client create deployer");
  expect(await shell.out("agent client list deployer")).toContain(clientSecret.slice(-4));
  await shell.ok(`agent client revoke ${clientId} --yes`);
  const stdin = `\ufeff${await (await fetch(`${idp.issuer}/jwks`)).text()}\r\n`;
  expect((await shell.json("agent client create deployer --jwks-file -", { stdin })).clientSecret).toBe("");

  expect((await shell.ok(`issuer set ${idp.issuer}/`)).stderr).toContain("cannot be fetched");
  await shell.ok(`issuer delete ${idp.issuer}/ --yes`);
  await shell.ok(`issuer set ${idp.issuer}`);
  await shell.ok(`issuer check ${idp.issuer}`);
  const { mapping } = await shell.json(`issuer map ${idp.issuer} repo:acme/app deployer`);
  expect(await shell.out("issuer mappings deployer")).toContain("repo:acme/app");
  await shell.ok(`issuer unmap ${mapping.id}`);

  await shell.ok("signing-key rotate --immediately --yes");
  await shell.ok("signing-key rotate");
  expect(await shell.out("signing-key list")).toMatch(/active.*\n.*next/);
});

test("people and their provider", async () => {
  const idp = await startIdentityProvider({ redirectUris: ["http://127.0.0.1/unused"] });
  onTestFinished(idp.close);
  const { member } = await shell.json("member create zoe");
  const link = await shell.out("sign-in-link zoe");
  expect((await (await new Visitor(system.controlUrl).open(link)).submit()).text).toContain("You are signed in");
  expect(await shell.fails("sign-in-link zoe")).toMatch(/new personal agent.*--yes/);
  const consentId = await storeConsent(system.databaseUrl, (await shell.json("whoami")).org.id, member.id);
  expect(await shell.out("consent list zoe")).toContain(consentId);
  await shell.ok(`consent revoke ${consentId} --yes`);
  await shell.ok("member sign-out zoe --yes");

  expect(await shell.out("provider get")).toContain("/sign-in/callback/");
  expect((await shell.ok(`provider set ${idp.issuer} teamgate`, { stdin: idp.clientSecret })).stderr).toContain(
    "Next:",
  );
  const { groupMapping } = await shell.json("provider map sellers --manager-of sales");
  expect(await shell.out("provider mappings")).toMatch(/sellers +manager +sales/);
  await shell.ok(`provider unmap ${groupMapping.id}`);
  await shell.ok("member set-account zoe 00u1 --yes");
  await shell.ok("member create yan");
  await shell.ok("member set-account yan 00u2 --yes");
  await shell.ok("member delete yan --yes");
  expect(await shell.out("member kept-out")).toMatch(/yan +deleted +00u2/);
  await shell.ok("member readmit 00u2 --yes");
  expect(await shell.fails("member readmit yan --yes")).toContain("member kept-out");
  await shell.ok(
    `provider set ${idp.issuer} teamgate --public --unchecked --tenant-claim hd --tenant example.com --authorization-param prompt=login`,
  );
  expect(await shell.out("provider get")).toMatch(/tenants +example.com \(hd\)\nparameters +prompt=login/);
  idp.down = true;
  expect(await shell.attempt("provider check")).toMatchObject({ code: 1, stdout: expect.stringContaining("503") });
  await shell.ok("provider delete --yes");
});

test("a server whose credential is a person's grant", async () => {
  const settings = "--auth oauth2 --grant-type authorization_code --scope read --unit sales";
  const { stderr } = await shell.ok(`server register hosted ${upstream.url} ${settings}`);
  expect(stderr).toContain("teamgate credential connect hosted --unit sales");
  expect(await shell.fails("credential set hosted --unit sales --client-id app")).toContain("credential connect");
  expect(await shell.fails("credential connect hosted --unit sales")).toContain("An admin must approve it");
  await shell.ok("server approve hosted");
  expect(await shell.out("credential connect hosted --unit sales")).toMatch(/^http\S+\/connect\/\S+\n$/);

  const secret = { stdin: "s3cret\r\n" };
  expect(await shell.fails("credential set-client hosted --client-id app", 1, secret)).toContain("Name the issuer");
  await shell.ok(`credential set-client hosted --client-id app --issuer ${upstream.url}`, secret);
  expect(await shell.out("server get hosted")).toMatch(/callback +http\S+\/callback\nclient +app at/);
  await shell.ok("credential delete-client hosted --yes");
  expect(await shell.out("server get hosted")).not.toContain("app at");

  await shell.ok("server update hosted --authorization-param prompt=login");
  await shell.ok("server update hosted --scope write");
  expect(await shell.out("server get hosted")).toContain("prompt=login");
  await shell.ok("server update hosted --authorization-param none");
  expect(await shell.out("server get hosted")).not.toContain("prompt=login");
});

test("the record of calls, and its export", async () => {
  await expect.poll(() => shell.out("audit calls --agent bot --outcome ok")).toMatch(/bot .* ok /);
  expect(await shell.out("audit overview --window month")).toMatch(/^calls +[1-9]/m);
  expect(await shell.out("audit digest -", { stdin: "{}\n" })).toMatch(/^[0-9a-f]{32}\n$/);

  const keyFile = join(await tempDir(), "audit.pub");
  await writeFile(keyFile, await shell.out("audit key"));
  const stdin = await shell.out("audit export");
  expect(await shell.out(`audit verify - --key ${keyFile}`, { stdin })).toMatch(/^Intact: \d+ records/);

  // A follower ends when a write finds that its reader has left, so calls go on until it does.
  const { apiKey, agent } = await shell.json("agent register follower --unit sales");
  const following = shell.ok("audit calls --follow --agent follower --json", { leave: () => true });
  let followed;
  void following.then((result) => (followed = result));
  const request = { headers: { authorization: `Bearer ${apiKey}` } };
  const refuse = async () => (await fetch(`${system.edgeUrl}/mcp/team/${agent.unitIds[0]}`, request)).text();
  await expect.poll(() => refuse().then(() => followed), { interval: 200 }).toBeTruthy();
  expect(JSON.parse(followed.stdout.split("\n")[0])).toMatchObject({
    agentName: "follower",
    outcome: "CALL_OUTCOME_REFUSED",
  });
});

test("a write can be previewed", async () => {
  expect(await shell.out("agent offboard follower --dry-run")).toMatch(/^This changes/);
  expect((await shell.json("agent get follower")).agent.offboardedAt).toBeUndefined();
});

test("all that the commands above have made is exported, and then plans no change", async () => {
  const stdin = await shell.out("export");
  expect(await shell.out("plan - --prune", { stdin })).toBe("No changes.\n");
  expect(await shell.out("apply - --yes", { stdin: "version: 1\nunits: { coded: }" })).toContain("Applied 1 change.");
});

test("server reviews, diff, accept and pins", async () => {
  const offer = { tools: ["add"], text: "Adds numbers." };
  const changing = await startUpstream({ era: "dual", tools: () => offer.tools, describe: () => offer.text });
  onTestFinished(changing.close);
  await shell.ok("unit create pinning");
  await shell.grant("calc", changing.url, "pinning");
  await shell.ok("server diff calc --exit-code");
  Object.assign(offer, { tools: ["add", "su\u200bb"], text: "Adds\u202e numbers.\x1b[8m" });
  expect((await shell.ok("server refresh calc")).stderr).toContain("teamgate server diff calc");
  expect(await shell.out("server reviews")).toMatch(/calc +1 +1 /);
  expect((await shell.attempt("doctor")).stdout).toContain("Definitions of calc wait for review: 1 new");

  const diff = await shell.attempt("server diff calc --exit-code");
  expect(diff.code).toBe(1);
  expect(diff.stdout).toContain(String.raw`+   "description": "Adds\u202e numbers.\u001b[8m",`);
  expect(diff.stdout).toContain(String.raw`New tool su\u200bb`);
  expect(diff.stdout).toMatch(/^[ -~\n]+$/);
  const [{ digest }] = await shell.json("server diff calc --only add");
  expect(await shell.fails("server accept calc")).toContain("Name the digests");
  expect(await shell.fails(`server accept calc ${digest.slice(0, 12)}`, 2)).toContain("all 64");
  await shell.fails("server accept calc", 1, { typed: "n\n" });
  expect(await shell.out(`server accept calc ${digest}`)).toContain("Accepted 1 definition");
  expect(await shell.out("server accept calc", { typed: "y\n" })).toMatch(/^New tool su.*Accepted 1 definition/s);
  expect(await shell.out("server pins calc")).toMatch(new RegExp(`tool +add +review +admin .* ${digest}`));
  expect(await shell.out("server update calc --auto-accept yes")).toMatch(/auto accept +yes/);
});

test("a REST API's document, operations and pick", async () => {
  const stdin = JSON.stringify(petsDocument());
  const register = `server register pets ${upstream.url} --auth none --openapi - --tag pets`;
  expect(await shell.fails(register, 1, { stdin: stdin.slice(0, -1) })).toMatch(/line 1, column \d+: A } is missing/);
  expect((await shell.ok(register, { stdin })).stderr).toMatch(/Picked 3 of 5 operations\. (?!.*bridge)/s);
  expect(await shell.out("server document pets")).toBe(stdin);
  expect(await shell.out("server pick pets --method GET --except /pets/*")).toContain("methods GET; except /pets/*");
  expect(await shell.out("server operations pets")).toMatch(/getPet +GET +\/pets\/\{id\} +pets +left out/);
  expect(await shell.json("server operations pets --problems")).toMatchObject([{ name: "broken" }]);
  await shell.ok("server pick pets --all --dry-run");
  expect(await shell.out(`server update pets --openapi ${upstream.url}`)).toMatch(
    /document +http.*operations +methods GET/s,
  );
});

test("label and flow", async () => {
  await shell.ok("agent register exposed --unit eng");
  expect(await shell.out("flow exposure --unit eng")).toMatch(/exposed +\S+ on \w+ \(unlabelled\)/);
  expect((await shell.ok("label set calc 'hid*' --private --untrusted")).stdout).toContain("private, untrusted");
  expect(await shell.out("label list calc --patterns")).toMatch(/hid\* +private, untrusted/);
  expect(await shell.out("label list calc")).toContain("its hints");
  expect(await shell.out("label delete calc 'hid*' --dry-run")).toContain("may no longer take hid* on calc");
  await shell.ok("label delete calc 'hid*'");
  await shell.ok("flow protect --agent exposed");
  expect(await shell.out("flow exposure --unit eng")).not.toContain("exposed ");
  expect(await shell.json("flow marks exposed")).toMatchObject({ watched: true });
  await shell.ok("flow clear exposed --yes");
  await shell.ok("agent offboard exposed --yes");
});

test("recording", async () => {
  const { recording } = await shell.json("recording set results --server calc");
  expect(await shell.out("recording list")).toContain("results of calc (org)");
  expect(await shell.fails(`audit payload ${recording.id}`)).toContain("call record");
  await shell.ok(`recording delete ${recording.id} --yes`);
});

test("override", async () => {
  const set = `override set calc hidden --fix '{"n": 9007199254740993}'`;
  expect((await shell.ok(set)).stdout).toContain('It fixes {"n":9007199254740993}.');
  await shell.ok("override set calc hidden --name shown");
  expect(await shell.out("override get calc hidden")).toMatch(/name +shown.*9007199254740993/s);
  expect(await shell.out("override list --server calc")).toMatch(/calc +hidden +the org +shown/);
  expect(await shell.out("override delete calc hidden --dry-run")).toContain("no longer have n fixed");
  await shell.ok("override delete calc hidden --yes");
  expect(await shell.json("override list")).toEqual([]);
});

test("suspend, suspensions and resume", async () => {
  await shell.ok("suspend --server calc --reason drill");
  expect(await shell.out("suspensions")).toMatch(/the server calc +drill/);
  expect(await shell.out("resume --server calc")).toContain("Lifted the suspension of the server calc");
});

test("every RPC but those of edges, bridges and the console has a command", () => {
  // `teamViews` packs for a screen what `matrix`, `route`, `policy list` and `explain` print.
  const { resolver: _, teamViews: __, bridges: ___, ...admin } = services;
  const paths = Object.values(admin).flatMap(({ typeName, methods }) =>
    methods.map(({ name }) => `/${typeName}/${name}`),
  );
  expect(paths.filter((path) => !shell.rpcs.has(path))).toEqual([]);
});

import { startUpstream, Visitor } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, expect, test } from "vitest";
import { createShell } from "../cli/shell.ts";

const [system, upstream] = await Promise.all([startSystem(), startUpstream({ era: "dual", tools: ["read", "push"] })]);
afterAll(() => Promise.all([system.stop(), upstream.close()]));

test("suspend and resume", async () => {
  const shell = createShell(system.dataDir);
  await shell.ok("unit create eng");
  await shell.grant("git", upstream.url, "eng");
  await shell.ok("agent register bot --unit eng");
  expect(await shell.fails("suspend --unit eng", 2)).toContain("--reason");
  expect(await shell.fails("suspend --unit eng --tool push --reason why")).toContain("--tool needs --server");
  expect(await shell.out("suspend --org --reason drill --dry-run")).toContain("denied (suspended)");
  expect(await shell.json("suspensions")).toEqual([]);

  expect(await shell.out("suspend --server git --tool push --reason 'a bad release'")).toMatch(/tool push of git/);
  const { suspension } = await shell.json("suspend --org --reason drill");
  expect(await shell.out("suspensions")).toMatch(/the tool push of git +a bad release.*\n.*the whole org +drill/);
  expect(await shell.fails("resume --server git")).toContain("no suspension of its own");
  expect((await shell.ok(`resume ${suspension.id}`)).stderr).toContain("Still suspended: the tool push of git");
  expect(await shell.out("matrix eng")).toMatch(/push +deny +suspended/);
  expect(await shell.out("who-can git")).toMatch(/SUSPENDED\n.*read +.*push/i);
  expect(await shell.out("explain bot push")).toMatch(/suspension +failed .*a bad release/);
  await shell.ok("resume --server git --tool push");
  await shell.ok("flow protect");
  expect(await shell.out("doctor")).toContain("Nothing needs attention");
});

test("a manager suspends a person of their team", async () => {
  const shell = createShell(system.dataDir);
  await shell.ok("unit create ops");
  await shell.ok("member create lead --manager-of ops");
  await shell.ok("member create di --member-of ops");
  await (await new Visitor(system.controlUrl).open((await shell.json("sign-in-link di")).url)).submit();
  const asLead = { env: { TEAMGATE_TOKEN: (await shell.json("token create lead")).token } };
  expect(await shell.out("suspend --person di --reason drill", asLead)).toContain("Suspended the agent @di.");
  expect(await shell.out("resume --person di", asLead)).toContain("Lifted");
});

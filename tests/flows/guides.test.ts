import { bindServer, eventually } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import { afterAll, expect, test } from "vitest";
import { createShell } from "../cli/shell.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";

const system = await startSystem({ args: ["--hold-wait-ms", "1"] });
afterAll(system.stop);
const { admin } = system;
const shell = createShell(system.dataDir);

test("the guides to flow rules and to monitoring work as they are printed", async () => {
  const { url } = await scriptedServer("modern", { tools: { read_file: ok, fetch_page: ok, post: ok } });
  const unitId = (await admin.orgs.createUnit({ name: "eng" })).unit.id;
  await bindServer(admin, { name: "work", url, unitId });
  const { apiKey } = await admin.agents.registerAgent({ name: "builder", unitIds: [unitId] });
  const client = await rawClient(`${system.edgeUrl}/mcp/team/${unitId}`, apiKey, "modern");
  const call = async (tool, args = {}) => reasonIn(await client.call(`work__${tool}`, { arguments: args }));

  expect(await shell.out("doctor")).toMatch(/No tool is labelled yet.* builder could .*\(tools_unlabelled\)/);
  for (const line of ["'*' --none", "'read_*' --private", "fetch_page --untrusted --outbound"]) {
    await shell.ok(`label set work ${line}`);
  }
  expect(await shell.out("label set work post --outbound")).toContain("outbound. It fits 1 discovered tool.");
  expect(await shell.out("doctor")).not.toContain("tools_unlabelled");
  expect(await shell.out("flow exposure")).toMatch(
    /builder +read_file on work +fetch_page on work +fetch_page on work +2/,
  );
  expect(await shell.out("flow protect")).toContain("For the org, calls of 2 outbound tools now need approval");
  await shell.ok("flow protect");

  const condition = `'!args.to.all(address, address.endsWith("@example.com"))'`;
  await shell.ok(`policy set work post --action deny --after private --after untrusted --if ${condition} --monitor`);
  const [ours, theirs] = [{ to: ["a@example.com"] }, { to: ["a@example.org"] }];
  expect([await call("post", theirs), await call("read_file"), await call("fetch_page")]).toEqual(["ok", "ok", "ok"]);
  expect([await call("post", ours), await call("post", theirs)]).toEqual(["approval_pending", "approval_pending"]);
  await eventually(async () =>
    expect(await shell.out("policy report work post")).toMatch(/builder +eng +work +post +1 /),
  );
  expect(await shell.out("policy promote work post")).toContain("is in force.");
  expect(await call("post", theirs)).toBe("denied_by_policy");
  expect(await shell.out("flow clear builder --yes")).toContain("Cleared the marks of builder.");
  expect(await call("post", theirs)).toBe("ok");
});

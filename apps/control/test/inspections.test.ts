import { Direction, InspectionAction } from "@teamgate/api";
import { dumpDatabase, startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ofAgent, outcome, startPlane, team } from "./harness.ts";
import { apply, exported, plan } from "./org-files.ts";

let plane;
let upstream;
beforeAll(async () => {
  [plane, upstream] = await Promise.all([startPlane(), startUpstream({ era: "dual", tools: ["read", "write"] })]);
});
afterAll(() => Promise.all([plane.close(), upstream.close()]));

const { MONITOR, REDACT, REQUIRE_APPROVAL, BLOCK } = InspectionAction;
const secrets = (action, rest) => ({ detectors: ["secrets"], direction: Direction.ARGUMENTS, action, ...rest });

test("a manager can tighten an admin's inspection, and can neither weaken, delete nor sidestep it", async () => {
  const org = await plane.newOrg();
  const [eng, ops] = [await org.unit("eng"), await org.unit("ops")];
  const { inspections, agents } = await org.member("ann", { manages: [eng, ops] });
  const bot = await org.agent("bot", [eng]);
  for (const scope of [team(eng), ofAgent(await org.agent("other", [ops]))]) {
    const { inspection } = await org.inspections.setInspection(secrets(REDACT, { scope }));
    for (const action of [MONITOR, REQUIRE_APPROVAL]) {
      expect(await outcome(inspections.setInspection(secrets(action, { scope })))).toBe("role_required");
    }
    expect((await inspections.setInspection(secrets(BLOCK, { scope }))).inspection.id).toBe(inspection.id);
    expect(await outcome(inspections.setInspection(secrets(REDACT, { scope })))).toBe("role_required");
    expect(await outcome(inspections.deleteInspection({ inspectionId: inspection.id }))).toBe("role_required");
    const beside = await inspections.setInspection(secrets(MONITOR, { scope, detectors: ["emails", "secrets"] }));
    expect(beside.warnings).toEqual([expect.stringContaining("is stricter")]);
    await inspections.deleteInspection({ inspectionId: beside.inspection.id });
  }
  await expect(agents.setAgentUnits({ agentId: bot.id, unitIds: [eng, ops] })).rejects.toThrow(
    "out of reach of the inspection",
  );
});

test("only admins and auditors see what a detector looks for, and its secret is stored sealed", async () => {
  const org = await plane.newOrg();
  await org.inspections.setDetector({ name: "projects", words: ["bluebird"] });
  const { signingSecret } = await org.inspections.setDetector({ name: "scanner", url: upstream.url });
  const member = await org.member("ann", { manages: [await org.unit("eng")] });
  expect((await member.inspections.listDetectors({})).detectors).toMatchObject([
    { name: "projects", words: [] },
    { name: "scanner", url: "" },
  ]);
  expect(JSON.stringify(await exported(member))).not.toContain("bluebird");
  expect(signingSecret).toMatch(/^whsec_/);
  expect(await dumpDatabase(plane.databaseUrl)).not.toContain(signingSecret.slice(6));
});

test("an org file sets, exports and prunes them, and its plan shows what weakens", async () => {
  const org = await plane.newOrg();
  const docs = { url: upstream.url, auth: "none", status: "approved", bindings: { a: { status: "approved" } } };
  const inspection = { unit: "a/b", direction: "results", detectors: ["projects", "secrets"], action: "block" };
  const file = {
    detectors: { projects: { words: ["bluebird", "owl"] }, scanner: { url: upstream.url, timeout_ms: 500 } },
    inspections: [inspection],
  };
  await apply(org, { units: { a: {}, "a/b": {}, "a/b/c": {} }, servers: { docs }, ...file });
  expect(await exported(org)).toMatchObject(file);
  expect((await plan(org, await exported(org))).changes).toEqual([]);

  const loosenings = async (file, options?) => (await plan(org, file, options)).impact.loosenings;
  expect(await loosenings({ inspections: [{ ...inspection, action: "redact" }] })).toEqual([
    expect.stringContaining("is weakened"),
  ]);
  expect(await loosenings({ detectors: { projects: { words: ["owl"] } } })).toEqual([
    expect.stringContaining("may find less"),
  ]);
  expect(await loosenings({ detectors: { projects: { words: ["owl", "bluebird", "wren"] } } })).toEqual([]);
  expect(await loosenings({ units: { "a/c": { renamed_from: "a/b/c" } } })).toEqual([
    "Some calls no longer fall under the inspections of a/b.",
  ]);
  const [empty, prune] = [{ detectors: {}, inspections: [] }, { prune: true }];
  expect(await loosenings(empty, prune)).toEqual([expect.stringContaining("is removed")]);
  await apply(org, empty, prune);
  expect((await org.inspections.listDetectors({})).detectors).toEqual([]);
});

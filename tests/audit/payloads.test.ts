import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Direction, InspectionAction, OrgRole, PolicyAction, UnitRole } from "@teamgate/api";
import { eras, tempDir, until } from "@teamgate/testkit";
import { afterAll, expect, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient } from "../protocol/raw-client.ts";
import { scriptedServer } from "../protocol/scripted-server.ts";

const gateway = await startGateway("--hold-wait-ms", "1");
const { admin, cli } = gateway.system;
const { ARGUMENTS, RESULTS } = Direction;
const card = "4111 1111 1111 1111";
const says = (text) => (call) => call.answer({ content: [{ type: "text", text }] });
const upstream = await scriptedServer(
  "modern",
  { tools: { pay: says(`paid with ${card}`), read: says("plain"), dump: says(`row ${card}; `.repeat(100_000)) } },
  afterAll,
);
let count = 0;

async function stage(era = "modern") {
  const team = await gateway.team({ bank: upstream });
  const server = team.servers.bank;
  const unitId = team.scope.value;
  const client = await rawClient(team.url, team.token, era);
  const record = (fields, by = admin) => by.recordings.setRecording({ unitId, serverId: server.serverId, ...fields });
  const filter = { agentId: team.agentId, method: "tools/call" };
  let made = 0;
  async function call(tool, args = {}) {
    await client.request("tools/call", { name: server.tool(tool), arguments: args });
    made++;
    return until("the record", async () => {
      const { records } = await admin.audit.listCallRecords({ filter, withoutArguments: true });
      return records.length === made ? records.sort((a, b) => Number(b.sequence - a.sequence))[0] : undefined;
    });
  }
  return { team, server, unitId, filter, record, call };
}

async function member({ manages, orgRole }: { manages?: string; orgRole?: OrgRole }) {
  const { member } = await admin.members.createMember({ name: `reader-${++count}`, orgRole });
  if (manages) await admin.members.setMemberUnitRole({ memberId: member.id, unitId: manages, role: UnitRole.MANAGER });
  return gateway.system.as((await admin.members.createMemberToken({ memberId: member.id })).token);
}

const readings = async (subjectId) =>
  (await admin.audit.listAuditEvents({ subjectId })).events
    .filter(({ changes }) => changes.some(({ kind }) => kind === "payload_reading"))
    .map(({ action }) => action);

test("a recording keeps its own tools' payloads, redacted, and each reading is recorded", async () => {
  const [{ team, server, unitId, filter, record, call }, other] = [await stage(), await stage()];
  const [manager, outsider] = [await member({ manages: unitId }), await member({ manages: other.unitId })];
  await expect(record({ direction: RESULTS }, manager)).rejects.toThrow("admin");
  const { recording } = await record({ direction: RESULTS, tool: "pay" });
  await record({ direction: ARGUMENTS, tool: "pay", serverId: "" });
  await expect(manager.recordings.deleteRecording({ recordingId: recording.id })).rejects.toThrow("admin");
  expect((await call("read")).recorded).toEqual([]);
  expect((await other.call("pay")).recorded).toEqual([]);

  const { requestId, recorded, arguments: listed } = await call("pay", { card, note: "lunch-marker" });
  expect([recorded, listed, await readings(requestId)]).toEqual([[ARGUMENTS, RESULTS], "", []]);
  await expect(outsider.recordings.readPayload({ requestId })).rejects.toThrow("manager of the team");
  const payload = await manager.recordings.readPayload({ requestId });
  expect(JSON.parse(payload.arguments)).toEqual({ card: expect.stringMatching(/redacted/i), note: "lunch-marker" });
  expect(JSON.parse(payload.result).result.content[0].text).toMatch(/^paid with .*redacted/i);
  expect((await admin.audit.listCallRecords({ filter })).records[0].arguments).toBe(payload.arguments);
  expect(await readings(requestId)).toEqual(["ListCallRecords", "ReadPayload"]);
  expect((await cli(["audit", "payload", requestId])).stdout).toContain("lunch-marker");

  const { explanations } = await admin.entitlements.explainAccess({ agentId: team.agentId, tool: server.tool("pay") });
  expect(explanations[0].steps.find(({ step }) => step === "recording").message).toContain("arguments and results");
  const write = { case: "deleteRecording", value: { recordingId: recording.id } } as const;
  expect((await admin.previews.previewWrite({ write })).impact.widens).toBe(true);
  await admin.recordings.deleteRecording(write.value);
  expect((await call("pay")).recorded).toEqual([ARGUMENTS]);
});

test.each(eras)("of long payloads only a redacted start is kept, for a %s client", async (era) => {
  const { record, call } = await stage(era);
  for (const direction of [ARGUMENTS, RESULTS]) await record({ direction });
  const { requestId } = await call("dump", { rows: Array(20_000).fill(card) });
  const payload = await admin.recordings.readPayload({ requestId });
  expect(payload).toMatchObject({ argumentsCut: true, resultCut: true });
  for (const text of [payload.arguments, payload.result]) {
    expect(text).toHaveLength(16_384);
    expect(text).not.toContain("4111");
  }
});

test("an auditor sees a held call's arguments only as a recorded payload, and its approver sees them whole", async () => {
  const { team, server, record, call } = await stage();
  const auditor = await member({ orgRole: OrgRole.AUDITOR });
  await admin.policies.setToolPolicy({ serverId: server.serverId, tool: "pay", action: PolicyAction.REQUIRE_APPROVAL });
  await admin.inspections.setDetector({ name: "customers", pattern: "CUS-\\d+" });
  const terms = { direction: ARGUMENTS, action: InspectionAction.MONITOR, serverId: server.serverId };
  await admin.inspections.setInspection({ ...terms, detectors: ["customers"] });
  await call("pay", { card, customer: "CUS-1" });
  const heldCallId = (await admin.heldCalls.listHeldCalls({ agentId: team.agentId })).heldCalls[0].id;
  const shown = async (to) => (await to.heldCalls.getHeldCall({ heldCallId })).arguments;
  expect(await shown(auditor)).toBe("");
  await record({ direction: ARGUMENTS });
  for (const _ of [1, 2]) expect(await shown(auditor)).toMatch(/redacted:payment_cards.*redacted:customers/);
  expect(await shown(admin)).toContain(card);
  expect(await readings(heldCallId)).toEqual(["GetHeldCall"]);
});

test("the org's setting is the recording of all arguments, and an org file has both", async () => {
  const { record, call } = await stage();
  await record({ direction: RESULTS, tool: "re*" });
  await admin.orgs.updateOrg({ auditArguments: true });
  const file = join(await tempDir(), "org.yaml");
  const exported = (await cli(["export"])).stdout;
  expect(exported).toMatch(/audit_arguments: true.*recordings:.*re\*/s);
  await writeFile(file, exported);
  expect((await cli(["plan", file, "--prune"])).stdout).toContain("No changes");
  await writeFile(file, exported.replace("re*", "pa*"));
  expect((await cli(["apply", file, "--prune", "--yes"])).stdout).toContain("pa*");
  expect((await call("read")).recorded).toEqual([ARGUMENTS]);
  expect((await call("pay")).recorded).toEqual([ARGUMENTS, RESULTS]);

  const { recordings } = await admin.recordings.listRecordings({});
  const all = recordings.find(({ summary }) => summary === "arguments of every server (org)");
  await admin.recordings.deleteRecording({ recordingId: all.id });
  expect((await admin.orgs.getOrg({})).org.auditArguments).toBe(false);
  expect((await call("read")).recorded).toEqual([]);
});

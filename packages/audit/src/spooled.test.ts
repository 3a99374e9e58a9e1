import { expect, test } from "vitest";
import { spoolEnd, spoolStart } from "./spooled.ts";

const shared = {
  orgId: "org",
  edgeId: "edge",
  agentId: "agent",
  keyId: "key",
  route: "/mcp",
  revision: 1,
  unitId: "unit",
  serverId: "server",
  serverName: "name",
  bindingId: "binding",
  identityRung: "team",
  method: "tools/call",
  tool: "echo",
  verdict: "allow",
  policyId: null,
};
const call = { ...shared, requestId: "id", argumentsDigest: "digest", arguments: "", argumentsCut: false };

test("a line has the fields of its own call, whatever the agent's last call had", () => {
  const recent = new Map();
  const changes = [{}, { innerTools: ["inner"] }, ...Object.keys(shared).map((field) => ({ [field]: "other" }))];
  for (const it of changes.flatMap((change) => [call, { ...call, ...change }])) {
    expect(spoolStart(it, recent)).toBe(spoolStart(it));
  }
});

test.each([
  ["", false, "ok", "", 1],
  ["", true, "ok", "", 2],
  ['{"a":1}', false, "ok", "why", 1],
  ["", false, "error", "", 1],
])("the last part is a JSON array of %j, %j, %j, %j and %j", (text, cut, outcome, reason, count) => {
  const line =
    spoolStart({ ...call, arguments: text, argumentsCut: cut }) + spoolEnd({ outcome, reason, durationUs: 7, count });
  expect(line.split("\t")[2]).toBe(`${JSON.stringify(["digest", text, cut, outcome, reason, 7, count])}\n`);
});

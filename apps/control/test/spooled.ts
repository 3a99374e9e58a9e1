import { randomUUID } from "node:crypto";
import { newRequestId, spoolEnd, spoolFormat, spoolStart } from "@teamgate/audit";

/** A line of an edge's spool: an allowed call, unless `fields` say otherwise. */
export function spooled(orgId, { atMs = Date.now(), ...fields } = {}) {
  const call = {
    requestId: newRequestId(atMs),
    orgId,
    edgeId: randomUUID(),
    agentId: randomUUID(),
    keyId: "key",
    route: "/mcp/team/x",
    revision: 1,
    unitId: null,
    serverId: null,
    serverName: "",
    bindingId: null,
    identityRung: "team",
    method: "tools/call",
    tool: "read",
    verdict: "allow",
    policyId: null,
    argumentsDigest: "",
    arguments: "",
    argumentsCut: false,
    outcome: "ok",
    reason: "",
    durationUs: 1500,
    count: 1,
    ...fields,
  };
  return spoolStart(call) + spoolEnd(call);
}

export function ship({ resolver }, lines) {
  return resolver.recordCalls({ format: spoolFormat, records: Buffer.from(lines.join("")) });
}

import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { AuthMode, Direction, enforcedFeatures, GrantType, InspectionAction, PolicyAction } from "@teamgate/api";
import { addRootKey } from "../src/index.ts";
import { bearer, fallback, ofAgent, team } from "./harness.ts";
import { holdCalls, signingSecret } from "./held-world.ts";
import { furnishIdentity, storeConsent } from "./identity-world.ts";
import { ship, spooled } from "./spooled.ts";

// No auth mode takes both a header and OAuth settings, nor both an issuer and an audience.
const asOAuth = ({ oauth }) => ({
  authMode: "AUTH_MODE_OAUTH2",
  bearerHeader: "",
  namedSecrets: undefined,
  openapi: undefined,
  oauth: { ...oauth, issuer: "", authorizationParams: undefined },
});
const plainHeaders = [{ name: "X-Tenant", value: "acme" }];
const withoutRotation = ({ proposal }) => ({ proposal: { ...proposal, rotate: undefined } });

/**
 * Gives a new org one of everything, in a state in which every RPC can succeed. `values` has a value for each field
 * name, and `adjust` what a few RPCs need instead.
 */
export async function furnish(org, { operator, resolver }, { url, secret = "upstream-secret" }) {
  const [parentId, otherUnitId] = [await org.unit("parent"), await org.unit("other")];
  const [unitId, secondUnitId, emptyUnitId] = await Promise.all(
    ["unit", "second", "empty"].map((name) => org.unit(name, parentId)),
  );
  const oauth = { authMode: AuthMode.OAUTH2, oauth: { tokenUrl: url } };
  const pending = await org.servers.registerMCPServer({ name: "pending", url, unitIds: [unitId], ...oauth });
  const serverId = await org.server("approved", url, bearer);
  const hosted = { authMode: AuthMode.OAUTH2, oauth: { grantType: GrantType.AUTHORIZATION_CODE } };
  const hostedId = await org.server("hosted", url, hosted);
  await org.bind(hostedId, unitId);
  const [bindingId, , agent, member, { group }, { policy }, { edgeToken }] = await Promise.all([
    org.bind(serverId, unitId),
    org.bind(serverId, secondUnitId),
    org.agent("agent", [unitId, secondUnitId]),
    org.member("member", { memberOf: [unitId] }),
    org.groups.createMCPProxyGroup({ name: "group", serverIds: [serverId] }),
    org.policies.setToolPolicy({ serverId, tool: "write", action: PolicyAction.DENY, scope: team(unitId) }),
    operator.instance.createEdgeToken({ name: "spare" }),
  ]);
  for (const scope of [team(unitId), ofAgent(agent), fallback]) await org.setSecret(serverId, scope, secret);
  const { budget } = await org.budgets.setBudget({ serverId, calls: 10, windowSeconds: 60, scope: team(unitId) });
  const fixedArgumentsJson = '{"project":"ours"}';
  const { override } = await org.overrides.setToolOverride({ serverId, tool: "hidden", unitId, fixedArgumentsJson });
  const looking = { detectors: ["secrets"], direction: Direction.RESULTS, action: InspectionAction.MONITOR };
  const { inspection } = await org.inspections.setInspection({ ...looking, serverId, scope: team(unitId) });
  const { detector } = await org.inspections.setDetector({ name: "scanner", url });
  const { recording } = await org.recordings.setRecording({ unitId, direction: Direction.RESULTS });
  // As a manager would have set them.
  for (const table of ["budgets", "rules", "tool_overrides", "inspections"]) {
    await org.write((sql) => sql`update ${sql(table)} set authority = ${[unitId]}::uuid[] where unit_id = ${unitId}`);
  }
  const call = (details?) =>
    spooled(org.id, { details, unitId, serverId, agentId: agent.id, keyId: agent.keyId, bindingId });
  // Unique and without escapes, so that a search for it finds where a payload shows.
  const recorded = call({ result: { text: `1${randomUUID().replace(/\D/g, "0")}`, cut: false } });
  await ship({ resolver }, [call(), recorded]);

  const values = {
    ...(await furnishIdentity(org, { url, secret, unitId, agentId: agent.id })),
    orgId: org.id,
    parentId,
    unitId,
    serverId,
    bindingId,
    agentId: agent.id,
    keyId: agent.keyId,
    memberId: member.id,
    tokenId: member.tokenId,
    groupId: group.id,
    policyId: policy.id,
    id: unitId,
    subjectId: serverId,
    edgeTokenId: edgeToken.id,
    edgeId: randomUUID(),
    catalogId: randomUUID(),
    name: "fresh",
    note: "why",
    description: "what",
    action: "CreateUnit",
    tool: "read",
    except: "none",
    url,
    tokenUrl: url,
    scopes: "read",
    bearerHeader: "X-API-Key",
    document: "",
    tags: "pets",
    methods: "GET",
    patterns: "list*",
    clientId: "client",
    issuer: url,
    audience: "api",
    upstreamIdentity: "identity",
    refusedDigest: "0".repeat(64),
    bearerToken: secret,
    values: {},
    key: "",
    clientSecret: secret,
    agentToken: agent.apiKey,
    knownDigests: "unknown",
    confirmName: (await org.orgs.getOrg({})).org.name,
    fingerprint: "0".repeat(32),
    digest: "0".repeat(64),
    pageToken: "",
    pageSize: 50,
    epoch: "none",
    revision: "1",
    mayHold: false,
    method: "tools/call",
    reason: "denied_by_policy",
    requestId: randomUUID(),
    throughSequence: "5",
    format: 1,
    records: btoa(call()),
    arguments: btoa("{}"),
    dryRun: false,
    requirePerAgent: false,
    operator: false,
    suspensionId: randomUUID(),
    features: enforcedFeatures[0],
    trouble: "audit_spool_full",
    budgetId: budget.id,
    recordingId: recording.id,
    recordedId: recorded.slice(0, 36),
    withoutArguments: false,
    inspectionId: inspection.id,
    detectorId: detector.id,
    detector: "secrets",
    detectors: "secrets",
    pattern: "ID-[0-9]+",
    words: "word",
    overrideId: override.id,
    fixedArgumentsJson,
    argumentsJson: "{}",
    heldCallId: randomUUID(),
    ticket: "1".repeat(32),
    previousTicket: "2".repeat(32),
    signingSecret,
    orgJson: '{"version":1}',
    planDigest: "0".repeat(32),
    rotate: "token",
    reference: "file:token",
    value: secret,
    condition: "args.amount > 500",
    allServers: false,
    quietSeconds: 60,
    monitor: false,
    message: "Ask first",
    monitoredPolicyId: policy.id,
    markId: randomUUID(),
    ms: 1000,
    serverName: "git",
    callDigest: "",
    enforced: false,
    replacePolicyId: policy.id,
    digests: "0".repeat(64),
    knownVersion: "none",
    nameKey: "name",
    argumentsKey: "arguments",
    callsKey: "calls",
    waitMs: 1,
  };
  await org.labels.setToolLabels({ serverId, tool: values.tool, labels: [1, 2, 3] });
  const adjust = {
    // Who may replace a rule goes by that rule's scope, and this one is the unit's.
    SetToolPolicy: ({ unitId }) => ({ action: "POLICY_ACTION_DENY", ...(!unitId && { replacePolicyId: undefined }) }),
    // Words take an admin.
    SetToolOverride: () => ({ name: undefined, description: undefined }),
    ReadPayload: () => ({ requestId: values.recordedId }),
    SetInspection: () => ({ action: "INSPECTION_ACTION_REDACT" }),
    SetDetector: () => ({ pattern: undefined, words: undefined }),
    Suspend: ({ serverId }) => !serverId && { tool: undefined },
    Sync: () => ({ features: enforcedFeatures, trouble: undefined }),
    CreateEdgeToken: () => ({ bridge: false }),
    DeleteUnit: () => ({ unitId: emptyUnitId }),
    CreateMCPServerBinding: () => ({ unitId: emptyUnitId }),
    RejectMCPServer: () => ({ serverId: pending.server.id }),
    RejectMCPServerBinding: () => ({ bindingId: pending.bindings[0].id }),
    ApproveMCPServerBinding: () => ({ bindingId: pending.bindings[0].id }),
    SetMCPServerCredential: ({ oauthClient }) => oauthClient && { serverId: pending.server.id },
    SetGroupMapping: ({ orgRole }) => orgRole && { orgRole: "ORG_ROLE_AUDITOR" },
    // Only an operator may name this field at all.
    UpdateMember: () => ({ operator: undefined }),
    ConnectMCPServer: () => ({ serverId: hostedId }),
    SetMCPServerOAuthClient: () => ({ serverId: hostedId }),
    PlanOrgFile: withoutRotation,
    ApplyOrgFile: withoutRotation,
    RegisterMCPServer: (request) => ({ ...asOAuth(request), plainHeaders }),
    UpdateMCPServer: (request) => ({
      ...asOAuth(request),
      plainHeaders: { items: plainHeaders },
      dispatchers: [{ ...request.dispatchers[0], mode: "DISPATCHER_MODE_DECLARED" }],
    }),
  };
  return { org, values, adjust, agent, member, otherUnitId, secondUnitId, emptyUnitId };
}

/** Sets up what one RPC needs and is too slow, or too far-reaching, for every world. */
export async function prepare({ name }, { org, values, agent, emptyUnitId }, plane) {
  const { resolver } = plane.as(plane.edgeToken);
  if (name === "RotateRootKey") values.fingerprint = await addRootKey(join(plane.dataDir, "root.key"));
  if (name.endsWith("HeldCall")) values.heldCallId = await holdCalls(org, resolver, { ...values, agent });
  if (name === "DeleteWebhook" || name === "TestWebhook") await org.heldCalls.setWebhook(values);
  if (name === "CreateSignInLink") await org.identity.deleteIdentityProvider({ confirmReset: true });
  if (name === "Resume") {
    const { suspension } = await org.suspensions.suspend({ target: team(emptyUnitId), reason: "why" });
    values.suspensionId = suspension.id;
    // As a manager would have made it.
    await org.write((sql) => sql`update suspensions set authority = array[unit_id]`);
  }
  if (name === "RevokeConsent") values.consentId = await storeConsent(plane.databaseUrl, org.id, values.memberId);
  if (name === "AcceptDefinitionChanges") values.digests = await offerMore(org, values);
  if (name !== "GetCatalog" && name !== "ReportCatalogChange") return;
  await org.servers.refreshMCPServerTools(values);
  const [member] = (await org.view(values.unitId, agent, resolver)).members;
  Object.assign(values, { digest: member.catalogDigest, catalogId: member.catalogId });
}

/** What a world's upstream must list. */
export const tools = (secret) => ["read", "write", ...(secret === "later" ? ["new", "newer"] : [])];

/** Has a bearer server offer tools that wait for review. Returns the digest of one. */
export async function offerMore(org, { serverId, unitId }) {
  for (const secret of ["first", "later"]) {
    await org.setSecret(serverId, team(unitId), secret);
    await org.servers.refreshMCPServerTools({ serverId });
  }
  return (await org.pins.listDefinitionChanges({ serverId })).changes[0].digest;
}

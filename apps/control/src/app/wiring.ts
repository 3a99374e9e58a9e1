import type { Egress } from "@teamgate/egress";
import type { Logger } from "pino";
import { oauthRoutes } from "../api/routes/authorization-server.ts";
import { consoleRoutes } from "../api/routes/console.ts";
import { jwksRoute } from "../api/routes/jwks.ts";
import { schemaRoute } from "../api/routes/org-file-schema.ts";
import { signInRoutes } from "../api/routes/sign-in.ts";
import { connectRoute } from "../api/routes/upstream-oauth.ts";
import { clientRpcs } from "../api/rpcs/agent-clients.ts";
import { keyRpcs } from "../api/rpcs/agent-keys.ts";
import { agentRpcs } from "../api/rpcs/agents.ts";
import { auditRpcs } from "../api/rpcs/audit.ts";
import { exportRpcs } from "../api/rpcs/audit-export.ts";
import { bindingRpcs } from "../api/rpcs/bindings.ts";
import { bridgeRpcs } from "../api/rpcs/bridges.ts";
import { budgetRpcs } from "../api/rpcs/budgets.ts";
import { callRpcs } from "../api/rpcs/call-records.ts";
import { catalogRpcs } from "../api/rpcs/catalogs.ts";
import { compactModeRpcs } from "../api/rpcs/compact-mode.ts";
import { credentialRpcs } from "../api/rpcs/credentials.ts";
import { doctorRpcs } from "../api/rpcs/doctor.ts";
import { flowRpcs, labelRpcs } from "../api/rpcs/flows.ts";
import { groupRpcs } from "../api/rpcs/groups.ts";
import { heldCallRpcs, holdRpcs } from "../api/rpcs/held-calls.ts";
import { inspectionRpcs } from "../api/rpcs/inspections.ts";
import { instanceRpcs } from "../api/rpcs/instance.ts";
import { issuerRpcs } from "../api/rpcs/issuers.ts";
import { keptOutRpcs } from "../api/rpcs/kept-out.ts";
import { memberTokenRpcs } from "../api/rpcs/member-tokens.ts";
import { memberRpcs } from "../api/rpcs/members.ts";
import { orgFileRpcs } from "../api/rpcs/org-file.ts";
import { watchRpcs } from "../api/rpcs/org-version.ts";
import { orgRpcs } from "../api/rpcs/orgs.ts";
import { overrideRpcs } from "../api/rpcs/overrides.ts";
import { personRpcs } from "../api/rpcs/people.ts";
import { pinRpcs } from "../api/rpcs/pins.ts";
import { previewRpcs } from "../api/rpcs/previews.ts";
import { providerRpcs } from "../api/rpcs/providers.ts";
import { recordingRpcs } from "../api/rpcs/recordings.ts";
import { resolverRpcs } from "../api/rpcs/resolver.ts";
import { policyRpcs } from "../api/rpcs/rules.ts";
import { serverRpcs } from "../api/rpcs/servers.ts";
import { signingKeyRpcs } from "../api/rpcs/signing-keys.ts";
import { suspensionRpcs } from "../api/rpcs/suspensions.ts";
import { unitRpcs } from "../api/rpcs/units.ts";
import { webhookRpcs } from "../api/rpcs/webhooks.ts";
import type { Handlers } from "../api/server/router.ts";
import { Verifier } from "../auth/agent-tokens/verifier.ts";
import { keepIdentityTidy } from "../auth/authorization-server/upkeep.ts";
import { ProviderClients } from "../auth/sign-in/provider-clients.ts";
import { Signer } from "../auth/signing/signer.ts";
import { UpstreamTokens } from "../auth/upstream-tokens/upstream-tokens.ts";
import type { AuditSigner } from "../kernel/audit-signer.ts";
import type { ControlSettings } from "../kernel/settings.ts";
import type { UnitOfWorkDeps } from "../kernel/unit-of-work.ts";
import type { Database } from "../platform/database/database.ts";
import type { Signals } from "../platform/database/signals.ts";
import type { HttpRoute } from "../platform/http/route.ts";
import type { Site } from "../platform/http/site.ts";
import { reportRootKeys } from "../platform/vault/replicas.ts";
import type { Vault } from "../platform/vault/vault.ts";
import { kinds } from "../store/kinds/kinds.ts";
import { loadCaller } from "../store/members/load-caller.ts";
import { keepAuditTrail } from "../workflows/audit/upkeep.ts";
import { Discovery } from "../workflows/discovery/discovery.ts";
import { DiscoveryQueue } from "../workflows/discovery/queue.ts";
import { heldCallWrites } from "../workflows/held-calls/decisions.ts";
import { keepHeldCallsTidy } from "../workflows/held-calls/upkeep.ts";
import { callerRpcs } from "../workflows/review/callers.ts";
import { explainRpcs } from "../workflows/review/explain.ts";
import { gridRpcs } from "../workflows/review/grid.ts";
import { guardrailRpcs } from "../workflows/review/guardrails.ts";
import { inspectRpcs } from "../workflows/review/inspect-route.ts";
import { matrixRpcs } from "../workflows/review/matrix.ts";
import { teamServerRpcs } from "../workflows/review/team-servers.ts";
import { revokeDeletedGrants } from "../workflows/revocations/revoke-grants.ts";
import { deliverWebhooks } from "../workflows/webhooks/deliver.ts";
import { agentWrites } from "../writes/agents/agents.ts";
import { clientWrites } from "../writes/agents/clients.ts";
import { compactModeWrites } from "../writes/agents/compact-mode.ts";
import { keyWrites } from "../writes/agents/keys.ts";
import { budgetWrites } from "../writes/budgets/budgets.ts";
import { credentialWrites } from "../writes/credentials/credentials.ts";
import { upstreamOAuthWrites } from "../writes/credentials/upstream-oauth.ts";
import { labelWrites } from "../writes/flows/labels.ts";
import { markWrites } from "../writes/flows/marks.ts";
import { groupWrites } from "../writes/groups/groups.ts";
import { issuerWrites } from "../writes/identity/issuers.ts";
import { keptOutWrites } from "../writes/identity/kept-out.ts";
import { personWrites } from "../writes/identity/people.ts";
import { providerWrites } from "../writes/identity/providers.ts";
import { detectorWrites } from "../writes/inspections/detectors.ts";
import { inspectionWrites } from "../writes/inspections/inspections.ts";
import { edgeTokenWrites } from "../writes/instance/edge-tokens.ts";
import { memberWrites } from "../writes/members/members.ts";
import { memberTokenWrites } from "../writes/members/tokens.ts";
import { orgWrites } from "../writes/orgs/orgs.ts";
import { unitWrites } from "../writes/orgs/units.ts";
import { overrideWrites } from "../writes/overrides/overrides.ts";
import { recordingWrites } from "../writes/recordings/recordings.ts";
import { ruleWrites } from "../writes/rules/rules.ts";
import { bindingWrites } from "../writes/servers/bindings.ts";
import { pinWrites } from "../writes/servers/pins.ts";
import { serverWrites } from "../writes/servers/servers.ts";
import { suspensionWrites } from "../writes/suspensions/suspensions.ts";
import { webhookWrites } from "../writes/webhooks/webhooks.ts";

/** What is open by the time that the parts are put together. */
export interface Resources extends Site {
  readonly database: Database;
  readonly vault: Vault;
  readonly auditSigner: AuditSigner;
  readonly signals: Signals;
  readonly egress: Egress;
  readonly settings: ControlSettings;
  readonly logger: Logger;
  /** Aborts when the control plane begins to stop. */
  readonly stopping: AbortSignal;
  readonly refusesClientDocuments?: boolean;
}

export interface Wiring {
  readonly kernel: UnitOfWorkDeps;
  readonly handlers: Handlers;
  /** All that the port serves apart from RPCs. The first route that matches is taken. */
  readonly routes: readonly HttpRoute[];
  /** Starts the background work. Each promise resolves once that work has stopped. */
  runBackground(replicaId: string, url: string): Promise<void>[];
  /** Resolves once no upstream token is being minted. */
  drain(): Promise<void>;
}

/** Builds each part from those below it, and hands it what it needs. */
export function wire(resources: Resources): Wiring {
  const {
    database,
    vault,
    auditSigner,
    signals,
    egress,
    settings,
    logger,
    stopping,
    publicUrl,
    refusesClientDocuments,
  } = resources;
  const discoveryQueue = new DiscoveryQueue(database, signals.revision);
  const revisions = { database, signals, settings, logger, stopping };
  const kernel = { ...revisions, vault, auditSigner, publicUrl, discoveryQueue, loadCaller, kinds };
  const signIn = { ...kernel, providers: new ProviderClients(egress) };
  const signer = new Signer(database, vault, publicUrl);
  const verifier = new Verifier({ database: database.inLane("view"), signer, egress, logger, publicUrl });
  const upstreamTokens = new UpstreamTokens({ ...signIn, signer, egress });
  const discovery = new Discovery({ ...revisions, vault, auditSigner, egress, upstreamTokens, discoveryQueue });
  const replicas = { database, vault, signals, logger, stopping, publicUrl };
  const forEdges = { database, vault, auditSigner, signals, settings, verifier, publicUrl };

  const handlers: Handlers = {
    orgs: { ...orgRpcs, ...orgWrites, ...unitRpcs, ...unitWrites },
    members: { ...memberRpcs, ...memberWrites, ...memberTokenRpcs, ...memberTokenWrites },
    agents: { ...agentRpcs, ...agentWrites, ...keyRpcs, ...keyWrites, ...clientRpcs, ...clientWrites },
    identity: {
      ...providerRpcs(signIn),
      ...providerWrites,
      ...personRpcs,
      ...personWrites,
      ...keptOutRpcs,
      ...keptOutWrites,
      ...issuerRpcs({ egress }),
      ...issuerWrites,
    },
    servers: {
      ...serverRpcs,
      ...serverWrites,
      ...bindingRpcs,
      ...bindingWrites,
      ...credentialRpcs,
      ...credentialWrites,
      ...catalogRpcs({ ...revisions, discovery }),
      ...upstreamOAuthWrites,
    },
    pins: { ...pinRpcs, ...pinWrites },
    policies: { ...policyRpcs, ...ruleWrites },
    overrides: { ...overrideRpcs, ...overrideWrites },
    labels: { ...labelRpcs, ...labelWrites },
    flows: { ...flowRpcs, ...markWrites },
    suspensions: { ...suspensionRpcs, ...suspensionWrites },
    budgets: { ...budgetRpcs, ...budgetWrites },
    inspections: { ...inspectionRpcs, ...inspectionWrites, ...detectorWrites },
    recordings: { ...recordingRpcs, ...recordingWrites },
    compactMode: { ...compactModeRpcs, ...compactModeWrites },
    groups: { ...groupRpcs, ...groupWrites },
    entitlements: { ...matrixRpcs, ...explainRpcs, ...callerRpcs, ...inspectRpcs, ...doctorRpcs({ database, vault }) },
    previews: previewRpcs,
    bridges: bridgeRpcs({ database, vault, auditSigner, signals, settings, discoveryQueue }),
    orgFile: orgFileRpcs({ database, settings, logger, stopping }),
    teamViews: { ...watchRpcs(signals), ...teamServerRpcs, ...guardrailRpcs, ...gridRpcs },
    heldCalls: { ...heldCallRpcs, ...heldCallWrites, ...webhookRpcs({ egress, vault, stopping }), ...webhookWrites },
    audit: { ...auditRpcs, ...callRpcs, ...exportRpcs(auditSigner) },
    instance: { ...instanceRpcs(replicas), ...edgeTokenWrites, ...signingKeyRpcs({ ...revisions, vault, signer }) },
    resolver: { ...resolverRpcs({ ...forEdges, discoveryQueue, upstreamTokens, logger }), ...holdRpcs(forEdges) },
  };
  const routes = [
    jwksRoute(signer),
    schemaRoute,
    connectRoute({ ...kernel, egress }),
    ...signInRoutes(signIn),
    ...oauthRoutes({ ...signIn, signer, egress, refusesClientDocuments }),
    ...consoleRoutes({ database, publicUrl }),
  ];
  return {
    kernel,
    handlers,
    routes,
    runBackground: (replicaId, url) => [
      discovery.run(),
      reportRootKeys(replicas, replicaId, url),
      keepIdentityTidy({ database, vault, logger, stopping }),
      keepAuditTrail({ database, auditSigner, logger, stopping }),
      keepHeldCallsTidy({ database, settings, logger, stopping }),
      revokeDeletedGrants({ database, vault, egress, auditSigner, logger, stopping }),
      deliverWebhooks({ ...revisions, vault, egress }),
    ],
    drain: () => upstreamTokens.drain(),
  };
}

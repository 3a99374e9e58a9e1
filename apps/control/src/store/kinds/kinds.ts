import { Kinds } from "../../kernel/kinds.ts";
import { accountKind, keptOutKind } from "../accounts/kinds.ts";
import { agentClientKind, agentKeyKind, agentKind } from "../agents/kinds.ts";
import { bindingKind } from "../bindings/kind.ts";
import { budgetKind } from "../budgets/kind.ts";
import { pinKind } from "../catalogs/kind.ts";
import { compactModeKind } from "../compact-mode/kind.ts";
import { connectLinkKind } from "../connect-links/kind.ts";
import { consentKind } from "../consents/kind.ts";
import { credentialKind } from "../credentials/kind.ts";
import { revocationKind } from "../credentials/revocations.ts";
import { edgeTokenKind } from "../edges/kind.ts";
import { labelsKind, marksKind } from "../flows/kinds.ts";
import { groupKind } from "../groups/kind.ts";
import { heldCallKind } from "../held-calls/kind.ts";
import { detectorKind, inspectionKind } from "../inspections/kinds.ts";
import { issuerKind, issuerMappingKind } from "../issuers/kinds.ts";
import { memberKind, memberTokenKind } from "../members/kinds.ts";
import { orgKind } from "../orgs/kind.ts";
import { overrideKind } from "../overrides/kind.ts";
import { groupMappingKind, providerKind } from "../providers/kinds.ts";
import { payloadReadingKind, recordingKind } from "../recordings/kinds.ts";
import { rootKeyKind } from "../root-keys/kind.ts";
import { ruleKind } from "../rules/kind.ts";
import { serverKind } from "../servers/kind.ts";
import { signingKeyKind } from "../signing-keys/kind.ts";
import { suspensionKind } from "../suspensions/kind.ts";
import { unitKind } from "../units/kind.ts";
import { upstreamClientKind } from "../upstream-clients/kind.ts";
import { webhookKind } from "../webhooks/kind.ts";

/** Every kind of stored thing. An org file's plan lists its changes in this order. */
export const kindList = [
  orgKind,
  unitKind,
  serverKind,
  bindingKind,
  credentialKind,
  agentKind,
  ruleKind,
  budgetKind,
  overrideKind,
  labelsKind,
  marksKind,
  detectorKind,
  inspectionKind,
  recordingKind,
  payloadReadingKind,
  groupKind,
  memberKind,
  groupMappingKind,
  providerKind,
  memberTokenKind,
  agentKeyKind,
  agentClientKind,
  keptOutKind,
  accountKind,
  connectLinkKind,
  revocationKind,
  consentKind,
  issuerKind,
  issuerMappingKind,
  pinKind,
  upstreamClientKind,
  suspensionKind,
  compactModeKind,
  heldCallKind,
  webhookKind,
  signingKeyKind,
  edgeTokenKind,
  rootKeyKind,
] as const;

export const kinds = new Kinds(kindList);

import type { PreviewWriteRequest } from "@teamgate/api";
import type { Rpc } from "../../kernel/declare.ts";
import { agentWrites } from "../../writes/agents/agents.ts";
import { credentialWrites } from "../../writes/credentials/credentials.ts";
import { labelWrites } from "../../writes/flows/labels.ts";
import { groupWrites } from "../../writes/groups/groups.ts";
import { detectorWrites } from "../../writes/inspections/detectors.ts";
import { inspectionWrites } from "../../writes/inspections/inspections.ts";
import { memberWrites } from "../../writes/members/members.ts";
import { unitWrites } from "../../writes/orgs/units.ts";
import { overrideWrites } from "../../writes/overrides/overrides.ts";
import { recordingWrites } from "../../writes/recordings/recordings.ts";
import { ruleWrites } from "../../writes/rules/rules.ts";
import { bindingWrites } from "../../writes/servers/bindings.ts";
import { pinWrites } from "../../writes/servers/pins.ts";
import { serverWrites } from "../../writes/servers/servers.ts";
import { suspensionWrites } from "../../writes/suspensions/suspensions.ts";

export type PreviewedWrite = Exclude<PreviewWriteRequest["write"], { case: undefined }>;

/** The writes that can be previewed. Each has no effect outside its transaction, and records all that it changes. */
export const previewedWrites: { readonly [Arm in PreviewedWrite as Arm["case"]]: Rpc<Arm["value"], unknown> } = {
  revokeBinding: bindingWrites.revokeMCPServerBinding,
  approveBinding: bindingWrites.approveMCPServerBinding,
  updateBinding: bindingWrites.updateMCPServerBinding,
  deleteBinding: bindingWrites.deleteMCPServerBinding,
  approveServer: serverWrites.approveMCPServer,
  revokeServer: serverWrites.revokeMCPServer,
  updateServer: serverWrites.updateMCPServer,
  deleteServer: serverWrites.deleteMCPServer,
  acceptDefinitions: pinWrites.acceptDefinitionChanges,
  setCredential: credentialWrites.setMCPServerCredential,
  deleteCredential: credentialWrites.deleteMCPServerCredential,
  setPolicy: ruleWrites.setToolPolicy,
  deletePolicy: ruleWrites.deleteToolPolicy,
  promotePolicy: ruleWrites.promoteToolPolicy,
  setRecording: recordingWrites.setRecording,
  deleteRecording: recordingWrites.deleteRecording,
  setOverride: overrideWrites.setToolOverride,
  deleteOverride: overrideWrites.deleteToolOverride,
  setInspection: inspectionWrites.setInspection,
  deleteInspection: inspectionWrites.deleteInspection,
  setDetector: detectorWrites.setDetector,
  setLabels: labelWrites.setToolLabels,
  deleteLabels: labelWrites.deleteToolLabels,
  moveUnit: unitWrites.moveUnit,
  registerAgent: agentWrites.registerAgent,
  setAgentUnits: agentWrites.setAgentUnits,
  removeAgentFromUnit: agentWrites.removeAgentFromUnit,
  setAgentTools: agentWrites.setAgentTools,
  offboardAgent: agentWrites.offboardAgent,
  updateGroup: groupWrites.updateMCPProxyGroup,
  deleteGroup: groupWrites.deleteMCPProxyGroup,
  setMemberUnitRole: memberWrites.setMemberUnitRole,
  removeMemberFromUnit: memberWrites.removeMemberFromUnit,
  deleteMember: memberWrites.deleteMember,
  suspend: suspensionWrites.suspend,
  resume: suspensionWrites.resume,
};

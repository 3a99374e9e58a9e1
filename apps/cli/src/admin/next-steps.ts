import {
  ApprovalStatus,
  AuthMode,
  CredentialMode,
  GrantType,
  IdentityRung,
  type MCPServer,
  type MCPServerBinding,
  type MCPServerCredential,
  Transport,
} from "@teamgate/api";
import { all, type Session } from "../session/session.ts";
import { present } from "../terminal/output.ts";
import { shellWord } from "../terminal/printable.ts";

const mostSteps = 6;

/** Prints advice after a write. The write is done, so advice that cannot be had, for lack of a role say, is left out. */
export async function advise({ out }: Session, advice: () => Promise<string[]>): Promise<void> {
  for (const line of await advice().catch(() => [])) out.note(line);
}

/** Says what a server, or one unit's binding of it, still needs before agents can call it. */
export function adviseOnServer(session: Session, serverId: string, unitId?: string): Promise<void> {
  const { servers } = session.api;
  return advise(session, async () => {
    const [{ server }, bindings, credentials] = await Promise.all([
      servers.getMCPServer({ serverId }),
      all(servers.listMCPServerBindings, { serverId, unitId }, "bindings"),
      all(servers.listMCPServerCredentials, { serverId }, "credentials").catch(() => undefined),
    ]);
    const steps = missingSteps(present(server), bindings, credentials);
    const more = steps.length > mostSteps ? ["… and more: teamgate doctor"] : [];
    return [...steps.slice(0, mostSteps).map((step) => `Still needed: ${step}`), ...more];
  });
}

function missingSteps(
  server: MCPServer,
  bindings: readonly MCPServerBinding[],
  credentials: readonly MCPServerCredential[] | undefined,
): string[] {
  const steps: string[] = [];
  if (server.transport !== Transport.STREAMABLE_HTTP) steps.push("a Streamable HTTP URL: teamgate bridge --help");
  if (server.approval?.status !== ApprovalStatus.APPROVED) {
    steps.push(`an admin's approval of the server: teamgate server approve ${server.name}`);
  }
  if (bindings.length === 0) steps.push(`a binding to a unit: teamgate binding create ${server.name} UNIT`);
  for (const binding of bindings) {
    const unit = shellWord(binding.unitPath);
    const status = binding.approval?.status;
    if (status === ApprovalStatus.REJECTED || status === ApprovalStatus.REVOKED) continue;
    if (status === ApprovalStatus.PENDING) {
      steps.push(`a manager's or admin's approval of the binding: teamgate binding approve ${server.name} ${unit}`);
    }
    if (server.authMode !== AuthMode.NONE && credentials?.some((credential) => serves(credential, binding)) === false) {
      const scope = binding.requirePerAgent ? "--agent AGENT" : `--unit ${unit}`;
      const verb = server.oauth?.grantType === GrantType.AUTHORIZATION_CODE ? "connect" : "set";
      steps.push(`a credential: teamgate credential ${verb} ${server.name} ${scope}`);
    }
  }
  return steps;
}

// Only a hint: `teamgate doctor` has the exact answer for each agent.
function serves(credential: MCPServerCredential, binding: MCPServerBinding): boolean {
  const perAgent = binding.credentialMode === CredentialMode.PER_AGENT;
  if (credential.scope === IdentityRung.AGENT) return perAgent;
  if (credential.scope === IdentityRung.ORG) return !perAgent && binding.approvedByAdmin;
  return credential.unitId === binding.unitId && !binding.requirePerAgent;
}

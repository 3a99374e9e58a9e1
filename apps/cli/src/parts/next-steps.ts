import { timestampMs } from "@bufbuild/protobuf/wkt";
import { acceptedRungs } from "@teamgate/access/binding-settings";
import {
  type Agent,
  ApprovalStatus,
  AuthMode,
  CredentialMode,
  GrantType,
  IdentityRung,
  type MCPServer,
  type MCPServerBinding,
  type MCPServerCatalog,
  type MCPServerCredential,
  plainBindingSettings,
  Transport,
} from "@teamgate/api";
import { all, type Session } from "../session/session.ts";
import { present } from "../terminal/output.ts";
import { shellWord } from "../terminal/printable.ts";
import { label } from "./cells.ts";

const mostSteps = 6;

/**
 * Prints advice after a write. The write has succeeded, so advice that cannot be fetched, for lack of a role say, is
 * left out.
 */
export async function advise({ out }: Session, advice: () => Promise<string[]>): Promise<void> {
  for (const line of await advice().catch(() => [])) out.note(line);
}

/** Says what a server, or one unit's binding of it, still needs before agents can call it. */
export function adviseOnServer(session: Session, serverId: string, unitId?: string): Promise<void> {
  const { servers } = session.api;
  return advise(session, async () => {
    const [{ server }, bindings, credentials, catalogs] = await Promise.all([
      servers.getMCPServer({ serverId }),
      all(servers.listMCPServerBindings, { serverId, unitId }, "bindings"),
      all(servers.listMCPServerCredentials, { serverId }, "credentials").catch(() => undefined),
      // The listing waits a moment for a discovery that the write has started.
      all(servers.listMCPServerCatalogs, { serverId }, "catalogs").catch(() => []),
    ]);
    const steps = missingSteps(present(server), bindings, credentials);
    const more = steps.length > mostSteps ? ["… and more: teamgate doctor"] : [];
    const byId = new Map(credentials?.map((credential) => [credential.id, credential]));
    const failures = catalogs.filter((catalog) => failsNow(catalog, byId.get(catalog.credentialId), unitId));
    return [
      ...steps.slice(0, mostSteps).map((step) => `Still needed: ${step}`),
      ...more,
      ...discoveryNotes(present(server), failures.slice(0, mostSteps)),
    ];
  });
}

/**
 * Whether a catalog's failure still matters. Another unit's failure does not, nor that of a secret which has since been
 * replaced.
 */
function failsNow(catalog: MCPServerCatalog, credential: MCPServerCredential | undefined, unitId?: string): boolean {
  if (catalog.error === "" || !catalog.attemptedAt) return false;
  if (unitId && credential?.unitId && credential.unitId !== unitId) return false;
  return !credential?.setAt || timestampMs(credential.setAt) <= timestampMs(catalog.attemptedAt);
}

export function credentialOf(catalog: MCPServerCatalog): string {
  const owner = `${label(IdentityRung, catalog.scope)} ${catalog.ownerName}`.trim();
  return catalog.agentName ? `${owner} as ${catalog.agentName}` : owner;
}

export function discoveryNotes({ name, url, openapi }: MCPServer, failures: readonly MCPServerCatalog[]): string[] {
  if (failures.length === 0) return [];
  return [
    ...failures.map((failure) => `Discovery failed (credential: ${credentialOf(failure)}): ${failure.error}`),
    `Check ${openapi ? "its document" : `that it runs at ${url}`}, and its auth mode and credential. Then: teamgate server refresh ${name}`,
  ];
}

/** Says which entries of an allowlist name no tool, as far as their servers' tools are known. */
export function adviseOnAllowlist(
  session: Session,
  entries: readonly { serverId: string; tool?: string }[],
): Promise<void> {
  return advise(session, async () => {
    const notes: string[] = [];
    const named = entries.flatMap(({ serverId, tool }) => (tool === undefined ? [] : { serverId, tool }));
    for (const [serverId, ofServer] of Map.groupBy(named, (entry) => entry.serverId)) {
      const tools = await all(session.api.servers.listMCPServerTools, { serverId }, "tools");
      if (tools.length === 0) continue;
      const [server] = await session.serverNames([serverId]);
      const known = new Set(tools.map(({ name }) => name));
      for (const { tool } of ofServer.filter((entry) => !known.has(entry.tool))) {
        const meant = tools.find(({ exposedName }) => exposedName === tool)?.name;
        const next = meant ? `Write it without the prefix: ${server}:${meant}` : `See: teamgate server tools ${server}`;
        notes.push(`${server} has no tool "${tool}", so that entry allows nothing now. ${next}`);
      }
    }
    return notes;
  });
}

/** An agent's own credential is ignored unless its binding is `per_agent`. */
export function adviseOnOwnCredential(session: Session, server: MCPServer, agent: Agent): Promise<void> {
  return advise(session, async () => {
    const { api } = session;
    const paths = await session.unitPaths(agent.unitIds);
    const bindings = await all(api.servers.listMCPServerBindings, { serverId: server.id }, "bindings");
    const advice: string[] = [];
    for (const [index, unitId] of agent.unitIds.entries()) {
      const servers = await all(api.teamViews.listTeamServers, { unitId }, "servers");
      const { member, perAgent } = servers.find((it) => it.member?.serverId === server.id) ?? {};
      if (!member?.bindingId || perAgent) continue;
      // An unapproved binding is not in effect yet, so its mode is read from the binding itself.
      const mode = bindings.find(({ id }) => id === member.bindingId)?.credentialMode;
      if (member.leftOut && mode !== CredentialMode.TEAM_SHARED) continue;
      advice.push(
        `No call in ${paths[index]} uses it while the binding is team_shared: teamgate binding update ${server.name} ${shellWord(member.bindingUnitPath)} --credential-mode per_agent`,
      );
    }
    return advice;
  });
}

function missingSteps(
  server: MCPServer,
  bindings: readonly MCPServerBinding[],
  credentials: readonly MCPServerCredential[] | undefined,
): string[] {
  const steps: string[] = [];
  if (server.transport === Transport.SSE || server.transport === Transport.STDIO)
    steps.push("a Streamable HTTP URL: teamgate bridge --help");
  if (server.approval?.status !== ApprovalStatus.APPROVED) {
    steps.push(`an admin's approval of the server: teamgate server approve ${server.name}`);
  }
  if (bindings.length === 0) steps.push(`a binding to a unit: teamgate binding create ${server.name} UNIT`);
  const owners = credentials && new Set(credentials.map(({ scope, unitId }) => ownerOf(scope, unitId)));
  for (const binding of bindings) {
    const unit = shellWord(binding.unitPath);
    const status = binding.approval?.status;
    if (status === ApprovalStatus.REJECTED || status === ApprovalStatus.REVOKED) continue;
    if (status === ApprovalStatus.PENDING) {
      steps.push(`a manager's or admin's approval of the binding: teamgate binding approve ${server.name} ${unit}`);
    }
    if (server.authMode !== AuthMode.NONE && owners && !isServed(binding, owners)) {
      const scope = binding.requirePerAgent ? "--agent AGENT" : `--unit ${unit}`;
      const verb = server.oauth?.grantType === GrantType.AUTHORIZATION_CODE ? "connect" : "set";
      steps.push(`a credential: teamgate credential ${verb} ${server.name} ${scope}`);
    }
  }
  return steps;
}

function ownerOf(scope: IdentityRung, unitId: string): string {
  return scope === IdentityRung.AGENT ? "agent" : scope === IdentityRung.ORG ? "org" : unitId;
}

// Whether a credential could serve a binding. This is only a hint: `teamgate doctor` has the exact answer for each
// agent.
function isServed(binding: MCPServerBinding, owners: ReadonlySet<string>): boolean {
  const accepted = acceptedRungs({ ...binding, ...plainBindingSettings(binding) });
  return accepted.some((rung) => owners.has(rung === "team" ? binding.unitId : rung));
}

import { AuthMode, ClientAuth, GrantType, type MCPServer, type OAuthSettings, Transport } from "@teamgate/api";
import { bridgeSummary, count, documentLine, namedSecretLine, pickLine, plainHeaderLine } from "@teamgate/wording";
import { type CommandGroup, command, destructiveCommand, listCommand } from "../command/definition.ts";
import { many, optional, required, toggle, type Values } from "../command/parameters.ts";
import { anyText, enumChoice, word, yesOrNo } from "../command/values.ts";
import { created, decisionFields, id, label, name, status } from "../parts/cells.ts";
import { adviseOnServer } from "../parts/next-steps.ts";
import { idsOf, serverRef, unitRef } from "../parts/references.ts";
import { pinCommands } from "../pins/commands.ts";
import { confirmingReset } from "../session/confirming-reset.ts";
import { all, type Session } from "../session/session.ts";
import type { Columns } from "../terminal/output.ts";
import { note, statusFilter } from "./approval.ts";
import { catalogCommands } from "./catalog.ts";
import { adviseOnOperations, documentFlag, operationCommands, pickFlags, pickOf, readDocument } from "./operations.ts";
import { bearerHeader, clearFlags, headerFlags, replacement } from "./server-headers.ts";

const columns: Columns<MCPServer> = {
  name,
  status,
  auth: (server) => label(AuthMode, server.authMode),
  url: (server) => server.url,
  id,
};

function oauthWords(oauth: OAuthSettings): string[] {
  const { tokenUrl, grantType, scopes, issuer, audience, clientAuth, authorizationParams } = oauth;
  const named = Object.entries({ issuer, audience, "client auth": label(ClientAuth, clientAuth) });
  const extras = named.map(([name, value]) => value && `${name} ${value}`);
  return [tokenUrl, label(GrantType, grantType), ...scopes, ...extras, ...authorizationParams].filter(Boolean);
}

function fields({ unitPaths }: Session): Columns<MCPServer> {
  return {
    ...columns,
    description: (server) => server.description,
    transport: (server) => label(Transport, server.transport),
    document: ({ openapi }) => openapi && documentLine(openapi),
    operations: ({ openapi }) => openapi && pickLine(openapi.pick),
    header: (server) => server.bearerHeader,
    "plain headers": (server) => server.plainHeaders.map(plainHeaderLine),
    "named secrets": (server) => server.namedSecrets.map(namedSecretLine),
    oauth: ({ oauth }) => oauth && oauthWords(oauth),
    "auto accept": (server) => server.autoAccept,
    "limited to": (server) => unitPaths(server.limit?.unitIds ?? []),
    "registered by": (server) => server.registeredBy?.name,
    created,
    ...decisionFields,
  };
}

const args = { server: required(serverRef) };
const authMode = enumChoice("mode", AuthMode);
const authHelp = "How the server authenticates callers";

const settingFlags = {
  header: optional(bearerHeader, "For bearer: a header such as X-API-Key that carries the secret as it is"),
  ...headerFlags,
  transport: optional(enumChoice("transport", Transport), "What the server speaks"),
  ...documentFlag,
  description: optional(anyText, "What it is for"),
  tokenUrl: optional(word("url"), "For oauth2 and xaa: the token endpoint"),
  grantType: optional(enumChoice("grant", GrantType), "For oauth2", "token_exchange"),
  scope: many(word("scope"), "For oauth2 and xaa: a scope to ask for"),
  issuer: optional(
    word("url"),
    "For xaa and authorization_code: the authorization server",
    "the one in the server's metadata",
  ),
  audience: optional(word("name"), "For token_exchange and client_credentials: sent in place of the server's URL"),
  authorizationParam: many(
    word("name=value"),
    "For authorization_code: a parameter for the authorization request. An empty value takes a default away, and the word none clears the list",
  ),
  clientAuth: optional(
    enumChoice("method", ClientAuth),
    "For oauth2 and xaa: how the client's secret is sent",
    "post, then basic",
  ),
};

const updateFlags = {
  name: optional(word("name"), "The new name"),
  url: optional(word("url"), "The new URL"),
  auth: optional(authMode, authHelp),
  autoAccept: optional(yesOrNo, "Accept its new and changed definitions without review, also those that wait now"),
  ...settingFlags,
  ...clearFlags,
};

function settings(input: Values<typeof settingFlags>, current?: MCPServer) {
  const { header, transport, description, tokenUrl, grantType, scope, issuer, audience, clientAuth } = input;
  const { authorizationParam: params } = input;
  const oauth = {
    tokenUrl: tokenUrl ?? current?.oauth?.tokenUrl,
    grantType: grantType ?? current?.oauth?.grantType,
    scopes: scope.length > 0 ? scope : current?.oauth?.scopes,
    issuer: issuer ?? current?.oauth?.issuer,
    audience: audience ?? current?.oauth?.audience,
    clientAuth: clientAuth ?? current?.oauth?.clientAuth,
    authorizationParams: params.length > 0 ? params.filter((it) => it !== "none") : current?.oauth?.authorizationParams,
  };
  const hasOauth =
    [tokenUrl, grantType, issuer, audience, clientAuth].some((it) => it !== undefined) ||
    scope.length + params.length > 0;
  return { bearerHeader: header, transport, description, oauth: hasOauth ? oauth : undefined };
}

export const server: CommandGroup = {
  summary: "The registry of MCP servers",
  commands: {
    register: command({
      summary: "Register a server, which then waits for an admin's approval",
      args: {
        name: required(word("name"), "1 to 24 of a-z, 0-9 and -. It prefixes the server's tools"),
        url: required(word("url"), "With no secret in it. For a REST API, the base that its paths follow"),
      },
      flags: {
        auth: required(authMode, authHelp),
        unit: many(unitRef, "A unit to request a binding for"),
        ...settingFlags,
        ...pickFlags,
      },
      async run({ name, url, auth, unit, ...input }, session) {
        const headers = { plainHeaders: input.plainHeader, namedSecrets: input.namedSecret };
        const request = { name, url, authMode: auth, unitIds: idsOf(unit), ...settings(input), ...headers };
        const pick = pickOf(input);
        const openapi = input.openapi ? { ...(await readDocument(session, input.openapi)), pick } : pick && { pick };
        const transport = input.transport ?? (openapi && Transport.OPENAPI);
        const reply = await session.api.servers.registerMCPServer({ ...request, transport, openapi });
        session.out.done(reply, `Registered server ${name} (${reply.server?.id}).`);
        if (openapi) await adviseOnOperations(session, reply.server?.id ?? "", name);
        await adviseOnServer(session, reply.server?.id ?? "");
      },
    }),
    get: command({
      summary: "Show a server",
      args,
      async run({ server }, session) {
        const reply = await session.api.servers.getMCPServer({ serverId: server.id });
        const { redirectUri, oauthClient, bridge } = reply;
        const failure = bridge?.entry?.failure;
        await session.out.item(reply, server, {
          ...fields(session),
          ...(bridge && { bridge: () => bridgeSummary(bridge) }),
          ...(failure && { "last failure": () => `It ${failure.what}. teamgate doctor shows its stderr` }),
          ...(redirectUri && { callback: () => redirectUri }),
          ...(oauthClient && { client: () => `${oauthClient.clientId} at ${oauthClient.issuer}` }),
        });
      },
    }),
    list: listCommand({
      summary: "List the servers",
      flags: { status: statusFilter },
      run: async ({ status }, { api, out }) =>
        out.list(await all(api.servers.listMCPServers, { status }, "servers"), columns),
    }),
    update: destructiveCommand({
      summary: "Change a server",
      details:
        "A new URL, auth mode, grant type, token endpoint, issuer, audience, plain header or named secret returns it to pending and deletes its secrets. --plain-header and --named-secret each replace the whole list.",
      args,
      flags: updateFlags,
      needsOneOf: Object.keys(updateFlags) as (keyof typeof updateFlags)[],
      async run({ server, name, url, auth, autoAccept, ...input }, session) {
        const { api, out } = session;
        const request = {
          serverId: server.id,
          name,
          url,
          authMode: auth,
          autoAccept,
          openapi: input.openapi ? await readDocument(session, input.openapi) : undefined,
          ...settings(input, server),
          plainHeaders: replacement(input.plainHeader, input.clearPlainHeaders, "plain-header"),
          namedSecrets: replacement(input.namedSecret, input.clearNamedSecrets, "named-secret"),
        };
        const reply = await confirmingReset(
          session,
          (confirmReset) => api.servers.updateMCPServer({ ...request, confirmReset }),
          `This change returns ${server.name} to pending and deletes its stored secrets.`,
        );
        await out.item(reply, reply.server, fields(session));
        if (reply.deletedCredentials > 0) out.note(`Deleted ${count(reply.deletedCredentials, "credential")}.`);
        if (input.openapi) out.note(`What the document changes waits for review: teamgate server diff ${server.name}`);
        await adviseOnServer(session, server.id);
      },
    }),
    approve: command({
      summary: "Approve a server: the first of the two approvals",
      args,
      flags: { note, limitTo: many(unitRef, "Allow it only in this subtree"), anyUnit: toggle("Remove such a limit") },
      exclusive: ["limitTo", "anyUnit"],
      async run({ server, note, limitTo, anyUnit }, session) {
        const limit = anyUnit || limitTo.length > 0 ? { unitIds: idsOf(limitTo) } : undefined;
        const reply = await session.api.servers.approveMCPServer({ serverId: server.id, note, limit });
        session.out.done(reply, `Approved server ${server.name} at ${reply.server?.url}`);
        await adviseOnServer(session, server.id);
      },
    }),
    reject: command({
      summary: "Turn down a pending server",
      args,
      flags: { note },
      run: async ({ server, note }, { api, out }) =>
        out.done(await api.servers.rejectMCPServer({ serverId: server.id, note }), `Rejected server ${server.name}.`),
    }),
    revoke: command({
      summary: "Withdraw a server's approval, keeping its secrets",
      args,
      flags: { note },
      async run({ server, note }, { api, out }) {
        out.done(await api.servers.revokeMCPServer({ serverId: server.id, note }), `Revoked server ${server.name}.`);
        out.note(`Its secrets are kept. To undo: teamgate server approve ${server.name}`);
      },
    }),
    delete: destructiveCommand({
      summary: "Delete a server with its bindings, secrets and rules",
      args,
      async run({ server }, { api, out, confirm }) {
        await confirm(`This deletes server ${server.name} with its bindings, secrets and rules.`);
        const reply = await api.servers.deleteMCPServer({ serverId: server.id, confirm: true });
        out.done(reply, `Deleted server ${server.name}.`);
      },
    }),
    ...catalogCommands,
    ...operationCommands,
    ...pinCommands,
  },
};

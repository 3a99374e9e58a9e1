import { isDeepStrictEqual } from "node:util";
import { type MCPServer, type MCPServerService, refusal } from "@teamgate/api";
import { actorOf } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import { only, type Sql } from "../../platform/database/database.ts";
import { leaveAllowlists } from "../../store/agents/agents.ts";
import { deleteBindings, insertBinding } from "../../store/bindings/bindings.ts";
import { defaultBindingSettings } from "../../store/bindings/settings.ts";
import { deleteBudgets } from "../../store/budgets/budgets.ts";
import { rebuildContents } from "../../store/catalogs/contents.ts";
import { acceptAllWaiting } from "../../store/catalogs/pins.ts";
import { deleteCredentials } from "../../store/credentials/credentials.ts";
import { leaveGroups } from "../../store/groups/groups.ts";
import { deleteInspections } from "../../store/inspections/inspections.ts";
import { changedOpenApi, prepareDocument, storeSource } from "../../store/openapi/documents.ts";
import { deleteOverrides } from "../../store/overrides/overrides.ts";
import { deleteRecordings } from "../../store/recordings/recordings.ts";
import { membersOf, membersWhoWrite } from "../../store/roles/roles.ts";
import { deleteRules } from "../../store/rules/rules.ts";
import { decide } from "../../store/servers/approval.ts";
import { scheduleDiscovery } from "../../store/servers/discovery-schedule.ts";
import { changedSettings } from "../../store/servers/dispatcher-settings.ts";
import { namedSecretOf, plainHeaderOf } from "../../store/servers/headers.ts";
import {
  checkServerSettings,
  redirectsSecrets,
  type ServerSettings,
  usesOAuth,
} from "../../store/servers/server-settings.ts";
import {
  administeredServer,
  authModes,
  getServer,
  oauthSettings,
  type ServerRow,
  serverMessage,
  transports,
} from "../../store/servers/servers.ts";
import { dropUnusedContents } from "../../store/servers/unused-contents.ts";
import { deleteSuspensions } from "../../store/suspensions/suspensions.ts";
import { getUnits } from "../../store/units/units.ts";
import { deleteClient } from "../../store/upstream-clients/clients.ts";

export const serverWrites: SomeRpcs<
  typeof MCPServerService,
  | "registerMCPServer"
  | "updateMCPServer"
  | "deleteMCPServer"
  | "approveMCPServer"
  | "rejectMCPServer"
  | "revokeMCPServer"
> = {
  registerMCPServer: write({
    changesAccess: false,
    prepare: prepareDocument,
    async allow(tx, { unitIds }) {
      membersWhoWrite(tx);
      for (const unit of await getUnits(tx.sql, unitIds)) membersOf(tx, unit);
    },
    async run(tx, request) {
      const { sql } = tx;
      const settings = checkServerSettings({
        url: request.url,
        transport: transports.name(request.transport) ?? "streamable_http",
        authMode: authModes.requiredName(request.authMode),
        bearerHeader: request.bearerHeader,
        plainHeaders: request.plainHeaders.map(plainHeaderOf),
        namedSecrets: request.namedSecrets.map(namedSecretOf),
        oauth: request.oauth ? oauthSettings(request.oauth) : null,
      });
      const { name, description } = request;
      const openapi = await changedOpenApi(settings.transport, null, request.openapi);
      const columns = { ...columnsOf(sql, settings), name, description, openapi, registeredBy: actorOf(tx.caller) };
      const server = serverMessage(only(await sql<ServerRow[]>`insert into servers ${sql(columns)} returning *`));
      await storeSource(sql, server.id, null, openapi, request.openapi);
      tx.record(undefined, server);
      const bindings = [];
      for (const unitId of request.unitIds) {
        bindings.push(await insertBinding(tx, server.id, unitId, defaultBindingSettings));
      }
      return { server, bindings };
    },
  }),

  updateMCPServer: write({
    changesAccess: "as recorded",
    prepare: prepareDocument,
    allow: administeredServer,
    async run(tx, request, before) {
      const { sql } = tx;
      const authMode = authModes.name(request.authMode) ?? before.authMode;
      const isBearer = authMode === "bearer";
      const namedSecrets = request.namedSecrets?.items.map(namedSecretOf) ?? (isBearer ? before.namedSecrets : []);
      const settings = checkServerSettings({
        url: request.url ?? before.url,
        transport: transports.name(request.transport) ?? before.transport,
        authMode,
        bearerHeader: request.bearerHeader ?? (isBearer && namedSecrets.length === 0 ? before.bearerHeader : ""),
        plainHeaders: request.plainHeaders?.items.map(plainHeaderOf) ?? before.plainHeaders,
        namedSecrets,
        oauth: request.oauth ? oauthSettings(request.oauth) : usesOAuth(authMode) ? before.oauth : null,
      });
      // A pin holds what the edge sends, in a form that only its own kind of server has.
      if ((before.transport === "openapi") !== (settings.transport === "openapi")) {
        throw refusal("invalid_openapi", "A server cannot change to or from the transport openapi. Register another.");
      }
      const openapi = await changedOpenApi(settings.transport, before.openapi, request.openapi);
      await storeSource(sql, before.id, before.openapi, openapi, request.openapi);
      const resets = redirectsSecrets(before, settings);
      const deletedCredentials = resets ? await reset(tx, before, request.confirmReset) : 0;
      const columns = {
        ...columnsOf(sql, settings),
        openapi,
        name: request.name ?? before.name,
        description: request.description ?? before.description,
        autoAccept: request.autoAccept ?? (before.autoAccept && !resets),
        dispatcherSettings: sql.json(changedSettings(before.dispatcherSettings, request.dispatchers) as never),
      };
      await sql`update servers set ${sql(columns)} where id = ${before.id}`;
      return { ...(await settleServer(tx, before)), deletedCredentials };
    },
  }),

  deleteMCPServer: write({
    changesAccess: "as recorded",
    allow: administeredServer,
    async run(tx, { confirm }, server) {
      const { sql } = tx;
      tx.record(serverMessage(server), undefined);
      const secrets = await deleteSecrets(tx, server);
      const bindings = await deleteBindings(tx, sql`b.server_id = ${server.id}`);
      if (secrets + bindings > 0 && !confirm) {
        throw refusal(
          "confirmation_required",
          `This also deletes the bindings (${bindings}) and stored secrets (${secrets}) of ${server.name}. Confirm that, or revoke the server, which can be undone.`,
        );
      }
      await deleteRules(tx, sql`r.server_id = ${server.id}`);
      await deleteSuspensions(tx, sql`r.server_id = ${server.id}`);
      await deleteBudgets(tx, sql`r.server_id = ${server.id}`);
      await deleteInspections(tx, sql`r.server_id = ${server.id}`);
      await deleteRecordings(tx, sql`r.server_id = ${server.id}`);
      await deleteOverrides(tx, sql`r.server_id = ${server.id}`);
      await leaveGroups(tx, server.id);
      await leaveAllowlists(tx, server.id);
      await sql`delete from servers where id = ${server.id}`;
      return {};
    },
  }),

  approveMCPServer: write({
    changesAccess: "as recorded",
    allow: administeredServer,
    async run(tx, { note, limit }, server) {
      const { sql } = tx;
      await decide(tx, "servers", server, "approved", note);
      if (limit) {
        await getUnits(sql, limit.unitIds);
        await sql`update servers set limit_unit_ids = nullif(${limit.unitIds}::uuid[], '{}') where id = ${server.id}`;
      }
      return settleServer(tx, server);
    },
  }),

  rejectMCPServer: write({
    changesAccess: "as recorded",
    allow: administeredServer,
    async run(tx, { note }, server) {
      await decide(tx, "servers", server, "rejected", note);
      return settleServer(tx, server);
    },
  }),

  revokeMCPServer: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: administeredServer,
    async run(tx, { note }, server) {
      await decide(tx, "servers", server, "revoked", note);
      return settleServer(tx, server);
    },
  }),
};

/** A list would be taken for an array of Postgres. */
function columnsOf(sql: Sql, { plainHeaders, namedSecrets, ...rest }: ServerSettings) {
  return { ...rest, plainHeaders: sql.json(plainHeaders), namedSecrets: sql.json(namedSecrets) };
}

async function deleteSecrets(tx: WriteTransaction, { id }: ServerRow): Promise<number> {
  await tx.sql`delete from connect_links where server_id = ${id}`;
  return (await deleteCredentials(tx, tx.sql`c.server_id = ${id}`)) + (await deleteClient(tx, id));
}

/**
 * Returns a server to pending, and deletes the secrets and catalogs that were for its old address. The pins stay, so
 * that whatever differs at the new one is reviewed. Returns the number of secrets.
 */
async function reset(tx: WriteTransaction, server: ServerRow, confirmed: boolean): Promise<number> {
  const { sql } = tx;
  const secrets = await deleteSecrets(tx, server);
  if (!confirmed) {
    throw refusal(
      "confirmation_required",
      `A new URL, auth mode, grant type, token endpoint, issuer, audience, plain header or named secret returns ${server.name} to pending and deletes its stored secrets (${secrets}). Confirm the reset to go ahead.`,
    );
  }
  await sql`delete from catalogs where server_id = ${server.id}`;
  await sql`delete from catalog_contents where server_id = ${server.id}`;
  await sql`
    update servers set status = 'pending', decided_by = null, decided_at = null, decision_note = '',
      bridge_link = null, bridge_report = null
    where id = ${server.id}`;
  return secrets;
}

/** Records a change, and starts or stops discovery to match it. */
async function settleServer(tx: WriteTransaction, before: ServerRow): Promise<{ server: MCPServer }> {
  const after = await getServer(tx.sql, before.id);
  const reachedAlike = (["status", "transport", "bearerHeader", "oauth", "openapi"] as const).every((key) =>
    isDeepStrictEqual(before[key], after[key]),
  );
  if (!reachedAlike) await scheduleDiscovery(tx.sql, after);
  if (!isDeepStrictEqual(before.openapi?.pick, after.openapi?.pick)) {
    await rebuildContents(tx.sql, after);
    await dropUnusedContents(tx.sql, tx.sql`id = ${after.id}`);
  }
  const server = serverMessage(after);
  tx.record(serverMessage(before), server);
  if (after.autoAccept && !before.autoAccept) await acceptAllWaiting(tx, after);
  return { server };
}

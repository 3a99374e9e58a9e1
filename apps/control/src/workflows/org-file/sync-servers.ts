import { isDeepStrictEqual } from "node:util";
import { create } from "@bufbuild/protobuf";
import type { Status } from "@teamgate/access";
import { DispatcherMode, type OpenAPIInput, OpenAPIInputSchema, refusal } from "@teamgate/api";
import { type BindingSpec, credentialsOf, type Path, type ServerSpec } from "@teamgate/org-file";
import type { DispatcherSetting, NamedSecret } from "../../platform/database/json-columns.ts";
import type { BindingRow } from "../../store/bindings/bindings.ts";
import { settingFields, settingsOfSpec } from "../../store/bindings/settings.ts";
import { contentsOf, unionOfTools } from "../../store/catalogs/catalogs.ts";
import { changedOpenApi } from "../../store/openapi/documents.ts";
import { dispatcherSettingMessage } from "../../store/servers/dispatcher-settings.ts";
import { namedSecretFields } from "../../store/servers/headers.ts";
import { checkServerSettings, redirectsSecrets, type ServerSettings } from "../../store/servers/server-settings.ts";
import { authModes, oauthMessage, type ServerRow, transports } from "../../store/servers/servers.ts";
import { type Draft, idOfNew } from "./draft.ts";
import { problem } from "./problems.ts";
import { renameAll } from "./renames.ts";
import { steps } from "./steps.ts";

const notPendingAgain = "It has been decided, and nothing returns it to pending. Use revoked, or leave the status out.";

export async function syncServers(draft: Draft): Promise<void> {
  const { servers = {} } = draft.file;
  const ids = draft.ids.server;
  const stored = new Map(draft.stored.servers.map((server) => [server.id, server]));
  const bindings = new Map(draft.stored.bindings.map((it) => [`${it.serverId} ${it.unitId}`, it]));
  await renameAll("servers", servers, ids, (at, serverId, name) =>
    draft.perform(at, steps.updateMCPServer, { serverId, name }),
  );
  for (const [name, spec] of Object.entries(servers)) {
    const at = ["servers", name];
    const before = draft.claim(stored.get(ids.get(name) ?? ""));
    const serverId = await syncSettings(draft, name, spec, before);
    ids.set(name, serverId);
    await syncDispatchers(draft, [...at, "dispatchers"], serverId, spec, before);
    await syncApproval(draft, at, serverId, spec, before);
    for (const [path, binding] of Object.entries(spec.bindings ?? {})) {
      const place = [...at, "bindings", path];
      const unitId = draft.idOf("unit", path, place);
      const present = draft.claim(bindings.get(`${serverId} ${unitId}`));
      await syncBinding(draft, place, { serverId, unitId }, binding ?? {}, present);
    }
  }
}

function settingsOf({
  url,
  transport = "streamable_http",
  auth,
  bearer_header = "",
  plain_headers = {},
  named_secrets = {},
  oauth,
}: ServerSpec): ServerSettings {
  const { token_url = "", grant_type = "token_exchange", scopes = [], issuer = "", audience = "" } = oauth ?? {};
  const rest = { clientAuth: oauth?.client_auth ?? null, authorizationParams: oauth?.authorization_params };
  return checkServerSettings({
    url,
    transport,
    authMode: auth,
    bearerHeader: bearer_header,
    plainHeaders: Object.entries(plain_headers).map(([name, value]) => ({ name, value })),
    namedSecrets: Object.entries(named_secrets).map(([name, it]): NamedSecret => {
      if (typeof it === "string") return { name, place: it, key: "" };
      return "header" in it ? { name, place: "header", key: it.header } : { name, place: "query", key: it.query };
    }),
    oauth: oauth ? { tokenUrl: token_url, grantType: grant_type, scopes, issuer, audience, ...rest } : null,
  });
}

function openapiInput({ openapi, transport }: ServerSpec, before: ServerRow | undefined): OpenAPIInput | undefined {
  if (!openapi && transport === "openapi")
    throw refusal("invalid_openapi", "The transport openapi needs this section.");
  if (!openapi) return undefined;
  const { url, document, file, sha256, ...pick } = openapi;
  if (file !== undefined) {
    throw refusal("invalid_openapi", "Only teamgate plan and apply can read a file. Use those, or give the document.");
  }
  if (sha256 !== undefined && sha256 !== before?.openapi?.sha256) {
    throw refusal("invalid_openapi", "The server has no document with this digest. Give the document as a file.");
  }
  return create(OpenAPIInputSchema, { url, document, pick });
}

async function syncSettings(
  draft: Draft,
  name: string,
  spec: ServerSpec,
  before: ServerRow | undefined,
): Promise<string> {
  const at = ["servers", name];
  const settings = await draft.about(at, () => settingsOf(spec));
  const { description = "", auto_accept: autoAccept = false } = spec;
  const request = {
    description,
    openapi: await draft.about([...at, "openapi"], () => openapiInput(spec, before)),
    url: settings.url,
    bearerHeader: settings.bearerHeader,
    transport: transports.value(settings.transport),
    authMode: authModes.value(settings.authMode),
    oauth: settings.oauth ? oauthMessage(settings.oauth) : undefined,
  };
  const [plainHeaders, namedSecrets] = [[...settings.plainHeaders], settings.namedSecrets.map(namedSecretFields)];
  const openapi = await draft.about([...at, "openapi"], () =>
    changedOpenApi(settings.transport, before?.openapi ?? null, request.openapi),
  );
  if (!before) {
    const registration = { ...request, name, plainHeaders, namedSecrets };
    const serverId = idOfNew((await draft.perform(at, steps.registerMCPServer, registration)).server);
    if (autoAccept) await draft.perform([...at, "auto_accept"], steps.updateMCPServer, { serverId, autoAccept });
    return serverId;
  }
  const serverId = before.id;
  if (isDeepStrictEqual({ ...before, ...settings, openapi, description, autoAccept }, { ...before })) return serverId;
  if (redirectsSecrets(before, settings)) {
    draft.reset.set(serverId, unionOfTools(await contentsOf(draft.tx.sql, [serverId])));
  }
  const reply = await draft.perform(at, steps.updateMCPServer, {
    ...request,
    serverId,
    autoAccept,
    plainHeaders: { items: plainHeaders },
    namedSecrets: { items: namedSecrets },
    confirmReset: true,
  });
  const lost = reply.deletedCredentials ? reply.deletedCredentials - replacedCredentials(draft, name, serverId) : 0;
  if (lost > 0 && !draft.prune) {
    throw problem(
      at,
      `A new URL, header or way of signing in deletes the server's stored secrets, and the file does not set ${lost} of them again. Add --prune to accept that.`,
      "confirmation_required",
    );
  }
  return serverId;
}

async function syncDispatchers(
  draft: Draft,
  at: Path,
  serverId: string,
  spec: ServerSpec,
  before: ServerRow | undefined,
): Promise<void> {
  const wanted = Object.entries(spec.dispatchers ?? {}).map(([tool, it]): DispatcherSetting => {
    if (it === "dismissed") return { tool, shape: null };
    return {
      tool,
      shape: { nameKey: it.name_key, argumentsKey: it.arguments_key ?? "", callsKey: it.calls_key ?? "" },
    };
  });
  const present = before?.dispatcherSettings ?? [];
  const changed = wanted.filter((setting) => !present.some((it) => isDeepStrictEqual(it, setting)));
  const dropped = present.filter(({ tool }) => !wanted.some((it) => it.tool === tool));
  const dispatchers = [
    ...changed.map(dispatcherSettingMessage),
    ...dropped.map(({ tool }) => ({ tool, mode: DispatcherMode.AUTOMATIC })),
  ];
  if (dispatchers.length > 0) await draft.perform(at, steps.updateMCPServer, { serverId, dispatchers });
}

function replacedCredentials({ file, stored, ids }: Draft, name: string, serverId: string): number {
  const owners = credentialsOf(file)
    .filter(({ server }) => server === name)
    .map(({ holder }) => (holder.kind === "org" ? null : ids[holder.kind].get(holder.name)));
  const given = new Set(owners);
  return stored.credentials.filter((it) => it.serverId === serverId && given.has(it.unitId ?? it.agentId)).length;
}

async function syncApproval(
  draft: Draft,
  at: Path,
  serverId: string,
  spec: ServerSpec,
  before?: ServerRow,
): Promise<void> {
  let present: Status = before && !draft.reset.has(serverId) ? before.status : "pending";
  const { status = present, note } = spec;
  const unitIds = spec.limit && draft.idsOf("unit", spec.limit, [...at, "limit"]);
  const living = new Set(before?.limitUnitIds ? draft.ids.unit.values() : []);
  const limited = before?.limitUnitIds?.filter((id) => living.has(id));
  // A limit is part of the approval, so a file that leaves that to others does not lift it.
  const leftAlone = !unitIds && spec.status !== "approved";
  if (!leftAlone && !isDeepStrictEqual(unitIds?.toSorted(), limited?.toSorted())) {
    if (unitIds?.length === 0) throw problem([...at, "limit"], "Name at least one unit. For none, revoke the server.");
    if (status !== "approved" && status !== "revoked") {
      throw problem([...at, "limit"], "A limit is part of an approval. Add status: approved, or leave it out.");
    }
    await draft.perform([...at, "limit"], steps.approveMCPServer, { serverId, note, limit: { unitIds } });
    present = "approved";
  }
  if (status === present) return;
  if (status === "pending") throw problem([...at, "status"], notPendingAgain);
  const place = [...at, "status"];
  if (status === "approved") await draft.perform(place, steps.approveMCPServer, { serverId, note });
  else if (status === "rejected") await draft.perform(place, steps.rejectMCPServer, { serverId, note });
  else await draft.perform(place, steps.revokeMCPServer, { serverId, note });
}

async function syncBinding(
  draft: Draft,
  at: Path,
  ends: { serverId: string; unitId: string },
  spec: BindingSpec,
  before: BindingRow | undefined,
): Promise<void> {
  const settings = settingsOfSpec(spec);
  const request = settingFields(settings);
  const bindingId =
    before?.id ?? idOfNew((await draft.perform(at, steps.createMCPServerBinding, { ...ends, ...request })).binding);
  if (before && !isDeepStrictEqual({ ...before, ...settings }, { ...before })) {
    await draft.perform(at, steps.updateMCPServerBinding, { bindingId, ...request });
  }
  const { status, note } = spec;
  if (status === undefined || status === (before?.status ?? "pending")) return;
  const place = [...at, "status"];
  if (status === "pending") throw problem(place, notPendingAgain);
  if (status === "approved") await draft.perform(place, steps.approveMCPServerBinding, { bindingId, note });
  else if (status === "rejected") await draft.perform(place, steps.rejectMCPServerBinding, { bindingId, note });
  else await draft.perform(place, steps.revokeMCPServerBinding, { bindingId, note });
}

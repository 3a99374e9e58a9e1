import type { ServerSpec } from "@teamgate/org-file";
import type { Names } from "../../kernel/kinds.ts";
import type { NamedSecret, OpenApiSettings } from "../../platform/database/json-columns.ts";
import { omitDefaults, unlessEmpty } from "../specs/specs.ts";
import type { ServerRow } from "./servers.ts";

const oauthDefaults = { grant_type: "token_exchange", token_url: "", issuer: "", audience: "" };

function dispatcherSpecs({ dispatcherSettings }: ServerRow): ServerSpec["dispatchers"] {
  if (dispatcherSettings.length === 0) return undefined;
  return Object.fromEntries(
    dispatcherSettings.map(({ tool, shape }) => [
      tool,
      shape
        ? {
            name_key: shape.nameKey,
            ...(shape.argumentsKey && { arguments_key: shape.argumentsKey }),
            ...(shape.callsKey && { calls_key: shape.callsKey }),
          }
        : "dismissed",
    ]),
  );
}

function byName<Item extends { name: string }, Spec>(
  items: readonly Item[],
  specOf: (item: Item) => Spec,
): Record<string, Spec> | undefined {
  return items.length > 0 ? Object.fromEntries(items.map((item) => [item.name, specOf(item)])) : undefined;
}

function placeSpec({ place, key }: NamedSecret): NonNullable<ServerSpec["named_secrets"]>[string] {
  if (place === "bearer" || place === "variable") return place;
  return place === "header" ? { header: key } : { query: key };
}

function openapiSpec({ url, sha256, pick }: OpenApiSettings, document: string | undefined): ServerSpec["openapi"] {
  const lists = Object.entries(pick).filter(([, list]) => list.length > 0);
  return { ...(url ? { url } : document ? { document } : { sha256 }), ...Object.fromEntries(lists) };
}

export function serverSpec(server: ServerRow, names: Names, document?: string): ServerSpec {
  const { description, url, transport, oauth, status } = server;
  return {
    description,
    url,
    transport,
    openapi: server.openapi ? openapiSpec(server.openapi, document) : undefined,
    auth: server.authMode,
    bearer_header: server.bearerHeader,
    plain_headers: byName(server.plainHeaders, ({ value }) => value),
    named_secrets: byName(server.namedSecrets, placeSpec),
    oauth: oauth
      ? omitDefaults(
          {
            grant_type: oauth.grantType,
            token_url: oauth.tokenUrl,
            scopes: unlessEmpty(oauth.scopes),
            issuer: oauth.issuer,
            audience: oauth.audience,
            client_auth: oauth.clientAuth ?? undefined,
            authorization_params: oauth.authorizationParams,
          },
          oauthDefaults,
        )
      : undefined,
    auto_accept: server.autoAccept,
    dispatchers: dispatcherSpecs(server),
    labels:
      server.toolLabels.length > 0
        ? Object.fromEntries(server.toolLabels.map((it) => [it.pattern, [...it.labels]]))
        : undefined,
    status,
    // A limit outlives the units that it names.
    limit: server.limitUnitIds?.flatMap((id) => names.get(id) ?? []).sort(),
  };
}

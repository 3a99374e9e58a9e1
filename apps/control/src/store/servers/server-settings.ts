import { isDeepStrictEqual } from "node:util";
import type { AuthMode, Transport } from "@teamgate/access";
import { isReservedHeader, readBridgeUrl, refusal } from "@teamgate/api";
import { checkAuthorizationParams } from "../../kernel/authorization-params.ts";
import { checkIssuer, checkUrl } from "../../kernel/urls.ts";
import type { OAuthSettings } from "../../platform/database/json-columns.ts";
import { checkHeaders, type HeaderSettings, headerLines } from "./headers.ts";

/** How a server is reached. */
export interface ServerSettings extends HeaderSettings {
  readonly url: string;
  readonly transport: Transport;
  readonly authMode: AuthMode;
  readonly bearerHeader: string;
  readonly oauth: OAuthSettings | null;
}

export function usesOAuth(authMode: AuthMode): boolean {
  return authMode === "oauth2" || authMode === "xaa";
}

/** Whether the server's tokens are asked for in an agent's name. */
export function isDelegated({ authMode, oauth }: ServerSettings): boolean {
  return usesOAuth(authMode) && oauth?.grantType === "token_exchange";
}

/** Returns the settings as they are stored, or refuses them. */
export function checkServerSettings(settings: ServerSettings): ServerSettings {
  const { transport, authMode, bearerHeader, oauth } = settings;
  if (bearerHeader && authMode !== "bearer") {
    throw refusal("invalid_auth_settings", "bearer_header goes only with the auth mode bearer.");
  }
  if (settings.namedSecrets.length > 0 && (authMode !== "bearer" || bearerHeader)) {
    throw refusal(
      "invalid_auth_settings",
      "Named secrets go only with the auth mode bearer, in place of bearer_header.",
    );
  }
  if (isReservedHeader(bearerHeader)) {
    throw refusal("invalid_auth_settings", "HTTP or MCP needs that header. Name one such as X-API-Key.");
  }
  if (oauth && !usesOAuth(authMode)) {
    throw refusal("invalid_auth_settings", "oauth goes only with the auth modes oauth2 and xaa.");
  }
  if (usesOAuth(authMode) && !oauth?.tokenUrl && oauth?.grantType !== "authorization_code") {
    throw refusal("invalid_auth_settings", `The auth mode ${authMode} needs oauth.token_url.`);
  }
  const isBridged = readBridgeUrl(settings.url) !== undefined;
  if (isBridged && transport === "openapi") throw refusal("invalid_url", "A REST API needs an HTTP or HTTPS URL.");
  if (isBridged) checkBridged(settings);
  else if (settings.namedSecrets.some(({ place }) => place === "variable")) {
    throw refusal("invalid_auth_settings", "A secret is a variable only for a server at bridge://BRIDGE/ENTRY.");
  }
  const unaddressed = transport === "stdio" && settings.url === "";
  return {
    ...settings,
    ...checkHeaders(settings, settings.url),
    url: unaddressed || isBridged ? settings.url : checkUrl("url", settings.url, { stdio: transport === "stdio" }),
    oauth: oauth && checkOAuth(authMode, oauth),
  };
}

/** A bridge takes nothing from a registration but the values of named secrets. */
function checkBridged({ transport, authMode, namedSecrets, plainHeaders }: ServerSettings): void {
  if (transport !== "streamable_http") throw refusal("invalid_url", "What a bridge serves is Streamable HTTP.");
  const fits = authMode === (namedSecrets.length > 0 ? "bearer" : "none") && plainHeaders.length === 0;
  if (fits && namedSecrets.every(({ place }) => place === "variable")) return;
  throw refusal(
    "invalid_auth_settings",
    "A bridged server has the auth mode none, or bearer with named secrets that are variables. It takes no headers.",
  );
}

function checkOAuth(authMode: AuthMode, oauth: OAuthSettings): OAuthSettings {
  if (authMode === "xaa" && oauth.grantType !== "token_exchange") {
    throw refusal("invalid_auth_settings", "The auth mode xaa has its own exchange. Leave oauth.grant_type out.");
  }
  const hasIssuer = authMode === "xaa" || oauth.grantType === "authorization_code";
  if (oauth.issuer && !hasIssuer) {
    throw refusal("invalid_auth_settings", "oauth.issuer goes only with xaa and the grant type authorization_code.");
  }
  if (oauth.audience && hasIssuer) {
    throw refusal("invalid_auth_settings", "oauth.audience goes only with token_exchange and client_credentials.");
  }
  const { authorizationParams: params = [], ...rest } = oauth;
  if (params.length > 0 && oauth.grantType !== "authorization_code") {
    throw refusal(
      "invalid_auth_settings",
      "oauth.authorization_params goes only with the grant type authorization_code.",
    );
  }
  const authorizationParams = checkAuthorizationParams("oauth.authorization_params", params);
  const tokenUrl = oauth.tokenUrl && checkUrl("oauth.token_url", oauth.tokenUrl);
  const issuer = oauth.issuer && checkIssuer("oauth.issuer", oauth.issuer);
  return {
    ...rest,
    tokenUrl,
    issuer,
    audience: oauth.audience.trim(),
    ...(params.length > 0 && { authorizationParams }),
  };
}

/** Whether a stored secret would go somewhere else, or be used in another way, after the change. */
export function redirectsSecrets(before: ServerSettings, after: ServerSettings): boolean {
  const differs = (name: keyof OAuthSettings): boolean => before.oauth?.[name] !== after.oauth?.[name];
  return (
    before.url !== after.url ||
    before.authMode !== after.authMode ||
    !isDeepStrictEqual(headerLines(before), headerLines(after)) ||
    (["tokenUrl", "grantType", "issuer", "audience"] as const).some(differs)
  );
}

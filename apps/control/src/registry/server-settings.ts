import type { AuthMode, Transport } from "@teamgate/access";
import { refusal } from "@teamgate/api";

/** How a client's secret is shown to a token endpoint. */
export type ClientAuth = "basic" | "post";

export type OAuthSettings = {
  readonly tokenUrl: string;
  readonly grantType: "token_exchange" | "client_credentials" | "authorization_code";
  readonly scopes: string[];
  readonly issuer: string;
  readonly audience: string;
  readonly clientAuth: ClientAuth | null;
};

/** How a server is reached. */
export interface ServerSettings {
  readonly url: string;
  readonly transport: Transport;
  readonly authMode: AuthMode;
  readonly bearerHeader: string;
  readonly oauth: OAuthSettings | null;
}

// Every member can read a URL, and it is stored and audited in the clear.
const secretParameter =
  /^(key|auth|authorization|sig|pwd|pat|jwt)$|(token|secret|password|passwd|signature|credentials?|(api|access|auth|subscription)key)$/;
// These frame the request or belong to the protocol.
const reservedHeader =
  /^(host|connection|keep-alive|upgrade|te|trailer|transfer-encoding|expect|origin|user-agent|last-event-id|traceparent|tracestate|(accept|content|proxy|mcp)(-.*)?)$/i;

export function usesOAuth(authMode: AuthMode): boolean {
  return authMode === "oauth2" || authMode === "xaa";
}

/** Whether the server's tokens are asked for in an agent's name. */
export function isDelegated({ authMode, oauth }: ServerSettings): boolean {
  return usesOAuth(authMode) && oauth?.grantType === "token_exchange";
}

/** Returns the settings as they are stored, or refuses them. No message repeats a URL, which may hold a secret. */
export function checkServerSettings(settings: ServerSettings): ServerSettings {
  const { transport, authMode, bearerHeader, oauth } = settings;
  if (bearerHeader && authMode !== "bearer") {
    throw refusal("invalid_auth_settings", "bearer_header goes only with the auth mode bearer.");
  }
  if (reservedHeader.test(bearerHeader)) {
    throw refusal("invalid_auth_settings", "HTTP or MCP needs that header. Name one such as X-API-Key.");
  }
  if (oauth && !usesOAuth(authMode)) {
    throw refusal("invalid_auth_settings", "oauth goes only with the auth modes oauth2 and xaa.");
  }
  if (usesOAuth(authMode) && !oauth?.tokenUrl && oauth?.grantType !== "authorization_code") {
    throw refusal("invalid_auth_settings", `The auth mode ${authMode} needs oauth.token_url.`);
  }
  const unaddressed = transport === "stdio" && settings.url === "";
  return {
    ...settings,
    url: unaddressed ? "" : checkUrl("url", settings.url, transport === "stdio"),
    oauth: oauth && checkOAuth(authMode, oauth),
  };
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
  const tokenUrl = oauth.tokenUrl && checkUrl("oauth.token_url", oauth.tokenUrl, false);
  return { ...oauth, tokenUrl, issuer: checkIssuer("oauth.issuer", oauth.issuer), audience: oauth.audience.trim() };
}

/** Issuers are compared as text, so one is kept as it was typed, with no slash added. */
export function checkIssuer(field: string, text: string): string {
  if (text && new URL(checkUrl(field, text, false)).search) {
    throw refusal("invalid_url", `${field} must have no query. Remove it.`);
  }
  return text.trim();
}

export function checkUrl(field: string, text: string, stdio: boolean): string {
  const url = URL.parse(text);
  if (!url || !(/^\s*https?:\/\//i.test(text) || (stdio && url.protocol === "stdio:"))) {
    throw refusal("invalid_url", `${field} must be a whole HTTP or HTTPS URL, such as https://example.com/mcp.`);
  }
  const names = [...url.searchParams.keys()].map((name) => name.toLowerCase().replace(/[^a-z]/g, ""));
  if (url.username || url.password || names.some((name) => secretParameter.test(name))) {
    throw refusal(
      "secret_in_url",
      `${field} has user info or a query parameter that looks like a secret. Registration takes no secret: leave it out, and set it as a credential.`,
    );
  }
  if (url.hash) throw refusal("invalid_url", `${field} must have no fragment, since that is never sent. Remove it.`);
  return url.href;
}

/** Whether a stored secret would go somewhere else, or be used in another way, after the change. */
export function redirectsSecrets(before: ServerSettings, after: ServerSettings): boolean {
  const differs = (name: keyof OAuthSettings): boolean => before.oauth?.[name] !== after.oauth?.[name];
  return (
    before.url !== after.url ||
    before.authMode !== after.authMode ||
    (["tokenUrl", "grantType", "issuer", "audience"] as const).some(differs)
  );
}

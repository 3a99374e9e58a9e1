// A server's plain headers and named secrets. No message repeats what was given, since a secret may be in its place.
import * as api from "@teamgate/api";
import { looksLikeSecretHeader } from "@teamgate/secret";
import { enumCodec } from "../../kernel/convert.ts";
import type { NamedSecret, PlainHeader } from "../../platform/database/json-columns.ts";

/** What a server is sent with each request. */
export interface HeaderSettings {
  readonly plainHeaders: readonly PlainHeader[];
  readonly namedSecrets: readonly NamedSecret[];
}

const places = enumCodec<NamedSecret["place"], api.SecretPlace>(api.SecretPlaceSchema);

/** Servers that turn headers into variables read `_` as `-`. */
function folded(header: string): string {
  return header.toLowerCase().replaceAll("_", "-");
}

function invalid(message: string): Error {
  return api.refusal("invalid_auth_settings", message);
}

function repeats(names: readonly string[]): boolean {
  return new Set(names).size < names.length;
}

function headerOf({ place, key }: NamedSecret): string[] {
  return place === "query" || place === "variable" ? [] : [place === "bearer" ? "authorization" : key];
}

/** Returns them as they are stored, sorted by name, or refuses them. */
export function checkHeaders(
  { plainHeaders, namedSecrets, bearerHeader }: HeaderSettings & { readonly bearerHeader: string },
  url: string,
): HeaderSettings {
  if (namedSecrets.some(({ place, key }) => (place === "bearer" || place === "variable") !== (key === ""))) {
    throw invalid(
      "A named secret for a header or the query needs that name as its key, and the other places take none.",
    );
  }
  const secretHeaders = namedSecrets.flatMap(headerOf);
  if (secretHeaders.some((name) => !/^[\w-]+$/.test(name))) {
    throw invalid("A header's name may have only letters, digits, - and _.");
  }
  const headers = [...plainHeaders.map(({ name }) => name), ...secretHeaders].map(folded);
  if (headers.some(api.isReservedHeader)) {
    throw invalid(
      "HTTP or MCP needs one of those headers, as it does Host, Accept, Content-* and Mcp-*. Leave it out.",
    );
  }
  const plain = plainHeaders.map(({ name, value }) => ({ name, value: value.trim() }));
  const suspect = plain.findIndex(({ name, value }) => looksLikeSecretHeader(name, value));
  if (suspect >= 0) {
    throw api.refusal(
      "secret_in_header",
      `Plain header ${suspect + 1} looks like a secret, and every member could read it. Registration takes no secret: declare a named secret for that header, and set its value as a credential.`,
    );
  }
  if (repeats([...headers, folded(bearerHeader)])) throw invalid("Each header may be given once, as plain or secret.");
  if (repeats(namedSecrets.map(({ name }) => name))) throw invalid("Each named secret needs a name of its own.");
  const parameters = namedSecrets.filter(({ place }) => place === "query").map(({ key }) => key);
  if (repeats([...new Set(URL.parse(url)?.searchParams.keys()), ...parameters])) {
    throw invalid("Each query parameter may be given once, in the URL or as a named secret.");
  }
  const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1);
  return { plainHeaders: plain.toSorted(byName), namedSecrets: namedSecrets.toSorted(byName) };
}

/**
 * Equal where secrets go to the same place. Plain headers count, as one may choose the tenant or the host behind a URL.
 * Credentials are sealed to these lines, so their form must not change.
 */
export function headerLines({ plainHeaders, namedSecrets }: HeaderSettings): string[] {
  return [
    ...plainHeaders.map(({ name, value }) => `plain ${name.toLowerCase()} ${value}`),
    ...namedSecrets.map(({ name, place, key }) => `${place} ${place === "query" ? key : key.toLowerCase()} ${name}`),
  ].sort();
}

export function plainHeaderOf({ name, value }: api.PlainHeader): PlainHeader {
  return { name, value };
}

export function namedSecretOf({ name, place, key }: api.NamedSecret): NamedSecret {
  return { name, place: places.requiredName(place), key };
}

export function namedSecretFields(secret: NamedSecret): Pick<api.NamedSecret, "name" | "place" | "key"> {
  return { ...secret, place: places.value(secret.place) };
}

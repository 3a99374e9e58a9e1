// A server's plain headers and named secrets as lines of text, as people read and type them.
import { type NamedSecret, type PlainHeader, SecretPlace } from "@teamgate/api";

export type PlainHeaderFields = Pick<PlainHeader, "name" | "value">;
export type NamedSecretFields = Pick<NamedSecret, "name" | "place" | "key">;

export const plainHeaderForm = "a name, a colon and a value, such as X-Tenant: acme";
export const namedSecretForm =
  "NAME=bearer, NAME=header:HEADER, NAME=query:PARAMETER or NAME=variable, without the secret's value";

export function plainHeaderLine({ name, value }: PlainHeaderFields): string {
  return `${name}: ${value}`;
}

export function namedSecretLine({ name, place, key }: NamedSecretFields): string {
  if (place === SecretPlace.BEARER) return `${name}=bearer`;
  if (place === SecretPlace.VARIABLE) return `${name}=variable`;
  return `${name}=${place === SecretPlace.HEADER ? "header" : "query"}:${key}`;
}

/** Undefined for a line that is not of `plainHeaderForm`. */
export function readPlainHeader(line: string): PlainHeaderFields | undefined {
  const [, name, value = ""] = /^([\w-]+)\s*:(.*)$/.exec(line.trim()) ?? [];
  return name === undefined ? undefined : { name, value: value.trim() };
}

/** Undefined for a line that is not of `namedSecretForm`. */
export function readNamedSecret(line: string): NamedSecretFields | undefined {
  const [, name, keyless, place, key = ""] =
    /^([a-z][\w-]*)\s*=\s*(?:(bearer|variable)|(header|query)\s*:\s*([\w.-]+))$/i.exec(line.trim()) ?? [];
  if (name === undefined) return undefined;
  if (keyless?.toLowerCase() === "variable") return { name, place: SecretPlace.VARIABLE, key };
  if (place === undefined) return { name, place: SecretPlace.BEARER, key };
  return { name, place: place.toLowerCase() === "header" ? SecretPlace.HEADER : SecretPlace.QUERY, key };
}

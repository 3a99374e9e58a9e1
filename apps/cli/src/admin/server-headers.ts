// The flags for a server's plain headers and named secrets.
import { namedSecretForm, plainHeaderForm, readNamedSecret, readPlainHeader } from "@teamgate/wording";
import { many, toggle } from "../command/parameters.ts";
import { plainType } from "../command/values.ts";
import { UsageError } from "../terminal/errors.ts";

export const bearerHeader = plainType("name", "a header's name alone. One with a value is a --plain-header", (text) =>
  text.includes(":") ? undefined : text,
);

export const headerFlags = {
  plainHeader: many(
    plainType("name:value", plainHeaderForm, readPlainHeader),
    "A header to send with each request. Every member can read it",
  ),
  namedSecret: many(
    plainType("name=place", namedSecretForm, readNamedSecret),
    "For bearer: a secret that each credential holds, as NAME=bearer, NAME=header:HEADER, NAME=query:PARAMETER or, for a bridged server, NAME=variable",
  ),
};

export const clearFlags = {
  clearPlainHeaders: toggle("Remove all plain headers"),
  clearNamedSecrets: toggle("Remove all named secrets, so that it takes one token"),
};

/** The list that replaces the stored one, or undefined to keep that. */
export function replacement<Item>(items: Item[], clear: boolean, flag: string): { items: Item[] } | undefined {
  if (clear && items.length > 0) throw new UsageError(`--${flag} replaces the whole list. Leave --clear-${flag}s out.`);
  return clear || items.length > 0 ? { items } : undefined;
}

// What is registered for a server that a client reaches over HTTP.
import { unescape as percentDecoded } from "node:querystring";
import { AuthMode, SecretPlace } from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import type { NamedSecretFields, PlainHeaderFields } from "@teamgate/wording";
import { type Carrier, sortEntry } from "./carriers.ts";
import { ImportProblem } from "./document.ts";
import type { Address } from "./entries.ts";
import type { Restriction } from "./restrictions.ts";
import { looksRandom, namesSecret, secretPartOf } from "./secrets.ts";
import { type ClientContext, isVariable, type Part, partsOf, shellName, valueIn } from "./variables.ts";

/** A lone token or the value of each named secret in turn, or else why there is nothing to offer. */
type Token = { readonly secrets: readonly Secret[]; readonly source: string } | { readonly missing: string };

export interface Remote {
  readonly url: URL;
  readonly authMode: AuthMode;
  /** The header that carries the token. Empty for `Authorization: Bearer`. */
  readonly bearerHeader: string;
  readonly plainHeaders: readonly PlainHeaderFields[];
  /** In place of one token, where there are several secrets or one in the query. */
  readonly namedSecrets: readonly NamedSecretFields[];
  readonly token: Token | undefined;
  /** The names of the headers that the client sends, and that no server can declare. */
  readonly droppedHeaders: readonly string[];
  readonly restriction: Restriction;
}

const placeholder = /[<>{}]|\.\.\.|…|\*\*\*|^\$|^%\w+%$|(^|[ _-])(your|replace|insert|changeme|x{4,})([ _-]|$)/i;

export function isPlaceholder(value: string): boolean {
  return placeholder.test(value);
}

export function isTeamgateRoute({ url }: Address): boolean {
  return /\/mcp\/(team|group)\/[\da-f-]{36}\/?$/i.test(url);
}

/** An entry's own `env` comes first, and may refer to the user's variables in turn. */
function partsIn(text: string, address: Address, context: ClientContext): Part[] {
  return partsOf(text, context).flatMap((part) => {
    const own = isVariable(part) ? address.env.get(part.name) : undefined;
    return own === undefined ? [part] : partsOf(own, context);
  });
}

/** An entry's URL. Every member can read a server's URL, so one that may hold a secret is refused. */
function publicUrl(address: Address, context: ClientContext): URL {
  let text = "";
  for (const part of partsOf(address.url, context)) {
    if (!isVariable(part)) {
      text += part;
      continue;
    }
    const value = address.env.get(part.name) ?? valueIn(context, part);
    const inOrigin = /^(https?:\/\/[^/?#]*)?$/i.test(text);
    if (!inOrigin || namesSecret(part.name) || (text && looksRandom(value ?? ""))) {
      throw new ImportProblem(secretIn(`variable ${part.name}`));
    }
    if (part.ofClient) throw new ImportProblem(`Its url has a variable that only the client knows. ${byHand}`);
    if (value === undefined) throw new ImportProblem(`Its url needs the variable ${part.name}, which is not set.`);
    text += value;
  }
  const url = /^https?:\/\/(?!.*\$\{)/i.test(text) ? URL.parse(text) : null;
  if (!url) throw new ImportProblem("Its url must be a whole HTTP or HTTPS URL, such as https://example.com/mcp.");
  const part = secretPartOf(url);
  if (part) throw new ImportProblem(secretIn(part));
  return url;
}

const byHand = "Register it by hand: teamgate server register";

function secretIn(part: string): string {
  return `The ${part} in its url may be a secret, and every member can read a server's URL. Use a header for it. If it is none: teamgate server register`;
}

export function remoteOf(address: Address, context: ClientContext): Omit<Remote, "restriction"> {
  const { url: text, carriers, ...headers } = sortEntry(address);
  const common = { ...headers, url: publicUrl({ ...address, url: text }, context), bearerHeader: "", namedSecrets: [] };
  const found = carriers.map((carrier) => secretOf(carrier, address, context));
  const [first] = found;
  if (!first) return { ...common, authMode: address.signsIn ? AuthMode.OAUTH2 : AuthMode.NONE, token: undefined };

  const missing = found.flatMap((it) => it.missing ?? []).join(", and ");
  const source = found.map((it) => it.source).join(" and ");
  const token = missing ? { missing } : { secrets: found.map(({ secret }) => secret), source };
  const bearer = { ...common, authMode: AuthMode.BEARER, token };
  if (found.length === 1 && first.place !== SecretPlace.QUERY) return { ...bearer, bearerHeader: first.key };
  const namedSecrets: NamedSecretFields[] = [];
  for (const { place, key } of found) {
    const stem = shellName(key || "token")
      .replace(/^_/, "KEY_")
      .slice(0, 60);
    let name = stem;
    for (let n = 2; namedSecrets.some((it) => it.name === name); n++) name = `${stem}_${n}`;
    namedSecrets.push({ name, place, key });
  }
  return { ...bearer, namedSecrets };
}

interface Found extends Omit<NamedSecretFields, "name"> {
  readonly secret: Secret;
  readonly source: string;
  /** Why its value cannot be offered. */
  readonly missing: string | undefined;
}

function secretOf({ name, value: template, inQuery }: Carrier, address: Address, context: ClientContext): Found {
  const parts = partsIn(template, address, context);
  const values = parts.map((part) => (isVariable(part) ? valueIn(context, part) : part));
  const value = (inQuery ? percentDecoded(values.join("")) : values.join("")).trim();
  // A variable that stands for the whole value most often holds a bearer token too.
  const isBearer = !inQuery && /^authorization$/i.test(name) && /^(bearer(\s|$)|$)/i.test(value);
  const unset = parts.filter(isVariable).find((variable) => valueIn(context, variable) === undefined);
  const variables = parts.filter(isVariable).map((variable) => variable.name);
  const carrier = `its ${inQuery ? "parameter" : "header"} ${name}`;
  const source = variables.length > 0 ? `the variable ${variables.join(" and ")}` : carrier;
  const secret = isBearer ? value.slice("bearer".length).trim() : value;
  let missing: string | undefined;
  if (unset) missing = unset.ofClient ? "only the client has it" : `the variable ${unset.name} is not set`;
  else if (!secret || isPlaceholder(secret)) missing = `${source} has only a placeholder`;
  const place = inQuery ? SecretPlace.QUERY : isBearer ? SecretPlace.BEARER : SecretPlace.HEADER;
  return { place, key: isBearer ? "" : name, secret: new Secret(secret), source, missing };
}

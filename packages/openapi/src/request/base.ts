import type { Additions } from "@teamgate/mcp";
import { foldName } from "./template.ts";

/** The headers and query parameters that the gateway sets, as for a credential. No argument may set one. */
export interface Owned {
  readonly header: readonly string[];
  readonly query: readonly string[];
}

/** What every request to one API starts from. */
export interface Base {
  /** The base URL's path and query. */
  readonly path: string;
  readonly owned: Owned;
}

interface Address {
  readonly url: string;
  readonly credential?: { readonly name: string };
  readonly additions?: Additions;
}

export function baseOf({ url, credential, additions }: Address): Base {
  const { pathname, search, searchParams } = new URL(url);
  const { plainHeaders = [], secretHeaders = [], secretParameters = [] } = additions ?? {};
  const header = [...plainHeaders, ...secretHeaders, ...(credential ? [credential] : [])].map(({ name }) => name);
  const query = [...secretParameters.map(({ name }) => name), ...searchParams.keys()];
  return { path: pathname + search, owned: { header, query } };
}

export function isAmong(names: readonly string[], name: string): boolean {
  return names.some((it) => foldName(it) === foldName(name));
}

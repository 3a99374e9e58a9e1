// Text that a caller chose, as records and the log may have it.
import { withoutTokens, withoutUriSecrets } from "@teamgate/secret";
import { redactedName } from "../inspect/payload.ts";
import type { View } from "../views/view.ts";

/** How much of a name is redacted. It is more than a record keeps, so that no secret is cut in half first. */
const maxReadLength = 65_536;

/** The passes of `withoutKnownSecrets`. */
export function redactionsOf(view: View | undefined): ((json: string) => string)[] {
  const ofServers = view?.servers.flatMap(({ exit }) => (exit ? [(json: string) => exit.redactor().json(json)] : []));
  return [withoutTokens, ...(ofServers ?? [])];
}

/** JSON text without Teamgate's own tokens, and without the credential of any of the route's servers. */
export function withoutKnownSecrets(json: string, view: View | undefined): string {
  return redactionsOf(view).reduce((text, redact) => redact(text), json);
}

/** Redacts a URI, or a name that is in no catalog. */
export function recordedName(name: string, view: View | undefined): string {
  const text = recordedMethod(name, view);
  return view && text ? redactedName(text, view.servers) : text;
}

/** Inspections do not read a method, and a listed word such as "read" must not hide it from a search. */
export function recordedMethod(method: string, view: View | undefined): string {
  const json = JSON.stringify(method.slice(0, maxReadLength));
  const text: string = JSON.parse(withoutKnownSecrets(json, view));
  return /[:?#;%@]/.test(text) ? withoutUriSecrets(text) : text;
}

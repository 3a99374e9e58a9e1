// No edge knows a bridged server's secrets, so the bridge itself keeps them from callers and the log.
import { unescape as percentDecode } from "node:querystring";
import { Redactor, type Secret, secretsIn } from "@teamgate/secret";
import type { Peer } from "./peer.ts";

const secretName =
  /(?:token|secret|password|passwd|api[_-]?key|credentials?|(?:^|[_-])(?:pat|pass|auth|authorization))$/i;
/** A setting such as `USE_AUTH=true`, or the path of a key's file, is no secret. */
const secretValue = /^(?![~.]*\/.*\.\w{1,5}$)[ -~]{8,}$/;

function secretsOf([name, value = ""]: readonly [string, string | undefined]): string[] {
  const url = URL.parse(value);
  const inUrl = url ? [percentDecode(url.password), ...[...url.searchParams].flatMap(secretsOf)] : [];
  // A shorter `…_KEY` is more often the name of a project or a field.
  const isSecret = secretName.test(name) || (/key$/i.test(name) && value.length >= 16);
  return [...(isSecret ? secretsIn(value) : []), ...inUrl].filter((it) => secretValue.test(it));
}

/** The values whose names mark them as secrets, and the passwords and secret parameters in URLs. */
export function guessSecrets(variables: Record<string, string | undefined>, args: readonly string[] = []): string[] {
  const flags = args.map((arg, index): [string, string] => {
    const [, flag = args[index - 1] ?? "", value = arg] = /^(--[\w-]+)=(.*)$/s.exec(arg) ?? [];
    return [flag.startsWith("-") ? flag : "", value];
  });
  return [...Object.entries(variables), ...flags].flatMap(secretsOf);
}

/** A redactor for a credential's values, the secrets within them, and those that were guessed. */
export function redactorFor(guessed: readonly string[], values: Iterable<Secret> = []): Redactor {
  const known = [...values].flatMap((value) => {
    const text = value.reveal();
    return [text, ...secretsIn(text), ...secretsOf(["", text]), ...secretsInJson(text)];
  });
  return new Redactor([...known, ...guessed]);
}

/** Some servers take all of their headers as one JSON object. */
function secretsInJson(text: string): string[] {
  const members = text.startsWith("{") ? text.matchAll(/"([^"]+)"\s*:\s*"([^"]+)"/g) : [];
  return [...members].flatMap(([, name = "", value]) => secretsOf([name, value]));
}

export function redacting(peer: Peer, redactor: Redactor): Peer {
  async function* read(): AsyncGenerator<string> {
    for await (const text of peer.messages) yield redactor.json(text);
  }
  return { ...peer, messages: read() };
}

// Guesses at what may be a secret. A false alarm costs a manual step and a miss leaks a token, so these lean to yes.
import { isIP } from "node:net";

const secretWord =
  /key|token|secret|pass|pwd|auth|credential|bearer|cookie|session|signature|jwt|dsn|(^|[^a-z])(pat|sig|pw|pin|code)($|[^a-z])/i;

/** Shorter values, such as `true`, are no secrets, and would be found in ordinary words. */
const leastSecretLength = 6;

/** Whether the name of a header, a flag, a parameter or a variable suggests a secret. */
export function namesSecret(name: string): boolean {
  return secretWord.test(name);
}

/** Whether some stretch of a text reads like no word, version or file name. */
export function looksRandom(text: string): boolean {
  if (/[\da-f]{8}-[\da-f]{4}-[\da-f]{4}|(^|[^a-z])(sk|pk|rk|gh[pousr]|glpat|xox[a-z]|tg[a-z])[_-]\w/i.test(text))
    return true;
  return text.split(/[^A-Za-z\d]+/).some((run) => {
    const turns = run.match(/\d+|[A-Z]?[a-z]+|[A-Z]+/g)?.length ?? 0;
    return (
      run.length >= (/\d/.test(run) ? 20 : 24) || /\d{10}/.test(run) || (run.length >= 8 && turns * 3 > run.length)
    );
  });
}

/** A secret that a path labels, as in `/key/VALUE/mcp` and `/mcp;token=VALUE`. */
const labelledInPath = /(key|token|secret|password)([=:]|s?\/(?!(mcp|sse|v\d+)(\/|$)))[^/]/i;

const version = /^v\d{1,2}(\.\d{1,2})?((alpha|beta)\d?)?$/i;

/** Which part of a URL may hold a secret, in words. */
export function secretPartOf(url: URL): string | undefined {
  if (url.username || url.password) return "user info";
  if (
    looksRandom(
      url.pathname
        .split("/")
        .filter((it) => !version.test(it))
        .join("/"),
    ) ||
    labelledInPath.test(url.pathname)
  )
    return "path";
  const plain = ([name, value]: [string, string]): boolean =>
    !namesSecret(name) && !looksRandom(`${name} ${value}`) && /^([a-z_,.-]*|[\d.-]*)$/i.test(value);
  if (![...url.searchParams].every(plain)) return "query";
  return url.hash ? "fragment" : undefined;
}

/** The words of hosted servers' URLs: for the endpoint, for its mode, and for sets of tools. */
const customaryWords = new Set(
  `mcp sse api rpc jsonrpc http stream streamable streaming message messages server servers gateway endpoint remote
  readonly read only ro write readwrite rw full minimal lite all public beta preview latest stable insiders experimental
  x tool tools toolset toolsets features docs search repos issues pull requests actions discussions gists git labels
  notifications orgs projects users code security dependabot database storage functions debugging development branching
  true false 0 1`.split(/\s+/),
);

/**
 * Whether all that follows a URL's host is known to be no secret: the usual words of an endpoint, and those of `name`,
 * which is shown anyway. Any other word may be a password.
 */
export function isCustomaryUrl(url: URL, name = ""): boolean {
  const known = (segment: string): boolean => isKnownWord(segment, name);
  const knownValues = url.searchParams.entries().every(([key, value]) => (value || key).split(",").every(known));
  return secretPartOf(url) === undefined && knownValues && url.pathname.split("/").every(known);
}

const customaryHeader =
  /(^|[-_])(tenant|org|organization|account|project|workspace|team|region|env|environment|version|toolsets|tools|features|locale|timezone)([-_]?(id|name|slug))?$/i;

/** Whether a header is known to be no secret: a switch, or one that says which tenant, tools or version is meant. */
export function isCustomaryHeader(name: string, value: string): boolean {
  return customaryHeader.test(name) || /^(|true|false|0|1)$/i.test(value);
}

function isKnownWord(text: string, name: string): boolean {
  const own = name.toLowerCase().split(/[^a-z\d]+/);
  const isKnown = (word: string): boolean =>
    !word || customaryWords.has(word) || version.test(word) || own.includes(word);
  return version.test(text) || text.toLowerCase().split(/[-_]/).every(isKnown);
}

/** Whether a host is an IP address, or a name that only this machine or its network resolves. */
function isPlainHost(host: string): boolean {
  return /^(localhost|host\.(docker|containers)\.internal)$/.test(host) || isIP(host.replace(/^\[|\]$/g, "")) > 0;
}

/** A URL's host, with `*` for what comes before its domain unless that is known to be no secret. */
export function shownHost({ hostname, port }: URL, name = ""): string {
  const labels = hostname.split(".");
  // How many labels the domain has: two in `example.com`, three in `example.co.uk`.
  const domainSize = labels.length === 1 ? 0 : /\.(com?|org|net|ac|gov|edu)\.[a-z]{2}$/.test(hostname) ? 3 : 2;
  const domain = labels.splice(Math.max(labels.length - domainSize, 0));
  const isSafe = labels.filter((it) => !isKnownWord(it, name)).join("").length < leastSecretLength;
  const shown = [...(isSafe ? labels : ["*"]), ...domain.map((it) => (looksRandom(it) ? "*" : it))].join(".");
  return (isPlainHost(hostname) ? hostname : shown) + (port && `:${port}`);
}

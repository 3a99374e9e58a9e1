// What may be a secret. A mistake one way costs a step by hand, and the other way a token, so these lean to yes.

const secretWord =
  /key|token|secret|pass|pwd|auth|credential|bearer|cookie|session|signature|jwt|dsn|(^|[^a-z])(pat|sig|pw|pin|code)($|[^a-z])/i;

/** Of a header, a flag, a parameter or a variable. */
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

/** As in `/key/VALUE/mcp` and `/mcp;token=VALUE`. */
const labelledInPath = /(key|token|secret|password)([=:]|s?\/(?!(mcp|sse|v\d+)(\/|$)))[^/]/i;

/** Which part of a URL may hold a secret, in words. */
export function secretPartOf(url: URL): string | undefined {
  if (url.username || url.password) return "user info";
  if (looksRandom(url.pathname) || labelledInPath.test(url.pathname)) return "path";
  const plain = ([name, value]: [string, string]): boolean =>
    !namesSecret(name) && !looksRandom(`${name} ${value}`) && /^([a-z_,.-]*|[\d.-]*)$/i.test(value);
  if (![...url.searchParams].every(plain)) return "query";
  return url.hash ? "fragment" : undefined;
}

const customarySegment = /^(|mcp|sse|api|rpc|http|stream|streamable(-http)?|messages?|v\d{1,2})$/i;

/**
 * Whether all that follows a URL's host is known to be no secret: the usual words of an endpoint, and those of `name`,
 * which is shown anyway. Any other word may be a password.
 */
export function isCustomaryUrl(url: URL, name = ""): boolean {
  const own = new Set(name.toLowerCase().split(/[^a-z\d]+/));
  const known = (segment: string): boolean =>
    customarySegment.test(segment) || segment.split(/[-_]/).every((word) => own.has(word.toLowerCase()));
  const switchesOnly = url.searchParams.values().every((value) => /^(true|false|0|1)$/i.test(value));
  return secretPartOf(url) === undefined && switchesOnly && url.pathname.split("/").every(known);
}

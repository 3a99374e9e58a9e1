import { join } from "node:path";
import { expect } from "vitest";

const isJwt = (text) => /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/.test(text);

function opened(jwt) {
  const [header, { iat, exp, jti, ...claims }] = jwt
    .split(".", 2)
    .map((it) => JSON.parse(Buffer.from(it, "base64url")));
  return {
    header: { ...header, kid: header.kid && "KEY" },
    claims: { ...claims, jti: jti && "ID" },
    lifetime: exp - iat,
  };
}

export function readable({ headers, form }) {
  const { accept, authorization, "content-type": type } = headers;
  const fields = Object.entries(form).map(([name, value]) => [name, isJwt(value) ? opened(value) : value]);
  return { headers: { accept, authorization, "content-type": type }, form: Object.fromEntries(fields) };
}

/** Pins requests, with names in place of what differs from run to run. */
export function expectGolden(name, value, { org, unitId, agent, serverId, authority, upstream }, more) {
  const names = { ...more, SERVER_URL: upstream.url, ISSUER: authority.issuer, ORG: org.id, UNIT: unitId };
  const text = Object.entries({ ...names, AGENT: agent.id, SERVER: serverId }).reduce(
    (rest, [label, actual]) => rest.replaceAll(actual, label),
    JSON.stringify(value, undefined, 2),
  );
  return expect(`${text}\n`).toMatchFileSnapshot(join(import.meta.dirname, "goldens", `${name}.golden`));
}

// An outside inspector. It masks employee numbers, and rejects whatever is marked as confidential.
// Run it with: SIGNING_SECRET=whsec_… PORT=8090 node inspector.mjs
import { createHmac, timingSafeEqual } from "node:crypto";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const key = Buffer.from((process.env.SIGNING_SECRET ?? "").replace(/^whsec_/, ""), "base64");
if (key.length === 0) throw new Error("Set SIGNING_SECRET to the secret that `teamgate detector set` showed.");

/** The check of Standard Webhooks, for which most languages have a library. */
function isSigned({ "webhook-id": id, "webhook-timestamp": seconds, "webhook-signature": signature = "" }, body) {
  const expected = createHmac("sha256", key).update(`${id}.${seconds}.`).update(body).digest();
  const given = Buffer.from(signature.replace(/^v1,/, ""), "base64");
  const isFresh = Math.abs(Date.now() / 1000 - Number(seconds)) < 300;
  return isFresh && given.length === expected.length && timingSafeEqual(given, expected);
}

/** Takes an InspectRequest, and gives an InspectResponse. Call a classifier or Presidio here. */
function inspect({ json }) {
  const masked = json.replace(/"(?:[^"\\]|\\.)*"/g, (literal) => {
    const text = JSON.parse(literal);
    const changed = text.replace(/\bEMP-\d{6}\b/g, "[employee]");
    return changed === text ? literal : JSON.stringify(changed);
  });
  if (/company confidential/i.test(json)) return { verdict: "INSPECTOR_VERDICT_REJECT", kind: "confidential document" };
  if (masked === json) return { verdict: "INSPECTOR_VERDICT_PASS" };
  return { verdict: "INSPECTOR_VERDICT_REPLACE", kind: "employee number", json: masked };
}

const server = createServer(async (request, response) => {
  const body = await buffer(request).catch(() => undefined);
  if (!body || !isSigned(request.headers, body)) return response.writeHead(401).end();
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(inspect(JSON.parse(body))));
});
server.listen(Number(process.env.PORT ?? 8090), "127.0.0.1", () =>
  console.log(`Listening on ${server.address().port}`),
);

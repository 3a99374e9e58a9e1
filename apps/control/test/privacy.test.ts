import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { readFile } from "node:fs/promises";
import { createConnectTransport, createGrpcTransport } from "@connectrpc/connect-node";
import { bearerAuth, createClients } from "@teamgate/api";
import { Certificate } from "@teamgate/listener";
import { createAuthority } from "@teamgate/testkit";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { keepsSecrets } from "../src/platform/http/privacy.ts";
import { outcome, startPlane } from "./harness.ts";

test.each([
  [{ remoteAddress: "192.0.2.7", localAddress: "192.0.2.1" }, false],
  [{ remoteAddress: "::ffff:192.0.2.7", localAddress: "::ffff:192.0.2.1" }, false],
  [{}, false],
  [{ remoteAddress: "192.0.2.7", localAddress: "192.0.2.1", encrypted: true }, true],
  [{ remoteAddress: "192.0.2.1", localAddress: "192.0.2.1" }, true],
  [{ remoteAddress: "::ffff:127.0.0.2", localAddress: "::ffff:127.0.0.1" }, true],
  [{ remoteAddress: "::1" }, true],
])("a connection %o keeps secrets: %s", (connection, expected) => {
  expect(keepsSecrets(connection)).toBe(expected);
});

/** A control plane to which its loopback peers seem to be on another host. */
async function startFarAway(options) {
  const disguise = ({ socket }) => Object.defineProperty(socket, "remoteAddress", { value: "192.0.2.7" });
  subscribe("net.server.socket", disguise);
  const plane = await startPlane(options);
  onTestFinished(() => {
    unsubscribe("net.server.socket", disguise);
    return plane.close();
  });
  return plane;
}

const resolve = (resolver) => outcome(resolver.resolveViews({}));

test("an edge on another host gets nothing over plain HTTP, whatever its headers say", async () => {
  const plane = await startFarAway();
  expect(await resolve(plane.resolver)).toBe("encryption_required");
  const claimed = plane.resolver.resolveViews({}, { headers: { "x-forwarded-proto": "https" } });
  expect(await outcome(claimed)).toBe("encryption_required");
  expect(await outcome(plane.operator.members.whoAmI({}))).toBe("ok");
});

test("it is answered once the operator states that the network encrypts", async () => {
  expect(await resolve((await startFarAway({ encryptedNetwork: true })).resolver)).toBe("ok");
});

test("one TLS port serves HTTP/1.1 and gRPC, and not plain HTTP", async () => {
  const authority = await createAuthority();
  const certificate = await Certificate.open(await authority.issue("control"), pino({ enabled: false }));
  onTestFinished(() => certificate.close());
  const plane = await startFarAway({ certificate });
  const nodeOptions = { ca: await readFile(authority.caFile) };
  const options = { baseUrl: plane.url, nodeOptions, interceptors: [bearerAuth(plane.edgeToken)] };
  for (const transport of [createConnectTransport({ ...options, httpVersion: "1.1" }), createGrpcTransport(options)]) {
    expect(await resolve(createClients(transport).resolver)).toBe("ok");
  }
  await expect(fetch(`${plane.url.replace("https", "http")}/livez`)).rejects.toThrow();
});

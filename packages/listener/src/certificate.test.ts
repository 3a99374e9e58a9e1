import { createPrivateKey } from "node:crypto";
import { once } from "node:events";
import { copyFile, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { connect } from "node:tls";
import { createAuthority, serveOnLoopback, tempDir } from "@teamgate/testkit";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { Certificate } from "./certificate.ts";
import { createWebServer } from "./server.ts";

const authority = await createAuthority();
const [good, other] = await Promise.all([authority.issue("good"), authority.issue("other")]);
const [cert, key] = await Promise.all([readFile(good.certFile, "utf8"), readFile(good.keyFile, "utf8")]);
const dir = await tempDir();
const quiet = pino({ enabled: false });

async function file(name, text) {
  await writeFile(join(dir, name), text);
  return join(dir, name);
}

const locked = createPrivateKey(key).export({ type: "pkcs8", format: "pem", cipher: "aes-256-cbc", passphrase: "x" });

test.each([
  ["a missing file", { keyFile: join(dir, "absent") }, /Cannot read the TLS key .*absent \(ENOENT\)/],
  ["swapped files", { certFile: good.keyFile, keyFile: good.certFile }, /tls\.key holds no PEM certificate/],
  ["a certificate for a key", { keyFile: good.certFile }, /tls\.crt holds no PEM private key/],
  ["another certificate's key", { keyFile: other.keyFile }, /does not belong to the first certificate/],
  ["a key with a passphrase", { keyFile: await file("locked", locked) }, /has a passphrase/],
  ["a cut chain", { certFile: await file("cut", cert + cert.slice(0, 200)) }, /Cannot serve TLS with/],
])("names the fault in %s", async (_, files, message) => {
  await expect(Certificate.open({ ...good, ...files }, quiet)).rejects.toThrow(message);
});

test("refuses a certificate that has expired", async () => {
  vi.setSystemTime(Date.now() + 3 * 86_400_000);
  onTestFinished(() => vi.useRealTimers());
  await expect(Certificate.open(good, quiet)).rejects.toThrow(/expired on/);
});

test("takes both from one file, saved with a BOM and CRLF", async () => {
  const both = await file("both", `\uFEFF${key}${cert}`.replaceAll("\n", "\r\n"));
  const certificate = await Certificate.open({ certFile: both, keyFile: both }, quiet);
  certificate.close();
  expect(certificate.expiresAt.getTime()).toBeGreaterThan(Date.now());
});

test("serves a renewed certificate once both files have changed, and keeps open connections", async () => {
  const files = await authority.issue("first");
  const logs = [];
  const certificate = await Certificate.open(files, pino({}, { write: (line) => logs.push(line) }), 10);
  const server = createWebServer(certificate, {}, (_, response) => response.end("hello"));
  const { port, close } = await serveOnLoopback(server);
  onTestFinished(() => {
    certificate.close();
    return close();
  });
  const ca = await readFile(authority.caFile);
  async function shakeHands() {
    const socket = connect({ host: "127.0.0.1", port, ca }).on("error", () => {});
    await once(socket, "secureConnect");
    return { socket, name: socket.getPeerCertificate().subject.CN };
  }
  const early = await shakeHands();

  await copyFile(other.certFile, files.certFile);
  await expect.poll(() => logs.join()).toMatch(/does not belong.*keeping the TLS certificate/);
  expect((await shakeHands()).name).toBe("first");

  await Promise.all([once(certificate, "change"), copyFile(other.keyFile, files.keyFile)]);
  expect((await shakeHands()).name).toBe("other");
  early.socket.write("GET / HTTP/1.1\r\nhost: x\r\n\r\n");
  expect(String(await once(early.socket, "data"))).toMatch(/^HTTP\/1.1 200/);
  expect(logs.join()).not.toContain("PRIVATE KEY");
});

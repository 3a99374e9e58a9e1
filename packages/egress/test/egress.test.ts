import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import http from "node:http";
import https from "node:https";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Agent, request } from "undici";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { parseAddress } from "../src/address.ts";
import { createConnector } from "../src/connector.ts";
import { createEgress, EgressRefusedError, loopbackNetworks } from "../src/index.ts";
import { readProxySettings } from "../src/proxy-settings.ts";
import { loadTrust } from "../src/trust.ts";

// Every connection in this file goes to a loopback listener that its test started.

const run = promisify(execFile);
const dir = await mkdtemp(join(tmpdir(), "teamgate-egress-"));
const ours = await selfSigned("ours");
const theirs = await selfSigned("theirs");
afterAll(() => rm(dir, { recursive: true }));

async function selfSigned(name) {
  const [file, keyFile] = [join(dir, `${name}.pem`), join(dir, `${name}.key`)];
  const flags = `req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=${name}`.split(" ");
  await run("openssl", [...flags, "-addext", "subjectAltName=DNS:localhost", "-out", file, "-keyout", keyFile]);
  return { file, cert: await readFile(file, "utf8"), key: await readFile(keyFile) };
}

async function serve({ tls, handler = (_req, res) => res.end("hello") } = {}) {
  const server = tls ? https.createServer(tls, handler) : http.createServer(handler);
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address();
  return { server, sockets, port, url: `${tls ? "https" : "http"}://localhost:${port}` };
}

async function serveProxy(upstream, tls) {
  const proxy = await serve({ tls });
  const tunnels = [];
  proxy.server.on("connect", (req, socket) => {
    tunnels.push(req.url);
    if (req.headers["proxy-authorization"] !== `Basic ${btoa("me:p@ss")}`) return socket.end("HTTP/1.1 407 No\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const onward = connect(upstream.port, "127.0.0.1");
    for (const end of [socket, onward]) end.on("error", () => end.destroy());
    socket.pipe(onward).pipe(socket);
  });
  return { ...proxy, tunnels, login: proxy.url.replace("//", "//me:p%40ss@") };
}

function egress(options) {
  const created = createEgress({ allowNetworks: loopbackNetworks, env: {}, ...options });
  onTestFinished(created.close);
  return created;
}

/** Plain HTTP on loopback is never routed to a proxy, so the tunnel's tests give the connector its route themselves. */
function routed(proxyUrl) {
  const route = { addresses: [parseAddress("127.0.0.1")], proxy: readProxySettings({ HTTP_PROXY: proxyUrl }).http };
  const dispatcher = new Agent({ connect: createConnector(async () => route, loadTrust(ours.file)) });
  onTestFinished(() => dispatcher.destroy());
  return { dispatcher };
}

async function get(url, { dispatcher }) {
  return (await request(url, { dispatcher })).body.text();
}

test("loopback is refused before any connection, with the fix, until it is allowed", async () => {
  const { port, sockets } = await serve();
  for (const host of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
    const error = await get(`http://${host}:${port}`, egress({ allowNetworks: [] })).catch((error) => error);
    expect(error).toBeInstanceOf(EgressRefusedError);
    expect(error.message).toMatch(/--allow-network (127.0.0.1\/32|::1\/128)/);
  }
  expect(sockets).toEqual([]);
  expect(await get(`http://localhost:${port}`, egress({ allowNetworks: ["127.0.0.1/32"] }))).toBe("hello");
});

test.each(["127.0.0.1", "localhost", "0.0.0.0", "::"])("our own listener on %s is no upstream", async (host) => {
  const [own, other, guard] = [await serve(), await serve(), egress()];
  guard.forbidListener(host, own.port);
  await expect(get(own.url, guard)).rejects.toMatchObject({ reason: "own_listener" });
  expect(own.sockets).toEqual([]);
  expect(await get(other.url, guard)).toBe("hello");
});

test("a redirect is handed back, not followed", async () => {
  const elsewhere = await serve();
  const { url } = await serve({ handler: (_req, res) => res.writeHead(307, { location: elsewhere.url }).end("moved") });
  expect(await get(url, egress())).toBe("moved");
  expect(elsewhere.sockets).toEqual([]);
});

test("a call gets through beside many open streams, and closing ends them", async () => {
  const { url } = await serve({
    handler: (req, res) => (req.url === "/stream" ? res.write("open") : res.end("hello")),
  });
  const guard = egress();
  const streams = await Promise.all(Array.from({ length: 200 }, () => request(`${url}/stream`, guard)));
  const ended = Promise.allSettled(streams.map(({ body }) => body.text()));
  expect(await get(url, guard)).toBe("hello");
  await guard.close();
  expect(new Set((await ended).map(({ status }) => status))).toEqual(new Set(["rejected"]));
});

test("a private CA is trusted once given, for its own names only, however the file was saved", async () => {
  const { url, port } = await serve({ tls: ours });
  const caFile = join(dir, "bundle.pem");
  await writeFile(caFile, `\uFEFF${theirs.cert}# Ours\n${ours.cert}`.replaceAll("\n", "\r\n"));
  await expect(get(url, egress())).rejects.toThrow(/self-signed/);
  expect(await get(url, egress({ caFile }))).toBe("hello");
  await expect(get(`https://127.0.0.1:${port}`, egress({ caFile }))).rejects.toThrow(/does not match/);
});

test("NODE_EXTRA_CA_CERTS holds with and without a CA file", async () => {
  const { url } = await serve({ tls: theirs });
  const script = `
    import { createEgress, loopbackNetworks } from ${JSON.stringify(new URL("../src/index.ts", import.meta.url))};
    for (const caFile of [undefined, process.argv[2]]) {
      const { dispatcher, close } = createEgress({ allowNetworks: loopbackNetworks, caFile });
      console.log(await (await dispatcher.request({ origin: process.argv[1], path: "/", method: "GET" })).body.text());
      await close();
    }`;
  const env = { NODE_EXTRA_CA_CERTS: theirs.file };
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", script, url, ours.file], { env });
  expect(stdout).toBe("hello\nhello\n");
});

test("bad settings are refused at once, by name", async () => {
  await writeFile(join(dir, "cut.pem"), ours.cert + theirs.cert.slice(0, 200));
  expect(() => egress({ allowNetworks: ["10.0.0.0/33"] })).toThrow(/--allow-network .* not "10.0.0.0\/33"/);
  expect(() => egress({ clientNetworks: ["intranet"] })).toThrow(/^--allow-client-network .* not "intranet"/);
  expect(() => egress({ caFile: join(dir, "absent.pem") })).toThrow(/CA file .*absent.pem: ENOENT/);
  expect(() => egress({ caFile: join(dir, "ours.key") })).toThrow(/holds no certificate/);
  expect(() => egress({ caFile: join(dir, "cut.pem") })).toThrow(/CA file .*cut.pem/);
  expect(() => egress({ env: { HTTPS_PROXY: "socks5://me:canary@localhost" } })).toThrow(/^HTTPS_PROXY (?!.*canary)/);
});

test("plain HTTP to a loopback target goes to no proxy", async () => {
  const upstream = await serve();
  const proxy = await serveProxy(upstream);
  expect(await get(upstream.url, egress({ env: { HTTP_PROXY: proxy.login } }))).toBe("hello");
  expect(proxy.sockets).toEqual([]);
});

test.each(["http", "https"])("an %s proxy tunnels TLS by name, plain HTTP by checked address", async (scheme) => {
  const handler = (req, res) => res.end(Object.keys(req.headers).join());
  for (const tls of [ours, undefined]) {
    const upstream = await serve({ tls, handler });
    const proxy = await serveProxy(upstream, scheme === "https" ? ours : undefined);
    expect(await get(upstream.url, routed(proxy.login))).toBe("host,connection");
    expect(proxy.tunnels).toEqual([`${tls ? "localhost" : "127.0.0.1"}:${upstream.port}`]);
  }
});

test("the certificate is checked inside a tunnel", async () => {
  const upstream = await serve({ tls: theirs });
  await expect(get(upstream.url, routed((await serveProxy(upstream)).login))).rejects.toThrow(/self-signed/);
});

test("a proxy that refuses or hangs up fails the call once, without its password", async () => {
  const upstream = await serve();
  const refusing = await serveProxy(upstream);
  await expect(get(upstream.url, routed(refusing.login.replace("p%40ss", "canary")))).rejects.toThrow(
    /^The proxy localhost:\d+ opened no tunnel to 127.0.0.1:\d+: it answered HTTP 407/,
  );
  // A server with no handler for CONNECT closes the connection.
  const hangingUp = await serve();
  await expect(get(upstream.url, routed(hangingUp.url))).rejects.toThrow(/opened no tunnel/);
  expect([refusing.tunnels.length, hangingUp.sockets.length, upstream.sockets.length]).toEqual([1, 1, 0]);
});

test("a URL that no admin approved does not get the allowed networks", async () => {
  const upstream = await serve({ tls: ours });
  const guard = createEgress({ allowNetworks: loopbackNetworks, caFile: ours.file, env: {} });
  onTestFinished(guard.close);
  await expect(request(upstream.url, { dispatcher: guard.publicDispatcher })).rejects.toThrow(/No admin approved/);
  expect(upstream.sockets).toEqual([]);
  expect(await (await request(upstream.url, { dispatcher: guard.dispatcher })).body.text()).toBe("hello");
});

test("an OAuth client's URL gets only the networks that are allowed for clients", async () => {
  const { url } = await serve({ tls: ours });
  const ask = (options) => {
    const guard = createEgress({ allowNetworks: [], caFile: ours.file, env: {}, ...options });
    onTestFinished(guard.close);
    return request(url, { dispatcher: guard.clientDispatcher });
  };
  await expect(ask({ allowNetworks: loopbackNetworks })).rejects.toThrow(EgressRefusedError);
  expect(await (await ask({ clientNetworks: loopbackNetworks })).body.text()).toBe("hello");
});

test("the port of the process's own bridge is open, and the rest of loopback is not", async () => {
  const [bridge, other] = [await serve(), await serve()];
  const { dispatcher, publicDispatcher, close } = createEgress({
    allowNetworks: [],
    ownBridgePort: bridge.port,
    env: {},
  });
  onTestFinished(close);
  const get = ({ port }, dispatcher) => request(`http://127.0.0.1:${port}`, { dispatcher });
  expect(await (await get(bridge, dispatcher)).body.text()).toBe("hello");
  await expect(get(other, dispatcher)).rejects.toThrow(EgressRefusedError);
  await expect(get(bridge, publicDispatcher)).rejects.toThrow(EgressRefusedError);
});

import { expect, test } from "vitest";
import { parseAddress, parseNetwork } from "./address.ts";
import { readProxySettings } from "./proxy-settings.ts";
import { resolveListener } from "./resolve.ts";
import { checkPlainProxy, chooseRoute, chooseRouteByName } from "./route.ts";

// Decisions only: nothing here opens a socket.
function decide(addresses, { allow = [], own = [], env = {}, secure = true, hostname = "mcp.example.com" } = {}) {
  try {
    const route = chooseRoute({ hostname, port: 8443, secure }, addresses.map(parseAddress), {
      allowNetworks: allow.map(parseNetwork),
      ownListeners: own,
      proxies: readProxySettings(env),
    });
    return route.proxy ? `via ${route.proxy.url.host}` : route.addresses.join(" ");
  } catch (error) {
    return error.reason;
  }
}

const everything = ["0.0.0.0/0", "::/0"];
const env = { HTTPS_PROXY: "http://secure.proxy:3128", HTTP_PROXY: "plain.proxy:3128" };

test("private and loopback addresses need an allowed network", () => {
  expect(decide(["8.8.8.8"])).toBe("8.8.8.8");
  expect(decide(["10.0.0.1"])).toBe("network_not_allowed");
  expect(decide(["::1"], { allow: ["10.0.0.0/8"] })).toBe("network_not_allowed");
  expect(decide(["::ffff:10.0.0.1"], { allow: ["10.0.0.0/8"] })).toBe("10.0.0.1");
});

test("of a name's addresses, only those that pass are used", () => {
  expect(decide(["10.0.0.1", "8.8.8.8", "::1"])).toBe("8.8.8.8");
});

test.each(["169.254.169.254", "fd00:ec2::254", "0.0.0.0", "64:ff9b::a9fe:a9fe"])("no setting opens %s", (address) => {
  expect(decide([address], { allow: everything })).toBe("forbidden_address");
  expect(decide(["8.8.8.8", address], { allow: everything, env })).toBe("forbidden_address");
});

test("a listener on every interface is refused at each local address, and others on its port are not", async () => {
  const options = { allow: everything, own: await resolveListener("::") };
  expect(["127.0.0.9", "::1"].map((address) => decide([address], options))).toEqual(["own_listener", "own_listener"]);
  expect(decide(["8.8.8.8"], options)).toBe("8.8.8.8");
});

test("plain HTTP stays within allowed networks", () => {
  expect(decide(["8.8.8.8"], { secure: false })).toBe("plain_http");
  expect(decide(["8.8.8.8"], { secure: false, env })).toBe("plain_http");
  expect(decide(["8.8.8.8", "10.0.0.1"], { secure: false, allow: ["10.0.0.0/8"] })).toBe("10.0.0.1");

  const viaProxyAt = (address) => () =>
    checkPlainProxy(readProxySettings(env).http, [parseAddress(address)], [parseNetwork("10.0.0.0/8")]);
  expect(viaProxyAt("192.168.0.1")).toThrow(/plain.proxy:3128.*--allow-network 192.168.0.1\/32/);
  expect(viaProxyAt("10.0.0.2")).not.toThrow();
  expect(viaProxyAt("127.0.0.1")).not.toThrow();
});

test("a proxy gets only targets of its scheme whose every address passes", () => {
  expect(decide(["8.8.8.8"], { env })).toBe("via secure.proxy:3128");
  expect(decide(["8.8.8.8"], { env: { ...env, https_proxy: "lower:1" } })).toBe("via lower:1");
  expect(decide(["8.8.8.8"], { env: { HTTP_PROXY: env.HTTP_PROXY } })).toBe("8.8.8.8");
  expect(decide(["10.0.0.1"], { env, secure: false, allow: everything })).toBe("via plain.proxy:3128");
  expect(decide(["8.8.8.8", "10.0.0.1"], { env })).toBe("network_not_allowed");
});

test("a loopback target goes only to a proxy on this host, and only over TLS", () => {
  const local = { HTTPS_PROXY: "localhost:3128", HTTP_PROXY: "localhost:3128" };
  expect(decide(["127.0.0.1"], { env, allow: everything })).toBe("127.0.0.1");
  expect(decide(["127.0.0.1"], { env: local, allow: everything, secure: false })).toBe("127.0.0.1");
  expect(decide(["127.0.0.1"], { env: local, allow: everything })).toBe("via localhost:3128");
  expect(decide(["127.0.0.1"], { env: local })).toBe("network_not_allowed");
});

test("a name that does not resolve is left to the proxy only when trusted, over TLS, and if not exempt", () => {
  const byName =
    (env, secure = true, trusted = true) =>
    () =>
      chooseRouteByName(
        { hostname: "mcp.example.com", port: 8443, secure },
        readProxySettings(env),
        new Error("ENOTFOUND"),
        trusted,
      );
  expect(byName({ ...env, NO_PROXY: "10.0.0.0/8" })().proxy.url.host).toBe("secure.proxy:3128");
  expect(byName({ ...env, NO_PROXY: "example.com" })).toThrow("ENOTFOUND");
  expect(byName({ HTTP_PROXY: env.HTTP_PROXY })).toThrow("ENOTFOUND");
  expect(byName(env, true, false)).toThrow("--proxy-resolves-names");
  expect(byName(env, false)).toThrow(/does not resolve here.*https:/);
});

test("NO_PROXY", () => {
  const isDirect = (NO_PROXY, address = "8.8.8.8") => decide([address], { env: { ...env, NO_PROXY } }) === address;
  const exempt = ["*", "example.com", ".example.com", "*.example.com", "a, MCP.Example.com.", "example.com:8443"];
  const networks = ["8.8.0.0/16", "8.8.8.8", "8.8.8.8:8443"];
  const proxied = ["", ".", "ample.com", "x.mcp.example.com", "example.com:443", "8.9.0.0/16", "8.8"];
  expect([...exempt, ...networks, ...proxied].filter((entry) => isDirect(entry))).toEqual([...exempt, ...networks]);
  const v6 = ["2606::1", "[2606::1]", "[2606::1]:8443", "2606::/16"];
  expect([...v6, "[2606::1]:443"].filter((entry) => isDirect(entry, "2606::1"))).toEqual(v6);
});

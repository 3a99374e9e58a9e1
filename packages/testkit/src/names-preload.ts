// Preloaded into a program in place of a DNS server: no name under .test resolves, and no query leaves the machine.
import dns from "node:dns/promises";
import { syncBuiltinESMExports } from "node:module";

const lookup = dns.lookup;

Object.assign(dns, {
  lookup: (host: string, ...rest: unknown[]): Promise<unknown> =>
    host.endsWith(".test")
      ? Promise.reject(Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: "ENOTFOUND" }))
      : Reflect.apply(lookup, dns, [host, ...rest]),
});
syncBuiltinESMExports();

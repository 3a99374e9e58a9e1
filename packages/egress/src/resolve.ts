import { lookup } from "node:dns/promises";
import { networkInterfaces } from "node:os";
import ipaddr from "ipaddr.js";
import { type Address, loopbackNetworks, type Network, networkOf, parseAddress, parseNetwork } from "./address.ts";

// Look-ups share a few threads, so a burst of calls to one slow name must take only one of them.
const inFlight = new Map<string, Promise<Address[]>>();

/** Every address of a host, which may itself be an address. */
export async function resolveHost(host: string): Promise<Address[]> {
  const literal = parseAddress(host);
  if (literal) return [literal];
  const pending = inFlight.get(host) ?? lookUp(host).finally(() => inFlight.delete(host));
  inFlight.set(host, pending);
  return pending;
}

async function lookUp(host: string): Promise<Address[]> {
  const found = await lookup(host, { all: true });
  return found.map(({ address }) => ipaddr.process(address));
}

/** The addresses at which a listener bound to this host answers. */
export async function resolveListener(host: string): Promise<Network[]> {
  const addresses = await resolveHost(host);
  if (!addresses.some((address) => address.range() === "unspecified")) return addresses.map(networkOf);
  const local = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
  return [...loopbackNetworks, ...local].map(parseNetwork).filter((network) => network !== undefined);
}

import { once } from "node:events";
import { type AddressInfo, isIPv6, type Server } from "node:net";

export interface Bound {
  readonly port: number;
  readonly onEveryInterface: boolean;
  /** The `host:port` at which this machine reaches the listener. */
  readonly local: string;
}

const loopbackFor: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

/**
 * Listens, or rejects with a message fit to print. `serves` names the listener in it, since one process opens several
 * ports.
 */
export async function bind(server: Server, serves: string, at: { host: string; port: number }): Promise<Bound> {
  const host = at.host.replace(/^\[(.*)\]$/, "$1");
  // To Node an empty host means every interface, which an unset variable must not bring about.
  if (host === "") throw new Error(`The host to listen on for ${serves} is empty. Give an address such as 127.0.0.1.`);
  // Past Node's queue of 511, a crowd's connections are dropped and tried again only seconds later.
  await once(server.listen(at.port, host, 4096), "listening").catch((cause: NodeJS.ErrnoException) => {
    throw new Error(`Cannot listen on ${authority(host, at.port)} for ${serves}: ${explain(cause)}`, { cause });
  });
  const { address, port } = server.address() as AddressInfo;
  return { port, onEveryInterface: address in loopbackFor, local: authority(loopbackFor[address] ?? host, port) };
}

function authority(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function explain(error: NodeJS.ErrnoException): string {
  switch (error.code) {
    case "EADDRINUSE":
      return "the port is already in use. Stop the program that uses it, or choose another port.";
    case "EACCES":
      return "this user may not use that port. Choose one above 1023.";
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
      return "this machine has no such address. Choose one that it has, such as 127.0.0.1.";
    default:
      return error.message;
  }
}

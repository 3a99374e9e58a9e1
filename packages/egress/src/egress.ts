import type { IncomingMessage, ServerResponse } from "node:http";
import { type Dispatcher, Pool } from "undici";
import { type Address, type Network, parseNetwork } from "./address.ts";
import { createConnector } from "./connector.ts";
import { Mark, MarkingAgent } from "./mark.ts";
import { readProxySettings } from "./proxy-settings.ts";
import { resolveHost, resolveListener } from "./resolve.ts";
import {
  checkPlainProxy,
  chooseRoute,
  chooseRouteByName,
  EgressRefusedError,
  type Route,
  type Target,
} from "./route.ts";
import { loadTrust } from "./trust.ts";

export interface EgressOptions {
  /** CIDRs that may be reached although they are private, and over plain HTTP. */
  allowNetworks: string[];
  /** CIDRs in which OAuth clients may keep their metadata documents and keys, although they are private. */
  clientNetworks?: string[];
  /** PEM certificates to trust in addition to the default roots. */
  caFile?: string;
  /** Lets an approved HTTPS name that does not resolve here go to the proxy, although no address can be checked. */
  proxyResolvesNames?: boolean;
  /** The port on 127.0.0.1 of a bridge in this process. It may be reached although the rest of loopback may not. */
  ownBridgePort?: number;
  /** Where the proxy variables are read from. The default is `process.env`. */
  env?: NodeJS.ProcessEnv;
}

export interface Egress {
  /**
   * The dispatcher for URLs that an admin approved. It follows no redirect and never resends. Once connected it sets no
   * deadline, since a stream may be silent for hours: each caller brings its own. A refusal is an `EgressRefusedError`.
   */
  dispatcher: Dispatcher;
  /** Like `dispatcher`, for URLs that no admin approved: public addresses over HTTPS, whatever networks are allowed. */
  publicDispatcher: Dispatcher;
  /** For URLs that an OAuth client names, which can be anyone: public addresses, and `clientNetworks`. */
  clientDispatcher: Dispatcher;
  /** Makes one of Teamgate's own listeners unreachable. `host` is as given to `listen`. */
  forbidListener(host: string, port: number): void;
  /** Marks all requests from now on as those of the instance whose processes share this key. */
  joinInstance(instanceKey: Uint8Array): void;
  /** Refuses a request that this instance sent to itself, and returns whether it did. Every listener calls it first. */
  turnAway(request: IncomingMessage, response: ServerResponse): boolean;
  /** Ends all connections, open streams included. */
  close(): Promise<void>;
}

/** @throws an Error fit to print when a network, the CA file or a proxy variable is not usable. */
export function createEgress(options: EgressOptions): Egress {
  const allowNetworks = parseNetworks("--allow-network", options.allowNetworks);
  const clientNetworks = parseNetworks("--allow-client-network", options.clientNetworks ?? []);
  const proxies = readProxySettings(options.env ?? process.env);
  const listeners: { host: string; port: number }[] = [];

  async function findRoute(target: Target, allowNetworks: Network[]): Promise<Route> {
    return routeTo(target, await resolveHost(target.hostname), allowNetworks);
  }

  async function routeTo(target: Target, addresses: Address[], allowNetworks: Network[]): Promise<Route> {
    const onSamePort = listeners.filter(({ port }) => port === target.port);
    const ownListeners = (await Promise.all(onSamePort.map(({ host }) => resolveListener(host)))).flat();
    const route = chooseRoute(target, addresses, { allowNetworks, ownListeners, proxies });
    if (!target.secure && route.proxy?.url.protocol === "http:") {
      checkPlainProxy(route.proxy, await resolveHost(route.proxy.url.hostname), allowNetworks);
    }
    return route;
  }

  function findApprovedRoute(target: Target): Promise<Route> {
    if (target.hostname === "127.0.0.1" && target.port === options.ownBridgePort) {
      return findRoute(target, parseNetworks("--allow-network", [target.hostname]));
    }
    return resolveHost(target.hostname).then(
      (addresses) => routeTo(target, addresses, allowNetworks),
      (error: Error) => chooseRouteByName(target, proxies, error, options.proxyResolvesNames === true),
    );
  }

  // HTTP/1.1 with no cap on connections: a long-lived stream holds its own, and no call queues behind it.
  const trust = loadTrust(options.caFile);
  const mark = new Mark();
  const agentFor = (find: (target: Target) => Promise<Route>): Dispatcher =>
    new MarkingAgent(mark, {
      connect: createConnector(find, trust),
      // Given to the agent itself, this option makes it build and hash a new key for each request.
      factory: (origin, settings) => new Pool(origin, { ...settings, allowH2: false }),
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  const dispatcher = agentFor(findApprovedRoute);
  const publicDispatcher = agentFor((target) => findRoute(target, []).catch(refuseUnapproved));
  const clientDispatcher = agentFor((target) => findRoute(target, clientNetworks).catch(refuseUnapproved));

  return {
    dispatcher,
    publicDispatcher,
    clientDispatcher,
    forbidListener: (host, port) => void listeners.push({ host, port }),
    joinInstance: (instanceKey) => mark.set(instanceKey),
    turnAway: (request, response) => mark.turnAway(request, response),
    close: async () =>
      void (await Promise.all([dispatcher, publicDispatcher, clientDispatcher].map((it) => it.destroy()))),
  };
}

/**
 * Rewords a refusal for a URL that no admin approved. The usual advice would mislead, since no flag opens a network to
 * such a URL.
 */
function refuseUnapproved(error: unknown): never {
  if (!(error instanceof EgressRefusedError)) throw error;
  throw new EgressRefusedError(error.reason, "No admin approved this URL, so it must be HTTPS on a public address.");
}

function parseNetworks(flag: string, texts: string[]): Network[] {
  return texts.map((text) => {
    const network = parseNetwork(text);
    if (network) return network;
    throw new Error(`${flag} takes a CIDR such as 10.0.0.0/8 or fd00::/8, not ${JSON.stringify(text)}.`);
  });
}

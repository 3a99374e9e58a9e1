import type { Era } from "@teamgate/testkit";
import { openCaller, type Work } from "../harness/caller.ts";
import { type BenchEdge, type Gateway, startGateway } from "../harness/gateway.ts";
import { type Peer, startPeer, upstreamSecret } from "../harness/peers.ts";
import type { Contender } from "../harness/rounds.ts";

export interface Stage {
  readonly gateway: Gateway;
  readonly edge: BenchEdge;
  readonly upstream: Peer;
  readonly pipe: Peer;
  /** Stops the peer with the rest. */
  keep(peer: Promise<Peer>): Promise<Peer>;
}

/** Runs a suite on processes of its own, and checks afterwards that every call through the edge was recorded. */
export async function onStage<Value>(play: (stage: Stage) => Promise<Value>): Promise<Value> {
  const peers: Promise<Peer>[] = [];
  const keep = (peer: Promise<Peer>): Promise<Peer> => {
    peers.push(peer);
    return peer;
  };
  const [gateway, upstream] = await Promise.all([startGateway(), keep(startPeer("upstream"))]);
  const [edge, pipe] = await Promise.all([gateway.startEdge(), keep(startPeer("pipe", upstream.url))]);
  const value = await play({ gateway, edge, upstream, pipe, keep });
  await gateway.checkRecords();
  await gateway.stop();
  await Promise.all(peers.map(async (peer) => (await peer).stop()));
  return value;
}

/** A caller of a peer, which sends the upstream's secret itself. */
export async function through(
  name: string,
  peer: Peer,
  path: string,
  work: Work,
  era: Era = "legacy",
): Promise<Contender> {
  return { name, subject: peer, work, callers: [await openCaller(peer.url + path, upstreamSecret, era)] };
}

// A bridged server's URL names a bridge and an entry of its file. Only that bridge says where it listens, so no member
// can choose where tickets go, and secrets stay sealed to one URL when the bridge moves.

/** The bridge that runs on the gateway's own host. */
export const localBridge = "local";

export function bridgeUrl(bridge: string, entry: string): string {
  return `bridge://${bridge}/${entry}`;
}

export function readBridgeUrl(url: string): { bridge: string; entry: string } | undefined {
  const [, bridge, entry] = /^bridge:\/\/([a-z][a-z\d-]{0,23})\/([a-z][a-z\d-]{0,23})$/.exec(url) ?? [];
  return bridge && entry ? { bridge, entry } : undefined;
}

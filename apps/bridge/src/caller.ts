import type { Secret } from "@teamgate/secret";

/** Whom an admitted request is from. Only the control plane says so: nothing in a message does. */
export interface Caller {
  /** The entry that the caller may use. */
  readonly entry: string;
  /** Empty for a discovery, and for whoever has the token of a bridge with one command. */
  readonly agentId: string;
  /** Names the registered server and the version of the credential. */
  readonly identity: string;
  readonly values: ReadonlyMap<string, Secret>;
}

/** Equal for callers who may use each other's sessions. */
export function ownerOf({ entry, identity, agentId }: Caller): string {
  return `${entry} ${identity} ${agentId}`;
}

export function isDiscovery({ entry, agentId }: Caller): boolean {
  return entry !== "" && agentId === "";
}

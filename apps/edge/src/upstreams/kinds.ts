import type { Sessions } from "../sessions/sessions.ts";
import type { Gate } from "../views/gate.ts";
import type { UsableServer } from "../views/view.ts";
import { LegacyUpstream } from "./legacy.ts";
import { modernUpstream } from "./modern.ts";
import { restUpstream } from "./rest.ts";
import type { Upstream } from "./upstream.ts";

export type UpstreamOf = (server: UsableServer) => Upstream;

/** Lists the kinds of upstream, and returns the function that picks one for a server. */
export function createUpstreams(gate: Gate, sessions: Pick<Sessions, "implicit">): UpstreamOf {
  const kinds = { legacy: new LegacyUpstream(gate, sessions), modern: modernUpstream, rest: restUpstream };
  return (server) => kinds[server.catalog.kind];
}

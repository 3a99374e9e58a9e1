import type { BridgeService } from "@teamgate/api";
import { forBridges, type Rpcs } from "../../kernel/declare.ts";
import { type RedeemDeps, redeemTickets } from "../../workflows/bridges/redeem.ts";
import { type SyncDeps, syncBridge } from "../../workflows/bridges/sync.ts";

export function bridgeRpcs(deps: SyncDeps & RedeemDeps): Rpcs<typeof BridgeService> {
  return {
    syncBridge: forBridges((bridge, request) => syncBridge(deps, bridge, request)),
    redeemTickets: forBridges((bridge, request) => redeemTickets(deps, bridge, request)),
  };
}

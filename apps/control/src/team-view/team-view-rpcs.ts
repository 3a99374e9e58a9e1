import type { TeamViewService } from "@teamgate/api";
import type { Rpcs } from "../rpc/declare.ts";
import { gridRpcs } from "./grid.ts";
import { guardrailRpcs } from "./guardrails.ts";
import { teamServerRpcs } from "./servers.ts";
import { watchRpcs } from "./watch.ts";

export const teamViewRpcs: Rpcs<typeof TeamViewService> = {
  ...watchRpcs,
  ...teamServerRpcs,
  ...guardrailRpcs,
  ...gridRpcs,
};

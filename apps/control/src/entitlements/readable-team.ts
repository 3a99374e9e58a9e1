import { readersOf } from "../members/roles.ts";
import { getUnit, type UnitRow } from "../org/units.ts";
import type { Call } from "../rpc/session.ts";

/** The unit that a request names, if the caller may read about it. */
export async function readableTeam(call: Call, { unitId }: { unitId: string }): Promise<UnitRow> {
  const unit = await getUnit(call.sql, unitId);
  readersOf(call, unit);
  return unit;
}

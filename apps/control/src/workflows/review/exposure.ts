import { create } from "@bufbuild/protobuf";
import { type Exposure, ExposureSchema } from "@teamgate/api";
import type { Exposed } from "../../model/exposure.ts";
import { labelNames } from "../../store/servers/tool-labels.ts";
import type { UnitRow } from "../../store/units/units.ts";

export function exposureMessage(
  { agent, path, exits }: Exposed,
  mayRead: (unit: UnitRow) => boolean = () => true,
): Exposure {
  return create(ExposureSchema, {
    agentId: agent.id,
    agentName: agent.name,
    openTools: new Set(exits.map(({ serverName, tool }) => `${serverName} ${tool}`)).size,
    path: path.map(({ label, unit, serverName, tool, assumed }) => ({
      label: labelNames.value(label),
      ...(mayRead(unit) && { unitPath: unit.path, serverName, tool, assumed }),
    })),
  });
}

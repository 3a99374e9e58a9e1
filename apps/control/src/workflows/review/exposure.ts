import { create } from "@bufbuild/protobuf";
import { type Exposure, ExposureSchema, PathStepSchema } from "@teamgate/api";
import type { Exposed } from "../../model/exposure.ts";
import { labelNames } from "../../store/servers/tool-labels.ts";
import type { UnitRow } from "../../store/units/units.ts";

/** A step in a unit that the caller may not read has only its label. */
export function pathOf(
  { path }: Pick<Exposed, "path">,
  mayRead: (unit: UnitRow) => boolean = () => true,
): Exposure["path"] {
  return path.map(({ label, unit, serverName, tool, assumed }) =>
    create(PathStepSchema, {
      label: labelNames.value(label),
      ...(mayRead(unit) && { unitPath: unit.path, serverName, tool, assumed }),
    }),
  );
}

export function exposureMessage(
  { agent, path, exits }: Exposed,
  mayRead: (unit: UnitRow) => boolean = () => true,
): Exposure {
  return create(ExposureSchema, {
    agentId: agent.id,
    agentName: agent.name,
    openTools: new Set(exits().map(({ serverName, tool }) => `${serverName} ${tool}`)).size,
    path: pathOf({ path }, mayRead),
  });
}

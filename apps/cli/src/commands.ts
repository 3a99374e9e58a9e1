import type { CommandGroup } from "./command/definition.ts";
import { bridge } from "./serve/bridge.ts";
import { control, edge, up } from "./serve/commands.ts";

export const teamgate: CommandGroup = {
  summary: "A governed gateway for the Model Context Protocol",
  commands: { up, control, edge, bridge },
};

export type { Command, CommandGroup } from "./command/definition.ts";
export { run } from "./command/program.ts";
export { teamgate } from "./commands.ts";

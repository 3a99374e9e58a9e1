export { run } from "./command/program.ts";
export { teamgate } from "./commands.ts";

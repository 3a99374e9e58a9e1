import type { CommandGroup } from "../command/definition.ts";
import { calls, overview } from "./audit-calls.ts";
import { changes } from "./audit-changes.ts";
import { digest, exportLog, key, verify } from "./audit-export.ts";

export const audit: CommandGroup = {
  summary: "The record of calls and admin changes",
  commands: { calls, changes, overview, export: exportLog, key, verify, digest },
};

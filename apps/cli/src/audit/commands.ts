import type { CommandGroup } from "../command/definition.ts";
import { calls, overview } from "./calls.ts";
import { changes } from "./changes.ts";
import { digest } from "./digest.ts";
import { exportLog } from "./export.ts";
import { payload } from "./payload.ts";
import { key, verify } from "./verify.ts";

export const audit: CommandGroup = {
  summary: "The record of calls and admin changes",
  commands: { calls, payload, changes, overview, export: exportLog, key, verify, digest },
};

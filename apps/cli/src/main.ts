#!/usr/bin/env node
import { runProcess } from "./command/program.ts";
import { teamgate } from "./commands.ts";

await runProcess(teamgate);

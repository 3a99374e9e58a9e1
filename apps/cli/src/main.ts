#!/usr/bin/env node
import { tuneForEdge } from "./serve/tuning.ts";

const command = process.argv[2];
if (command === "edge" || command === "up") tuneForEdge();

const [{ runProcess }, { teamgate }] = await Promise.all([import("./command/program.ts"), import("./commands.ts")]);
await runProcess(teamgate);

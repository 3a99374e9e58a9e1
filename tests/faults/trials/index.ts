import type { Trial } from "../trial.ts";
import { crowds } from "./crowds.ts";
import { embeddedTrials } from "./embedded.ts";
import { lockTrials } from "./locks.ts";
import { tooLarge } from "./too-large.ts";

export const trials: Trial[] = [...crowds, ...tooLarge, ...lockTrials, ...embeddedTrials];

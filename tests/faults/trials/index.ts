import type { Trial } from "../trial.ts";
import { embeddedTrials } from "./embedded.ts";
import { lockTrials } from "./locks.ts";
import { tooLarge } from "./too-large.ts";

export const trials: Trial[] = [...tooLarge, ...lockTrials, ...embeddedTrials];

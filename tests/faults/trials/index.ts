import type { Trial } from "../trial.ts";

export const trials: Trial[] = [];

import type { Scenario } from "../history.ts";
import type { Load } from "../load.ts";
import type { Stage } from "../stage.ts";

export interface Scene {
  stage: Stage;
  /** The edge to pick on, and the two others. */
  edge: number;
  others: [number, number];
  /** The load runs until the scenario ends. */
  startLoad(options?: { withQuestions?: boolean }): Load;
}

export type Plays = Partial<Record<Scenario, (scene: Scene) => Promise<void>>>;

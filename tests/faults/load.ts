import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { eras, until } from "@teamgate/testkit";
import type { Client } from "./client.ts";
import type { Stage } from "./stage.ts";

export interface Pace {
  seed: string;
  /** The mean pause between one client's calls. */
  pauseMs: number;
  /** How many calls of the load must end while a fault is in force. */
  callsPerFault: number;
}

export interface Load {
  /** Adds a client that calls one server. */
  add(client: Client, server: string): void;
  /** Resolves once enough calls that start from now on have ended. */
  flow(): Promise<void>;
  stop(): Promise<void>;
}

const maxTurns = 20_000;

/** Calls from clients of both eras to servers of both eras, through the balancer, and a steady trickle of writes. */
export function startLoad(stage: Stage, { seed, pauseMs, callsPerFault }: Pace, withQuestions: boolean): Load {
  const first = stage.history.requests.length;
  const loops: Promise<void>[] = [];
  let stopped = false;

  function repeat(meanPauseMs: number, step: (dice: Buffer) => Promise<unknown>) {
    const name = `${seed} ${stage.scenario} ${loops.length}`;
    const loop = async () => {
      for (let turn = 0; turn < maxTurns && !stopped; turn++) {
        const dice = hash("sha256", `${name} ${turn}`, "buffer");
        await step(dice);
        await sleep((dice[0] / 128) * meanPauseMs);
      }
    };
    loops.push(loop());
  }

  for (const client of stage.regulars) {
    repeat(pauseMs, (dice) =>
      client.call({ role: "load", server: eras[dice[1] % 2], tool: withQuestions && dice[2] < 50 ? "ask" : "work" }),
    );
  }
  repeat(8 * pauseMs, () => stage.createUnit(stage.otherAdmin));

  return {
    add: (client, server) => repeat(2 * pauseMs, () => client.call({ role: "load", server })),
    async flow() {
      const now = performance.now();
      const ended = () =>
        stage.history.requests.slice(first).filter((it) => it.role === "load" && it.start > now && it.end);
      await until("the load has flowed", () => ended().length >= callsPerFault);
    },
    async stop() {
      stopped = true;
      await Promise.all(loops);
    },
  };
}

import type { Stop } from "@teamgate/api";
import { inTurns, Json, longTextLength, type RpcResponse, readMessage, requestText, uniqueId } from "@teamgate/mcp";
import pLimit from "p-limit";
import type { Logger } from "pino";
import type { Caller, Incoming } from "../clients/incoming.ts";
import { InFlight } from "../core/in-flight.ts";
import type { RunningTask } from "../tasks/running-tasks.ts";
import type { Access } from "../views/gate.ts";
import type { UsableServer } from "../views/view.ts";
import { Call, type CallServices } from "./call.ts";
import { judgeSubscription } from "./steps/flow.ts";
import type { CallOptions } from "./steps/state.ts";

const concurrentCancellations = 8;

/** Starts calls, and knows those that have not ended, whether their clients are still there or not. */
export class Calls {
  readonly #services: CallServices;
  readonly #logger: Logger;
  readonly #running = new InFlight<Call>();

  constructor(services: CallServices, logger: Logger) {
    this.#services = services;
    this.#logger = logger;
  }

  /** Takes a request to its server, and the answer or a refusal to its reply. */
  start(incoming: Incoming, options: CallOptions = {}): void {
    if (!incoming.reply.closed) new Call(this.#services, this.#running, incoming, options).start();
  }

  /**
   * Makes a request on the caller's behalf, decided and translated like the caller's own, and returns the response
   * instead of sending it. Resolves to nothing if the call was cancelled.
   */
  async collect(
    caller: Caller,
    method: string,
    params: string,
    options?: CallOptions,
  ): Promise<RpcResponse | undefined> {
    const request = readMessage(Json.parse(requestText(uniqueId(), method, params)));
    if (request?.kind !== "request") throw new Error(`The params of ${method} are not an object.`);
    const { promise, resolve: finish } = Promise.withResolvers<string | undefined>();
    const holding = options?.holding;
    const reply = { streams: false, congested: false, closed: false, holding, send: () => undefined, finish };
    this.start({ caller, request, reply }, options);
    const text = await promise;
    if (text === undefined) return undefined;
    const isLong = text.length > longTextLength;
    const response = readMessage(isLong ? await inTurns(Json.parseInSteps(text, Infinity)) : Json.parse(text));
    return response?.kind === "response" ? response : undefined;
  }

  /** Rejects with a `Refusal` if a flow rule keeps the agent from sending this server a URI. */
  judgeSubscription(access: Access, server: UsableServer): Promise<void> {
    return judgeSubscription(this.#services, access, server);
  }

  /** Ends the calls that suspensions stop, before it returns, and then asks the servers to cancel stopped tasks. */
  stop(stops: readonly Stop[]): void {
    for (const call of this.#running.items) call.stop(stops);
    void pLimit(concurrentCancellations).map(this.#services.runningTasks.take(stops), (task) =>
      this.#cancelTask(task).catch(({ message: cause }: Error) =>
        this.#logger.warn({ agentId: task.principal.agent.id, cause }, "could not cancel a suspended task"),
      ),
    );
  }

  async #cancelTask({ principal, caller, taskId, tool }: RunningTask): Promise<void> {
    const access = await this.#services.gate.renew(principal);
    await this.collect({ ...caller, access }, "tasks/cancel", JSON.stringify({ taskId }), { tool });
  }
}

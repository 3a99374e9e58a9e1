import { setImmediate as nextTurn } from "node:timers/promises";
import { unavailable } from "../core/refusal.ts";

/** The first callers go on while the next batch is answered. */
const maxPerBatch = 200;
/** Each may cost the control plane the loading of a team. */
const maxRoutesPerBatch = 100;
const maxWaiting = 50_000;

interface Waiting<Question, Answer> {
  readonly question: Question;
  readonly answer: PromiseWithResolvers<Answer>;
}

/** Answers in the order of the questions. Each answer is a function, so that one can fail alone. */
type Send<Question, Answer> = (lane: string, questions: Question[]) => Promise<(() => Answer)[]>;

/** `Promise.try`, which Node.js 22 lacks. */
const settled = async <Answer>(answer: () => Answer): Promise<Answer> => answer();

/**
 * Merges look-ups. A lane has one request under way, and what arrives meanwhile goes into its next. So a lone caller
 * waits for nothing, and the number of requests does not grow with a crowd.
 */
export class Batches<Question extends { readonly route: { readonly path: string } }, Answer> {
  readonly #send: Send<Question, Answer>;
  readonly #inTurn: <Value>(work: () => Promise<Value>) => Promise<Value>;
  readonly #lanes = new Map<string, Waiting<Question, Answer>[]>();

  /** `inTurn` bounds the requests of all lanes together. */
  constructor(inTurn: <Value>(work: () => Promise<Value>) => Promise<Value>, send: Send<Question, Answer>) {
    this.#inTurn = inTurn;
    this.#send = send;
  }

  ask(lane: string, question: Question): Promise<Answer> {
    const running = this.#lanes.get(lane);
    const queue = running ?? [];
    if (queue.length >= maxWaiting) return Promise.reject(unavailable("too many look-ups are waiting"));
    const answer = Promise.withResolvers<Answer>();
    queue.push({ question, answer });
    if (!running) void this.#run(lane, queue);
    return answer.promise;
  }

  async #run(lane: string, queue: Waiting<Question, Answer>[]): Promise<void> {
    this.#lanes.set(lane, queue);
    do {
      // Callers whose requests came in the same turn, or who got the last answers, join in.
      await nextTurn();
      await this.#inTurn(() => this.#sendSome(lane, queue));
    } while (queue.length > 0);
    this.#lanes.delete(lane);
  }

  async #sendSome(lane: string, queue: Waiting<Question, Answer>[]): Promise<void> {
    const paths = new Set<string>();
    const end = queue.findIndex(
      ({ question }, index) => index === maxPerBatch || paths.add(question.route.path).size > maxRoutesPerBatch,
    );
    const batch = queue.splice(0, end === -1 ? queue.length : end);
    const questions = batch.map(({ question }) => question);
    try {
      const answers = await this.#send(lane, questions);
      for (const [index, { answer }] of batch.entries()) answer.resolve(settled(answers[index] as () => Answer));
    } catch (error) {
      // The queued questions fail too, since each batch would only wait for the same failure.
      for (const { answer } of [...batch, ...queue.splice(0)]) answer.reject(error);
    }
  }
}

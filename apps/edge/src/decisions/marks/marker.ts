import { setTimeout as sleep } from "node:timers/promises";
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { allMarks, type Mark, type Marks } from "@teamgate/access";
import { ToolLabel } from "@teamgate/api";
import type { MarkingCall } from "@teamgate/audit";
import pLimit from "p-limit";
import { Refusal, unavailable } from "../../core/refusal.ts";
import { atMost } from "../../core/waiting.ts";
import type { Access } from "../../views/gate.ts";
import { type MarkServices, type Source, StoredMark } from "./stored-mark.ts";

/** Something that is about to reach an agent. */
export interface Read {
  readonly marks: readonly Mark[];
  readonly source: Source;
  /** For what a call sends ahead of its answer, if flow rules may judge its later rounds: a digest of that call. */
  readonly callDigest?: string;
}

/** An agent's marks as the control plane had them a moment ago. */
export interface Look {
  readonly marks: Marks;
  readonly markedBy: readonly MarkingCall[];
}

/** The least leaves room for a slow round trip, and the most bounds how late a crashed edge's marks lapse. */
const spanMs = { least: 1000, most: 3_600_000 };
const patienceMs = 10_000;
const optionalPatienceMs = 1000;
const retryMs = 100;
const closePatienceMs = 3000;
const sweepMs = 1000;
const closingAtOnce = 8;

/** Whether a server's message can put its words before a model or a person. */
export function carriesText({ method }: { readonly method: string }): boolean {
  return !method.endsWith("/list_changed") && !["ping", "roots/list", "notifications/cancelled"].includes(method);
}

export function markOf(label: ToolLabel): Mark {
  return label === ToolLabel.PRIVATE ? "private" : "untrusted";
}

export function marksWithout(lacking: readonly ToolLabel[] = []): readonly Mark[] {
  return lacking.length === 0 ? allMarks : allMarks.filter((mark) => !lacking.some((it) => markOf(it) === mark));
}

/**
 * Sets and reads agents' marks. They live in the control plane's database: a read is stored there before it is passed
 * on, and a call that a flow rule may stop asks there before it is sent. So no edge waits for another.
 */
export class Marker {
  readonly #services: MarkServices;
  readonly #stored = new Map<string, StoredMark>();
  #sweeping = false;

  constructor(services: MarkServices) {
    this.#services = services;
  }

  /** Counts a read and returns true if its marks are stored already. Pass it on in the same synchronous step. */
  take({ agent }: Access, read: Read): boolean {
    const covering = read.marks.map((mark) => this.#covering(agent.id, mark, read.callDigest));
    if (covering.includes(undefined)) return false;
    for (const stored of covering) stored?.read(read.source);
    return true;
  }

  /** Stores the marks of a read, and passes it on under them. Rejects with a `Refusal` if they cannot be stored. */
  async store(access: Access, read: Read, passOn: () => void): Promise<void> {
    if (access.view.marksOptional) {
      const storing = Promise.allSettled(read.marks.map((mark) => this.#open(access, mark, read)));
      await atMost(optionalPatienceMs, storing);
      this.take(access, read);
      return passOn();
    }
    const giveUpAt = performance.now() + patienceMs;
    let cause = "the edge has no lease, or the agent kept changing";
    for (let round = 0; !this.take(access, read); round++) {
      if (performance.now() > giveUpAt) throw withheld(cause);
      if (round > 0) await sleep(retryMs * Math.min(round, 10));
      if (!this.#services.lease.held) continue;
      await Promise.all(read.marks.map((mark) => this.#open(access, mark, read))).catch((error: Error) => {
        cause = error.message;
      });
    }
    passOn();
  }

  /** The marks that this edge has set itself. The agent may have more. */
  known({ agent }: Access): Marks {
    return Object.fromEntries(
      allMarks.flatMap((mark) => {
        const stored = this.#covering(agent.id, mark);
        return stored ? [[mark, stored.quietMs]] : [];
      }),
    );
  }

  /** With a digest, it leaves out what that call itself sent ahead of its answer. Rejects with a `Refusal`. */
  async look({ agent }: Access, callDigest?: string): Promise<Look> {
    const request = { orgId: agent.basis.orgId, agentId: agent.id, callDigest };
    const ask = (): ReturnType<MarkServices["resolver"]["getMarks"]> => this.#services.resolver.getMarks(request);
    // One more try gets past a connection that had just closed.
    const { marks, markedBy } = await ask()
      .catch(ask)
      .catch(({ message }: Error) => Promise.reject(unavailable(`the agent's marks cannot be read: ${message}`)));
    return {
      marks: Object.fromEntries(marks.map(({ label, quietMs }) => [markOf(label), Number(quietMs)])),
      markedBy: markedBy.map(({ label, serverName, tool, requestId, readAt }) => ({
        label: markOf(label),
        serverName,
        tool,
        requestId,
        readAt: readAt ? timestampDate(readAt).toISOString() : "",
      })),
    };
  }

  /** Reports each mark's last read, so that it lapses on time. */
  close(): Promise<void> {
    const closing = pLimit(closingAtOnce).map([...this.#stored.values()], (stored) => stored.close());
    return atMost(closePatienceMs, closing);
  }

  #covering(agentId: string, mark: Mark, callDigest?: string): StoredMark | undefined {
    const shared = this.#stored.get(`${agentId} ${mark} `);
    if (shared?.covers) return shared;
    const own = callDigest ? this.#stored.get(`${agentId} ${mark} ${callDigest}`) : undefined;
    return own?.covers ? own : undefined;
  }

  #open({ agent, view }: Access, mark: Mark, { source, callDigest = "" }: Read): Promise<void> | undefined {
    if (this.#covering(agent.id, mark, callDigest)) return undefined;
    const key = `${agent.id} ${mark} ${callDigest}`;
    const former = this.#stored.get(key);
    if (former?.isOpening) return former.opened;
    void former?.close();
    const name = { orgId: agent.basis.orgId, agentId: agent.id, mark, callDigest };
    const span = Math.min(Math.max(1000 * view.quietSeconds, spanMs.least), spanMs.most);
    const stored = new StoredMark(this.#services, name, span, source, () => this.#stored.delete(key));
    this.#stored.set(key, stored);
    if (!this.#sweeping) void this.#sweep();
    return stored.opened;
  }

  /** A change may have shortened the quiet time, so a row that it has outdated must not wait for its old span's end. */
  async #sweep(): Promise<void> {
    this.#sweeping = true;
    while (this.#stored.size > 0) {
      await sleep(sweepMs, undefined, { ref: false });
      const outdated = [...this.#stored.values().filter(({ isOutdated }) => isOutdated)];
      await pLimit(closingAtOnce).map(outdated, (stored) => stored.close());
    }
    this.#sweeping = false;
  }
}

function withheld(cause: string): Refusal {
  const message =
    "This request reached its server, but the answer is withheld: the gateway could not store that the agent has read it. Repeat it only if running it twice does no harm.";
  return new Refusal("unavailable", message, { log: { cause } });
}

// All that a server says in the call of a watched agent goes through here, and so waits until its marks are stored.

import { allMarks, type Mark, marksOf } from "@teamgate/access";
import type { RpcNotification, RpcRequest, RpcResponse, Sink } from "@teamgate/mcp";
import { recordedName } from "../audit/without-secrets.ts";
import { carriesText, type Marker, markOf, marksWithout, type Read } from "../decisions/marks/marker.ts";
import { Outlet } from "../decisions/marks/outlet.ts";
import { findOrigin } from "../decisions/task-origin.ts";
import { callDigestOf } from "./steps/flow.ts";
import type { CallState } from "./steps/state.ts";

/** Their answers hold nothing that is stored at the server: a template is its maker's text, as a tool's definition is. */
const unmarkedMethods = new Set(["resources/templates/list", "resources/subscribe", "resources/unsubscribe"]);
const maxWaiting = 1000;

function marksOfCall({ decision, options, incoming }: CallState): { marks: readonly Mark[]; name: string } {
  const { view } = incoming.caller.access;
  const { method } = incoming.request;
  const { server, tool = options.tool ? findOrigin(view, options.tool)?.tool : undefined } = decision;
  if (method === "resources/list") return { name: method, marks: server.listMarks.map(markOf) };
  if (!tool)
    return { name: method, marks: unmarkedMethods.has(method) ? [] : marksWithout(server.contentWithoutMarks) };
  const inner = tool.innerTools ?? [];
  const ofInner = inner.flatMap((name) => (server.terms ? marksOf(server.terms.server, name) : allMarks));
  const marks = [...new Set([...marksWithout(tool.withoutMarks), ...ofInner])];
  const names = [tool.upstreamName, ...inner.slice(0, 3).map((name) => recordedName(name, view))];
  return {
    marks,
    name: names
      .join(" > ")
      .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, "?")
      .slice(0, 300)
      .toWellFormed(),
  };
}

export class CallReads {
  readonly #call: CallState;
  readonly #outlet: Outlet;
  #read: (Read & { readonly under: unknown }) | undefined;
  #passing = false;
  #clientHasRoom = true;

  constructor(marker: Marker, call: CallState) {
    this.#call = call;
    this.#outlet = new Outlet(marker, {
      onWait: () => call.attempt?.exchange?.pause(),
      onDrained: () => {
        if (this.#clientHasRoom && !call.incoming.reply.congested) call.attempt?.exchange?.resume();
      },
      onError: (error) => call.receiver.fail(error),
    });
  }

  /** A long answer must not overtake a message that waits. */
  get isBehind(): boolean {
    return this.#outlet.waiting > 0;
  }

  message(message: RpcRequest | RpcNotification, passOn: () => void): void {
    if (message.kind === "notification" && this.#outlet.waiting > maxWaiting) return;
    this.#pass(carriesText(message) ? this.#ahead() : { ...this.#own(), marks: [] }, passOn);
  }

  /** What a server sends outside any request may come from any of its tools. */
  unsolicited(message: RpcRequest | RpcNotification, passOn: () => void): void {
    if (this.#passing || !carriesText(message)) {
      passOn();
    } else if (message.kind === "request" || this.#outlet.waiting <= maxWaiting) {
      const marks = marksWithout(this.#call.decision.server.contentWithoutMarks);
      this.#pass({ ...this.#ahead(), marks }, passOn);
    }
  }

  answer(response: RpcResponse | undefined, passOn: () => void): void {
    const asksForInput = response?.result?.get("resultType")?.string === "input_required";
    this.#pass(asksForInput ? this.#ahead() : this.#own(), passOn);
  }

  /** Of a failure, only a JSON-RPC error is the server's own text. */
  failure(response: RpcResponse | undefined, passOn: () => void): void {
    this.#pass(response ? this.#own() : { ...this.#own(), marks: [] }, passOn);
  }

  /** Each piece counts as a read, so a result that outlasts a clearing marks again. */
  sink(sink: Sink): Sink {
    return {
      write: (chunk) => {
        this.#pass(this.#own(), () => {
          this.#clientHasRoom = sink.write(chunk);
        });
        return this.#clientHasRoom && !this.isBehind;
      },
    };
  }

  /** The client has caught up. Returns whether the server may be read again. */
  drained(): boolean {
    this.#clientHasRoom = true;
    return !this.isBehind;
  }

  close(): void {
    this.#outlet.close();
  }

  #own(): Read {
    const call = this.#call;
    const { decision } = call;
    if (this.#read?.under === decision) return this.#read;
    const { marks, name } = marksOfCall(call);
    const source = { serverName: decision.server.name, tool: name, requestId: call.record.id };
    this.#read = { marks, source, under: decision };
    return this.#read;
  }

  #ahead(): Read {
    const { tool, server } = this.#call.decision;
    return (tool ? tool.flows : server.contentFlows)
      ? { ...this.#own(), callDigest: callDigestOf(this.#call) }
      : this.#own();
  }

  #pass(read: Read, passOn: () => void): void {
    this.#outlet.pass(this.#call.incoming.caller.access, read, () => {
      this.#passing = true;
      try {
        passOn();
      } finally {
        this.#passing = false;
      }
    });
  }
}

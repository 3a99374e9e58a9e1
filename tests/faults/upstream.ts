import type { Era } from "@teamgate/testkit";
import { type Exchange, question, say, scriptedServer } from "../protocol/scripted-server.ts";
import type { Arrival } from "./history.ts";

export type Upstream = Awaited<ReturnType<typeof startUpstream>>;

/** A server whose tools answer with the call's id: `work` at once, `wait` when released, `ask` if the client says it. */
export async function startUpstream(era: Era, record: (arrival: Arrival) => void) {
  const held = new Map<string, { one: Exchange; arrival: Arrival }>();
  const elicit = { method: "elicitation/create", params: question };

  function arrive(one: Exchange, round = 1) {
    const secret = one.headers.authorization.replace("Bearer ", "");
    const arrival: Arrival = { id: one.params.arguments.id, round, secret, start: performance.now() };
    record(arrival);
    held.set(arrival.id, { one, arrival });
    return arrival.id;
  }

  function end(id: string, more: Partial<Arrival> = {}): Exchange | undefined {
    const { one, arrival } = held.get(id) ?? {};
    if (held.delete(id)) Object.assign(arrival, { end: performance.now(), ...more });
    return one;
  }

  function release(id: string, text = id) {
    if (upstream.mode === "failing") end(id)?.response.writeHead(503).end();
    else end(id)?.answer(say(text));
  }

  const tools = {
    work: (one: Exchange) => release(arrive(one)),
    wait(one: Exchange) {
      const id = arrive(one);
      if (upstream.mode !== "holding") release(id);
      else if (era === "modern") one.response.on("close", () => end(id, { cancelled: true }));
    },
    ask(one: Exchange) {
      const { inputResponses } = one.params;
      const id = arrive(one, inputResponses ? 2 : 1);
      if (era === "legacy") one.send({ id, ...elicit });
      else if (inputResponses) release(id, inputResponses.word.content.word);
      else end(id).answer({ resultType: "input_required", inputRequests: { word: elicit } });
    },
  };
  const methods = {
    response({ message, response }: Exchange) {
      response.writeHead(202).end();
      release(message.id, message.result?.content.word ?? "unanswered");
    },
    "notifications/cancelled"({ params, headers, response }: Exchange) {
      response.writeHead(202).end();
      for (const [id, { one }] of held) {
        const sameSession = one.headers["mcp-session-id"] === headers["mcp-session-id"];
        if (sameSession && one.message.id === params.requestId) end(id, { cancelled: true });
      }
    },
  };
  const { url, close } = await scriptedServer(era, { tools, methods }, () => {});
  const upstream = {
    url,
    close,
    held,
    release,
    mode: "holding" as "holding" | "answering" | "failing",
    /** Lets go of all that it holds, and holds nothing more until it is told to. */
    become(mode: "answering" | "failing") {
      upstream.mode = mode;
      for (const id of held.keys()) release(id);
    },
  };
  return upstream;
}

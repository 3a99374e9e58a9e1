import { type Message, parseMessages } from "./message.ts";

/** A connection to the bridged server. It carries JSON text and never parses it. */
export interface Peer {
  /** The server's messages. When the connection ends it throws, with a reason that can follow "the server". */
  messages: AsyncIterable<string>;
  /** Resolves once the server has taken the message, and rejects in words that can follow "the server". */
  send(text: string): Promise<void>;
  /** Takes back output that proved to be no message. */
  skip?(text: string): void;
  /**
   * Resolves once the process or connection has gone. It can be called more than once. `failure` says what the server
   * did wrong, if that is why.
   */
  close(failure?: string): Promise<void>;
}

export async function* messagesOf(peer: Peer): AsyncGenerator<Message> {
  for await (const text of peer.messages) {
    let messages: Message[] = [];
    try {
      if (text.trim()) messages = parseMessages(text);
    } catch {
      peer.skip?.(text);
    }
    yield* messages;
  }
}

/** A peer that opens once `ready` has resolved, unless it was closed before. */
export function openAfter(ready: Promise<unknown>, open: () => Peer): Peer {
  const abandoned = Promise.withResolvers<never>();
  let peer: Peer | undefined;
  const opening = Promise.race([abandoned.promise, ready]).then(() => (peer = open()));
  async function* read(): AsyncGenerator<string> {
    yield* (await opening).messages;
  }
  return {
    messages: read(),
    send: async (text) => (await opening).send(text),
    skip: (text) => peer?.skip?.(text),
    async close() {
      abandoned.reject(new Error("was stopped before it had started"));
      await (await opening.catch(() => undefined))?.close();
    },
  };
}

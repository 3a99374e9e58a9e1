import { printable } from "@teamgate/mcp";

/** A document of which nothing can be served. The message starts with the place. */
export class DocumentError extends Error {
  override readonly name = "DocumentError";

  constructor(place: string, problem: string) {
    super(`${place}: ${problem}`);
  }
}

/** Why one operation cannot be served. The message continues "It cannot be served, because …". */
export class Unservable extends Error {
  override readonly name = "Unservable";
}

/** Makes the document's own text safe to show in a message. */
export function quoted(text: unknown): string {
  return typeof text === "string" ? JSON.stringify(printable(text, 200)) : "something other than text";
}

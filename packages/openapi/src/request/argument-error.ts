import { printable } from "@teamgate/mcp";

/** Arguments from which no request can be made. The message is for the model, and repeats no value. */
export class ArgumentError extends Error {
  override readonly name = "ArgumentError";

  constructor(argument: string, problem: string) {
    super(`The argument ${JSON.stringify(printable(argument))} ${problem}.`);
  }
}

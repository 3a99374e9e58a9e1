import { ConnectError } from "@connectrpc/connect";
import { reasonOf } from "@teamgate/api";
import type { ValueType } from "../command/parameters.ts";
import type { Session } from "../session/session.ts";
import { readText } from "../terminal/input.ts";

/** The text of a file of public keys. */
export const jwksFile: ValueType<string> = {
  placeholder: "file",
  async parse(file, { io }) {
    const text = await readText(io, file, file, 32_768);
    if (text.trim() === "") throw new Error(`Expected a JWK set in ${file}, but it is empty.`);
    return text;
  },
};

/** Tries a write, and if it would reset someone, says so and asks. */
export function confirmingReset<Reply>(
  { confirm }: Session,
  write: (confirmReset: boolean) => Promise<Reply>,
): Promise<Reply> {
  return write(false).catch(async (error: unknown) => {
    if (reasonOf(error) !== "confirmation_required") throw error;
    await confirm(ConnectError.from(error).rawMessage);
    return write(true);
  });
}

import { UpstreamError } from "@teamgate/mcp";
import type { UsableServer } from "../views/view.ts";
import type { Connection } from "./upstream.ts";

/** Says when a call's request may be sent again: only if the server has not run it, and once for each cause. */
export class Retries {
  #replacedToken = false;
  #replacedConnection = false;

  /** The call has to wait for a token because the server refused the last one, which uses up its retry. */
  noteRefusedToken(): void {
    this.#replacedToken = true;
  }

  /** Whether a refusal of the server's token would be met with a new one. */
  hasNewToken({ token }: UsableServer): boolean {
    return token !== undefined && !this.#replacedToken;
  }

  /** Whether the server refused a minted token, so that the request may go out once more with a new one. */
  withNewToken(server: UsableServer, error: unknown): boolean {
    if (!this.hasNewToken(server) || !(error instanceof UpstreamError) || error.status !== 401) return false;
    this.#replacedToken = true;
    return true;
  }

  /** Whether the server has forgotten the connection, so that the request may go out once more on a new one. */
  async withNewConnection(connection: Connection, error: UpstreamError): Promise<boolean> {
    if (!(await connection.dropIfExpired?.(error)) || this.#replacedConnection) return false;
    this.#replacedConnection = true;
    return true;
  }
}

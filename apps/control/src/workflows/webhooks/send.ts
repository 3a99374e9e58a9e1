import type { Egress } from "@teamgate/egress";
import { printable } from "@teamgate/mcp";
import { type Secret, signedHeaders } from "@teamgate/secret";

/** What sending one event needs. */
export interface SendDeps {
  readonly egress: Egress;
  readonly stopping: AbortSignal;
}

export const sendTimeoutMs = 15_000;

export interface Delivery {
  readonly url: string;
  readonly secret: Secret;
  /** The same in every attempt, so that a receiver can tell a repeat. */
  readonly id: string;
  readonly body: string;
}

export interface DeliveryOutcome {
  /** Empty for a 2xx status. */
  readonly failure: string;
  /** The receiver wants no more events. */
  readonly gone?: boolean;
}

/** Never rejects. It follows no redirect, and keeps nothing of the reply but its status. */
export async function send(
  { egress, stopping }: SendDeps,
  { url, secret, id, body }: Delivery,
): Promise<DeliveryOutcome> {
  const { origin, pathname, search } = new URL(url);
  const timeout = AbortSignal.timeout(sendTimeoutMs);
  try {
    const reply = await egress.dispatcher.request({
      origin,
      path: pathname + search,
      method: "POST",
      body,
      headers: signedHeaders(secret, id, body),
      signal: AbortSignal.any([timeout, stopping]),
    });
    reply.body.destroy();
    const { statusCode: status } = reply;
    return { failure: status < 300 ? "" : `The receiver answered HTTP ${status}.`, gone: status === 410 };
  } catch (error) {
    if (timeout.aborted) return { failure: `The receiver did not answer within ${sendTimeoutMs} ms.` };
    const { message, code } = error as NodeJS.ErrnoException;
    return { failure: `The receiver cannot be reached: ${printable(message || `${code}`, 400)}` };
  }
}

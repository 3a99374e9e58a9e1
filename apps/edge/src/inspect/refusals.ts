// What an agent is told of findings. It learns the kind and the place, and never the value.
import type { Direction } from "@teamgate/access";
import type { CallDetails } from "@teamgate/audit";
import { Refusal } from "../core/refusal.ts";
import type { Target } from "../core/target.ts";

/** The finding for which a message is blocked or held. */
export interface Stopper {
  readonly detector: string;
  readonly kind: string;
  readonly place: string;
  readonly inspectionId: string;
  /** Why the message could not be inspected, for the log. Absent if something was found. */
  readonly failure?: string;
}

export function describeFinding({ detector, kind, place }: Stopper): string {
  return `An inspection found: ${kind} (detector ${detector})${place && ` in ${place}`}.`;
}

const wording = {
  arguments: {
    what: "This request was not sent.",
    advice: "Leave that value out and try again. Do not encode or split it. If it is needed, tell the user.",
  },
  results: {
    what: "The server got this request, and its reply was withheld.",
    advice:
      "Ask for less, so that the reply leaves that value out, or tell the user. The call may have had its effect.",
  },
};

export function reasonOf(stopper: Stopper | undefined): string {
  if (!stopper) return "";
  return stopper.failure === undefined ? "blocked_by_inspection" : "inspection_failed";
}

export function stopped(direction: Direction, stopper: Stopper, target: Target, details?: CallDetails): Refusal {
  const { detector, kind, place, inspectionId, failure } = stopper;
  const { what, advice } = wording[direction];
  // The subject takes the place of a URI, which may hold what was found.
  const log = {
    server: target.server.name,
    inspectionId,
    detector,
    cause: failure,
    subject: target.tool?.upstreamName,
  };
  const options = { log, target, details, asResult: "teamgate/refusal" } as const;
  if (failure === undefined) {
    const message = `${what} ${describeFinding(stopper)} ${advice}`;
    return new Refusal("blocked_by_inspection", message, { ...options, data: { direction, detector, kind, place } });
  }
  const message = `${what} It must be inspected, and the detector ${detector} could not do that (${kind}). Tell the user.`;
  return new Refusal("inspection_failed", message, { ...options, data: { direction, detector } });
}

export function redactionNote(kinds: readonly string[]): string {
  return `Note from the gateway: before this call reached the server, an inspection replaced this in its arguments: ${kinds.join(", ")}. Do not send it in another form. If it is needed, tell the user.`;
}

import { timestampDate } from "@bufbuild/protobuf/wkt";
import { type HeldCall, HeldCallStatus } from "@teamgate/api";
import type { EdgeReason } from "../core/reasons.ts";
import { Refusal } from "../core/refusal.ts";
import type { Decision } from "../decisions/decide.ts";

/** The reason, and what a model is to do next. */
function explain({ status, url, unitPath, note, expiresAt }: HeldCall): [reason: EdgeReason, message: string] {
  const until = expiresAt && timestampDate(expiresAt).toISOString();
  switch (status) {
    case HeldCallStatus.PENDING:
      return [
        "approval_pending",
        `This call has not run yet: it is waiting for approval by a manager of the team ${JSON.stringify(unitPath)}. Give the user this link to pass on: ${url}\nOnce it is approved, call this tool again with exactly the same arguments, and it will run once. Other arguments need an approval of their own. The request expires at ${until}.`,
      ];
    case HeldCallStatus.REJECTED:
      return [
        "approval_rejected",
        `This call has not run: a manager rejected it${note && `, with the note ${JSON.stringify(note)}`}. Do not make it again, and do not work around the decision. Tell the user. The decision is at ${url}`,
      ];
    case HeldCallStatus.USED:
      return [
        "approval_used",
        `This request was not sent, because an identical one has just used the approval and is the one that runs. Do not call again unless it should run a second time, which needs a new approval. See ${url}`,
      ];
    default:
      return [
        "approval_expired",
        "This call has not run: its approval, or the request for one, has expired. Call this tool again to ask anew.",
      ];
  }
}

export class NotApproved extends Refusal {
  constructor(heldCall: HeldCall, target: Decision) {
    const { id: heldCallId, url } = heldCall;
    const [reason, message] = explain(heldCall);
    const found = reason === "approval_pending" && target.tool?.heldFor;
    super(reason, found ? `${found} ${message}` : message, {
      data: { heldCallId, url },
      target,
      asResult: "teamgate/heldCall",
    });
  }
}

/** A call whose caller has left is not sent: the agent would ask again, and a manager could approve a second run. */
export function callerLeft(target: Decision | undefined): Refusal {
  return new Refusal("caller_left", "The caller left before the call was sent.", { target });
}

export function heldMidway(target: Decision): Refusal {
  const message =
    "Access, or what the agent has read, changed while this call waited for input, and it now needs an approval. Start it again.";
  return new Refusal("approval_required", message, { target, asResult: "teamgate/refusal" });
}

// What a record says of a request's arguments. For long ones it is worked out ahead, in turns.
import { inTurns, type Json, longTextLength, type RpcRequest, type Steps, slicesOf } from "@teamgate/mcp";
import { type Kept, readLength, redactedStart } from "../inspect/payload.ts";
import type { View } from "../views/view.ts";
import { redactionsOf, withoutKnownSecrets } from "./without-secrets.ts";

/** A secret that is cut in half is not found, so this much more is read and then dropped. */
const marginLength = 64 * 1024;
/** Each of a route's servers has its secrets searched for, so even this much can add up. */
const longKeptLength = 1024;

const prepared = new WeakMap<Json, { readonly view: View; readonly digest: string; readonly redacted: string }>();

function startOf({ text }: Json): string {
  return text.slice(0, readLength + marginLength);
}

function* prepare(view: View, json: Json): Steps {
  const digest = yield* view.digestArguments.inSteps(slicesOf(json.text));
  let redacted = view.auditArguments ? startOf(json) : "";
  for (const redact of redacted ? redactionsOf(view) : []) {
    redacted = redact(redacted);
    yield;
  }
  prepared.set(json, { view, digest, redacted });
}

/** Returns nothing if the request's record can be made at once without delaying others. */
export function prepareRecord(view: View, request: RpcRequest): Promise<void> | undefined {
  const json = request.params.get("arguments");
  const isLong = json && json.text.length > (view.auditArguments ? longKeptLength : longTextLength);
  return isLong && !prepared.has(json) ? inTurns(prepare(view, json)) : undefined;
}

export function digestOf(json: Json, view: View): string {
  // The digest's key is the org's, and so the same in each of a caller's views.
  return (json.text.length > longTextLength && prepared.get(json)?.digest) || view.digestArguments(json.text);
}

/** The start of the arguments without secrets, and whether there is more. */
export function keptOf(json: Json, view: View): Kept {
  const known = prepared.get(json);
  const redacted = (known?.view === view && known.redacted) || withoutKnownSecrets(startOf(json), view);
  const isPart = json.text.length > readLength + marginLength;
  const text = isPart ? redacted.slice(0, -marginLength) : redacted;
  return redactedStart(Buffer.from(text), !isPart, view.servers);
}

import { newRequestId } from "@teamgate/audit";
import { errorText, mirroredName, printable, type RpcRequest, TooManyKeys } from "@teamgate/mcp";
import type { Logger } from "pino";
import type { CallRecord, Requester } from "../audit/call-record.ts";
import type { AuditTrail } from "../audit/trail.ts";
import { recordedMethod, recordedName } from "../audit/without-secrets.ts";
import { Refusal } from "../core/refusal.ts";
import type { Principal } from "../views/principal.ts";
import type { View } from "../views/view.ts";
import { answerAsToolError } from "./answer.ts";
import type { Incoming, Reply } from "./incoming.ts";

/** What is known of a request when it is refused. */
interface RefusalContext {
  /** The id of the request's audit record. An unauthenticated request has none. */
  readonly requestId?: string;
  readonly route?: string;
  readonly address?: string;
  readonly orgId?: string;
  readonly agentId?: string;
  readonly keyId?: string;
  readonly method?: string;
  /** The tool, prompt or resource. */
  readonly name?: string;
  /** The caller's view, which knows the credentials that must not be logged. */
  readonly view?: View;
}

type ErrorReply = Pick<Reply, "finish" | "setHeader">;

function contextOf({ route, agent }: Principal): RefusalContext {
  return { route: route.path, orgId: agent.basis.orgId, agentId: agent.id, keyId: agent.keyId };
}

/** Whatever looks into a part of a request may find too many keys there. */
function explained(error: unknown): unknown {
  if (!(error instanceof TooManyKeys)) return error;
  return new Refusal("too_many_keys", `The gateway cannot read this request: ${error.message}.`);
}

/** Gives refusals: the audit record, the log line and the answer. Any other error is given as `internal`. */
export class Refuser {
  readonly #audit: Pick<AuditTrail, "newRecord">;
  readonly #logger: Logger;

  constructor(audit: Pick<AuditTrail, "newRecord">, logger: Logger) {
    this.#audit = audit;
    this.#logger = logger;
  }

  /** Refuses a request that is being served. `record` is its audit record, if it has one already. */
  refuseRequest(incoming: Incoming, thrown: unknown, record?: CallRecord): void {
    const error = explained(thrown);
    const { caller, request, reply } = incoming;
    const { id, method, params } = request;
    const context = {
      ...contextOf(caller.access),
      requestId: (record ?? this.#audit.newRecord(incoming)).refuse(caller.access, request, error),
      method,
      name: mirroredName(method, params),
      view: caller.access.view,
    };
    this.#answer(reply, id.text, error, context, incoming);
  }

  /** Refuses an authenticated caller before any request of theirs is being served. */
  refuseCaller(
    requester: Requester,
    reply: ErrorReply,
    id: string | undefined,
    thrown: unknown,
    request?: RpcRequest,
  ): void {
    const error = explained(thrown);
    const requestId = this.#audit.newRecord().refuse(requester, request, error);
    this.#answer(reply, id, error, { ...contextOf(requester), requestId });
  }

  /** Refuses without an audit record, for when the agent is not known. */
  refuseUnrecorded(reply: ErrorReply, id: string | undefined, error: unknown, context: RefusalContext): void {
    this.#answer(reply, id, error, context);
  }

  /** Answers with the error, and writes the one log line that its `requestId` leads to. */
  #answer(
    reply: ErrorReply,
    id: string | undefined,
    error: unknown,
    context: RefusalContext,
    incoming?: Incoming,
  ): void {
    const refusal =
      error instanceof Refusal
        ? error
        : new Refusal("internal", "The gateway failed. Its log has the details.", { log: { err: error } });
    const { reason, status, code, message, options } = refusal;
    const { requestId = newRequestId(), method, name, view, ...known } = context;
    const line = {
      requestId,
      reason,
      status,
      ...known,
      method: method && printable(recordedMethod(method, view)),
      subject: name && printable(recordedName(name, view)),
      ...options.log,
    };
    if (reason === "internal") this.#logger.error(line, "request failed");
    else if (reason.startsWith("upstream_")) this.#logger.warn(line, "upstream failed");
    else this.#logger.info(line, "request refused");
    if (options.retryAfterMs) reply.setHeader?.("retry-after", String(Math.ceil(options.retryAfterMs / 1000)));
    const data = { ...options.data, reason, requestId };
    if (
      options.asResult &&
      incoming &&
      answerAsToolError(incoming, message, { [options.asResult]: JSON.stringify(data) })
    )
      return;
    reply.finish(errorText(id, code, message, data), status);
  }
}

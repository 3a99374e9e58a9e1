import { type Exchange, emptyObject, idKey, Json, type Receiver, statusError, type UpstreamError } from "@teamgate/mcp";
import {
  ArgumentError,
  buildRequest,
  type HttpRequest,
  type RequestTemplate,
  ResultWriter,
} from "@teamgate/openapi/request";
import type { Incoming } from "../clients/incoming.ts";
import { Refusal } from "../core/refusal.ts";
import { unknownMethod } from "../decisions/decide.ts";
import type { Plan } from "../translation/plan.ts";
import { type Round, type Sent, substituteId } from "../translation/request.ts";
import type { Connection, ResultKind, Upstream } from "./upstream.ts";

/**
 * A REST API. Each tool's pinned definition has the template of its request, and each response is handed on as the
 * result that a modern MCP server would have sent. The request is made here, so that bad arguments spend no approval.
 */
export const restUpstream: Upstream = {
  connect({ incoming, retries }, plan) {
    const template = plan.traits?.request;
    if (!template) throw unknownMethod(incoming.request.method);
    const request = requestFor(incoming, plan, template);
    return { kind: "ready", connection: new RestConnection(plan, template, request, retries.hasNewToken(plan.server)) };
  },
};

function requestFor({ request }: Incoming, { server, tool, edits }: Plan, template: RequestTemplate): HttpRequest {
  const args = (edits.arguments ? Json.parse(edits.arguments) : request.params.get("arguments")) ?? emptyObject;
  try {
    if (!args.isObject && args.text !== "null") throw new ArgumentError("arguments", "must be an object");
    const expressions = tool?.conditions.flatMap(({ expression }) => expression || []) ?? [];
    const conditions = expressions.length > 0 || tool?.dispatches ? expressions : undefined;
    return buildRequest(template, args, server.exit.base, { routes: server.catalog.routes, conditions });
  } catch (error) {
    if (!(error instanceof ArgumentError)) throw error;
    throw new Refusal("invalid_arguments", `This call was not sent. ${error.message}`, {
      log: { server: server.name },
      target: { server, tool },
      asResult: "teamgate/refusal",
    });
  }
}

class RestConnection implements Connection {
  httpError: UpstreamError | undefined;
  readonly #plan: Plan;
  readonly #template: RequestTemplate;
  readonly #request: HttpRequest;
  readonly #renewsToken: boolean;

  constructor(plan: Plan, template: RequestTemplate, request: HttpRequest, renewsToken: boolean) {
    this.#plan = plan;
    this.#template = template;
    this.#request = request;
    this.#renewsToken = renewsToken;
  }

  translate(incoming: Incoming, { trace }: Round): Sent {
    const request = this.#request;
    const substitute = substituteId(incoming.request, true);
    const options = {
      id: substitute ?? incoming.request.id.text,
      template: this.#template,
      request,
      renewsToken: this.#renewsToken,
      secrets: this.#plan.server.exit,
      onErrorStatus: this.#noteError.bind(this),
    };
    return {
      method: "POST",
      headers: trace ? request.headers.concat(Object.entries(trace).flat()) : request.headers,
      id: substitute ?? idKey(incoming.request.id),
      keepsId: substitute === undefined,
      standIn: {
        method: request.method,
        path: request.path,
        body: request.body,
        translate: (exchange, redirected) => new ResultWriter(exchange, redirected, options),
      },
    };
  }

  send(sent: Sent, receiver: Receiver): Exchange {
    return this.#plan.server.exit.send(sent, receiver);
  }

  classify(): ResultKind {
    return { kind: "complete" };
  }

  showsOutdatedCatalog(): boolean {
    return false;
  }

  #noteError(...[status, headers]: Parameters<typeof statusError>): void {
    this.httpError = statusError(status, headers);
  }
}

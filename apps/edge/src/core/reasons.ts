// Every reason that an edge gives. Reasons are stable; messages are not. docs/reference/errors.md is generated from
// this file.
import { errorCodes } from "@teamgate/mcp";

const { parseError, invalidRequest, methodNotFound, invalidParams, internalError } = errorCodes;
const { headerMismatch, missingCapability, unsupportedVersion } = errorCodes;

type Shape = readonly [status: number, code: number, meaning: string];
type Shapes = Readonly<Record<string, Shape>>;

export const callerReasons = {
  host_not_allowed: [403, invalidRequest, "The edge does not answer to the name in `Host`"],
  origin_not_allowed: [403, invalidRequest, "The request comes from a web page that is not allowed"],
  route_not_found: [404, invalidRequest, "No team, group or server has that id"],
  route_forbidden: [403, invalidRequest, "The route is closed. `teamgate route` says why"],
  route_conflict: [409, invalidRequest, "Two servers of the group have a tool of the same name"],
  token_missing: [401, invalidRequest, "There is no bearer token"],
  token_invalid: [401, invalidRequest, "The key or token is unknown, revoked, expired or for another use"],
  agent_forbidden: [403, invalidRequest, "The agent is not in the team, or no server of the route is bound for it"],
} satisfies Shapes;

export const messageReasons = {
  http_method_not_allowed: [405, invalidRequest, "The method is not POST, nor GET or DELETE with a session"],
  not_acceptable: [406, invalidRequest, "The answer is a stream, which `Accept` does not allow"],
  request_too_large: [413, invalidRequest, "The body is past `--max-request-bytes`, or a part past its own limit"],
  unsupported_media_type: [415, invalidRequest, "The body is compressed, or is not `application/json`"],
  invalid_json: [400, parseError, "The body is not JSON in UTF-8"],
  json_too_deep: [400, invalidRequest, "The body is nested past `--max-json-depth`"],
  too_many_keys: [400, invalidRequest, "An object that the edge has to read has more than 1,000 keys"],
  invalid_message: [400, invalidRequest, "It is not JSON-RPC 2.0"],
  ambiguous_key: [400, invalidRequest, "A key is repeated, or differs from another only in letter case"],
  invalid_batch: [400, invalidRequest, "The revision has no batches, or this one's size or a message is not allowed"],
  invalid_meta: [400, invalidParams, "`params._meta` lacks what 2026-07-28 needs, or has a wrong log level"],
  header_mismatch: [400, headerMismatch, "An `Mcp-` header is missing, or differs from the body"],
  unsupported_version: [400, unsupportedVersion, "The request cannot be served in that revision"],
  missing_capability: [400, missingCapability, "The client did not declare the extension that this needs"],
  session_required: [400, invalidParams, "The method needs a session. Send `initialize` first"],
  session_not_found: [404, invalidRequest, "The session has ended, or is not this agent's. Send `initialize` again"],
  unknown_method: [200, methodNotFound, "The route has no such method. In 2026-07-28, the status is 404"],
} satisfies Shapes;

export const requestReasons = {
  unknown_tool: [200, invalidParams, "The tool does not exist or awaits review, or its server is not bound"],
  unknown_prompt: [200, invalidParams, "The prompt does not exist or awaits review, or its server is not bound"],
  unknown_resource: [200, invalidParams, "No server of the route could have that URI"],
  unknown_task: [200, invalidParams, "The agent has no task with that id"],
  not_in_allowlist: [200, invalidParams, "The agent's allowlist leaves it out"],
  denied_by_policy: [200, invalidParams, "A guardrail denies it or, with `condition`, these arguments"],
  override_outdated: [200, invalidParams, "An override fixes an argument that the tool does not have. See `doctor`"],
  closed_to_apps: [200, invalidParams, "Another server's MCP App could read the resource. Use its server's own URL"],
  credential_missing: [200, invalidParams, "The server needs a credential, and none applies to this agent"],
  invalid_params: [200, invalidParams, "A parameter is missing or wrong. The message names it"],
  invalid_cursor: [200, invalidParams, "The cursor has expired, or is from another list"],
  invalid_state: [200, invalidParams, "`requestState` has expired, was used, or is another agent's or request's"],
  not_subscribable: [200, invalidParams, "The server offers no subscriptions"],
  too_many_subscriptions: [200, invalidParams, "It would be past `--max-subscriptions`"],
  caller_left: [200, invalidParams, "The caller left before it was sent. Only the log and the audit trail show this"],
} satisfies Shapes;

export const toolResultReasons = {
  unclear_dispatch: [200, invalidParams, "It is not clear which tool a dispatcher is to run. The message says why"],
  unreviewable_arguments: [200, invalidParams, "It needs an approval, and its arguments are too large or ambiguous"],
  too_many_held_calls: [200, invalidParams, "The agent has its limit of calls waiting for a decision"],
  approval_required: [200, invalidParams, "It began without an approval, and its next round needs one. Start again"],
  approval_pending: [200, invalidParams, "The call waits for a manager. Make it again once it is approved"],
  approval_rejected: [200, invalidParams, "A manager rejected it. The text has their note"],
  approval_used: [200, invalidParams, "An identical request, which waited beside it, took the approval"],
  approval_expired: [200, invalidParams, "The approval, or the request for one, has expired. A new call asks anew"],
  suspended: [200, invalidParams, "An emergency stop refused it, or cancelled it while it ran"],
  blocked_by_inspection: [
    200,
    invalidParams,
    "An inspection found something in the request or, after it ran, its reply",
  ],
  inspection_failed: [200, internalError, "The request or its reply must be inspected, and could not be"],
  budget_exhausted: [200, invalidParams, "A budget is used up, for `retryAfterMs`"],
  invalid_arguments: [200, invalidParams, "The arguments do not fit a REST API's operation, or compact mode's tool"],
} satisfies Shapes;

export const passingReasons = {
  too_many_failures: [429, invalidRequest, "The address sent too many unknown ids or keys. Good ones still work"],
  too_many_requests: [429, internalError, "The agent has its limit of open requests, or of their bytes"],
  too_many_calls: [429, internalError, "The agent has its limit of calls to this server, or of held requests"],
  edge_busy: [503, internalError, "The agent or its org holds its share of `--max-open-bytes`"],
  server_busy: [503, internalError, "The server is running its limit of calls"],
  breaker_open: [503, internalError, "The server has stopped answering, and is left alone for a while"],
  budget_unavailable: [503, internalError, "A budget covers the call, and the edge cannot count it just now"],
  budget_not_shared: [503, internalError, "A budget covers the call, and another edge has the counts"],
  audit_spool_full: [503, internalError, "The call cannot be recorded, as the spool is at `--max-spool-bytes`"],
  audit_spool_unwritable: [503, internalError, "The call cannot be recorded, as the disk is full or fails"],
  unavailable: [503, internalError, "The edge has no lease, or cannot reach the control plane or, for a task, Redis"],
} satisfies Shapes;

export const failureReasons = {
  upstream_undiscovered: [200, internalError, "No discovery of the server has succeeded yet"],
  upstream_token_failed: [200, internalError, "The gateway got no access token for the server"],
  upstream_unreachable: [200, internalError, "The gateway could not connect to the server"],
  upstream_unauthorized: [200, internalError, "The server refused the gateway's credential, not the agent's key"],
  upstream_forbidden: [200, internalError, "The server does not allow this with the gateway's credential"],
  upstream_redirected: [200, internalError, "The server's redirect leaves its origin, or drops the request"],
  upstream_http_error: [200, internalError, "The server gave another HTTP error, perhaps with `retryAfterMs`"],
  upstream_error: [200, internalError, "The server refused the gateway's handshake, headers or revision"],
  upstream_bad_reply: [200, internalError, "The server's reply was not MCP. The call may have run"],
  upstream_reply_too_large: [200, internalError, "The server's reply was past a limit. The call may have run"],
  upstream_timeout: [200, internalError, "The server did not answer in time. The call may have run"],
  upstream_disconnected: [200, internalError, "The connection broke before the answer. The call may have run"],
  session_ended: [200, internalError, "The client's session ended during the call, which may have run"],
  input_failed: [200, internalError, "The server needed input, and did not get it. The call may have run"],
  internal: [500, internalError, "A fault in the edge itself. Its log has the details"],
} satisfies Shapes;

export const edgeReasons = {
  ...callerReasons,
  ...messageReasons,
  ...requestReasons,
  ...toolResultReasons,
  ...passingReasons,
  ...failureReasons,
};

export type EdgeReason = keyof typeof edgeReasons;

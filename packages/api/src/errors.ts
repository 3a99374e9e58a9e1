import { Code, ConnectError } from "@connectrpc/connect";
import { ErrorInfoSchema } from "./schemas.ts";

/** Every reason that the control plane gives, with its code and meaning. Reasons are stable; messages are not. */
export const errorReasons = {
  token_missing: [Code.Unauthenticated, "The request has no bearer token."],
  token_invalid: [Code.Unauthenticated, "The token is unknown, revoked, expired or of the wrong kind."],
  too_many_failures: [Code.ResourceExhausted, "This address sent too many bad tokens."],
  csrf_failed: [Code.PermissionDenied, "A request with a session cookie lacks its CSRF token, or has another origin."],
  role_required: [Code.PermissionDenied, "The caller's roles do not allow this."],
  self_approval: [Code.PermissionDenied, "The caller asked for this binding or call, so someone else must decide it."],
  person_only: [Code.PermissionDenied, "Only the person may do this, with a personal token."],
  rpc_undeclared: [Code.PermissionDenied, "The RPC does not declare who may call it."],
  invalid_request: [Code.InvalidArgument, "The request cannot be decoded, or breaks a rule of the schema."],
  invalid_page_token: [Code.InvalidArgument, "The page token is not one that this RPC gave out."],
  invalid_url: [Code.InvalidArgument, "The URL is malformed, or is not HTTP or HTTPS."],
  secret_in_url: [Code.InvalidArgument, "The URL has user info, or a query parameter that looks like a secret."],
  secret_in_header: [Code.InvalidArgument, "The name or the value of a plain header looks like a secret."],
  invalid_auth_settings: [
    Code.InvalidArgument,
    "The OAuth settings, headers or named secrets do not fit the auth mode, or each other.",
  ],
  invalid_credential_mode: [Code.InvalidArgument, "`require_per_agent` needs the mode `per_agent`."],
  invalid_secret: [Code.InvalidArgument, "The secret cannot be sent in a header, or does not fit its use."],
  invalid_keys: [Code.InvalidArgument, "The keys are not a JWK set of public signing keys."],
  unreviewable_arguments: [Code.InvalidArgument, "A held call's arguments are too large, or are ambiguous."],
  invalid_openapi: [Code.InvalidArgument, "The OpenAPI document cannot be read, or does not go with the transport."],
  invalid_org_file: [Code.InvalidArgument, "The org file breaks its schema, or names something that is not there."],
  too_many_changes: [Code.ResourceExhausted, "The org file takes more writes or time than one transaction may."],
  not_found: [Code.NotFound, "The org has nothing with that id."],
  name_taken: [Code.AlreadyExists, "Something of the same kind already has that name."],
  subject_taken: [Code.AlreadyExists, "That subject already stands for another agent or member."],
  binding_exists: [Code.AlreadyExists, "The unit already has a binding of that server."],
  confirmation_required: [Code.FailedPrecondition, "The write loses something, and the request did not confirm that."],
  stale_etag: [Code.FailedPrecondition, "A thing that `Teamgate-If-Match` names has changed, or was deleted."],
  stale_plan: [Code.FailedPrecondition, "The org, the file or the options have changed since the plan."],
  assertion_failed: [Code.FailedPrecondition, "An assertion of the org file would not hold."],
  wrong_status: [Code.FailedPrecondition, "What is approved cannot be rejected, only revoked."],
  server_not_approved: [Code.FailedPrecondition, "Nothing is sent to a server before an admin approves it."],
  definition_not_offered: [Code.FailedPrecondition, "The server does not offer a definition with that digest now."],
  transport_unsupported: [Code.FailedPrecondition, "The server's transport is SSE or stdio, which need the bridge."],
  outside_server_limit: [Code.FailedPrecondition, "The server's approval is limited to other subtrees."],
  wrong_grant_type: [Code.FailedPrecondition, "Only a server with the grant type `authorization_code` is connected."],
  not_bound: [Code.FailedPrecondition, "No binding gives that server to the unit or agent."],
  nothing_to_backfill: [Code.FailedPrecondition, "There is no org fallback, or no binding would get a copy."],
  unit_cycle: [Code.FailedPrecondition, "A unit cannot move below itself."],
  unit_too_deep: [Code.FailedPrecondition, "The tree of units would be deeper than its limit."],
  detector_in_use: [Code.FailedPrecondition, "An inspection still names the detector."],
  unit_not_empty: [Code.FailedPrecondition, "The unit still has child units, agents or bindings."],
  suspended: [Code.FailedPrecondition, "A suspension stops this, or the write would lift one on the side."],
  not_in_unit: [Code.FailedPrecondition, "The agent is not directly in that unit."],
  last_unit: [Code.FailedPrecondition, "An agent is always in at least one unit."],
  agent_offboarded: [Code.FailedPrecondition, "The agent was offboarded, which is final."],
  personal_agent: [Code.FailedPrecondition, "A personal agent follows its person, and nobody else can act as it."],
  not_a_person: [Code.FailedPrecondition, "A member that is a service does not sign in."],
  no_provider: [Code.FailedPrecondition, "The org has no identity provider."],
  provider_decides: [Code.FailedPrecondition, "The org's identity provider signs people in, or gave that role."],
  last_admin: [Code.FailedPrecondition, "An org always keeps one admin."],
  last_operator: [Code.FailedPrecondition, "An instance always keeps one operator."],
  operator_not_admin: [Code.FailedPrecondition, "An operator is always an admin."],
  root_key_missing: [Code.FailedPrecondition, "A running control plane does not have the new root key."],
  root_key_reused: [Code.FailedPrecondition, "That key was the root key before."],
  held_call_closed: [Code.FailedPrecondition, "The held call was used or rejected, or has expired."],
  held_call_outdated: [Code.FailedPrecondition, "Access has changed, so that the held call could not run."],
  too_many_held_calls: [Code.ResourceExhausted, "The agent has its limit of calls waiting for a decision."],
  no_such_record: [Code.FailedPrecondition, "The audit log has no record at that place, or no longer."],
  lease_released: [Code.FailedPrecondition, "That edge id gave up its lease, or belongs to another token."],
  edge_outdated: [Code.FailedPrecondition, "The edge is too old to enforce all that it may be sent."],
  encryption_required: [Code.FailedPrecondition, "An edge on another host called without TLS."],
  unavailable: [Code.Unavailable, "The database is away, busy, read-only or full, or the control plane is stopping."],
  internal: [Code.Internal, "A fault in the control plane. Its log has the details."],
} as const satisfies Record<string, readonly [Code, string]>;

export type ErrorReason = keyof typeof errorReasons;

/** An error for the caller. The message says what to do, and never holds a secret. */
export function refusal(reason: ErrorReason, message: string): ConnectError {
  return new ConnectError(message, errorReasons[reason][0], undefined, [{ desc: ErrorInfoSchema, value: { reason } }]);
}

/** The stable reason of an error from the control plane, if that is what it is. */
export function reasonOf(error: unknown): string | undefined {
  return error instanceof ConnectError ? error.findDetails(ErrorInfoSchema)[0]?.reason : undefined;
}

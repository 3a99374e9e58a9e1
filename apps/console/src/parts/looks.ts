// How each state of the API is worded and shown.
import {
  AnnotationMatch,
  ApprovalStatus,
  AuditOutcome,
  AuthMode,
  BindingSource,
  CallOutcome,
  GrantType,
  GridCell,
  HeldCallStatus,
  IdentityRung,
  MemberKind,
  OrgRole,
  PolicyAction,
  RouteStatus,
  ServerHealth,
  Severity,
  StepOutcome,
  Transport,
  UnitRole,
  Visibility,
} from "@teamgate/api";
import {
  ArrowDown,
  Ban,
  Bot,
  Building2,
  Check,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleX,
  Clock,
  EyeOff,
  Hand,
  House,
  Info,
  KeyRound,
  Lock,
  LockOpen,
  Minus,
  OctagonPause,
  Send,
  Share2,
  Split,
  TriangleAlert,
  UserCheck,
  Users,
} from "lucide-react";
import type { Look, Tone } from "../ui/badge.tsx";

type Looks = Readonly<Record<number, Look>>;
type Words = Readonly<Record<number, Pick<Look, "label" | "help">>>;

function look(label: string, tone: Tone, icon: Look["icon"], help?: string): Look {
  return { label, tone, icon, help };
}

export const statuses: Looks = {
  [ApprovalStatus.PENDING]: look("Pending", "warn", Clock),
  [ApprovalStatus.APPROVED]: look("Approved", "good", CircleCheck),
  [ApprovalStatus.REJECTED]: look("Rejected", "plain", CircleX),
  [ApprovalStatus.REVOKED]: look("Revoked", "bad", Ban),
};

export const rungs: Looks = {
  [IdentityRung.UNSPECIFIED]: look("No credential", "bad", KeyRound, "Calls are denied until one is set."),
  [IdentityRung.NONE]: look("Anonymous", "plain", LockOpen, "The server takes no credential."),
  [IdentityRung.ORG]: look("Org fallback", "warn", Building2, "The server sees one identity for the whole org."),
  [IdentityRung.TEAM]: look("Team", "info", Users, "The server sees the team's credential."),
  [IdentityRung.AGENT]: look("Per agent", "good", Bot, "The server sees each agent's own credential."),
};

export const delegated = look(
  "Delegated",
  "good",
  UserCheck,
  "The credential is exchanged for a token in the agent's name.",
);
export const leftOut = look("Left out", "plain", Ban);

export const sources: Looks = {
  [BindingSource.OWN]: look("Own", "plain", House),
  [BindingSource.INHERITED]: look("Inherited", "plain", ArrowDown),
  [BindingSource.SHARED]: look("Shared", "plain", Share2),
};

export const healths: Looks = {
  [ServerHealth.UNKNOWN]: look("Not checked", "plain", CircleDashed, "Its tools have not been discovered yet."),
  [ServerHealth.HEALTHY]: look("Healthy", "good", CircleCheck, "The last discovery of its tools succeeded."),
  [ServerHealth.DEGRADED]: look("Degraded", "warn", TriangleAlert, "Discovery fails with some credentials."),
  [ServerHealth.FAILING]: look("Failing", "bad", CircleAlert, "Discovery fails. The last good catalog is kept."),
};

export const cells: Looks = {
  [GridCell.ALLOWED]: look("Allowed", "good", Check),
  [GridCell.APPROVAL_REQUIRED]: look("Approval", "warn", Hand, "A call needs a person's approval."),
  [GridCell.CONDITIONAL]: look("Conditional", "info", Split, "Allowed, unless a call's arguments meet a condition."),
  [GridCell.CONDITIONAL_APPROVAL]: look(
    "Conditional",
    "warn",
    Hand,
    "A call needs approval, and its arguments can get it denied.",
  ),
  [GridCell.NOT_BOUND]: look("Not bound", "plain", Minus, "Denied: no binding gives the team this server."),
  [GridCell.NOT_IN_ALLOWLIST]: look("Deselected", "plain", Minus, "Denied: the agent's allowlist leaves it out."),
  [GridCell.DENIED_BY_POLICY]: look("Denied", "bad", Ban, "Denied by a guardrail."),
  [GridCell.CREDENTIAL_MISSING]: look("No secret", "plain", KeyRound, "Denied: there is no credential to present."),
  [GridCell.SUSPENDED]: look("Suspended", "bad", OctagonPause, "Denied until an emergency stop is lifted."),
  [GridCell.UNDISCOVERED]: look(
    "Not tried",
    "plain",
    CircleDashed,
    "The server has not been asked as this agent yet. For a service, choose the cell to ask.",
  ),
  [GridCell.UNKNOWN_TOOL]: look("Not listed", "plain", EyeOff, "The server has not listed it for this identity."),
};

export const actions: Looks = {
  [PolicyAction.ALLOW]: look("Allow", "good", Check, "Waives an approval asked for higher up. It never lifts a deny."),
  [PolicyAction.REQUIRE_APPROVAL]: look("Require approval", "warn", Hand, "A call does not run unless it is approved."),
  [PolicyAction.DENY]: look("Deny", "bad", Ban, "Hides the tools and refuses calls. Nothing below can lift it."),
};

export const enforced = look("Enforced", "plain", Lock, "No allow waives it, and only an admin changes it.");

export const annotations: Words = {
  [AnnotationMatch.READ_ONLY]: { label: "Read-only" },
  [AnnotationMatch.NOT_READ_ONLY]: { label: "Not read-only" },
  [AnnotationMatch.DESTRUCTIVE]: { label: "Destructive" },
  [AnnotationMatch.NOT_DESTRUCTIVE]: { label: "Not destructive" },
  [AnnotationMatch.IDEMPOTENT]: { label: "Idempotent" },
  [AnnotationMatch.NOT_IDEMPOTENT]: { label: "Not idempotent" },
  [AnnotationMatch.OPEN_WORLD]: { label: "Open-world" },
  [AnnotationMatch.NOT_OPEN_WORLD]: { label: "Not open-world" },
};

export const stepOutcomes: Looks = {
  [StepOutcome.CONDITIONAL]: look("depends on the arguments", "info", Split),
  [StepOutcome.PASSED]: look("passed", "good", CircleCheck),
  [StepOutcome.HELD]: look("held for approval", "warn", Hand),
  [StepOutcome.FAILED]: look("failed", "bad", CircleX),
  [StepOutcome.SKIPPED]: look("skipped", "plain", CircleDashed),
};

export const routeStatuses: Looks = {
  [RouteStatus.OPEN]: look("Serving", "good", CircleCheck),
  [RouteStatus.FORBIDDEN]: look("Refused (403)", "bad", Ban),
  [RouteStatus.CONFLICT]: look("Refused (409)", "bad", Ban),
};

export const severities: Looks = {
  [Severity.INFO]: look("Note", "info", Info),
  [Severity.WARNING]: look("Warning", "warn", TriangleAlert),
  [Severity.ERROR]: look("Error", "bad", CircleAlert),
};

export const callOutcomes: Looks = {
  [CallOutcome.OK]: look("OK", "good", Check),
  [CallOutcome.ERROR]: look("Error", "warn", TriangleAlert, "The server answered with an error."),
  [CallOutcome.FAILED]: look("Failed", "warn", CircleAlert, "The server gave no usable answer."),
  [CallOutcome.CANCELLED]: look("Cancelled", "plain", CircleX),
  [CallOutcome.REFUSED]: look("Refused", "bad", Ban, "Nothing was sent to a server."),
  [CallOutcome.UNKNOWN]: look("Unknown", "plain", CircleHelp, "The edge died before the call ended. It may have run."),
};

export const changeOutcomes: Looks = {
  [AuditOutcome.DONE]: look("Done", "good", Check),
  [AuditOutcome.REFUSED]: look("Refused", "bad", Ban),
};

export const heldStatuses: Looks = {
  [HeldCallStatus.PENDING]: look("Waiting", "warn", Hand),
  [HeldCallStatus.APPROVED]: look("Approved", "good", CircleCheck),
  [HeldCallStatus.REJECTED]: look("Rejected", "bad", CircleX),
  [HeldCallStatus.USED]: look("Sent", "info", Send),
  [HeldCallStatus.EXPIRED]: look("Expired", "plain", Clock),
};

export const visibilities: Words = {
  [Visibility.INHERIT_DOWN]: {
    label: "This team and below",
    help: "Every team below gets the server, and its secret.",
  },
  [Visibility.PRIVATE]: { label: "This team only", help: "No other team gets the server through this binding." },
  [Visibility.SHARED_SIBLINGS]: {
    label: "This team and its siblings",
    help: "Teams with the same parent get the server, and its secret.",
  },
};

export const authModes: Words = {
  [AuthMode.NONE]: { label: "None", help: "The server takes no credential." },
  [AuthMode.BEARER]: { label: "Bearer token", help: "A token or API key, which each team or agent sets later." },
  [AuthMode.OAUTH2]: { label: "OAuth 2", help: "Teamgate gets tokens from an authorization server." },
  [AuthMode.XAA]: { label: "Cross-app access", help: "Your identity provider vouches for each agent." },
};

export const grantTypes: Words = {
  [GrantType.TOKEN_EXCHANGE]: { label: "Token exchange" },
  [GrantType.CLIENT_CREDENTIALS]: { label: "Client credentials" },
  [GrantType.AUTHORIZATION_CODE]: { label: "Authorization code" },
};

export const transports: Words = {
  [Transport.STREAMABLE_HTTP]: { label: "Streamable HTTP" },
  [Transport.OPENAPI]: { label: "A REST API, by its OpenAPI document" },
  [Transport.SSE]: { label: "SSE, which is not served" },
  [Transport.STDIO]: { label: "stdio, which is not served" },
};

export const memberKinds: Words = {
  [MemberKind.PERSON]: { label: "Person", help: "Signs in to the console, and from MCP clients." },
  [MemberKind.SERVICE]: { label: "Service", help: "Calls the API with a token." },
};

export const orgRoles: Words = {
  [OrgRole.NONE]: { label: "No org role", help: "Only their roles in teams count." },
  [OrgRole.AUDITOR]: { label: "Auditor", help: "Reads everything, and changes nothing." },
  [OrgRole.ADMIN]: { label: "Admin", help: "Approves servers, and may change anything." },
};

export const unitRoles: Words = {
  [UnitRole.MEMBER]: { label: "Member", help: "Sees the team, and may request servers for it." },
  [UnitRole.MANAGER]: { label: "Manager", help: "Governs the team and all teams below it." },
};

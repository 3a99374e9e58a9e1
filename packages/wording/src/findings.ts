import { type CallRecord, Direction, InspectionAction, type InspectionFinding } from "@teamgate/api";

const deeds: Readonly<Record<InspectionAction, string>> = {
  [InspectionAction.UNSPECIFIED]: "found",
  [InspectionAction.MONITOR]: "found",
  [InspectionAction.REDACT]: "redacted",
  [InspectionAction.REQUIRE_APPROVAL]: "held",
  [InspectionAction.BLOCK]: "blocked",
};

/** Such as `redacted secrets, found emails`. Empty for a call without findings. */
export function foundIn({ findings }: Pick<CallRecord, "findings">): string {
  return [...new Set(findings.map(({ action, detector }) => `${deeds[action]} ${detector}`))].join(", ");
}

/** Such as `redacted GitHub token (secrets) in result.content[0].text, digest 1f…`. */
export function describeFinding({ action, kind, detector, direction, place, digest }: InspectionFinding): string {
  const where = place || (direction === Direction.RESULTS ? "the reply" : "the request");
  return `${deeds[action]} ${kind} (${detector}) in ${where}${digest && `, digest ${digest}`}`;
}

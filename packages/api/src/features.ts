/**
 * What a view can ask of an edge, beyond what every version enforces. An edge ignores fields that it does not know, so
 * one that lacks any of these gets no lease. Add a name with each new restriction that the edge must carry out.
 */
export const enforcedFeatures: readonly string[] = [
  "suspensions",
  "dispatchers",
  "upstream_headers",
  "tool_overrides",
  "recordings",
  "inspections",
  "openapi",
  "shared_views",
  "flow_rules",
];

/** Those without which an edge cannot ask a control plane for views. An edge takes no lease from one that lacks any. */
export const neededOfControlPlane: readonly string[] = ["shared_views"];

// What only some records have. A new key needs no migration and no new spool format, and the hash of a record without
// it stays as it is. A control plane stores and exports the keys that it does not know. Values are JSON.

/** Something that an inspection found. It never holds the value. */
export interface RecordedFinding {
  readonly detector: string;
  readonly kind: string;
  readonly direction: "arguments" | "results";
  readonly place: string;
  readonly digest: string;
  readonly action: "monitor" | "redact" | "require_approval" | "block";
  readonly inspectionId: string;
}

/** A call whose result marked an agent. The time is in ISO 8601. */
export type MarkingCall = {
  readonly label: "private" | "untrusted";
  readonly serverName: string;
  readonly tool: string;
  readonly requestId: string;
  readonly readAt: string;
};

/** A monitored guardrail that would have stopped the call. */
export interface MonitoredVerdict {
  readonly policyId: string;
  readonly verdict: "require_approval" | "deny";
  /** Why its condition had no answer. With `untried`, the edge was too busy to find out. */
  readonly fault?: "ambiguous" | "error" | "too_costly" | "untried";
}

/** Details of one call. They are stored with each record that has them. */
export interface CallDetails {
  /** Only in the spool. The control plane seals it, with the arguments, apart from the record. */
  readonly result?: { readonly text: string; readonly cut: boolean };
  /** What the control plane has sealed. */
  readonly recorded?: readonly ("arguments" | "results")[];
  readonly monitored?: readonly MonitoredVerdict[];
  /** Where a flow rule held or denied the call: what the agent had read. */
  readonly markedBy?: readonly MarkingCall[];
  readonly findings?: readonly RecordedFinding[];
  /** How many more there were than the record keeps. */
  readonly findingsLeftOut?: number;
  readonly [key: string]: unknown;
}

/** Details that many calls of a caller have in common. They are stored once for those. */
export interface CallerDetails {
  readonly [key: string]: unknown;
}

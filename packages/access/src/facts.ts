import type { BindingSettings } from "./binding-settings.ts";

export type Status = "pending" | "approved" | "rejected" | "revoked";
export type Transport = "streamable_http" | "sse" | "stdio" | "openapi";
export type AuthMode = "none" | "bearer" | "oauth2" | "xaa";
export type Action = "allow" | "require_approval" | "deny";
type Hint = "read_only" | "destructive" | "idempotent" | "open_world";
export type Annotation = Hint | `not_${Hint}`;

/** What an agent takes on from a result. */
export type Mark = "private" | "untrusted";
export type Label = Mark | "outbound";

/** All the labels of the tools that fit a pattern. An empty list says that they have none. */
export interface ToolLabels {
  readonly pattern: string;
  readonly labels: readonly Label[];
}

interface Unit {
  readonly id: string;
  readonly parentId: string | null;
}

/** A tool's annotations, as far as its pinned definition has them. */
export interface ToolHints {
  readonly readOnlyHint?: boolean;
  readonly destructiveHint?: boolean;
  readonly idempotentHint?: boolean;
  readonly openWorldHint?: boolean;
}

/** Where a dispatcher, a tool that runs others by name, has a call in its arguments. */
export interface DispatchShape {
  /** It holds a call, or a list of calls. Empty if the other two keys are at the top. */
  readonly callsKey: string;
  readonly nameKey: string;
  /** Empty if the arguments stand beside the name. */
  readonly argumentsKey: string;
  /** Only the schema suggests it, so the name may well be no tool's. */
  readonly presumed?: boolean;
}

export interface Server {
  readonly id: string;
  readonly name: string;
  readonly status: Status;
  readonly transport: Transport;
  readonly authMode: AuthMode;
  /** Its credentials are exchanged for tokens in an agent's name, so each agent has a catalog of its own. */
  readonly delegated?: boolean;
  /** The subtrees that its approval is limited to, or null for no limit. */
  readonly limitUnitIds: readonly string[] | null;
  /** The union of its catalogs. */
  readonly tools: readonly string[];
  /** By tool name. */
  readonly annotations?: ReadonlyMap<string, ToolHints>;
  /** By tool name. */
  readonly dispatchers?: ReadonlyMap<string, readonly DispatchShape[]>;
  readonly toolLabels?: readonly ToolLabels[];
}

export interface Binding extends BindingSettings {
  readonly id: string;
  readonly serverId: string;
  readonly unitId: string;
  readonly status: Status;
  readonly approvedByAdmin: boolean;
  /** Lower is older. */
  readonly sequence: number;
}

export interface AllowlistEntry {
  readonly serverId: string;
  /** Null for the whole server. */
  readonly tool: string | null;
}

export interface Agent {
  readonly id: string;
  readonly unitIds: readonly string[];
  /** Null inherits everything; an empty list allows nothing. */
  readonly allowlist: readonly AllowlistEntry[] | null;
}

/**
 * A guardrail. With neither a unit nor an agent, it is the org's. With both, it is a unit's flow rule that follows that
 * agent into its other units.
 */
export interface Rule {
  readonly id: string;
  /** Null for every server, also those registered later. */
  readonly serverId: string | null;
  readonly unitId: string | null;
  readonly agentId: string | null;
  readonly pattern: string;
  readonly except: readonly string[];
  /** It matches only the tools that have all of these. */
  readonly annotations?: readonly Annotation[];
  /** Likewise. */
  readonly labels?: readonly Label[];
  /** With any, it is a flow rule: as if absent unless the agent has all of these marks. Never on an allow. */
  readonly after?: readonly Mark[];
  /** For a flow rule, how long a mark counts after the last read. */
  readonly quietSeconds?: number;
  /** CEL over `args`, or empty. While it is false, the rule is as if absent. Never on an allow. */
  readonly condition?: string;
  readonly action: Action;
  /** A `require_approval` that no allow waives. */
  readonly enforced?: boolean;
  /** It decides nothing, and is named in the record of each call that it would have stopped. Never on an allow. */
  readonly monitor?: boolean;
  /** Words for the agent whose call it stops, and for that agent's person. */
  readonly message?: string;
}

/** An emergency stop. It names at most one of an agent, a unit and a server. With none, it is the org's. */
export interface Suspension {
  readonly id: string;
  readonly agentId: string | null;
  /** It holds for the units below too. */
  readonly unitId: string | null;
  readonly serverId: string | null;
  /** A pattern, or null for all tools, prompts and resources. */
  readonly tool: string | null;
}

/** What the org or a unit changes of one tool. An empty text leaves that part as it is. */
export interface Override {
  readonly id: string;
  readonly serverId: string;
  readonly unitId: string | null;
  readonly tool: string;
  readonly name: string;
  readonly description: string;
  /** A JSON object. */
  readonly fixedArguments: string;
  /** By the digest of each catalog that lists the tool, the fixed keys that its definition there lacks. */
  readonly undeclared?: Readonly<Record<string, readonly string[]>>;
}

/** What all the overrides over a caller make of one tool. */
export interface ToolShape extends Pick<Override, "name" | "description"> {
  /** A JSON object, in which an earlier member wins. */
  readonly fixed: string;
  /** It fixes an argument that the tool does not have. */
  readonly outdated: boolean;
}

/** That a secret exists. With neither a binding nor an agent, it is the org fallback. */
export interface Credential {
  readonly id: string;
  readonly serverId: string;
  readonly bindingId: string | null;
  readonly agentId: string | null;
}

/** What one credential discovered. A server that needs no credential has one catalog, under null. */
export interface Catalog {
  readonly serverId: string;
  readonly credentialId: string | null;
  /** For a delegated identity, whom it discovered as. Without an agent, it is what any of them found. */
  readonly agentId?: string | null;
  readonly digest?: string | null;
  readonly tools: readonly string[];
}

/** One org, or any part of it that holds everything bearing on the units, servers and agents asked about. */
export interface Facts {
  readonly units: readonly Unit[];
  readonly servers: readonly Server[];
  readonly bindings: readonly Binding[];
  readonly rules: readonly Rule[];
  readonly credentials: readonly Credential[];
  readonly catalogs: readonly Catalog[];
  readonly suspensions?: readonly Suspension[];
  readonly overrides?: readonly Override[];
}

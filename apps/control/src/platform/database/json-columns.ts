import type { DispatchShape, ToolLabels } from "@teamgate/access";
import type { OperationPick } from "@teamgate/access/operation-pick";
import type { MarkingCall } from "@teamgate/audit";
import type { Operation } from "@teamgate/openapi/compile";
import type { JWK } from "jose";

/** What each JSON column holds, by the column's name. The catalog cannot say, so the generated types look it up here. */
export interface JsonColumns {
  bridgeLink: BridgeLink;
  bridgeReport: BridgeReport;
  decidedBy: Actor;
  dispatcherSettings: readonly DispatcherSetting[];
  frame: Frame;
  issuedBy: Actor;
  markedBy: readonly MarkingCall[];
  namedSecrets: readonly NamedSecret[];
  oauth: OAuthSettings;
  openapi: OpenApiSettings;
  operations: readonly Operation[];
  pinnedBy: Actor;
  plainHeaders: readonly PlainHeader[];
  publicJwk: JWK;
  registeredBy: Actor;
  requestedBy: Actor;
  setBy: Actor;
  toolLabels: readonly ToolLabels[];
}

/** Who did something, as it is stored. It keeps the name that the member had then. */
export type Actor = { readonly memberId: string; readonly name: string };

/** How a client's secret is shown to a token endpoint. */
export type ClientAuth = "basic" | "post";

export type OAuthSettings = {
  readonly tokenUrl: string;
  readonly grantType: "token_exchange" | "client_credentials" | "authorization_code";
  readonly scopes: string[];
  readonly issuer: string;
  readonly audience: string;
  readonly clientAuth: ClientAuth | null;
  /** Each is `name=value`. Absent if there are none. */
  readonly authorizationParams?: string[];
};

/** Where a REST API's document is: at `url`, or else stored, with this digest. */
export type OpenApiSettings = { readonly url: string; readonly sha256: string; readonly pick: OperationPick };

export type PlainHeader = { readonly name: string; readonly value: string };

/** Where the value that a credential holds under `name` is sent. `key` names the header or the query parameter. */
export type NamedSecret = {
  readonly name: string;
  readonly place: "bearer" | "header" | "query" | "variable";
  readonly key: string;
};

/** An admin's setting for one tool: a declared dispatcher, or without a shape a dismissed one. */
export interface DispatcherSetting {
  readonly tool: string;
  readonly shape: DispatchShape | null;
}

/** The parts of a catalog that change without review. They can hold only fixed words and digits. */
export type Frame = {
  readonly protocolVersion: string;
  readonly capabilitiesJson: string;
  readonly version: string;
  /** Only of a REST API. */
  readonly routes?: readonly string[];
};

/** Where a bridge listens, and which of its runs said so. */
type BridgeLink = { readonly url: string; readonly runId: string };

/** What a bridge last said of a server. `entry` is absent if its file has none for it. Times are in ISO 8601. */
export type BridgeReport = {
  readonly at: string;
  readonly entry?: {
    readonly name: string;
    readonly secretNames: string[];
    readonly sandboxed: boolean;
    readonly processes: number;
    readonly failure?: { readonly what: string; readonly stderr: string[]; readonly at: string };
  };
};

import type { Conditional, MetFlow } from "@teamgate/access";
import { type IdentityRung, Verdict, type ViewTool } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";

export interface FlowRule extends Conditional {
  readonly id: string;
}

/** A tool with the verdict of one call. */
export type CalledTool = ViewTool & {
  /** For a dispatcher: the tools that the call asks it to run. */
  readonly innerTools?: readonly string[];
  /** The flow rules that its arguments meet. The verdict is without them until the agent's marks are known. */
  readonly flows?: readonly MetFlow<FlowRule>[];
  /** Present if overrides or a redaction change the arguments: those that the server gets, and what was fixed in them. */
  readonly final?: { readonly args: Json; readonly fixed: string | undefined };
  /** What an inspection found, if that needs an approval. */
  readonly heldFor?: string;
};

/** What refusals, records and limits need to know of a server, as it is bound for one agent. */
export interface TargetServer {
  readonly id: string;
  readonly name: string;
  /** A digest of the server's URL and credential. It changes with either. */
  readonly identity: string;
  readonly actingUnitId: string;
  readonly bindingId: string;
  readonly identityRung: IdentityRung;
  /** Patterns of the tools whose payloads are recorded. Absent where none are. */
  readonly recordedArguments?: readonly string[];
  readonly recordedResults?: readonly string[];
  /** Guardrails' messages for the agent, by id. The empty key is for prompts and resources. */
  readonly messages?: Readonly<Record<string, string>>;
}

/** The server, and the tool, prompt or resource, that a request turned out to be about. */
export interface Target {
  readonly server: TargetServer;
  readonly tool?: CalledTool;
  /** The name, URI or task id as the server knows it. */
  readonly name?: string;
}

/** Whether a call may be sent only after a manager has approved it. */
export function needsApproval({ tool }: Pick<Target, "tool">): boolean {
  return tool?.verdict === Verdict.REQUIRE_APPROVAL;
}

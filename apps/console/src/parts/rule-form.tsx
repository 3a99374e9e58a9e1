import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  type AnnotationMatch,
  PolicyAction,
  type SetToolPolicyRequest,
  type SetToolPolicyRequestSchema,
  type SetToolPolicyResponse,
  ToolLabel,
  type ToolPolicy,
} from "@teamgate/api";
import { count, toolLabels, visible } from "@teamgate/wording";
import { Pencil, Plus } from "lucide-react";
import { type ReactNode, useId } from "react";
import { api } from "../api/client.ts";
import { useViewer } from "../api/viewer.ts";
import { Action } from "../ui/dialogs.tsx";
import { useEdited } from "../ui/edited.tsx";
import { Checklist, Choice, Field, Flag, optionsOf } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";
import { Notice } from "../ui/states.tsx";
import { Untrusted } from "../ui/text.tsx";
import { Preview } from "./impact/preview.tsx";
import { actions, annotations } from "./looks.ts";

export interface RuleTarget {
  /** Without a server id, `children` must have a field named `server`. */
  readonly serverId?: string;
  readonly scope: SetToolPolicyRequest["scope"];
  /** Whom the guardrail applies to, in words. */
  readonly holdsFor: string;
  /** Tool names to suggest while the user types a pattern. */
  readonly tools?: readonly string[];
}

export function ownerOf(policy: ToolPolicy): string {
  return policy.ownerName || "the org";
}

const labelOptions = Object.entries(toolLabels).map(([label, value]) => ({ label, value }));

function labelsIn(values: Values, name: string): ToolLabel[] {
  return values.all(name).map((value) => Number(value) as ToolLabel);
}

/** Builds the request. Unedited exceptions are sent as stored and not split again, since a name may hold a comma. */
function requestOf(
  { serverId, scope }: RuleTarget,
  policy: ToolPolicy | undefined,
  values: Values,
): MessageInitShape<typeof SetToolPolicyRequestSchema> {
  const allServers = policy?.allServers ?? values.flag("allServers");
  return {
    scope,
    allServers,
    replacePolicyId: policy?.id,
    beside: true,
    serverId: allServers ? "" : (serverId ?? values.text("server")),
    tool: policy?.tool ?? values.text("tool"),
    except: policy && !values.edited("except") ? policy.except : values.list("except"),
    action: values.choice<PolicyAction>("action"),
    condition: values.editedText("condition") ?? policy?.condition,
    annotations: values.all("annotations").map((value) => Number(value) as AnnotationMatch),
    labels: labelsIn(values, "labels"),
    after: labelsIn(values, "after"),
    quietSeconds: values.all("after").length > 0 ? Number(values.text("quietSeconds")) : 0,
    enforced: values.flag("enforced"),
    monitor: values.flag("monitor"),
    message: values.text("message"),
  };
}

/** Adds a guardrail, or changes `policy`. */
export function SetRule(props: RuleTarget & { policy?: ToolPolicy; children?: ReactNode }): ReactNode {
  const { holdsFor, tools = [], policy, children } = props;
  const button = policy
    ? ({
        label: "Edit the guardrail",
        of: visible(policy.tool),
        icon: Pencil,
        iconOnly: true,
        variant: "quiet",
      } as const)
    : { label: "Add a guardrail", icon: Plus };
  return (
    <Action
      {...button}
      title={button.label}
      submit="Save the guardrail"
      about={[policy]}
      effect={`It holds for ${holdsFor}${policy?.allServers ? ", on every server" : ""}, from the next call on. Their other guardrails stay. Nobody who stands lower than you can loosen a deny that you save.`}
      run={async (values) => outcomeOf(await api.policies.setToolPolicy(requestOf(props, policy, values)))}
    >
      {children}
      <RuleFields policy={policy} tools={tools} />
      <Preview of={(values) => ({ case: "setPolicy", value: requestOf(props, policy, values) })} />
    </Action>
  );
}

function RuleFields({ policy, tools }: { policy: ToolPolicy | undefined; tools: readonly string[] }): ReactNode {
  const { isAdmin } = useViewer();
  const listId = useId();
  const [action, setAction] = useEdited<number>(policy?.action ?? PolicyAction.DENY);
  return (
    <>
      <Field
        label="Tool or pattern"
        name="tool"
        defaultValue={policy?.tool}
        isReadOnly={Boolean(policy)}
        list={listId}
        placeholder="delete_*"
        help="* matches any run of characters."
        isRequired
        mono
        autoFocus
      />
      <datalist id={listId}>
        {tools.map((tool) => (
          <option key={tool} value={tool} />
        ))}
      </datalist>
      {!policy && <Flag name="allServers">On every server, also those registered later</Flag>}
      <Choice
        label="Action"
        name="action"
        options={optionsOf(actions).reverse()}
        value={action}
        onChange={(value) => setAction(Number(value))}
      />
      {isAdmin && action === PolicyAction.REQUIRE_APPROVAL && (
        <Flag name="enforced" initial={policy?.enforced}>
          Enforced: no allow waives it, and only an admin changes it
        </Flag>
      )}
      {action !== PolicyAction.ALLOW && (
        <Flag name="monitor" initial={policy?.monitor}>
          Monitor only: stop no call, and record those that it would have stopped
        </Flag>
      )}
      <Field
        label="Except (optional)"
        name="except"
        defaultValue={policy?.except.join(", ")}
        mono
        help="Patterns, with commas between them. To allow only some tools, deny * except those."
      />
      <Field
        label="Condition (optional)"
        name="condition"
        defaultValue={policy?.condition}
        placeholder="args.amount > 500"
        help="CEL over the call's arguments, for a deny or an approval. A call for which it cannot be evaluated is denied."
        mono
        multiline
      />
      <Field
        label="Message (optional)"
        name="message"
        defaultValue={policy?.message}
        placeholder="Open a ticket with Finance instead."
        help="The agent is told this when its call is denied or held. Its person and the approver see it too."
      />
      <details open={Boolean(policy?.labels.length || policy?.after.length)}>
        <summary>Match by labels, or by what the agent has read</summary>
        <Checklist
          label="Only tools with all of these labels"
          name="labels"
          options={labelOptions}
          initial={policy?.labels.map(String)}
        />
        <Checklist
          label="Only after the agent has read all of these"
          name="after"
          options={labelOptions.filter(({ value }) => value !== ToolLabel.OUTBOUND)}
          initial={policy?.after.map(String)}
          help="That makes it a flow rule, which no allow waives."
        />
        <Field
          label="Seconds for which a read counts"
          name="quietSeconds"
          defaultValue={String(policy?.quietSeconds || 3600)}
          pattern="[0-9]{1,7}"
        />
      </details>
      <details open={Boolean(policy?.annotations.length)}>
        <summary>Match by annotations</summary>
        <Checklist
          label="Only tools that are all of these"
          name="annotations"
          options={optionsOf(annotations)}
          initial={policy?.annotations.map(String)}
          help="By their pinned definitions. A tool that says nothing is destructive, open-world and not idempotent."
        />
      </details>
    </>
  );
}

function outcomeOf({ shadowedBy: [deny], matchedTools, warnings, dispatchers }: SetToolPolicyResponse): ReactNode {
  if (!deny && matchedTools > 0 && warnings.length === 0) {
    return `Saved the guardrail, which matches ${count(matchedTools, "tool")}`;
  }
  return (
    <>
      <p>The guardrail is saved, but it may not do what you meant.</p>
      {deny && (
        <Notice tone="warn">
          The deny of <Untrusted mono>{deny.tool}</Untrusted> for {ownerOf(deny)}, set by {deny.setBy?.name}, overrides
          it. A deny wins at any level.
        </Notice>
      )}
      {matchedTools === 0 && (
        <Notice tone="warn">
          It matches no known tool. Check the spelling: a pattern is over the server's own names, without its prefix.
          {dispatchers.length > 0 && " It does bind a tool of that name that a dispatcher is asked to run."}
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          <Untrusted>{warning}</Untrusted>
        </Notice>
      ))}
    </>
  );
}

import { PolicyAction, type ToolPolicy } from "@teamgate/api";
import { labelWord, visible } from "@teamgate/wording";
import type { ReactNode } from "react";
import { api } from "../api/client.ts";
import { useViewer } from "../api/viewer.ts";
import { Badge } from "../ui/badge.tsx";
import { DeleteAction } from "../ui/dialogs.tsx";
import { Byline, Untrusted } from "../ui/text.tsx";
import { Preview } from "./impact/preview.tsx";
import { LockLine } from "./lock.tsx";
import { actions, annotations, enforced } from "./looks.ts";
import { MonitorReport, PromoteRule } from "./monitored-rule.tsx";
import { ownerOf, type RuleTarget, SetRule } from "./rule-form.tsx";

interface RuleProps {
  readonly policy: ToolPolicy;
  /** Where an edit of the guardrail is saved. Absent when the viewer may not change it here. */
  readonly target?: RuleTarget;
  readonly inherited?: boolean;
  readonly children?: ReactNode;
}

export function Rule({ policy, target, inherited, children }: RuleProps): ReactNode {
  const mayLoosen = useViewer().mayLoosen(policy.lock, policy.agentId);
  const pattern = visible(policy.tool);
  const loosens = policy.action !== PolicyAction.ALLOW;
  return (
    <li className={inherited ? "locked" : undefined}>
      <div className="lines">
        <div className="row">
          <Badge look={actions[policy.action]} />
          <Untrusted mono>{policy.tool}</Untrusted>
          {policy.except.length > 0 && (
            <span className="soft">
              except <Untrusted mono>{policy.except.join(", ")}</Untrusted>
            </span>
          )}
          {policy.annotations.map((annotation) => (
            <span key={annotation} className="chip">
              {annotations[annotation]?.label}
            </span>
          ))}
          {policy.labels.map((label) => (
            <span key={label} className="chip">
              {labelWord(label)}
            </span>
          ))}
          {policy.after.length > 0 && (
            <span className="soft">after {policy.after.map(labelWord).join(" and ")} reads</span>
          )}
          {policy.allServers && <span className="chip">All servers</span>}
          {policy.enforced && <Badge quiet look={enforced} />}
          {policy.monitor && <span className="chip">Monitored</span>}
        </div>
        {policy.condition && (
          <span className="soft">
            if <Untrusted mono>{policy.condition}</Untrusted>
          </span>
        )}
        {policy.message && (
          <span className="soft">
            Says: <Untrusted>{policy.message}</Untrusted>
          </span>
        )}
        {policy.monitor && <MonitorReport policy={policy} />}
        <Byline verb={`Set for ${ownerOf(policy)}`} by={policy.setBy} at={policy.setAt} />
        <LockLine lock={policy.lock} />
        {children}
      </div>
      {target && mayLoosen && (
        <div className="row">
          {policy.monitor && <PromoteRule policy={policy} holdsFor={target.holdsFor} />}
          <SetRule {...target} serverId={policy.serverId} policy={policy} />
          <DeleteAction
            label="Delete the guardrail"
            of={pattern}
            about={[policy]}
            title={`Delete the guardrail for ${pattern}?`}
            effect={
              policy.monitor
                ? "It stops no call, so no access changes."
                : loosens
                  ? `The ${policy.condition ? "calls" : "tools"} that it matches${policy.allServers ? ", on every server," : ""} become ${policy.condition ? "possible" : "callable"} for ${target.holdsFor}, unless another guardrail holds them back.`
                  : "Any approval that it waives is needed again."
            }
            run={() => api.policies.deleteToolPolicy({ policyId: policy.id }).then(() => "Deleted the guardrail")}
          >
            <Preview of={() => ({ case: "deletePolicy", value: { policyId: policy.id } })} />
          </DeleteAction>
        </div>
      )}
    </li>
  );
}

import { useQuery } from "@connectrpc/connect-query";
import { type ToolPolicy, ToolPolicyService } from "@teamgate/api";
import { count, describeMonitorReport, visible } from "@teamgate/wording";
import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { api } from "../api/client.ts";
import { useViewer } from "../api/viewer.ts";
import { Action } from "../ui/dialogs.tsx";
import { Untrusted } from "../ui/text.tsx";
import { Preview } from "./impact/preview.tsx";

const shownCallers = 5;

/** What a monitored guardrail would have stopped, for those who may read call records. */
export function MonitorReport({ policy, withCallers }: { policy: ToolPolicy; withCallers?: boolean }): ReactNode {
  const enabled = useViewer().oversees;
  const { data } = useQuery(ToolPolicyService.method.getMonitorReport, { policyId: policy.id }, { enabled });
  if (!data) return null;
  return (
    <div className="lines">
      <span>
        {describeMonitorReport(data)}{" "}
        {data.calls > 0 && <Link href={`/audit?monitored=${policy.id}`}>See the calls</Link>}
      </span>
      {withCallers &&
        data.callers.slice(0, shownCallers).map(({ agentId, agentName, unitPath, serverName, tool, calls }) => (
          <small key={`${agentId} ${unitPath} ${serverName} ${tool}`}>
            {agentName}: {count(calls, "call")} of <Untrusted mono>{tool}</Untrusted> on {serverName}
          </small>
        ))}
    </div>
  );
}

export function PromoteRule({ policy, holdsFor }: { policy: ToolPolicy; holdsFor: string }): ReactNode {
  const request = { policyId: policy.id };
  return (
    <Action
      label="Promote"
      of={`the guardrail for ${visible(policy.tool)}`}
      icon={ShieldCheck}
      title="Put the guardrail in force?"
      submit="Promote the guardrail"
      about={[policy]}
      effect={`From the next call on, it stops the calls that it matches, for ${holdsFor}.`}
      run={() => api.policies.promoteToolPolicy(request).then(() => "The guardrail is in force")}
    >
      <MonitorReport policy={policy} withCallers />
      <Preview of={() => ({ case: "promotePolicy", value: request })} />
    </Action>
  );
}

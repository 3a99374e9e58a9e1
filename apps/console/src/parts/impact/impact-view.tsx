import type { AccessChange, AccessImpact, StoppedCalls } from "@teamgate/api";
import {
  calledName,
  changeAudience,
  changeEffects,
  changesNothing,
  count,
  impactHeadline,
  impactOmissions,
  impactSummary,
  outcomeWords,
} from "@teamgate/wording";
import { Dot, Minus, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "../../ui/states.tsx";
import { Foreign, Time } from "../../ui/text.tsx";

const signs = { "+": [Plus, "warn"], "-": [Minus, "bad"], "~": [Dot, "plain"] } as const;
const maxToolsNamed = 30;

/** A change in effective access. */
export function ImpactView({ impact }: { impact: AccessImpact }): ReactNode {
  const changes = [...impact.changes, ...impact.reroutes];
  return (
    <div className="impact">
      <Notice tone={impact.widens ? "warn" : changesNothing(impact) ? "plain" : "info"}>
        <strong>{impactHeadline(impact)}</strong> <Foreign>{impactSummary(impact).join(" ")}</Foreign>
      </Notice>
      {changes.length > 0 && <ul aria-label="Changes in access">{changes.map(changeItem)}</ul>}
      {impactOmissions(impact).map((text) => (
        <small key={text}>{text}</small>
      ))}
      {impact.stoppedCalls.length > 0 && (
        <ul aria-label="Recent calls that would be stopped">{impact.stoppedCalls.map(callsItem)}</ul>
      )}
    </div>
  );
}

function changeItem(change: AccessChange, index: number): ReactNode {
  return (
    <li key={index}>
      <p>
        <strong>{change.serverName}</strong> in{" "}
        <strong>
          <Foreign>{change.unitPath}</Foreign>
        </strong>{" "}
        <span className="soft">
          for <Foreign>{changeAudience(change)}</Foreign>
        </span>
      </p>
      {changeEffects(change, maxToolsNamed).map(({ sign, text, tools, moreTools }) => {
        const [Icon, tone] = signs[sign];
        return (
          <div key={text + tools[0]} className={`effect ${tone}`}>
            <Icon />
            <div>
              <Foreign>{text}</Foreign>
              <div className="row">
                {tools.map((tool) => (
                  <span key={tool} className="chip">
                    <Foreign mono>{tool}</Foreign>
                  </span>
                ))}
                {moreTools > 0 && <small>and {moreTools} more</small>}
              </div>
            </div>
          </div>
        );
      })}
    </li>
  );
}

function callsItem(calls: StoppedCalls, index: number): ReactNode {
  return (
    <li key={index}>
      <p>
        {count(calls.count, "call")} of <Foreign mono>{calledName(calls)}</Foreign> by{" "}
        <Foreign>{calls.agentName}</Foreign> would be {outcomeWords(calls)}
      </p>
      <small>
        {calls.serverName} in <Foreign>{calls.unitPath}</Foreign>, last on <Time at={calls.lastAt} />
      </small>
    </li>
  );
}

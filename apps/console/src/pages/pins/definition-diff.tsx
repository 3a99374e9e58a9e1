import type { DefinitionChange } from "@teamgate/api";
import { diffDefinition } from "@teamgate/wording";
import { type ReactNode, useMemo } from "react";
import { Notice } from "../../ui/states.tsx";

const tones = { "+": "good", "-": "bad", "…": "plain", " ": "" } as const;

export function DefinitionDiff({ change: { approvedJson, offeredJson } }: { change: DefinitionChange }): ReactNode {
  const { lines, warnings } = useMemo(() => diffDefinition(approvedJson, offeredJson), [approvedJson, offeredJson]);
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <div className="definition-diff mono">
        {[...lines.entries()].map(([place, { sign, spans }]) => (
          <div key={place} className={tones[sign]}>
            <span>{sign}</span>
            <span>
              {[...spans.entries()].map(([at, { text, mark }]) =>
                mark ? (
                  <mark key={at} className={mark}>
                    {text}
                  </mark>
                ) : (
                  text
                ),
              )}
            </span>
          </div>
        ))}
      </div>
    </>
  );
}

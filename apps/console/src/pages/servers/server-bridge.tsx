import type { BridgeState } from "@teamgate/api";
import { bridgeSummary } from "@teamgate/wording";
import type { ReactNode } from "react";
import { Card } from "../../ui/layout.tsx";
import { Facts, MonoLines, Time, Untrusted } from "../../ui/text.tsx";

export function ServerBridge({ state }: { state: BridgeState }): ReactNode {
  const failure = state.entry?.failure;
  return (
    <Card title="Bridge" note="Its command is in the operator's file. Processes start on first use." padded>
      <Facts
        of={{
          State: <Untrusted>{bridgeSummary(state)}</Untrusted>,
          Reported: state.reportedAt && <Time at={state.reportedAt} exact />,
          "Last failure": failure && (
            <>
              <Untrusted>{`It ${failure.what}`}</Untrusted>, <Time at={failure.at} exact />
            </>
          ),
          "Its stderr": failure && failure.stderr.length > 0 && <MonoLines lines={failure.stderr} />,
        }}
      />
    </Card>
  );
}

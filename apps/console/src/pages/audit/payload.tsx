import { ConnectError } from "@connectrpc/connect";
import { useMutation } from "@tanstack/react-query";
import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/states.tsx";
import { Facts, mono } from "../../ui/text.tsx";

/** What was recorded of a call. It is fetched only on request, and once, since each reading is recorded. */
export function Payload({ requestId }: { requestId: string }): ReactNode {
  const { data, error, mutate } = useMutation({
    mutationFn: () => api.recordings.readPayload({ requestId }),
    gcTime: 0,
  });
  if (data) {
    const shown = (text: string, cut: boolean): ReactNode => text && mono(text + (cut ? "…" : ""));
    return (
      <Facts of={{ Arguments: shown(data.arguments, data.argumentsCut), Result: shown(data.result, data.resultCut) }} />
    );
  }
  if (error) return <Notice tone="warn">{ConnectError.from(error).rawMessage}</Notice>;
  return (
    <div className="row">
      <Button label="Show the payload" icon={Eye} onPress={() => mutate()} />
      <small>The audit log will say that you read it.</small>
    </div>
  );
}

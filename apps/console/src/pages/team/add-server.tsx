import { ApprovalStatus, type Unit } from "@teamgate/api";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useServers } from "../../api/lists.ts";
import { BindingFields, settingsOf } from "../../parts/binding-settings.tsx";
import { statuses } from "../../parts/looks.ts";
import { Action } from "../../ui/dialogs.tsx";
import { Select } from "../../ui/fields.tsx";
import { RegisterServer } from "../servers/register-server.tsx";

export function AddServer({ unit, boundIds }: { unit: Unit; boundIds: readonly string[] }): ReactNode {
  const options = (useServers().data ?? [])
    .filter(({ id }) => !boundIds.includes(id))
    .map(({ id, name, approval }) => ({
      value: id,
      label:
        approval?.status === ApprovalStatus.APPROVED ? name : `${name} (${statuses[approval?.status ?? 0]?.label})`,
    }));
  return (
    <>
      <RegisterServer unitId={unit.id} />
      {options.length > 0 && (
        <Action
          label="Add from registry"
          icon={Plus}
          title={`Add a server to ${unit.path}`}
          submit="Request the server"
          effect="This requests a binding, which grants nothing until it is approved."
          run={async (values) => {
            const { binding } = await api.servers.createMCPServerBinding({
              serverId: values.text("server"),
              unitId: unit.id,
              ...settingsOf(values),
            });
            return `Requested ${binding?.serverName}. It now waits in Approvals.`;
          }}
        >
          <Select label="Server" name="server" options={options} />
          <BindingFields unitId={unit.id} />
        </Action>
      )}
    </>
  );
}

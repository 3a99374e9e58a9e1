import { Transport } from "@teamgate/api";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useViewer } from "../../api/viewer.ts";
import type { ButtonLook } from "../../ui/button.tsx";
import { Action } from "../../ui/dialogs.tsx";
import { Checklist, named } from "../../ui/fields.tsx";
import { documentOf } from "./openapi-fields.tsx";
import { ServerFields, serverSettings } from "./server-fields.tsx";

export function RegisterServer({ unitId, variant }: Pick<ButtonLook, "variant"> & { unitId?: string }): ReactNode {
  const viewer = useViewer();
  const teams = named(viewer.units.filter(({ id }) => viewer.belongsTo(id)));
  return (
    <Action
      label="Register a server"
      icon={Plus}
      variant={variant}
      title="Register a server"
      submit="Register"
      effect="Nothing is sent to it before an admin approves it. Secrets are set later, by each team."
      run={async (values) => {
        const { server } = await api.servers.registerMCPServer({
          ...serverSettings(values),
          ...(values.choice("transport") === Transport.OPENAPI && {
            transport: Transport.OPENAPI,
            openapi: documentOf(values),
          }),
          unitIds: values.all("teams"),
        });
        return `Registered ${server?.name}. It now waits in Approvals.`;
      }}
    >
      <ServerFields />
      <Checklist label="Request it for these teams" name="teams" options={teams} initial={unitId ? [unitId] : []} />
    </Action>
  );
}

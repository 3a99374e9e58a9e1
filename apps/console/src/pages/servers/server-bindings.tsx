import { MCPServerService } from "@teamgate/api";
import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { useList } from "../../api/lists.ts";
import { modeOf } from "../../parts/binding-settings.tsx";
import { BindingDecisions } from "../../parts/decisions.tsx";
import { NameLink } from "../../parts/links.tsx";
import { statuses, visibilities } from "../../parts/looks.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";

export function ServerBindings({ serverId }: { serverId: string }): ReactNode {
  const query = useList(MCPServerService.method.listMCPServerBindings, { serverId }, (page) => page.bindings);
  return (
    <Card title="Bindings" note="Of the teams that you can see">
      <Loaded query={query}>
        {(bindings) => (
          <Table
            label="Bindings"
            rows={bindings}
            keyOf={({ id }) => id}
            textOf={({ unitPath }) => unitPath}
            columns={{
              team: ({ unitId, unitPath }) => (
                <NameLink href={`/teams/${unitId}?server=${serverId}&tab=Binding`}>{unitPath}</NameLink>
              ),
              status: ({ approval }) => <Badge look={statuses[approval?.status ?? 0]} />,
              reaches: ({ visibility }) => visibilities[visibility]?.label,
              credentials: (binding) => modeOf(binding).label,
            }}
            actions={(binding) => <BindingDecisions binding={binding} />}
            empty={
              <Empty icon={Link2} title="No team has it">
                Open a team, and add the server from the registry.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

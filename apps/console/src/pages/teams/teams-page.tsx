import type { Unit } from "@teamgate/api";
import { count } from "@teamgate/wording";
import { CornerDownRight, Network, Plus } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { useViewer } from "../../api/viewer.ts";
import { NameLink } from "../../parts/links.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { CreateTeam } from "./create-team.tsx";
import { AgentCount, OwnServers, WithSummaries } from "./summaries.tsx";

export function TeamsPage(): ReactNode {
  const viewer = useViewer();

  return (
    <Page
      title="Teams"
      intro="Each team has one gateway URL. Servers and guardrails flow down the tree."
      actions={viewer.managesSome && <CreateTeam label="New team" icon={Plus} variant="primary" />}
    >
      <Card title="Org tree" note={count(viewer.units.length, "team")}>
        <Table
          label="Teams"
          rows={viewer.units}
          keyOf={({ id }) => id}
          textOf={({ path }) => path}
          columns={{
            team: (unit) => <TeamTreeCell unit={unit} />,
            "own servers": ({ id }) => <OwnServers unitId={id} />,
            agents: ({ id }) => <AgentCount unitId={id} />,
          }}
          around={(shown, table) => <WithSummaries units={shown}>{table}</WithSummaries>}
          actions={({ id, path }) =>
            viewer.manages(id) && (
              <CreateTeam parentId={id} label="Add a team below" of={path} icon={Plus} variant="quiet" />
            )
          }
          empty={
            <Empty icon={Network} title="No teams yet">
              A team gathers the servers that its agents may use, behind one URL.{" "}
              {viewer.isAdmin ? "Start with New team." : "Ask an admin to create one."}
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

function TeamTreeCell({ unit }: { unit: Unit }): ReactNode {
  const viewer = useViewer();
  const above = viewer.lineage(unit.parentId);
  return (
    <div className="branch" style={{ "--depth": Math.max(0, above.length - 1) } as CSSProperties} title={unit.path}>
      {above.length > 0 && <CornerDownRight />}
      {viewer.reads(unit.id) ? (
        <NameLink href={`/teams/${unit.id}`}>{unit.name}</NameLink>
      ) : (
        <span className="soft">{unit.name}</span>
      )}
      {above.length > 0 && <span className="unseen">in {above.at(-1)?.path}</span>}
    </div>
  );
}

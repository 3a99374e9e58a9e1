import { RouteKind, type Unit } from "@teamgate/api";
import { Bot, FolderInput, Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { api } from "../../api/client.ts";
import { useViewer } from "../../api/viewer.ts";
import { GatewayUrl } from "../../parts/client-setup.tsx";
import { CompactModeCard } from "../../parts/compact-mode.tsx";
import { ExposureCard } from "../../parts/flows.tsx";
import { Rename } from "../../parts/rename.tsx";
import { Suspend } from "../../parts/suspensions.tsx";
import { LinkButton } from "../../ui/button.tsx";
import { Action, DeleteAction } from "../../ui/dialogs.tsx";
import { named, Select } from "../../ui/fields.tsx";
import { Card, Page } from "../../ui/layout.tsx";
import { Empty } from "../../ui/states.tsx";
import { BudgetsCard } from "../budgets/budgets-card.tsx";
import { InspectionsCard } from "../inspections/inspections-card.tsx";
import { topLevel } from "../teams/create-team.tsx";
import { Matrix } from "./matrix/matrix.tsx";
import { TeamServers } from "./team-servers.tsx";

const root = { href: "/teams", label: "Teams" };

export function TeamPage({ unitId }: { unitId: string }): ReactNode {
  const viewer = useViewer();
  const unit = viewer.unit(unitId);
  if (!unit || !viewer.reads(unitId)) {
    return (
      <Page title={unit?.name ?? "No such team"} trail={[root]}>
        <Empty icon={Lock} title={unit ? "You are not in this team" : "It may have been deleted"}>
          {unit && "Ask an admin for a role in it."}
        </Empty>
      </Page>
    );
  }
  const above = viewer.lineage(unit.parentId).map(({ id, name }) => ({ href: `/teams/${id}`, label: name }));
  const actions = (
    <>
      {viewer.isAdmin && <Administer unit={unit} />}
      {viewer.manages(unitId) && (
        <Suspend target={{ case: "unitId", value: unitId }} name={`${unit.path} and every team below it`} />
      )}
      {viewer.manages(unitId) && (
        <LinkButton href={`/agents/new?team=${unitId}`} label="New agent" icon={Bot} variant="primary" />
      )}
    </>
  );
  return (
    <Page title={unit.name} trail={[root, ...above]} actions={actions}>
      <Card title="Gateway" note="One URL serves all of the team's tools" padded>
        <GatewayUrl kind={RouteKind.TEAM} id={unitId} name={unit.path} />
      </Card>
      <TeamServers unit={unit} />
      <Matrix unit={unit} />
      <ExposureCard unitId={unitId} />
      <InspectionsCard
        unitId={unitId}
        holdsFor={`${unit.path} and every team below it`}
        manages={viewer.manages(unitId)}
      />
      <BudgetsCard unitId={unitId} holdsFor={`${unit.path} and every team below it`} manages={viewer.manages(unitId)} />
      <CompactModeCard scope={{ case: "unitId", value: unitId }} manages={viewer.manages(unitId)} />
    </Page>
  );
}

function Administer({ unit }: { unit: Unit }): ReactNode {
  const viewer = useViewer();
  const [, navigate] = useLocation();
  const { id: unitId, path } = unit;
  const outside = viewer.units.filter((other) => !viewer.lineage(other.id).includes(unit));
  return (
    <>
      <DeleteAction
        label="Delete the team"
        title={`Delete ${path}?`}
        about={[unit]}
        effect="Its URL stops working, and its guardrails and roles are deleted. It must first have no agents, bindings or teams below."
        run={async () => {
          await api.orgs.deleteUnit({ unitId });
          navigate("/teams");
          return `Deleted ${path}`;
        }}
      />
      <Action
        label="Move"
        icon={FolderInput}
        title={`Move ${path}`}
        about={[unit]}
        effect="It and the teams below it lose the servers, secrets and guardrails that they inherit now, and get those of the new place."
        run={async (values) => {
          const value = values.text("parent");
          await api.orgs.moveUnit({
            unitId,
            destination: value ? { case: "parentId", value } : { case: "topLevel", value: true },
          });
          return "Moved the team";
        }}
      >
        <Select label="New parent" name="parent" options={[topLevel, ...named(outside)]} defaultValue={unit.parentId} />
      </Action>
      <Rename thing={unit} write={(name) => api.orgs.updateUnit({ unitId, name })} />
    </>
  );
}

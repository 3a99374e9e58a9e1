import { type Inspection, InspectionService } from "@teamgate/api";
import { visible } from "@teamgate/wording";
import { ScanSearch } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useList } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { LockLine } from "../../parts/lock.tsx";
import { DeleteAction } from "../../ui/dialogs.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Byline, Untrusted } from "../../ui/text.tsx";
import { Owner } from "../budgets/budgets-card.tsx";
import { scopeOf } from "../budgets/set-budget.tsx";
import { AddInspection, ChangeInspection } from "./set-inspection.tsx";

interface InspectionsCardProps {
  readonly title?: string;
  /** With neither `unitId` nor `agentId`, the card shows every inspection, and adds new ones to the org. */
  readonly unitId?: string;
  readonly agentId?: string;
  readonly holdsFor: string;
  readonly manages: boolean;
}

/** The inspections of a team or an agent, with those that it inherits. */
export function InspectionsCard({
  title = "Inspections",
  holdsFor,
  manages,
  ...owner
}: InspectionsCardProps): ReactNode {
  const viewer = useViewer();
  const scope = scopeOf(owner);
  const query = useList(
    InspectionService.method.listInspections,
    { scope, inherited: true },
    (page) => page.inspections,
  );
  const mayChange = ({ unitId, agentId }: Inspection): boolean =>
    agentId ? viewer.isAdmin || (manages && agentId === owner.agentId) : viewer.manages(unitId);
  return (
    <Card
      title={title}
      note="Of all that apply to a call, the strictest wins"
      actions={manages && <AddInspection scope={scope} holdsFor={holdsFor} />}
    >
      <Loaded query={query}>
        {(inspections) => (
          <Table
            label="Inspections"
            rows={inspections}
            keyOf={({ id }) => id}
            textOf={({ summary }) => summary}
            columns={{
              inspection: ({ summary, lock, setBy, setAt }) => (
                <div className="lines">
                  <Untrusted>{summary}</Untrusted>
                  <Byline verb="Set" by={setBy} at={setAt} />
                  <LockLine lock={lock} />
                </div>
              ),
              for: (it) => <Owner of={it} />,
            }}
            actions={(it) =>
              mayChange(it) && (
                <>
                  <ChangeInspection inspection={it} />
                  {viewer.mayLoosen(it.lock, it.agentId) && <DeleteInspection inspection={it} />}
                </>
              )
            }
            empty={<Empty icon={ScanSearch} title="Nothing inspects arguments or results" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

function DeleteInspection({ inspection }: { inspection: Inspection }): ReactNode {
  const summary = visible(inspection.summary);
  return (
    <DeleteAction
      label="Delete the inspection"
      of={summary}
      title="Delete the inspection?"
      about={[inspection]}
      effect={`This lifts the inspection: ${summary}.`}
      run={() => api.inspections.deleteInspection({ inspectionId: inspection.id }).then(() => "Deleted the inspection")}
    />
  );
}

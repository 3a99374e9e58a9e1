import { type Budget, BudgetService } from "@teamgate/api";
import { visible } from "@teamgate/wording";
import { Gauge } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../../api/client.ts";
import { useList } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";
import { NameLink, TeamChip } from "../../parts/links.tsx";
import { LockLine } from "../../parts/lock.tsx";
import { DeleteAction } from "../../ui/dialogs.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Byline, Untrusted } from "../../ui/text.tsx";
import { AddBudget, ChangeBudget, scopeOf } from "./set-budget.tsx";

interface BudgetsCardProps {
  readonly title?: string;
  /** With neither `unitId` nor `agentId`, the card shows every budget, and adds new ones to the org. */
  readonly unitId?: string;
  readonly agentId?: string;
  readonly holdsFor: string;
  readonly manages: boolean;
}

/** The budgets of a team or an agent, with those that it inherits. */
export function BudgetsCard({ title = "Budgets", holdsFor, manages, ...owner }: BudgetsCardProps): ReactNode {
  const viewer = useViewer();
  const scope = scopeOf(owner);
  const query = useList(BudgetService.method.listBudgets, { scope, inherited: true }, (page) => page.budgets);
  const mayChange = ({ unitId, agentId }: Budget): boolean =>
    agentId ? viewer.isAdmin || (manages && agentId === owner.agentId) : viewer.manages(unitId);
  return (
    <Card
      title={title}
      note="A call needs room in every budget that counts it"
      actions={manages && <AddBudget scope={scope} holdsFor={holdsFor} />}
    >
      <Loaded query={query}>
        {(budgets) => (
          <Table
            label="Budgets"
            rows={budgets}
            keyOf={({ id }) => id}
            textOf={({ summary }) => summary}
            columns={{
              limit: ({ summary, lock, setBy, setAt }) => (
                <div className="lines">
                  <Untrusted>{summary}</Untrusted>
                  <Byline verb="Set" by={setBy} at={setAt} />
                  <LockLine lock={lock} />
                </div>
              ),
              for: (budget) => <Owner of={budget} />,
            }}
            actions={(budget) =>
              mayChange(budget) && (
                <>
                  <ChangeBudget budget={budget} />
                  {viewer.mayLoosen(budget.lock, budget.agentId) && <DeleteBudget budget={budget} />}
                </>
              )
            }
            empty={<Empty icon={Gauge} title="No budget limits the rate of calls" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function Owner({
  of: { unitId, agentId, ownerName },
}: {
  of: Pick<Budget, "unitId" | "agentId" | "ownerName">;
}): ReactNode {
  if (unitId) return <TeamChip unitId={unitId} />;
  return agentId ? <NameLink href={`/agents/${agentId}`}>{ownerName}</NameLink> : "The whole org";
}

function DeleteBudget({ budget }: { budget: Budget }): ReactNode {
  const summary = visible(budget.summary);
  return (
    <DeleteAction
      label="Delete the budget"
      of={summary}
      title="Delete the budget?"
      about={[budget]}
      effect={`This lifts the limit of ${summary}, and forgets its count.`}
      run={() => api.budgets.deleteBudget({ budgetId: budget.id }).then(() => "Deleted the budget")}
    />
  );
}

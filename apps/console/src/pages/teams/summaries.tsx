// What each team has, loaded only for the teams on the screen: a large org has too many agents to fetch them all.
import { createQueryOptions } from "@connectrpc/connect-query";
import { useQueries } from "@tanstack/react-query";
import { OrgService, type Unit, type UnitSummary } from "@teamgate/api";
import { createContext, type ReactNode, use } from "react";
import { transport } from "../../api/client.ts";
import { Failure } from "../../ui/states.tsx";

/** As many as the table adds at a time, so that showing more asks only for the new ones. */
const pageSize = 100;

const Summaries = createContext<ReadonlyMap<string, UnitSummary>>(new Map());

export function WithSummaries({ units, children }: { units: readonly Unit[]; children: ReactNode }): ReactNode {
  const batches = Map.groupBy(units, (_, index) => Math.floor(index / pageSize));
  const queries = useQueries({
    queries: Array.from(batches.values(), (batch) =>
      createQueryOptions(
        OrgService.method.listUnits,
        { unitIds: batch.map(({ id }) => id), summarize: true, pageSize },
        { transport },
      ),
    ),
  });
  const summaries = queries.flatMap(({ data }) => data?.summaries ?? []);
  return (
    <Summaries value={new Map(summaries.map((summary) => [summary.unitId, summary]))}>
      <Failure error={queries.find(({ error }) => error)?.error} />
      {children}
    </Summaries>
  );
}

export function OwnServers({ unitId }: { unitId: string }): ReactNode {
  const names = use(Summaries).get(unitId)?.serverNames ?? [];
  if (names.length === 0) return null;
  return (
    <div className="row">
      {names.map((name) => (
        <span key={name} className="chip">
          {name}
        </span>
      ))}
    </div>
  );
}

export function AgentCount({ unitId }: { unitId: string }): ReactNode {
  return use(Summaries).get(unitId)?.agentCount;
}

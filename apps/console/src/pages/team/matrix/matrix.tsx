import type { Unit } from "@teamgate/api";
import { count } from "@teamgate/wording";
import { Grid3x3, SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Button } from "../../../ui/button.tsx";
import { Search, Select } from "../../../ui/fields.tsx";
import { Card } from "../../../ui/layout.tsx";
import { useParams } from "../../../ui/params.ts";
import { Empty, Loaded } from "../../../ui/states.tsx";
import { ExplanationDrawer } from "./explanation.tsx";
import { filterGrid, type Grid, useGrid, verdictFilters } from "./grid.ts";
import { VirtualGrid } from "./virtual-grid.tsx";

export function Matrix({ unit }: { unit: Unit }): ReactNode {
  const query = useGrid(unit.id);
  const params = useParams();
  const { data } = query;
  const [serverId, tool, agentId] = [params.get("of"), params.get("explain"), params.get("for")];
  return (
    <Card
      title="Entitlements"
      note={
        data &&
        `${count(data.rows.length, "tool")}, ${count(data.columns.length - 1, "agent")}. Choose a cell to see why.`
      }
    >
      <Loaded query={query}>
        {(grid) =>
          grid.rows.length > 0 ? (
            <Filtered grid={grid} />
          ) : (
            <Empty icon={Grid3x3} title="No tools yet">
              A server's tools are discovered once it is approved and, if it needs one, has a credential.
            </Empty>
          )
        }
      </Loaded>
      {tool && (
        <ExplanationDrawer
          unit={unit}
          serverId={serverId}
          tool={tool}
          agentId={agentId}
          agentName={data?.columns.find((column) => column.agentId === agentId)?.agentName}
          onClose={() => params.set({ of: "", explain: "", for: "" })}
          onGuardrails={() => params.set({ of: "", explain: "", for: "", server: serverId })}
        />
      )}
    </Card>
  );
}

function Filtered({ grid }: { grid: Grid }): ReactNode {
  const params = useParams();
  const [tool, agent, serverId, verdict] = [
    params.get("tool"),
    params.get("agent"),
    params.get("from"),
    params.get("verdict"),
  ];
  const shown = useMemo(
    () => filterGrid(grid, { tool, agent, serverId, verdict }),
    [grid, tool, agent, serverId, verdict],
  );
  const servers = [...new Map(grid.rows.map((row) => [row.serverId, row.serverName]))].map(([value, label]) => ({
    value,
    label,
  }));
  const clear = (
    <Button label="Clear the filters" onPress={() => params.set({ tool: "", agent: "", from: "", verdict: "" })} />
  );
  return (
    <>
      <div className="toolbar">
        <Search label="Filter tools" value={tool} onChange={(tool) => params.set({ tool })} />
        <Search label="Filter agents" value={agent} onChange={(agent) => params.set({ agent })} />
        <Select
          label="Server"
          all="All servers"
          options={servers}
          value={serverId}
          onChange={(from) => params.set({ from })}
        />
        <Select
          label="Verdict"
          all="All verdicts"
          options={verdictFilters}
          value={verdict}
          onChange={(verdict) => params.set({ verdict })}
        />
        <small role="status">
          {shown.rows.length < grid.rows.length && `${count(shown.rows.length, "tool")} shown`}
        </small>
      </div>
      {shown.rows.length === 0 ? (
        <Empty icon={SearchX} title="No tool matches" action={clear} />
      ) : (
        <VirtualGrid
          grid={shown}
          onChoose={(row, column) => params.set({ of: row.serverId, explain: row.tool, for: column.agentId })}
        />
      )}
    </>
  );
}

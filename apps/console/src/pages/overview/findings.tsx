import { EntitlementService } from "@teamgate/api";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useList } from "../../api/lists.ts";
import { severities } from "../../parts/looks.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { MonoLines, Untrusted } from "../../ui/text.tsx";

export function Findings(): ReactNode {
  const query = useList(EntitlementService.method.listFindings, {}, (page) => page.findings);
  return (
    <Card title="Findings" note="What teamgate doctor reports">
      <Loaded query={query}>
        {(findings) => (
          <Table
            label="Findings"
            rows={findings.toSorted((a, b) => b.severity - a.severity)}
            keyOf={({ kind, subjectId }) => kind + subjectId}
            textOf={({ message }) => message}
            columns={{
              severity: ({ severity }) => <Badge look={severities[severity]} />,
              finding: ({ message, details }) => (
                <>
                  <Untrusted>{message}</Untrusted>
                  <MonoLines lines={details} />
                </>
              ),
              remedy: ({ remedy }) => (
                <span className="soft">
                  <Untrusted>{remedy}</Untrusted>
                </span>
              ),
            }}
            empty={<Empty icon={CircleCheck} title="Nothing needs attention" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

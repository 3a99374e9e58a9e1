import { useInfiniteQuery } from "@connectrpc/connect-query";
import { EntitlementService } from "@teamgate/api";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useFirstPart } from "../../api/lists.ts";
import { severities } from "../../parts/looks.ts";
import { Badge } from "../../ui/badge.tsx";
import { Card } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { moreOf, Table } from "../../ui/table.tsx";
import { MonoLines, Untrusted } from "../../ui/text.tsx";

/** Finding all of a large org's takes seconds, and this is the first page that an admin sees. */
const pageSize = 500;

export function Findings(): ReactNode {
  const query = useInfiniteQuery(
    EntitlementService.method.listFindings,
    { pageSize, pageToken: "" },
    { pageParamKey: "pageToken", getNextPageParam: (page) => page.nextPageToken || undefined },
  );
  const data = useFirstPart(
    query,
    query.data?.pages.flatMap((page) => page.findings),
    pageSize,
  );
  const note =
    query.hasNextPage && data ? "The first part of what teamgate doctor reports" : "What teamgate doctor reports";
  return (
    <Card title="Findings" note={note}>
      <Loaded query={{ ...query, data }}>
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
            more={moreOf(query)}
            empty={<Empty icon={CircleCheck} title="Nothing needs attention" />}
          />
        )}
      </Loaded>
    </Card>
  );
}

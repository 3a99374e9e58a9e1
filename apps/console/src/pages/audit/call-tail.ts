import type { MessageInitShape } from "@bufbuild/protobuf";
import { createConnectQueryKey } from "@connectrpc/connect-query";
import { type InfiniteData, type UseInfiniteQueryResult, useInfiniteQuery } from "@tanstack/react-query";
import { AuditService, type CallFilterSchema, type CallRecord, type ListCallRecordsResponse } from "@teamgate/api";
import { useEffect, useEffectEvent, useState } from "react";
import { api } from "../../api/client.ts";
import { type Connection, keepPolling, longPollMs } from "../../api/live.ts";

/** Past this many new records the list starts afresh, so that a tab left open does not grow without end. */
const maxFresh = 1000;

export interface Calls {
  readonly query: UseInfiniteQueryResult<InfiniteData<ListCallRecordsResponse>>;
  /** The newest first. */
  readonly records: readonly CallRecord[];
  readonly connection: Connection;
}

interface Tail {
  /** The first page of records, which this tail continues. */
  readonly after: ListCallRecordsResponse;
  readonly cursor: bigint;
  readonly fresh: readonly CallRecord[];
}

/** The call records that match, with new ones added while `following`. After a pause, it resumes where it stopped. */
export function useCalls(filter: MessageInitShape<typeof CallFilterSchema>, following: boolean): Calls {
  const query = useInfiniteQuery({
    // The key is outside "connect-query", so that a change of the org does not refetch it. The tail keeps it current.
    queryKey: [
      "calls",
      createConnectQueryKey({
        schema: AuditService.method.listCallRecords,
        input: { filter },
        cardinality: "infinite",
      }),
    ],
    queryFn: ({ pageParam, signal }) =>
      api.audit.listCallRecords({ filter, withoutArguments: true, pageToken: pageParam }, { signal }),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextPageToken || undefined,
    gcTime: 0,
  });
  const first = query.data?.pages[0];
  const [state, setState] = useState<Tail>();
  const [connection, setConnection] = useState<Connection>("live");
  const tail = state?.after === first ? state : undefined;

  const follow = useEffectEvent((after: ListCallRecordsResponse) => {
    let { cursor, fresh } = tail ?? { cursor: after.cursor, fresh: [] };
    return keepPolling(async (signal) => {
      const reply = await api.audit.listNewCallRecords(
        { cursor, filter, withoutArguments: true, waitMs: longPollMs },
        { signal },
      );
      [cursor, fresh] = [reply.cursor, [...reply.records.toReversed(), ...fresh]];
      if (fresh.length > maxFresh) await query.refetch({ throwOnError: true });
      else setState({ after, cursor, fresh });
      // A busy org would otherwise redraw the list faster than anyone can read it.
      await new Promise((resolve) => setTimeout(resolve, 500));
    }, setConnection);
  });
  useEffect(() => (following && first ? follow(first) : undefined), [following, first]);

  return {
    query,
    connection,
    records: [...(tail?.fresh ?? []), ...(query.data?.pages.flatMap((page) => page.records) ?? [])],
  };
}

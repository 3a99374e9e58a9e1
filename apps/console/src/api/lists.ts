import type { DescMessage, DescMethodUnary, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { callUnaryMethod, createConnectQueryKey } from "@connectrpc/connect-query";
import { type UseInfiniteQueryResult, type UseQueryResult, useQuery } from "@tanstack/react-query";
import {
  type Agent,
  AgentService,
  type MCPServer,
  MCPServerService,
  pages,
  type TeamServer,
  TeamViewService,
} from "@teamgate/api";
import { useEffect } from "react";
import { transport } from "./client.ts";

interface Paged {
  readonly nextPageToken: string;
}

/** Fetches every page of a list RPC, and combines them with `join`. A request of `false` disables the query. */
export function usePages<In extends DescMessage, Out extends DescMessage, Result>(
  schema: DescMethodUnary<In, Out>,
  input: MessageInitShape<In> | false,
  join: (pages: MessageShape<Out>[]) => Result,
): UseQueryResult<Result> {
  return useQuery({
    queryKey: [
      ...createConnectQueryKey({ schema, transport, input: input || undefined, cardinality: "finite" }),
      "all",
    ],
    enabled: input !== false,
    async queryFn({ signal }) {
      const all: MessageShape<Out>[] = [];
      const fetchPage = (pageToken: string): Promise<MessageShape<Out> & Paged> => {
        const request = { ...input, pageToken, pageSize: 1000 } as unknown as MessageInitShape<In>;
        return callUnaryMethod(transport, schema, request, { signal }) as Promise<MessageShape<Out> & Paged>;
      };
      for await (const page of pages(fetchPage)) all.push(page);
      return join(all);
    },
  });
}

export function useList<In extends DescMessage, Out extends DescMessage, Item>(
  schema: DescMethodUnary<In, Out>,
  input: MessageInitShape<In> | false,
  itemsOf: (page: MessageShape<Out>) => Item[],
): UseQueryResult<Item[]> {
  return usePages(schema, input, (all) => all.flatMap(itemsOf));
}

/** The items so far, once there are `size` of them or no more. A page can be short, or empty, and still have a next one. */
export function useFirstPart<Item>(
  query: UseInfiniteQueryResult,
  found: Item[] | undefined,
  size: number,
): Item[] | undefined {
  const short = query.hasNextPage && (found?.length ?? 0) < size;
  useEffect(() => {
    if (short && !query.isFetching && !query.isError) void query.fetchNextPage();
  });
  return short ? undefined : found;
}

export function useServers(): UseQueryResult<MCPServer[]> {
  return useList(MCPServerService.method.listMCPServers, {}, (page) => page.servers);
}

/** The active agents of a team, or all that the viewer may read. */
export function useAgents(unitId = ""): UseQueryResult<Agent[]> {
  return useList(AgentService.method.listAgents, { unitId }, (page) => page.agents);
}

export function useTeamServers(unitId: string): UseQueryResult<TeamServer[]> {
  return useList(TeamViewService.method.listTeamServers, { unitId }, (page) => page.servers);
}

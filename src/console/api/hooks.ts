import {
  keepPreviousData,
  QueryClient,
  useInfiniteQuery,
  useMutation,
  useQuery,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { TypedDocumentString } from "../generated/graphql.js";
import { request } from "./request.js";

export const queryClient = new QueryClient({
  defaultOptions: {
    // The server is often on this machine, so it is asked even when the browser thinks itself offline.
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

interface QueryOptions {
  enabled?: boolean;
  /** Show the previous answer until the one for new variables arrives. */
  keepPrevious?: boolean;
}

export function useApi<Data, Variables>(
  query: TypedDocumentString<Data, Variables>,
  variables: NoInfer<Variables>,
  { enabled, keepPrevious }: QueryOptions = {},
): UseQueryResult<Data> {
  return useQuery({
    queryKey: [query, variables],
    queryFn: ({ signal }) => request(query, variables, { signal }),
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

interface Connection<Edge> {
  edges: Edge[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export type Pages<Edge> = UseInfiniteQueryResult<Edge[]>;

/** The edges of one connection, as many pages as were asked for. The query must take `$after`. */
export function usePages<Data, Variables, Edge>(
  query: TypedDocumentString<Data, Variables>,
  variables: NoInfer<Variables>,
  connectionOf: (data: Data) => Connection<Edge> | null | undefined,
): Pages<Edge> {
  return useInfiniteQuery({
    queryKey: [query, variables, "pages"],
    initialPageParam: null as string | null,
    queryFn: ({ pageParam, signal }) => request(query, { ...variables, after: pageParam }, { signal }),
    getNextPageParam: (data) => {
      const pageInfo = connectionOf(data)?.pageInfo;
      return pageInfo?.hasNextPage ? pageInfo.endCursor : null;
    },
    select: ({ pages }) => pages.flatMap((data) => connectionOf(data)?.edges ?? []),
  });
}

/** Runs a change. Any change can alter any answer, so it forgets those not on screen and refetches the rest. */
export function useChange<Result, Input = void>(
  change: (input: Input) => Promise<Result>,
): UseMutationResult<Result, Error, Input> {
  return useMutation({
    mutationFn: change,
    onSuccess: () => {
      queryClient.removeQueries({ type: "inactive" });
      void queryClient.invalidateQueries();
    },
  });
}

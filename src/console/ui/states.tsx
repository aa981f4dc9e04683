import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Pages } from "../api/hooks.js";
import { ApiError } from "../api/request.js";
import { NotFound } from "./page.js";

const HEADLINES: Record<string, string | undefined> = {
  UNREACHABLE: "The server did not answer",
  NO_ACTIVE_BUILD: "There is no build yet",
  STORE_UNAVAILABLE: "The database is unavailable",
  UNAUTHENTICATED: "That needs a valid token",
  FORBIDDEN: "That needs the editor role",
  STALE_CURSOR: "A new build is being served",
  BAD_USER_INPUT: "That cannot be done as asked",
};

export function Loading(): ReactNode {
  return (
    <div className="loading stack" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <p className="empty">{children}</p>;
}

export function Failure({ error, retry }: { error: Error; retry?: () => unknown }): ReactNode {
  return (
    <div className="panel" role="alert">
      <strong>{(error instanceof ApiError && HEADLINES[error.code]) || "Something went wrong"}</strong>
      <p>{error.message}</p>
      {retry && (
        <button type="button" className="action" onClick={() => retry()}>
          Try again
        </button>
      )}
    </div>
  );
}

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, "data" | "error"> & { refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Shows a query's answer, or that it is on its way, or why it failed. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.error) return <Failure error={query.error} retry={query.refetch} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}

interface FoundProps<Data, Subject> extends Pick<LoadedProps<Data>, "query"> {
  subjectOf: (data: Data) => Subject | null;
  missing: string;
  children: (subject: Subject) => ReactNode;
}

/** Shows what the address names. An id that is malformed names nothing, like one that is unknown. */
export function Found<Data, Subject>({
  query,
  subjectOf,
  missing,
  children,
}: FoundProps<Data, Subject>): ReactNode {
  const notFound = <NotFound>{missing}</NotFound>;
  if (query.error instanceof ApiError && query.error.code === "BAD_USER_INPUT") return notFound;
  return (
    <Loaded query={query}>
      {(data) => {
        const subject = subjectOf(data);
        return subject ? children(subject) : notFound;
      }}
    </Loaded>
  );
}

interface PagedProps<Edge> {
  pages: Pages<Edge>;
  empty?: ReactNode;
  children: (edges: Edge[]) => ReactNode;
}

export function Paged<Edge>({ pages, empty, children }: PagedProps<Edge>): ReactNode {
  return (
    <Loaded query={pages}>
      {(edges) => (
        <>
          {edges.length > 0 ? children(edges) : <Empty>{empty}</Empty>}
          {pages.hasNextPage && (
            <button type="button" className="action" onClick={() => void pages.fetchNextPage()}>
              {pages.isFetchingNextPage ? "Loading…" : "Show more"}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

interface PagedRowsProps<Edge> extends Omit<PagedProps<Edge>, "children"> {
  label?: string;
  /** Numbers the rows. */
  ordered?: boolean;
  children: (edge: Edge) => ReactNode;
}

/** A connection as a list, with the `li` that `children` makes for each edge. */
export function PagedRows<Edge>({ label, ordered, children, ...paged }: PagedRowsProps<Edge>): ReactNode {
  const List = ordered ? "ol" : "ul";
  return (
    <Paged {...paged}>
      {(edges) => (
        <List className="rows" aria-label={label}>
          {edges.map(children)}
        </List>
      )}
    </Paged>
  );
}

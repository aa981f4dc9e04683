import type { UseQueryResult } from "@tanstack/react-query";
import { useApi } from "../api/hooks.js";
import { SearchDocument, type EntityKind, type SearchQuery } from "../generated/graphql.js";
import { useSettled } from "../ui/use-settled.js";
import { describe } from "./entity-name.js";

export type Match = NonNullable<SearchQuery["search"]>[number];

const TYPING_PAUSE_MS = 90;

export function useSearch(typed: string, first: number, kinds?: EntityKind[]): UseQueryResult<SearchQuery> {
  const text = useSettled(typed.trim(), TYPING_PAUSE_MS);
  return useApi(SearchDocument, { text, kinds, first }, { enabled: text !== "", keepPrevious: text !== "" });
}

/** Describes a match, with its key if another would otherwise look the same. */
export function distinguish(match: Match, matches: readonly Match[]): string {
  const twins = matches.filter((other) => other.name === match.name && describe(other) === describe(match));
  return twins.length > 1 ? `${describe(match)} · ${match.key}` : describe(match);
}

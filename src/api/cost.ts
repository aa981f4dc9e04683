import type { ComplexityEstimator } from "graphql-query-complexity";
import { MAX_PAGE_SIZE } from "./relay/connection.js";

/*
 * A field costs 1 plus its selection, unless its `complexity` says otherwise, and `server/query-cost.ts` adds the size of
 * its arguments. A query's cost is cached by the shape of its variables, so an estimator may read numbers, booleans and
 * the lengths of lists, but no strings.
 */

/** A search through a build in memory. */
export const SEARCH_COST = 50;
/** A read from the database. */
export const STORE_COST = 100;

/**
 * For a list: `base`, plus the selection once per item. An empty page still answers for itself, and an item with every
 * field skipped is still found, so neither counts as less than 1.
 */
export function listCost<Args>(size: (args: Args) => number, base = 1): ComplexityEstimator {
  return ({ args, childComplexity }) => base + Math.max(1, size(args as Args)) * Math.max(1, childComplexity);
}

/** For a field that takes `first`. Past the largest page, the field itself gives the clearer refusal. */
export function pageCost(base = 1): ComplexityEstimator {
  return listCost<{ first: number }>(({ first }) => Math.min(first, MAX_PAGE_SIZE), base);
}

/** For one object that takes work to find. */
export function fixedCost(base: number): ComplexityEstimator {
  return listCost(() => 1, base);
}

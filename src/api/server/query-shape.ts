import { Kind, type DocumentNode, type SelectionSetNode } from "graphql";
import type { ServerSettings } from "../../core/settings/server.js";

/** Validation compares the selections of one field pair by pair, so its time grows with the square of this. */
const MAX_REPEATS = 100;
/** Bounds a query whose fragments multiply each other. */
export const MAX_SELECTIONS = 20_000;

/** No input type nests half as deep. Far deeper JSON would overflow the stack. */
export const MAX_VARIABLE_DEPTH = 20;

export function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}

type ShapeLimits = Pick<ServerSettings, "maxQueryDepth" | "maxQueryAliases">;

/** The limit that a document passes with its fragments written out, if any. Safe to call before validation. */
export function shapeProblem(document: DocumentNode, limits: ShapeLimits): string | undefined {
  const executable = document.definitions.filter((definition) => "selectionSet" in definition);
  const fragments = new Map(
    executable.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node.selectionSet] as const] : [],
    ),
  );
  const open = new Set<SelectionSetNode>();
  const repeats = new Map<string, number>();
  let selections = 0;
  let aliases = 0;

  function check(set: SelectionSetNode | undefined, path: string, depth: number): string | undefined {
    // Validation reports unknown fragments and cycles.
    if (!set || open.has(set)) return undefined;
    open.add(set);
    for (const selection of set.selections) {
      if (++selections > MAX_SELECTIONS) return `more than ${MAX_SELECTIONS} selections`;
      let problem: string | undefined;
      if (selection.kind === Kind.FIELD) {
        const fieldPath = `${path}.${(selection.alias ?? selection.name).value}`;
        const repeated = (repeats.get(fieldPath) ?? 0) + 1;
        repeats.set(fieldPath, repeated);
        if (depth > limits.maxQueryDepth) return `a depth of more than ${limits.maxQueryDepth}`;
        if (selection.alias && ++aliases > limits.maxQueryAliases)
          return `more than ${limits.maxQueryAliases} aliases`;
        if (repeated > MAX_REPEATS)
          return `the field \`${selection.name.value}\` more than ${MAX_REPEATS} times in one place`;
        problem = check(selection.selectionSet, fieldPath, depth + 1);
      } else {
        const spread =
          selection.kind === Kind.FRAGMENT_SPREAD
            ? fragments.get(selection.name.value)
            : selection.selectionSet;
        problem = check(spread, path, depth);
      }
      if (problem) return problem;
    }
    open.delete(set);
    return undefined;
  }

  for (const [at, { selectionSet }] of executable.entries()) {
    aliases = 0;
    const problem = check(selectionSet, String(at), 1);
    if (problem) return `The query has ${problem}.`;
  }
  return undefined;
}

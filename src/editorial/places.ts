import type { RankedKind } from "../core/ranker-model.js";
import type { Graph } from "../graph/graph.js";
import { steersOf } from "../graph/steers.js";
import { listOf, locate, MAX_LIST_LENGTH, type ListQuery } from "../playlist/list.js";
import { defaultRules, itemFilter, REMOVAL_CAUSES } from "../playlist/rules.js";
import { counted, countText } from "../text/numbers.js";
import { LIMITS } from "./fields.js";
import type { Delta, Forecast } from "./rules/kind.js";
import type { Ruling } from "./rule-set.js";
import type { Target } from "./rule.js";
import { named, resolve, targetOf } from "./targets.js";

const MOVES_NAMED = 20;

/** The lists that a pin or promotion applies to, in words. */
export function listsOf(seed: Target | null): string {
  return seed ? `lists seeded by ${named(seed)}` : "every list";
}

/** The seed of a pin or promotion in this graph: null for every list, and undefined if the build lacks it. */
export function resolveSeed(graph: Graph, seed: Target | null): number | null | undefined {
  return seed && resolve(graph, seed);
}

function listText(graph: Graph, seed: number | null): string {
  return listsOf(seed === null ? null : targetOf(graph, seed));
}

/** What a client gets who names this one seed, or none, and asks for nothing else. */
function plainQuery({ graph, rules }: Ruling, entity: number, seed: number | null): ListQuery {
  const seeds = seed === null ? [] : [{ entity: seed, weight: 1 }];
  return { seeds, kind: graph.kind(entity) as RankedKind, rules: defaultRules(rules.now) };
}

/** Makes the real list without the change and with it, and says where it has `entity`. */
export function placeForecast(
  { before, after, recommender }: Delta,
  entity: number,
  seed: number | null,
): Forecast {
  const query = plainQuery(after, entity, seed);
  const [was, { position, rule }] = [before, after].map(({ graph }) =>
    locate(graph, recommender, query, entity),
  );
  const lists = listText(after.graph, seed);
  const from = was.position === undefined || seed === null ? "" : `, from place ${countText(was.position)}`;
  const notes = [
    rule && `It is left out of ${lists}, because ${REMOVAL_CAUSES[rule]}.`,
    !rule && !position && `It is not among the first ${countText(MAX_LIST_LENGTH)} of ${lists}.`,
    position !== undefined &&
      (position === was.position && seed !== null
        ? `It stays at place ${countText(position)} of ${lists}.`
        : `It takes place ${countText(position)} of ${lists}${from}.`),
  ];
  return { notes, place: position, listSeed: seed ?? undefined };
}

/** Whether the ranking of `seed` has no score for `entity`. */
export function isFallback({ after, recommender }: Delta, entity: number, seed: number): boolean {
  const [item] = recommender.rank(after.graph, { ...plainQuery(after, entity, seed), only: [entity] });
  return item.fallback;
}

/** The forecast of a pin or promotion that can have no effect, whatever a client asks for. Otherwise undefined. */
export function futileForecast(
  after: Ruling,
  how: "pin" | "promotion",
  entity: number,
  seed: number | null,
): Forecast | undefined {
  const { seeds, rules } = plainQuery(after, entity, seed);
  const rule = itemFilter(after.graph, seeds, rules)(entity);
  const cause =
    rule === "blocked"
      ? `It is blocked, and a block beats a ${how}: it stays hidden until the block ends.`
      : rule === "seed" && "A list never has its own seed.";
  return cause ? { notes: [cause], listSeed: seed ?? undefined, isIdle: true } : undefined;
}

/** The other pins that a change to the pin of `entity` moves, in the lists of each of `seeds`. */
export function movedPins(
  { before, after, recommender }: Delta,
  entity: number,
  seeds: readonly (number | null)[],
): Required<Pick<Forecast, "notes" | "moved">> {
  const moves = new Map<string, { pinned: number; note: string }>();
  for (const seed of seeds) {
    const query = plainQuery(after, entity, seed);
    const [was, is] = [before, after].map(({ graph }) => pinnedPlaces(graph, recommender, query));
    for (const pinned of new Set([...was.keys(), ...is.keys()])) {
      const [from, to] = [was.get(pinned), is.get(pinned)];
      const move =
        to === undefined ? `loses place ${from}` : `moves ${from ? `from place ${from} ` : ""}to place ${to}`;
      const said = `${after.graph.label(pinned)} ${move}`;
      if (pinned !== entity && from !== to && !moves.has(said))
        moves.set(said, { pinned, note: `${said} of ${listText(after.graph, seed)}.` });
    }
  }
  const found = [...moves.values()];
  const more = found.length - MOVES_NAMED;
  const notes = [
    ...found.slice(0, MOVES_NAMED).map(({ note }) => note),
    more > 0 && `It causes ${counted(more, "more move")}.`,
  ];
  return { notes, moved: [...new Set(found.map(({ pinned }) => pinned))] };
}

/** The place of each pinned item that is on the list. */
function pinnedPlaces(
  graph: Graph,
  recommender: Delta["recommender"],
  query: ListQuery,
): Map<number, number> {
  const places = new Map<number, number>();
  const pinCount = steersOf(
    graph,
    "pin",
    query.seeds.map(({ entity }) => entity),
  ).length;
  let place = 0;
  for (const item of listOf(graph, recommender, query, { onRemoved: () => {} })) {
    if (++place > LIMITS.position + pinCount || places.size === pinCount) break;
    if (item.pinnedAt !== undefined) places.set(item.entity, place);
  }
  return places;
}

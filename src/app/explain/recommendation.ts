import { linkKindBetween, type EntityRef } from "../../core/kinds.js";
import { locate, MAX_LIST_LENGTH } from "../../playlist/list.js";
import { REMOVAL_CAUSES, type RuleName } from "../../playlist/rules.js";
import type { LinkExplanation, LinkOutcome } from "../../provenance/explanation.js";
import type { ListRequest } from "../recommend/list.js";
import { ExplainedItems } from "../recommend/page.js";
import type { View } from "../serving/view.js";
import { explainPair, type Pace } from "./link.js";

export type RecommendationOutcome =
  | "recommended"
  | "noData"
  | "outsideWindow"
  | "belowThreshold"
  | "pruned"
  | "blocked"
  | "filtered"
  | "capped"
  | "outranked";

/** Why an item is, or is not, among the first few of a list. */
export interface RecommendationFate {
  outcome: RecommendationOutcome;
  summary: string;
  rule?: RuleName;
  /** Its place on the list, from 1. */
  position?: number;
  /** The score of the last item that made it. */
  cutoffScore?: number;
  /** Holds the item alone. Absent if the build lacks it. */
  scored?: ExplainedItems;
}

/** Any other business rule filters. */
const REMOVAL_OUTCOMES: Partial<Record<RuleName, RecommendationOutcome>> = {
  blocked: "blocked",
  oneVersionPerSong: "capped",
  maxPerArtist: "capped",
  artistSpacing: "capped",
};

/** Where nothing ties an item to the seeds, these stages are why the data that there was does not. */
const EARLIER_STAGES: Partial<Record<LinkOutcome, RecommendationOutcome>> = {
  OUTSIDE_WINDOW: "outsideWindow",
  BELOW_THRESHOLD: "belowThreshold",
  PRUNED: "pruned",
};

/** Names the first stage that keeps an item out of the first `first` of a list. */
export function fateOf(view: View, request: ListRequest, ref: EntityRef, first: number): RecommendationFate {
  const { graph } = view;
  const target = graph.find(ref);
  if (target === undefined) return { outcome: "noData", summary: "It is not in this build." };
  const name = graph.label(target);
  const recommender = view.build.recommender(request.model);
  const { rule, position, passed, item: found } = locate(graph, recommender, request, target);
  const [item] = found ? [found] : recommender.rank(graph, { ...request, only: [target] });
  const scored = new ExplainedItems(view, request, [item]);

  if (rule) {
    const summary = `${name} is left out because ${REMOVAL_CAUSES[rule]}.`;
    return { outcome: REMOVAL_OUTCOMES[rule] ?? "filtered", summary, rule, scored };
  }
  if (position !== undefined && position <= first)
    return {
      outcome: "recommended",
      summary: `${name} is number ${position}. ${scored.reasonAt(0)}`,
      position,
      scored,
    };
  const cutoffScore = passed.slice(0, first).at(-1)?.score;
  const place = { position, cutoffScore, scored };
  if (item.fallback)
    return {
      ...place,
      outcome: "noData",
      summary: `${name} is left out because no liked seed votes for it.`,
    };
  const standing = position === undefined ? `not among the first ${MAX_LIST_LENGTH}` : `number ${position}`;
  const gap = cutoffScore === undefined ? "" : `, where number ${first} scores ${cutoffScore.toPrecision(3)}`;
  const summary = `${name} is outranked: it is ${standing}, with a score of ${item.score.toPrecision(3)}${gap}.`;
  return { ...place, outcome: "outranked", summary };
}

/** Adds the link from the weightiest seed that could have one, which may tell of an earlier stage. */
export async function withSeedLink(
  view: View,
  { seeds }: ListRequest,
  item: EntityRef,
  fate: RecommendationFate,
  pace?: Pace,
): Promise<RecommendationFate & { link?: LinkExplanation }> {
  const { graph } = view;
  const [seed] = seeds
    .filter(({ entity, weight }) => weight > 0 && linkKindBetween(graph.kind(entity), item.kind))
    .sort((a, b) => b.weight - a.weight);
  if (!seed) return fate;
  const link = await explainPair(view, graph.ref(seed.entity), item, pace);
  const earlier = fate.outcome === "noData" && EARLIER_STAGES[link.outcome];
  return earlier ? { ...fate, link, outcome: earlier, summary: link.summary } : { ...fate, link };
}

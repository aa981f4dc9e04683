import { label } from "../../playlist/reason.js";
import { itemFilter, type RuleName } from "../../playlist/rules.js";
import type { ListItem } from "../../playlist/select.js";
import { explained, listOf, MAX_LIST_LENGTH, recommenderOf, type ListRequest } from "../recommend/list.js";
import type { ExplainedItems } from "../recommend/page.js";
import type { View } from "../serving/serving.js";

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
  /** Holds the item alone. */
  scored: ExplainedItems;
}

const REMOVALS: Record<RuleName, [RecommendationOutcome, string]> = {
  blocked: ["blocked", "an editor has blocked it"],
  deny: ["filtered", "it is on the deny list"],
  allow: ["filtered", "it is not on the allow list"],
  recentlyPlayed: ["filtered", "it was played recently"],
  seed: ["filtered", "it is one of the seeds"],
  excludeSeedArtists: ["filtered", "the seed artists are excluded"],
  explicit: ["filtered", "it is explicit"],
  market: ["filtered", "it is not available in this market"],
  availability: ["filtered", "it is not available on this day"],
  oneVersionPerSong: ["capped", "another version of the song is on the list, is a seed or was played"],
  maxPerArtist: ["capped", "other tracks have used up its artist's share"],
  artistSpacing: ["capped", "no place on the list is far enough from its artist's other tracks"],
};

/** Follows the list until it meets `target`, or a rule removes it. */
function trace(
  view: View,
  request: ListRequest,
  target: number,
  first: number,
): Pick<RecommendationFate, "rule" | "position" | "cutoffScore"> & { found?: ListItem } {
  let rule = itemFilter(view.graph, request.seeds, request.rules)(target);
  if (rule) return { rule };
  let position = 0;
  let cutoffScore: number | undefined;
  for (const item of listOf(view, request, { onRemoved: (entity, by) => entity === target && (rule = by) })) {
    if (++position <= first) cutoffScore = item.score;
    if (item.entity === target)
      return { position, cutoffScore: position > first ? cutoffScore : undefined, found: item };
    if (rule || position === MAX_LIST_LENGTH) break;
  }
  return rule ? { rule } : { cutoffScore };
}

/** Names the first stage that keeps `target` out of the first `first` items of a list. */
export function explainRecommendation(
  view: View,
  request: ListRequest,
  target: number,
  first: number,
): RecommendationFate {
  const { graph } = view;
  const name = label(graph, target);
  const { found, ...place } = trace(view, request, target, first);
  const [own] = recommenderOf(view, request.model).rank(graph, { ...request, only: [target] });
  const item = found ?? own;
  const scored = explained(view, request, [item]);
  const verdict = (outcome: RecommendationOutcome, summary: string): RecommendationFate => ({
    ...place,
    scored,
    outcome,
    summary,
  });

  if (place.rule) {
    const [outcome, cause] = REMOVALS[place.rule];
    return verdict(outcome, `${name} is left out because ${cause}.`);
  }
  if (place.position !== undefined && place.position <= first) {
    return verdict("recommended", `${name} is number ${place.position}. ${scored.reasonAt(0)}`);
  }
  if (item.fallback) return verdict("noData", `${name} is left out because no liked seed votes for it.`);
  const standing =
    place.position === undefined ? `not among the first ${MAX_LIST_LENGTH}` : `number ${place.position}`;
  const gap =
    place.cutoffScore === undefined
      ? ""
      : `, where number ${first} scores ${place.cutoffScore.toPrecision(3)}`;
  return verdict(
    "outranked",
    `${name} is outranked: it is ${standing}, with a score of ${item.score.toPrecision(3)}${gap}.`,
  );
}

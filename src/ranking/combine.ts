import type { ByKind, EvidenceTables, RankerWeights } from "../core/ranker-model.js";
import type { RankQuery, Seed } from "./recommender.js";
import { ScoreHeap } from "../math/score-heap.js";
import { Tally } from "../math/tally.js";
import { standInOf, nearestToAny } from "./signals/closeness.js";
import { ownTrackFactors } from "./signals/own-tracks.js";
import { Poll, type PollTerms } from "./poll.js";
import { scaledTo, type Scorer, type Scoring } from "./ranked-list.js";
import type { FameFactor, Popularity } from "./baselines/popularity.js";
import { splitSeeds } from "./seeds.js";
import { balanceTastes } from "./tastes.js";

/** Closeness is voted among this many candidates: the best by evidence, and the nearest where evidence runs short. */
export const SHORTLIST_LENGTH = 200;
/** With no evidence to choose them, more candidates are needed. */
const NEIGHBOURS_WITHOUT_EVIDENCE = 600;
/** A candidate keeps 1 / (1 + this × against / for)² of its score. */
const AVERSION = 2;

/** A tally is as long as the build, so all queries share these two. */
function tallies(): [Tally, Tally] {
  return [new Tally(), new Tally()];
}

/** One query's terms. `seeds` holds the negative ones too. */
interface Count extends PollTerms {
  query: RankQuery;
  seeds: ReadonlySet<number>;
  fame: FameFactor;
}

function shortlistOf(poll: Poll, evidence: Tally, { graph, kind, seeds }: Count): number[] {
  if (poll.placed.length === 0) return [];
  const shortlist = new Set([...evidence.best(SHORTLIST_LENGTH, seeds), ...graph.provisionalOfKind(kind)]);
  const missing = poll.ballots.length === 0 ? NEIGHBOURS_WITHOUT_EVIDENCE : SHORTLIST_LENGTH - shortlist.size;
  if (missing > 0) {
    const standIns = poll.placed.map(({ entity, weight }) => ({ entity: standInOf(graph, entity), weight }));
    for (const entity of nearestToAny(graph, standIns, kind, missing)) shortlist.add(entity);
  }
  // A seed is at no distance from itself, and would take its own vote.
  return [...shortlist].filter((entity) => !seeds.has(entity));
}

function scoringOf(count: Count, liked: readonly Seed[], disliked: readonly Seed[]): Scoring {
  const { graph, query, fame } = count;
  const [votesFor, votesAgainst] = graph.asBuilt.once(tallies);
  const pro = new Poll(count, liked);
  const shortlist = shortlistOf(pro, pro.castEvidence(votesFor), count);
  pro.castCloseness(votesFor, shortlist);
  // Votes in favour grow with the number of seeds, and one dislike must still be heard among them.
  const likedWeight = liked.reduce((sum, { weight }) => sum + weight, 0);
  const loudness = Math.sqrt(Math.max(1, likedWeight));
  const louder = disliked.map(({ entity, weight }) => ({ entity, weight: weight * loudness }));
  const contra = new Poll(count, louder);
  contra.castCloseness(contra.castEvidence(votesAgainst), shortlist);

  const { values } = votesFor;
  const shunned = votesAgainst.touched.subarray(0, votesAgainst.size);
  for (const entity of shunned) {
    if (values[entity] > 0)
      values[entity] /= (1 + (AVERSION * votesAgainst.values[entity]) / values[entity]) ** 2;
  }
  fame.apply(votesFor);
  const ownFactors = ownTrackFactors(graph, query, liked, votesFor);
  for (const [track, factor] of ownFactors) values[track] *= factor;
  const { entities, scores } = votesFor.copy();
  return {
    entities,
    scores,
    shunned: new Set(shunned),
    explain: (wanted, wantedScores) => {
      const against = contra.contributions(wanted);
      return pro.contributions(wanted).map((parts, at) => {
        const votes = parts.reduce((sum, { amount }) => sum + amount, 0);
        const unopposed = votes * fame.of(wanted[at]) * (ownFactors.get(wanted[at]) ?? 1);
        return [...scaledTo(parts, unopposed), ...scaledTo(against[at], wantedScores[at] - unopposed)];
      });
    },
  };
}

function* bestScores({ entities, scores }: Scoring, except: ReadonlySet<number>): Generator<number> {
  const heap = new ScoreHeap(entities, scores);
  while (heap.size > 0) if (!except.has(heap.pop())) yield heap.score;
}

/**
 * The one ranker: score = (evidence votes + closeness votes) × audience^popularity, held back by the votes of negative
 * seeds. Setting some weights to 0 gives the vectors alone or the evidence alone.
 */
export function hybridScorer(
  tables: EvidenceTables,
  weightsByKind: ByKind<RankerWeights>,
  popularity: Popularity,
): Scorer {
  return (graph, query) => {
    const { kind } = query;
    const weights = weightsByKind[kind];
    const { liked, disliked } = splitSeeds(graph, query.seeds);
    const seeds = new Set([...liked, ...disliked].map(({ entity }) => entity));
    const fame = popularity.factor(graph, query, weights.popularity);
    const count: Count = { graph, tables, weights, kind, query, seeds, fame };
    const balanced = balanceTastes(graph, liked, (taste) => bestScores(scoringOf(count, taste, []), seeds));
    return scoringOf(count, balanced, disliked);
  };
}

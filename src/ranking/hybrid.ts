import type { ByKind, EvidenceTables, RankerWeights } from "../core/ranker-model.js";
import { anchorOf, nearestToAny } from "./closeness.js";
import { ownTrackFactor } from "./own-tracks.js";
import { Poll, type PollTerms } from "./poll.js";
import { provisionalOfKind, scaledTo, type Popularity, type Scorer } from "./ranked-list.js";
import { splitSeeds } from "./seeds.js";
import { Tally } from "../math/tally.js";
import { balanceTastes } from "./tastes.js";

/** Closeness is voted among this many candidates: the best by evidence, and the nearest where evidence runs short. */
export const SHORTLIST_LENGTH = 200;
/** With no evidence to choose them, more candidates are needed. */
const NEIGHBOURS_WITHOUT_EVIDENCE = 600;
/** A candidate keeps 1 / (1 + this × against / for)² of its score. */
const AVERSION = 2;

const votesFor = new Tally();
const votesAgainst = new Tally();

/** Casts a poll's evidence and closeness into `votesFor`, and returns the shortlist. */
function castAll(poll: Poll, { graph, kind }: PollTerms, seeds: ReadonlySet<number>): number[] {
  poll.castEvidence(votesFor);
  if (poll.placed.length === 0) return [];
  const shortlist = new Set([...votesFor.best(SHORTLIST_LENGTH, seeds), ...provisionalOfKind(graph, kind)]);
  const missing = poll.ballots.length === 0 ? NEIGHBOURS_WITHOUT_EVIDENCE : SHORTLIST_LENGTH - shortlist.size;
  if (missing > 0) {
    const anchors = poll.placed.map(({ entity, weight }) => ({ entity: anchorOf(graph, entity), weight }));
    for (const entity of nearestToAny(graph, anchors, kind, missing)) shortlist.add(entity);
  }
  // A seed is at no distance from itself, and would take its own vote.
  for (const seed of seeds) shortlist.delete(seed);
  const candidates = [...shortlist];
  poll.castCloseness(votesFor, candidates);
  return candidates;
}

/**
 * The one ranker: score = (evidence votes + closeness votes) × audience^popularity, held back by the votes of negative
 * seeds. Setting some weights to 0 gives the vectors alone or the evidence alone.
 */
export function hybridScorer(
  tables: EvidenceTables,
  weights: ByKind<RankerWeights>,
  popularity: Popularity,
): Scorer {
  return (graph, query) => {
    const terms: PollTerms = { graph, tables, weights: weights[query.kind], kind: query.kind };
    const { liked, disliked } = splitSeeds(graph, query.seeds);
    const seeds = new Set([...liked, ...disliked].map(({ entity }) => entity));
    const fameFactor = popularity.factor(graph, query, terms.weights.popularity);

    const balanced = balanceTastes(graph, liked, (taste, place) => {
      castAll(new Poll(terms, taste), terms, seeds);
      const scores = votesFor
        .best(SHORTLIST_LENGTH, seeds)
        .map((entity) => votesFor.values[entity] * fameFactor(entity));
      return scores.sort((a, b) => b - a)[Math.min(place, scores.length) - 1] ?? 0;
    });
    const pro = new Poll(terms, balanced);
    const shortlist = castAll(pro, terms, seeds);
    // Votes in favour grow with the number of seeds, and one dislike must still be heard among them.
    const loudness = Math.sqrt(
      Math.max(
        1,
        balanced.reduce((sum, { weight }) => sum + weight, 0),
      ),
    );
    const contra = new Poll(
      terms,
      disliked.map(({ entity, weight }) => ({ entity, weight: weight * loudness })),
    );
    contra.castCloseness(contra.castEvidence(votesAgainst), shortlist);

    const entities = votesFor.touched.slice(0, votesFor.size);
    const scores = new Float64Array(entities.length);
    for (let at = 0; at < entities.length; at++) {
      const votes = votesFor.values[entities[at]];
      const against = votesAgainst.size === 0 ? 0 : votesAgainst.values[entities[at]];
      votesFor.values[entities[at]] =
        (votes * fameFactor(entities[at])) / (1 + (AVERSION * against) / votes) ** 2;
    }
    const ownFactor = ownTrackFactor(graph, query, liked, votesFor);
    for (let at = 0; at < entities.length; at++)
      scores[at] = votesFor.values[entities[at]] * ownFactor(entities[at]);
    return {
      entities,
      scores,
      shunned: new Set(votesAgainst.touched.subarray(0, votesAgainst.size)),
      explain: (wanted, wantedScores) => {
        const against = contra.contributions(wanted);
        return pro.contributions(wanted).map((parts, at) => {
          const votes = parts.reduce((sum, { amount }) => sum + amount, 0);
          const unopposed = votes * fameFactor(wanted[at]) * ownFactor(wanted[at]);
          return [...scaledTo(parts, unopposed), ...scaledTo(against[at], wantedScores[at] - unopposed)];
        });
      },
    };
  };
}

import { distancesFrom } from "../../graph/space.js";
import type { Contribution } from "../recommender.js";
import { nearestToAny } from "../signals/closeness.js";
import { NO_SCORES, scaledTo, type Scorer } from "../ranked-list.js";
import type { Popularity } from "./popularity.js";
import { splitSeeds } from "../seeds.js";

const CANDIDATES = 1000;
/** Distance from a negative seed is worth this share of nearness to a positive one. */
const AVERSION = 0.5;

/** The paper's recipe: the content nearest the history. The score is exp(−mean distance to the seeds). */
export function nearestHistoryScorer(popularity: Popularity): Scorer {
  return (graph, query) => {
    const { liked, disliked } = splitSeeds(graph, query.seeds);
    if (liked.length === 0) return NO_SCORES;
    const entities = [
      ...new Set([
        ...nearestToAny(graph, liked, query.kind, CANDIDATES),
        ...graph.provisionalOfKind(query.kind),
      ]),
    ];
    const total = [...liked, ...disliked].reduce((sum, { weight }) => sum + Math.abs(weight), 0);
    const meanDistances = new Float64Array(entities.length);
    for (const { entity, weight } of [...liked, ...disliked]) {
      const share = (weight < 0 ? AVERSION * weight : weight) / total;
      distancesFrom(graph, entity, entities).forEach((apart, at) => (meanDistances[at] += share * apart));
    }
    const factorOf = popularity.factor(graph, query);
    return {
      entities: Uint32Array.from(entities),
      scores: meanDistances.map((mean, at) => Math.exp(-mean) * factorOf(entities[at])),
      // A mean of distances has no parts that add up to the score, so the nearer seeds are given more of it.
      explain: (wanted, scores) => {
        const pulls = liked.map(({ entity, weight }) =>
          distancesFrom(graph, entity, wanted).map((apart) => weight * Math.exp(-apart)),
        );
        return wanted.map((_, at) =>
          scaledTo(
            liked.map(({ entity }, seed): Contribution => ({
              seed: entity,
              basis: "closeness",
              amount: pulls[seed][at],
            })),
            scores[at],
          ),
        );
      },
    };
  };
}

import { CHANNELS, type RankerWeights } from "../../core/ranker-model.js";
import { ScoreHeap } from "../../math/score-heap.js";
import { Tally } from "../../math/tally.js";
import { castBallots } from "../signals/ballots.js";
import { SHORTLIST_LENGTH } from "../combine.js";
import { Poll, type PollTerms } from "../poll.js";
import type { Case } from "./hold-out.js";
import { ndcg } from "./ndcg.js";

export const SHARPNESSES = [0.5, 1, 2, 3];

/** A case with its votes counted once, source by source, so that trying other weights is only a weighted sum. */
export class Trial {
  readonly group: number;
  private readonly relevant: ReadonlySet<number>;
  private readonly shortlist: number[];
  private readonly logAudience: Float32Array;
  private readonly votes = new Map<keyof RankerWeights, Float32Array>();
  private readonly closeness = new Map<number, Float32Array>();

  constructor(terms: PollTerms, { group, seeds, known, relevant }: Case, tally: Tally) {
    const { graph, tables, weights } = terms;
    const weighted = seeds.map((entity) => ({ entity, weight: 1 }));
    const poll = new Poll(terms, weighted);
    this.group = group;
    this.relevant = relevant;
    this.shortlist = poll.castEvidence(tally).best(SHORTLIST_LENGTH, known);
    this.logAudience = Float32Array.from(this.shortlist, (entity) => Math.log1p(tables.audience[entity]));
    for (const channel of CHANNELS) {
      castBallots(tally.reset(graph.count), poll.ballots, (ballot) =>
        ballot.channel === channel ? ballot.weight : 0,
      );
      if (tally.size > 0) this.votes.set(channel, this.read(tally));
    }
    for (const sharpness of weights.closeness > 0 ? SHARPNESSES : []) {
      poll.castCloseness(tally.reset(graph.count), this.shortlist, { closeness: 1, sharpness });
      this.closeness.set(sharpness, this.read(tally));
    }
  }

  uses(weight: keyof RankerWeights): boolean {
    if (weight === "closeness") return this.closeness.size > 0;
    return weight === "popularity" || this.votes.has(weight);
  }

  ndcg(weights: RankerWeights, cutoff: number): number {
    if (!this.shortlist.some((entity) => this.relevant.has(entity))) return 0;
    const scores = new Float64Array(this.shortlist.length);
    const add = (votes: Float32Array, weight: number): void => {
      for (let at = 0; at < votes.length; at++) scores[at] += weight * votes[at];
    };
    for (const [channel, votes] of this.votes) add(votes, weights[channel]);
    if (this.closeness.size > 0) add(this.closeness.get(weights.sharpness)!, weights.closeness);
    for (let at = 0; at < scores.length; at++)
      scores[at] *= Math.exp(weights.popularity * this.logAudience[at]);
    const heap = new ScoreHeap(Uint32Array.from(this.shortlist), scores);
    return ndcg(
      Array.from({ length: Math.min(cutoff, heap.size) }, () => heap.pop()),
      this.relevant,
      cutoff,
    );
  }

  private read(tally: Tally): Float32Array {
    return Float32Array.from(this.shortlist, (entity) => tally.values[entity]);
  }
}

export function trialsOf(terms: PollTerms, cases: readonly Case[]): Trial[] {
  const tally = new Tally();
  return cases.map((held) => new Trial(terms, held, tally));
}

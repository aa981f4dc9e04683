import { Float, Int } from "type-graphql";
import type { Graph } from "../../graph/graph.js";
import { modelOf } from "../../links/models.js";
import type { Candidate } from "../../provenance/candidate.js";
import { listCost } from "../cost.js";
import { Field, NullableField, ObjectType } from "../decorators.js";

/** What the cost of a query assumes for the tracks behind one link to an artist. */
const TYPICAL_SUMMED_TRACKS = 10;

@ObjectType("One track's part in a link to its artist.")
class SummedTrack {
  @Field(String, "The track's key.")
  key!: string;

  @Field(Float, "First parameter of its posterior.")
  posteriorAlpha!: number;

  @Field(Float, "Second parameter of its posterior.")
  posteriorBeta!: number;

  @Field(Float, "The lower bound of its posterior.")
  score!: number;
}

@ObjectType("The numbers on a link's relationship. A field that its kind of link lacks is null.")
export class LinkEvidence {
  @Field(Float, "The posterior's lower bound, or for a link to an artist the sum of those of its tracks.")
  score!: number;

  @Field(Float, "The score that a link from this parent had to beat.")
  threshold!: number;

  @Field(Float, "First parameter of the parent's prior: Gamma for a station, Beta for an artist.")
  priorAlpha!: number;

  @Field(Float, "Second parameter of that prior. A Gamma's is a rate.")
  priorBeta!: number;

  @NullableField(Float, "First parameter of the posterior.")
  posteriorAlpha?: number;

  @NullableField(Float, "Second parameter of the posterior.")
  posteriorBeta?: number;

  @NullableField(Int, "Times that the station spun the track.")
  spins?: number;

  @NullableField(Float, "Days on which it could have.")
  days?: number;

  @NullableField(Float, "Starts on the artist's station, or the artist's listeners.")
  trials?: number;

  @NullableField(Float, "Completions, or those listeners who also played the child.")
  successes?: number;

  @NullableField(String, "Where the counts come from, such as `completions` or `listens`.")
  source?: string;

  @NullableField(Int, "How many tracks add up to a link to an artist.")
  trackCount?: number;

  @NullableField(Float, "Posterior mean of the spins a day.")
  spinRate?: number;

  @NullableField(Float, "Posterior mean of the share of trials that succeed.")
  completionRate?: number;

  @Field([SummedTrack], "The tracks that add up to a link to an artist. Empty for other links.", {
    complexity: listCost(() => TYPICAL_SUMMED_TRACKS),
  })
  tracks!: SummedTrack[];
}

/** A candidate in the names that Cypher has for the properties of its relationship. */
export function linkEvidence(
  graph: Graph,
  { station, score, threshold, isArtist, own, tracks }: Candidate,
): LinkEvidence {
  const { source, priorAlpha, priorBeta } = station.fit;
  const rate = own && modelOf(source).mean(own.posterior);
  return {
    score,
    threshold,
    priorAlpha,
    priorBeta,
    posteriorAlpha: own?.posterior.alpha,
    posteriorBeta: own?.posterior.beta,
    ...(source === "spins"
      ? { spins: own?.hits, days: own?.exposure, spinRate: rate }
      : { successes: own?.hits, trials: own?.exposure, completionRate: rate, source }),
    trackCount: isArtist ? tracks.length : undefined,
    tracks: tracks.map((track) => ({
      key: graph.key(track.entity),
      posteriorAlpha: track.posterior.alpha,
      posteriorBeta: track.posterior.beta,
      score: track.score,
    })),
  };
}

import { Float, Int } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import type { EvidenceSource, StationFit } from "../../core/links.js";
import { densityCurve } from "../../provenance/density-curve.js";
import type * as Explained from "../../provenance/explanation.js";
import { fixedCost, listCost } from "../cost.js";
import { Field, NullableField, ObjectType } from "../decorators.js";
import { Entity, entityNode } from "../entities/types.js";
import { EvidenceSourceEnum, FamilyEnum, PriorFitEnum } from "./enums.js";

/** What the cost of a query assumes for the tracks of one artist, and for a candidate's neighbours in rank. */
const TYPICAL_ROWS = 10;
const CURVE_COST = 20;

const LINKED = "Whether the build links the parent to it.";

@ObjectType("The central 90% of a distribution.")
class CredibleInterval {
  @Field(Float, "Its 5% quantile.")
  low!: number;

  @Field(Float, "Its 95% quantile.")
  high!: number;
}

@ObjectType("One point of a distribution's curve.")
class DensityPoint {
  @Field(Float, "Spins a day, or a share of trials.")
  rate!: number;

  @Field(Float, "The probability density there.")
  density!: number;
}

@ObjectType("A prior or posterior belief about a rate.")
class Distribution {
  @Field(FamilyEnum, "Gamma for a live station, Beta for a seed artist.")
  family!: Explained.Distribution["family"];

  @Field(Float, "Its first parameter.")
  alpha!: number;

  @Field(Float, "Its second parameter. A Gamma's is a rate.")
  beta!: number;

  @Field(Float, "The expected rate.")
  mean!: number;

  @Field(CredibleInterval, "Where the rate lies with 90% probability.")
  interval!: CredibleInterval;

  @Field([DensityPoint], "Points to plot it by, left to right.", { complexity: fixedCost(CURVE_COST) })
  get curve(): DensityPoint[] {
    return densityCurve(this);
  }
}

@ObjectType("A candidate of the same kind from the same parent.")
class Sibling {
  @Field(Entity, "The candidate.")
  entity!: Entity;

  @Field(Int, "Its place, from 1. Tied scores share one.")
  rank!: number;

  @Field(Float, "Its score.")
  score!: number;

  @Field(Boolean, LINKED)
  linked!: boolean;
}

@ObjectType("Where a candidate stands among its siblings.")
class Standing {
  @Field(Int, "Its place, from 1. Tied scores share one.")
  rank!: number;

  @Field(Int, "The parent's candidates of this kind, itself included.")
  siblingCount!: number;

  @Field(Int, "How many of them are links.")
  linkedCount!: number;

  @Field([Float], "Their scores, best first, thinned evenly to at most 200.")
  scores!: number[];

  @Field([Sibling], "Itself, and up to three above and below.", { complexity: listCost(() => TYPICAL_ROWS) })
  neighbours!: Sibling[];
}

@ObjectType("The spins or completions of one week.")
class WeeklyCount {
  @Field(String, "Its first day, as YYYY-MM-DD. Weeks count from the window's first day.")
  weekStart!: string;

  @Field(Float, "Spins or completions.")
  hits!: number;
}

@ObjectType("A track whose score is part of its artist's.")
class ContributingTrack {
  @Field(Entity, "The track.")
  entity!: Entity;

  @Field(Float, "Its spins, completions or shared listeners.")
  hits!: number;

  @Field(Float, "Its days, starts or the seed's listeners.")
  exposure!: number;

  @Field(Float, "First parameter of its posterior.")
  posteriorAlpha!: number;

  @Field(Float, "Second parameter of its posterior.")
  posteriorBeta!: number;

  @Field(Float, "What it adds to the artist's score.")
  score!: number;

  @Field(Boolean, LINKED)
  linked!: boolean;
}

@ObjectType("What a candidate lacks, if the prior and its siblings stay as they are.")
class Shortfall {
  @Field(Float, "The threshold minus the score. Zero for a tie, which does not pass.")
  gap!: number;

  @NullableField(
    Int,
    "More spins, completions or shared listeners that would link it; for an artist, on its best track. Null if no number would.",
  )
  moreHits!: number | null;

  @NullableField(Int, "More tracks of its mean score that would link an artist. Null for a track.")
  moreTracks!: number | null;
}

@ObjectType("The numbers by which a candidate link was judged.")
export class CandidateEvidence {
  @Field(EvidenceSourceEnum, "What `hits` and `exposure` count.")
  source!: EvidenceSource;

  @Field(Float, "Spins, completions or shared listeners. For a sum over tracks, their total.")
  hits!: number;

  @NullableField(Float, "Days, starts or the seed's listeners. Null for a sum over tracks.")
  exposure!: number | null;

  @Field(Distribution, "What the parent's tracks do in general.")
  prior!: Distribution;

  @Field(PriorFitEnum, "How the prior was found.")
  priorFit!: StationFit["priorFit"];

  @NullableField(Float, "`hits` over `exposure`, before shrinking. Null for a sum over tracks.")
  rawRate!: number | null;

  @NullableField(Distribution, "The prior, updated by the counts. Null for a sum over tracks.")
  posterior!: Distribution | null;

  @Field(Float, "A low quantile of the posterior, or the sum of those of `tracks`.")
  score!: number;

  @Field(Float, "That quantile, such as 0.05.")
  scoreQuantile!: number;

  @Field(Float, "The score to beat.")
  threshold!: number;

  @Field(Float, "The percentile of the siblings' scores that gave the threshold, such as 75.")
  thresholdPercentile!: number;

  @Field(Boolean, "Whether equalling the threshold is enough, because no sibling beats it.")
  tiesKept!: boolean;

  @Field(Standing, "Its rank among its siblings.")
  standing!: Standing;

  @Field(
    [WeeklyCount],
    "`hits` by week, over the weeks that the parent was logged. Empty without dates, and for listeners.",
  )
  weekly!: WeeklyCount[];

  @Field([ContributingTrack], "The tracks that add up to an artist's score, best first.", {
    complexity: listCost(() => TYPICAL_ROWS),
  })
  tracks!: ContributingTrack[];

  @NullableField(Shortfall, "Null unless it is below the threshold.")
  shortfall!: Shortfall | null;
}

export function evidenceNode(view: View, evidence: Explained.CandidateEvidence): CandidateEvidence {
  const { prior, posterior, standing, tracks } = evidence;
  return {
    ...evidence,
    prior: Object.assign(new Distribution(), prior),
    posterior: posterior && Object.assign(new Distribution(), posterior),
    standing: {
      ...standing,
      neighbours: standing.neighbours.map((sibling) => ({
        ...sibling,
        entity: entityNode(view, sibling.entity),
      })),
    },
    tracks: tracks.map((track) => ({
      ...track,
      entity: entityNode(view, track.entity),
      posteriorAlpha: track.posterior.alpha,
      posteriorBeta: track.posterior.beta,
    })),
  };
}

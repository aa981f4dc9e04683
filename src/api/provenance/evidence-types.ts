import { Field, Float, Int, ObjectType } from "type-graphql";
import type { View } from "../../app/serving/view.js";
import type { EvidenceSource, StationFit } from "../../core/links.js";
import { densityCurve } from "../../provenance/density-curve.js";
import type * as Explained from "../../provenance/explanation.js";
import { fixedCost, listCost } from "../cost.js";
import { Entity, entityNode } from "../entities/types.js";
import { Getter } from "../getter.js";
import { EvidenceSourceEnum, FamilyEnum, PriorFitEnum } from "./enums.js";

/** What the cost of a query assumes for the tracks of one artist, and for a candidate's neighbours in rank. */
const TYPICAL_ROWS = 10;
const CURVE_COST = 20;

const LINKED = { description: "Whether the build links the parent to it." };

@ObjectType({ simpleResolvers: true, description: "The central 90% of a distribution." })
class CredibleInterval {
  @Field(() => Float, { description: "Its 5% quantile." })
  low!: number;

  @Field(() => Float, { description: "Its 95% quantile." })
  high!: number;
}

@ObjectType({ simpleResolvers: true, description: "One point of a distribution's curve." })
class DensityPoint {
  @Field(() => Float, { description: "Spins a day, or a share of trials." })
  rate!: number;

  @Field(() => Float, { description: "The probability density there." })
  density!: number;
}

@ObjectType({ simpleResolvers: true, description: "A prior or posterior belief about a rate." })
class Distribution {
  @Field(() => FamilyEnum, { description: "Gamma for a live station, Beta for a seed artist." })
  family!: Explained.Distribution["family"];

  @Field(() => Float, { description: "Its first parameter." })
  alpha!: number;

  @Field(() => Float, { description: "Its second parameter. A Gamma's is a rate." })
  beta!: number;

  @Field(() => Float, { description: "The expected rate." })
  mean!: number;

  @Field(() => CredibleInterval, { description: "Where the rate lies with 90% probability." })
  interval!: CredibleInterval;

  @Getter(() => [DensityPoint], {
    complexity: fixedCost(CURVE_COST),
    description: "Points to plot it by, left to right.",
  })
  get curve(): DensityPoint[] {
    return densityCurve(this);
  }
}

@ObjectType({ simpleResolvers: true, description: "A candidate of the same kind from the same parent." })
class Sibling {
  @Field(() => Entity, { description: "The candidate." })
  entity!: Entity;

  @Field(() => Int, { description: "Its place, from 1. Tied scores share one." })
  rank!: number;

  @Field(() => Float, { description: "Its score." })
  score!: number;

  @Field(() => Boolean, LINKED)
  linked!: boolean;
}

@ObjectType({ simpleResolvers: true, description: "Where a candidate stands among its siblings." })
class Standing {
  @Field(() => Int, { description: "Its place, from 1. Tied scores share one." })
  rank!: number;

  @Field(() => Int, { description: "The parent's candidates of this kind, itself included." })
  siblingCount!: number;

  @Field(() => Int, { description: "How many of them are links." })
  linkedCount!: number;

  @Field(() => [Float], { description: "Their scores, best first, thinned evenly to at most 200." })
  scores!: number[];

  @Field(() => [Sibling], {
    complexity: listCost(() => TYPICAL_ROWS),
    description: "Itself, and up to three above and below.",
  })
  neighbours!: Sibling[];
}

@ObjectType({ simpleResolvers: true, description: "The spins or completions of one week." })
class WeeklyCount {
  @Field(() => String, {
    description: "Its first day, as YYYY-MM-DD. Weeks count from the window's first day.",
  })
  weekStart!: string;

  @Field(() => Float, { description: "Spins or completions." })
  hits!: number;
}

@ObjectType({ simpleResolvers: true, description: "A track whose score is part of its artist's." })
class ContributingTrack {
  @Field(() => Entity, { description: "The track." })
  entity!: Entity;

  @Field(() => Float, { description: "Its spins, completions or shared listeners." })
  hits!: number;

  @Field(() => Float, { description: "Its days, starts or the seed's listeners." })
  exposure!: number;

  @Field(() => Float, { description: "First parameter of its posterior." })
  posteriorAlpha!: number;

  @Field(() => Float, { description: "Second parameter of its posterior." })
  posteriorBeta!: number;

  @Field(() => Float, { description: "What it adds to the artist's score." })
  score!: number;

  @Field(() => Boolean, LINKED)
  linked!: boolean;
}

@ObjectType({
  simpleResolvers: true,
  description: "What a candidate lacks, if the prior and its siblings stay as they are.",
})
class Shortfall {
  @Field(() => Float, { description: "The threshold minus the score. Zero for a tie, which does not pass." })
  gap!: number;

  @Field(() => Int, {
    nullable: true,
    description:
      "More spins, completions or shared listeners that would link it; for an artist, on its best track. Null if no number would.",
  })
  moreHits!: number | null;

  @Field(() => Int, {
    nullable: true,
    description: "More tracks of its mean score that would link an artist. Null for a track.",
  })
  moreTracks!: number | null;
}

@ObjectType({ simpleResolvers: true, description: "The numbers by which a candidate link was judged." })
export class CandidateEvidence {
  @Field(() => EvidenceSourceEnum, { description: "What `hits` and `exposure` count." })
  source!: EvidenceSource;

  @Field(() => Float, {
    description: "Spins, completions or shared listeners. For a sum over tracks, their total.",
  })
  hits!: number;

  @Field(() => Float, {
    nullable: true,
    description: "Days, starts or the seed's listeners. Null for a sum over tracks.",
  })
  exposure!: number | null;

  @Field(() => Distribution, { description: "What the parent's tracks do in general." })
  prior!: Distribution;

  @Field(() => PriorFitEnum, { description: "How the prior was found." })
  priorFit!: StationFit["priorFit"];

  @Field(() => Float, {
    nullable: true,
    description: "`hits` over `exposure`, before shrinking. Null for a sum over tracks.",
  })
  rawRate!: number | null;

  @Field(() => Distribution, {
    nullable: true,
    description: "The prior, updated by the counts. Null for a sum over tracks.",
  })
  posterior!: Distribution | null;

  @Field(() => Float, { description: "A low quantile of the posterior, or the sum of those of `tracks`." })
  score!: number;

  @Field(() => Float, { description: "That quantile, such as 0.05." })
  scoreQuantile!: number;

  @Field(() => Float, { description: "The score to beat." })
  threshold!: number;

  @Field(() => Float, {
    description: "The percentile of the siblings' scores that gave the threshold, such as 75.",
  })
  thresholdPercentile!: number;

  @Field(() => Boolean, {
    description: "Whether equalling the threshold is enough, because no sibling beats it.",
  })
  tiesKept!: boolean;

  @Field(() => Standing, { description: "Its rank among its siblings." })
  standing!: Standing;

  @Field(() => [WeeklyCount], {
    description:
      "`hits` by week, over the weeks that the parent was logged. Empty without dates, and for listeners.",
  })
  weekly!: WeeklyCount[];

  @Field(() => [ContributingTrack], {
    complexity: listCost(() => TYPICAL_ROWS),
    description: "The tracks that add up to an artist's score, best first.",
  })
  tracks!: ContributingTrack[];

  @Field(() => Shortfall, { nullable: true, description: "Null unless it is below the threshold." })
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

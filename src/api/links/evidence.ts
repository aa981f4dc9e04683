import DataLoader from "dataloader";
import { Field, Float, Int, ObjectType } from "type-graphql";
import type { Link } from "../../graph/links.js";
import type { View } from "../../app/serving/serving.js";
import { cached } from "../../core/cached.js";
import type { Context } from "../context.js";
import { listCost } from "../cost.js";
import { Getter } from "../getter.js";

/** What the cost of a query assumes for the tracks behind one link to an artist. */
const TYPICAL_SUMMED_TRACKS = 10;

@ObjectType({ simpleResolvers: true, description: "One track's part in a link to its artist." })
class SummedTrack {
  @Field(() => String, { description: "The track's key." })
  key!: string;

  @Field(() => Float, { description: "First parameter of its posterior." })
  posteriorAlpha!: number;

  @Field(() => Float, { description: "Second parameter of its posterior." })
  posteriorBeta!: number;

  @Field(() => Float, { description: "The lower bound of its posterior." })
  score!: number;
}

@ObjectType({
  simpleResolvers: true,
  description: "The numbers on a link's relationship. A field that its kind of link lacks is null.",
})
export class LinkEvidence {
  @Field(() => Float, {
    description: "The posterior's lower bound, or for a link to an artist the sum of those of its tracks.",
  })
  score!: number;

  @Field(() => Float, { description: "The score that a link from this parent had to beat." })
  threshold!: number;

  @Field(() => Float, {
    description: "First parameter of the parent's prior: Gamma for a station, Beta for an artist.",
  })
  priorAlpha!: number;

  @Field(() => Float, { description: "Second parameter of that prior. A Gamma's is a rate." })
  priorBeta!: number;

  @Field(() => Float, { nullable: true, description: "First parameter of the posterior." })
  posteriorAlpha?: number;

  @Field(() => Float, { nullable: true, description: "Second parameter of the posterior." })
  posteriorBeta?: number;

  @Field(() => Int, { nullable: true, description: "Times that the station spun the track." })
  spins?: number;

  @Field(() => Float, { nullable: true, description: "Days on which it could have." })
  days?: number;

  @Field(() => Float, {
    nullable: true,
    description: "Starts on the artist's station, or the artist's listeners.",
  })
  trials?: number;

  @Field(() => Float, {
    nullable: true,
    description: "Completions, or those listeners who also played the child.",
  })
  successes?: number;

  @Field(() => String, {
    nullable: true,
    description: "Where the counts come from, such as `completions` or `listens`.",
  })
  source?: string;

  @Field(() => Int, { nullable: true, description: "How many tracks add up to a link to an artist." })
  trackCount?: number;

  private trackKeys?: string[];
  private posteriorAlphas!: number[];
  private posteriorBetas!: number[];
  private trackScores!: number[];

  @Getter(() => Float, { nullable: true, description: "Posterior mean of the spins a day." })
  get spinRate(): number | null {
    return this.spins == null ? null : this.posteriorAlpha! / this.posteriorBeta!;
  }

  @Getter(() => Float, { nullable: true, description: "Posterior mean of the share of trials that succeed." })
  get completionRate(): number | null {
    return this.trials == null ? null : this.posteriorAlpha! / (this.posteriorAlpha! + this.posteriorBeta!);
  }

  @Getter(() => [SummedTrack], {
    complexity: listCost(() => TYPICAL_SUMMED_TRACKS),
    description: "The tracks that add up to a link to an artist. Empty for other links.",
  })
  get tracks(): SummedTrack[] {
    return (this.trackKeys ?? []).map((key, at) => ({
      key,
      posteriorAlpha: this.posteriorAlphas[at],
      posteriorBeta: this.posteriorBetas[at],
      score: this.trackScores[at],
    }));
  }
}

type EvidenceLoader = DataLoader<Link, Record<string, unknown> | null, string>;

function loadersByBuild(): Map<string, EvidenceLoader> {
  return new Map();
}

/** Null for a link with no posterior behind it. All links asked for in one tick share one round trip. */
export async function loadEvidence(
  context: Context,
  { graph, snapshot }: View,
  link: Link,
): Promise<LinkEvidence | null> {
  const counted = ["Station", "Artist"].includes(graph.kind(link.parent));
  if (!counted || Math.max(link.parent, link.child) >= graph.builtCount) return null;
  const buildId = snapshot.build.id;
  const newLoader = (): EvidenceLoader =>
    new DataLoader((links) => context.store.readLinkProperties(buildId, links), {
      cacheKeyFn: ({ parent, child }) => `${parent} ${child}`,
    });
  const properties = await cached(context.once(loadersByBuild), buildId, newLoader).load(link);
  return properties && Object.assign(new LinkEvidence(), properties);
}

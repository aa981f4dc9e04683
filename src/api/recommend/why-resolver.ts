import { Arg, Args, Ctx, ID, Query, Resolver } from "type-graphql";
import { explainRecommendation, type RecommendationOutcome } from "../../app/explain/recommendation.js";
import type { ListRequest } from "../../app/recommend/list.js";
import { HorotoneError } from "../../core/errors.js";
import { linkKindBetween, type EntityRef } from "../../core/kinds.js";
import type { LinkOutcome } from "../../provenance/explanation.js";
import type { Context } from "../context.js";
import { fixedCost } from "../cost.js";
import { refOfId } from "../entities/ids.js";
import { loadExplanation } from "../provenance/resolvers.js";
import type { LinkExplanation } from "../provenance/types.js";
import { pageSize } from "../relay/connection.js";
import { SeededListArgs } from "./inputs.js";
import { SEEDED_COST } from "./list-resolver.js";
import { listRequest, seedsOf } from "./requests.js";
import { ListedPage, RecommendationExplanation, RecommendationType } from "./types.js";

/** Where nothing ties an item to the seeds, these stages are why the data that there was does not. */
const EARLIER_STAGES: Partial<Record<LinkOutcome, RecommendationOutcome>> = {
  OUTSIDE_WINDOW: "outsideWindow",
  BELOW_THRESHOLD: "belowThreshold",
  PRUNED: "pruned",
};

function linkFromSeeds(
  context: Context,
  { seeds }: ListRequest,
  item: EntityRef,
): Promise<LinkExplanation> | undefined {
  const { graph } = context.view;
  const [seed] = seeds
    .filter(({ entity, weight }) => weight > 0 && linkKindBetween(graph.kind(entity), item.kind))
    .sort((a, b) => b.weight - a.weight);
  return (
    seed &&
    loadExplanation(
      context,
      context.view,
      { kind: graph.kind(seed.entity), key: graph.key(seed.entity) },
      item,
    )
  );
}

@Resolver()
export class WhyResolver {
  @Query(() => RecommendationExplanation, {
    nullable: true,
    complexity: fixedCost(5 * SEEDED_COST),
    description:
      "Why a track or artist is, or is not, among the first `first` recommendations for these seeds and rules.",
  })
  async explainRecommendation(
    @Arg("item", () => ID, { description: "The track or artist." }) id: string,
    @Args(() => SeededListArgs) args: SeededListArgs,
    @Ctx() context: Context,
  ): Promise<RecommendationExplanation> {
    const { view, pacer } = context;
    const ref = refOfId(id);
    if (ref?.kind !== "Track" && ref?.kind !== "Artist") {
      throw new HorotoneError("BAD_USER_INPUT", "`item` must be the id of a track or an artist.");
    }
    const request = listRequest(view, ref.kind, seedsOf(view, args.seeds, []), args);
    const target = view.graph.find(ref);
    const first = pageSize(args);
    const verdict =
      target === undefined
        ? undefined
        : await pacer.run(() => explainRecommendation(view, request, target, first));
    const link = await linkFromSeeds(context, request, ref);
    const { outcome = "noData", summary = "It is not in this build." } = verdict ?? {};
    const earlier = outcome === "noData" && link && EARLIER_STAGES[link.outcome];
    return {
      ...verdict,
      ...(earlier ? { outcome: earlier, summary: link.summary } : { outcome, summary }),
      recommended: outcome === "recommended",
      scored: verdict && new RecommendationType(new ListedPage(verdict.scored), 0),
      link,
    };
  }
}

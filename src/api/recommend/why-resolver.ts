import { Ctx, ID, Resolver } from "type-graphql";
import { fateOf, withSeedLink } from "../../app/explain/recommendation.js";
import { HorotoneError } from "../../core/errors.js";
import type { Context } from "../context.js";
import { fixedCost } from "../cost.js";
import { Arg, Args, Query } from "../decorators.js";
import { refOfId } from "../entities/ids.js";
import { explanationNode } from "../provenance/types.js";
import { pageSize } from "../relay/connection.js";
import { SeededListArgs } from "./inputs.js";
import { SEEDED_COST } from "./list-resolver.js";
import { listRequest, seedsOf } from "./requests.js";
import { ListedPage, RecommendationExplanation, RecommendationType } from "./types.js";

@Resolver()
export class WhyResolver {
  @Query(
    RecommendationExplanation,
    "Why a track or artist is, or is not, among the first `first` recommendations for these seeds and rules.",
    { complexity: fixedCost(5 * SEEDED_COST) },
  )
  async explainRecommendation(
    @Arg("item", ID, "The track or artist.") id: string,
    @Args(SeededListArgs) args: SeededListArgs,
    @Ctx() { view, pacer }: Context,
  ): Promise<RecommendationExplanation> {
    const ref = refOfId(id);
    if (ref?.kind !== "Track" && ref?.kind !== "Artist") {
      throw new HorotoneError("BAD_USER_INPUT", "`item` must be the id of a track or an artist.");
    }
    const request = listRequest(view, ref.kind, seedsOf(view, args.seeds, []), args);
    const first = pageSize(args);
    const found = fateOf(view, request, ref, first);
    const { scored, link, ...fate } = await withSeedLink(view, request, ref, found, pacer);
    return {
      ...fate,
      recommended: fate.outcome === "recommended",
      scored: scored && new RecommendationType(new ListedPage(scored), 0),
      link: link && explanationNode(view, link),
    };
  }
}

import { Ctx, ID, Resolver } from "type-graphql";
import { explainPair } from "../../app/explain/link.js";
import type { Context } from "../context.js";
import { fixedCost, STORE_COST } from "../cost.js";
import { Arg, Query } from "../decorators.js";
import { requireRef } from "../entities/ids.js";
import { explanationNode, LinkExplanation } from "./types.js";

@Resolver()
export class ProvenanceResolver {
  @Query(
    LinkExplanation,
    "Why any two entities are linked or, if they are not, the first stage that dropped the link.",
    { complexity: fixedCost(STORE_COST) },
  )
  async explainLink(
    @Arg("parent", ID, "Where the link would start.") parent: string,
    @Arg("child", ID, "Where it would lead.") child: string,
    @Ctx() { view, pacer }: Context,
  ): Promise<LinkExplanation> {
    return explanationNode(
      view,
      await explainPair(view, requireRef(parent, "parent"), requireRef(child, "child"), pacer),
    );
  }
}
